"Integers from 0 to 255, in one byte each."
ByteArray = ArrayedCollection (
  size = primitive
  at: index = primitive ( ^ self errorIndex: index )
  at: index put: byte = primitive (
    (index isInteger and: [ index between: 1 and: self size ])
      ifFalse: [ ^ self errorIndex: index ].
    ^ PrimitiveFailed signal: 'a byte is an Integer from 0 to 255, not ' , byte printString
  )
  byteAt: index = ( ^ self at: index )
  byteAt: index put: byte = ( ^ self at: index put: byte )
  replaceFrom: start to: end with: source startingAt: sourceStart = (
    source isString ifFalse: [
      ^ super replaceFrom: start to: end with: source startingAt: sourceStart ].
    start to: end do: [ :i | self at: i put: (source at: i - start + sourceStart) asInteger ]
  )
  bitXor: other = (
    ^ self withIndexCollect: [ :each :index | each bitXor: (other at: index ifAbsent: [ 0 ]) ]
  )

  asByteArray = ( ^ self )
  asString = ( ^ String withAll: (self asArray collect: [ :each | Character value: each ]) )
  "The first byte is the most significant."
  asInteger = ( ^ self inject: 0 into: [ :integer :each | integer * 256 + each ] )
  hex = (
    ^ String streamContents: [ :stream |
      self do: [ :each |
        stream
          nextPut: ('0123456789abcdef' at: each // 16 + 1);
          nextPut: ('0123456789abcdef' at: each \\ 16 + 1) ] ]
  )

  isLiteral = ( ^ self class == ByteArray )
  printOn: stream = (
    stream nextPutAll: '#['.
    self printOn: stream delimiter: ' '.
    stream nextPut: $]
  )
  storeOn: stream = ( self printOn: stream )
  ----
  new: length = primitive ( ^ self errorSize: length )
  readHexFrom: text = (
    ^ self withAll: (text asUppercase pairsCollect: [ :high :low |
      (self valueOfHexDigit: high) * 16 + (self valueOfHexDigit: low) ])
  )
  valueOfHexDigit: character = (
    ^ ('0123456789ABCDEF' indexOf: character ifAbsent: [
      self error: character printString , ' is not a hexadecimal digit' ]) - 1
  )
)
