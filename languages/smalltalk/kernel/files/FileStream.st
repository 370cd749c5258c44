"Reads or writes the bytes of a file. A position counts bytes, also in the subclass for text."
BinaryFileStream = Stream (
  | handle |
  handle: aFileHandle = ( handle := aFileHandle )
  name = ( ^ handle path )
  isBinary = ( ^ true )
  collectionSpecies = ( ^ ByteArray )
  readStream = ( ^ self )
  asTextStream = ( ^ TextFileStream on: handle )
  flush = ( handle flush )
  close = ( handle close )
  closed = ( ^ handle isClosed )
  printOn: stream = ( super printOn: stream. stream nextPutAll: ' on '; print: self name )

  next = ( ^ handle nextByte )
  peek = ( ^ handle peekByte )
  atEnd = ( ^ self peek isNil )
  next: count = ( ^ handle nextBytes: count )
  upToEnd = ( ^ handle nextBytes: (1 bitShift: 59) )
  contents = ( ^ self upToEnd )

  nextPut: object = (
    (object isCharacter or: [ object isInteger and: [ object between: 0 and: 255 ] ])
      ifFalse: [ ^ self error: 'a file holds Characters or bytes, not ', object printString ].
    ^ handle write: object
  )
  nextPutAll: others = (
    ^ (others isString or: [ others class == ByteArray ])
      ifTrue: [ handle write: others ]
      ifFalse: [ super nextPutAll: others ]
  )

  position = ( ^ handle position )
  position: index = ( handle position: index )
  size = ( ^ handle size )
  skip: count = ( self position: self position + count )
  reset = ( self position: 0 )
  setToEnd = ( self position: self size )
  truncate = ( self truncate: 0 )
  truncate: count = ( handle truncate: count )
  ----
  on: handle = ( ^ self basicNew handle: handle )
)

"Reads or writes UTF-8. It skips a byte order mark."
TextFileStream = BinaryFileStream (
  isBinary = ( ^ false )
  collectionSpecies = ( ^ String )
  next = ( ^ handle nextCharacter )
  peek = ( ^ handle peekCharacter )
  next: count = (
    ^ String streamContents: [ :out |
      [ out position >= count or: [ self atEnd ] ] whileFalse: [ out nextPut: self next ] ]
  )
  nextLine = ( ^ handle nextLine )
  upToEnd = ( ^ handle remainingText )
  skip: count = (
    count < 0 ifTrue: [ ^ self error: 'a stream of UTF-8 cannot skip backwards' ].
    1 to: count do: [ :i | self next ]
  )
  newLine = ( self lf )
)

Stdio = (
  ----
  | input output errors |
  stdin = ( ^ input ifNil: [ input := self stream: 0 named: 'stdin' ] )
  stdout = ( ^ output ifNil: [ output := self stream: 1 named: 'stdout' ] )
  stderr = ( ^ errors ifNil: [ errors := self stream: 2 named: 'stderr' ] )
  stream: number named: name = (
    ^ TextFileStream on: (FileHandle basicNew number: number path: name)
  )
)
