"A subclass that reads defines next, peek and atEnd. One that writes defines nextPut:."
Stream = (
  isStream = ( ^ true )
  isBinary = ( ^ false )
  "Whether it holds Characters."
  isOverText = ( ^ self collectionSpecies includesBehavior: String )
  collectionSpecies = ( ^ OrderedCollection )
  contents = ( ^ self subclassResponsibility )
  flush = ( )
  close = ( )
  closed = ( ^ false )
  ascii = ( )
  binary = ( )

  "Reading"
  next = ( ^ self subclassResponsibility )
  peek = ( ^ self subclassResponsibility )
  atEnd = ( ^ self subclassResponsibility )
  do: block = ( [ self atEnd ] whileFalse: [ block value: self next ] )
  next: count = (
    ^ self collectionSpecies streamContents: [ :out |
      [ out position >= count or: [ self atEnd ] ] whileFalse: [ out nextPut: self next ] ]
  )
  peekFor: object = (
    (self atEnd or: [ object ~= self peek ]) ifTrue: [ ^ false ].
    self next.
    ^ true
  )
  nextMatchFor: object = ( ^ object = self next )
  skipTo: object = (
    [ self atEnd ] whileFalse: [ self next = object ifTrue: [ ^ true ] ].
    ^ false
  )
  skipSeparators = ( [ self atEnd not and: [ self peek isSeparator ] ] whileTrue: [ self next ] )
  skipSeparatorsAndPeekNext = ( ^ self skipSeparators; peek )
  upToEnd = ( ^ self upToAnyOf: #() )
  "These leave the delimiter out of the answer, and go past it."
  upTo: delimiter = ( ^ self upToAnyOf: { delimiter } )
  upToAny: delimiters = ( ^ self upToAnyOf: delimiters )
  upToAnyOf: delimiters = ( ^ self upToAnyOf: delimiters do: [ :each | ] )
  upToAnyOf: delimiters do: block = (
    | out |
    out := self collectionSpecies new writeStream.
    self do: [ :each |
      (delimiters includes: each) ifTrue: [ block value: each. ^ out contents ].
      out nextPut: each ].
    ^ out contents
  )
  upToAll: others = (
    | out |
    out := self collectionSpecies new writeStream.
    ^ (self match: others copyingTo: out)
      ifTrue: [ out contents allButLast: others size ]
      ifFalse: [ out contents ]
  )
  "Goes past the next occurrence of a sequence, or to the end, and answers whether there was one."
  match: others = ( ^ self match: others copyingTo: self collectionSpecies new writeStream )
  match: others copyingTo: out = (
    [ out endsWith: others ] whileFalse: [ self atEnd ifTrue: [ ^ false ]. out nextPut: self next ].
    ^ true
  )
  "A line ends in LF, CR or CRLF. Answers nil at the end."
  nextLine = (
    self atEnd ifTrue: [ ^ nil ].
    ^ self upToAnyOf: String crlf do: [ :each |
      each == Character cr ifTrue: [ self peekFor: Character lf ] ]
  )
  "Answers how many elements it has read."
  readInto: buffer startingAt: start count: count = (
    | elements |
    elements := self next: count.
    buffer replaceFrom: start to: start + elements size - 1 with: elements startingAt: 1.
    ^ elements size
  )
  next: count into: buffer startingAt: start = (
    | got |
    got := self readInto: buffer startingAt: start count: count.
    ^ got = count ifTrue: [ buffer ] ifFalse: [ buffer copyFrom: 1 to: start + got - 1 ]
  )
  next: count into: buffer = ( ^ self next: count into: buffer startingAt: 1 )
  nextInto: buffer = ( ^ self next: buffer size into: buffer )

  "Writing"
  nextPut: object = ( ^ self subclassResponsibility )
  nextPutAll: others = ( others do: [ :each | self nextPut: each ]. ^ others )
  next: count put: object = ( 1 to: count do: [ :i | self nextPut: object ]. ^ object )
  next: count putAll: others = ( ^ self next: count putAll: others startingAt: 1 )
  next: count putAll: others startingAt: start = (
    self nextPutAll: (others copyFrom: start to: (start + count - 1 min: others size)).
    ^ others
  )
  << object = ( object putOn: self )
  print: object = ( object printOn: self )
  display: object = ( self nextPutAll: object displayString )
  store: object = ( object storeOn: self )
  space = ( self nextPut: Character space )
  tab = ( self nextPut: Character tab )
  cr = ( self nextPut: Character cr )
  lf = ( self nextPut: Character lf )
  crlf = ( self cr; lf )
  space: count = ( self next: count put: Character space )
  tab: count = ( self next: count put: Character tab )
  crtab = ( self cr; tab )
  crtab: count = ( self cr; tab: count )
  printAll: others separatedBy: text = (
    others do: [ :each | self print: each ] separatedBy: [ self nextPutAll: text ]
  )

  "Integers of several bytes. The highest byte comes first, unless the name says otherwise."
  nextNumber: count = ( ^ (self next: count) inject: 0 into: [ :sum :each | sum * 256 + each ] )
  nextNumber: count put: value = (
    count - 1 downTo: 0 do: [ :i | self nextPut: ((value bitShift: i * -8) bitAnd: 255) ].
    ^ value
  )
  nextLittleEndianNumber: count = ( ^ (self next: count) reversed readStream nextNumber: count )
  nextLittleEndianNumber: count put: value = (
    0 to: count - 1 do: [ :i | self nextPut: ((value bitShift: i * -8) bitAnd: 255) ]
  )
  uint16 = ( ^ self nextNumber: 2 )
  uint32 = ( ^ self nextNumber: 4 )
  int16 = ( ^ (self uint16 bitXor: 16r8000) - 16r8000 )
  int32 = ( ^ (self uint32 bitXor: 16r80000000) - 16r80000000 )
  uint16: value = ( self nextNumber: 2 put: value from: 0 )
  uint32: value = ( self nextNumber: 4 put: value from: 0 )
  int16: value = ( self nextNumber: 2 put: value from: -16r8000 )
  int32: value = ( self nextNumber: 4 put: value from: -16r80000000 )
  nextNumber: count put: value from: lowest = (
    ((value - lowest) bitShift: count * -8) = 0 ifFalse: [
      ^ self error: value printString, ' does not fit in ', count printString, ' bytes' ].
    self nextNumber: count put: value
  )
)

"Forgets what is written, and only counts it."
NullStream = Stream (
  | position |
  initialize = ( position := 0 )
  position = ( ^ position )
  collectionSpecies = ( ^ String )
  nextPut: object = ( position := position + 1. ^ object )
  nextPutAll: others = ( position := position + others size. ^ others )
)

Object extend (
  isStream = ( ^ false )
  "What << does. Where Pharo refuses to put an object among Characters, this writes its text."
  putOn: stream = (
    stream isOverText ifTrue: [ stream nextPutAll: self asString ] ifFalse: [ stream nextPut: self ]
  )
)

Character extend (
  putOn: stream = ( stream nextPut: self )
)

String extend (
  putOn: stream = ( stream nextPutAll: self )
)

SequenceableCollection extend (
  putOn: stream = ( self do: [ :each | each putOn: stream ] )
)
