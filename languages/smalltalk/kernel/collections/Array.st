"A sequence whose size is fixed when it is made."
ArrayedCollection = SequenceableCollection (
  size = ( ^ self basicSize )
  add: object = ( ^ self shouldNotImplement )
  removeAll = ( ^ self shouldNotImplement )
  fillFrom: others with: block = (
    others withIndexDo: [ :each :index | self at: index put: (block value: each) ]
  )
  storeOn: stream = (
    stream nextPutAll: '(('; nextPutAll: self class name; nextPutAll: ' new: '; print: self size.
    stream nextPut: $).
    self withIndexDo: [ :each :index |
      stream nextPutAll: ' at: '; print: index; nextPutAll: ' put: '.
      each storeOn: stream.
      stream nextPut: $; ].
    self isEmpty ifFalse: [ stream nextPutAll: ' yourself' ].
    stream nextPut: $)
  )
  ----
  new = ( ^ self new: 0 )
  new: length withAll: object = ( ^ (self new: length) atAllPut: object; yourself )
  "A subclass may give either of these a meaning of its own, and still send the other."
  withAll: elements = ( ^ self filledFrom: elements )
  newFrom: elements = ( ^ self filledFrom: elements )
  filledFrom: elements = (
    | source |
    source := elements isSequenceable ifTrue: [ elements ] ifFalse: [ elements asArray ].
    ^ (self new: source size) replaceFrom: 1 to: source size with: source startingAt: 1; yourself
  )
  newFromArray: elements = ( ^ self withAll: elements )
  with: object withAll: elements = ( ^ self withAll: { object } , elements )
  errorSize: length = (
    length isInteger ifFalse: [ ^ self primitiveFailed: #new: with: length ].
    length < 0 ifTrue: [
      ^ PrimitiveFailed signal: 'the size of an Array cannot be ' , length printString ].
    ^ OutOfMemory signal: 'no Array can be that large'
  )
)

"The methods that SOM has too send length and never size, which a SOM program's subclass may use for
 something else."
Array = ArrayedCollection (
  at: index = primitive ( ^ self errorIndex: index )
  at: index put: value = primitive ( ^ self errorIndex: index )
  length = primitive
  size = primitive
  last = ( ^ self at: self length )
  isArray = ( ^ true )
  asArray = ( ^ self )

  do: block = ( 1 to: self length do: [ :i | block value: (self at: i) ] )
  doIndexes: block = ( 1 to: self length do: [ :i | block value: i ] )
  putAll: block = ( 1 to: self length do: [ :i | self at: i put: block value ] )
  "Repeated here so that this loop, which every growing collection runs, sees only Arrays."
  replaceFrom: start to: end with: source startingAt: sourceStart = (
    start to: end do: [ :i | self at: i put: (source at: i - start + sourceStart) ]
  )

  "Copies these elements to the places that lie this distance further on."
  moveFrom: start to: end by: distance = primitive

  copyFrom: start = ( ^ self copyFrom: start to: self length )
  extendedWith: object = (
    ^ (self grownTo: self length + 1) at: self length + 1 put: object; yourself
  )
  prependedWith: object = (
    ^ (Array new: self length + 1)
      at: 1 put: object;
      replaceFrom: 2 to: self length + 1 with: self startingAt: 1
  )
  grownTo: length = (
    ^ (Array new: length) replaceFrom: 1 to: self length with: self startingAt: 1
  )

  elementsExchangeIdentityWith: others = primitive
  elementsForwardIdentityTo: others = ( self elementsForwardIdentityTo: others copyHash: true )
  elementsForwardIdentityTo: others copyHash: copyHash = primitive
  ----
  new: length = primitive ( ^ self errorSize: length )
  with: a = ( ^ (self new: 1) at: 1 put: a; yourself )
  with: a with: b = ( ^ (self new: 2) at: 1 put: a; at: 2 put: b; yourself )
  with: a with: b with: c = ( ^ (self new: 3) at: 1 put: a; at: 2 put: b; at: 3 put: c; yourself )
)

"An element that nothing else keeps alive reads nil after a collection."
WeakArray = Array ( )
