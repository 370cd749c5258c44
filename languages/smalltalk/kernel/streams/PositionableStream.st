"A stream over a sequence. The position is the number of elements behind it."
PositionableStream = Stream (
  | collection position readLimit |
  on: elements = ( collection := elements. position := 0. readLimit := elements size )
  on: elements from: start to: end = ( self on: (elements copyFrom: start to: end) )
  collectionSpecies = ( ^ collection species )
  isBinary = ( ^ collection class == ByteArray )
  isOverText = ( ^ collection isString )
  contents = ( ^ collection copyFrom: 1 to: readLimit )
  originalContents = ( ^ collection )
  atEnd = ( ^ position >= readLimit )
  isEmpty = ( ^ position = 0 and: [ self atEnd ] )
  notEmpty = ( ^ self isEmpty not )

  "Moving"
  position = ( ^ position )
  position: index = (
    (index >= 0 and: [ index <= readLimit ]) ifFalse: [ ^ self positionError ].
    position := index
  )
  positionError = ( ^ self error: 'the position would be outside the stream' )
  skip: count = ( self position: position + count )
  reset = ( position := 0 )
  setToStart = ( self reset )
  setToEnd = ( position := readLimit )
  resetContents = ( position := readLimit := 0 )
  "Steps back over an element, and answers it."
  back = ( ^ self skip: -1; peek )

  "Looking ahead and behind"
  peek = (
    | element |
    self atEnd ifTrue: [ ^ nil ].
    element := self next.
    position := position - 1.
    ^ element
  )
  peekBack = ( ^ self skip: -1; next )
  "Goes past the elements only if all of them come next."
  nextMatchAll: others = (
    | start |
    start := position.
    others do: [ :each | self next = each ifFalse: [ self position: start. ^ false ] ].
    ^ true
  )
  positionOfSubCollection: others = ( ^ self positionOfSubCollection: others ifAbsent: [ 0 ] )
  positionOfSubCollection: others ifAbsent: absent = (
    | start index |
    start := position.
    index := (self match: others) ifTrue: [ position - others size + 1 ].
    self position: start.
    ^ index ifNil: [ absent value ]
  )
  ----
  on: elements = ( ^ self basicNew on: elements )
  on: elements from: start to: end = ( ^ self basicNew on: elements from: start to: end )
)

ReadStream = PositionableStream (
  on: elements from: start to: end = (
    collection := elements.
    position := start - 1 max: 0.
    readLimit := end min: elements size
  )
  size = ( ^ readLimit )
  readStream = ( ^ self )
  nextPut: object = ( ^ self error: 'a ReadStream cannot be written to' )

  next = ( ^ position < readLimit ifTrue: [ collection at: (position := position + 1) ] )
  peek = ( ^ position < readLimit ifTrue: [ collection at: position + 1 ] )
  next: count = (
    | start |
    start := position.
    position := (position + count min: readLimit) max: start.
    ^ collection copyFrom: start + 1 to: position
  )
  upToEnd = ( ^ self next: readLimit - position )
  upTo: delimiter = (
    position + 1 to: readLimit do: [ :i |
      (collection at: i) = delimiter ifTrue: [ ^ self upToDelimiterAt: i ] ].
    ^ self upToEnd
  )
  upToAnyOf: delimiters do: block = (
    position + 1 to: readLimit do: [ :i |
      (delimiters includes: (collection at: i)) ifTrue: [
        | part |
        part := self upToDelimiterAt: i.
        block value: (collection at: i).
        ^ part ] ].
    ^ self upToEnd
  )
  upToDelimiterAt: index = (
    | start |
    start := position + 1.
    position := index.
    ^ collection copyFrom: start to: index - 1
  )
)

SequenceableCollection extend (
  readStream = ( ^ ReadStream on: self )
  readStreamDo: block = ( ^ block value: self readStream )
)
