"A subclass defines size and at:, and at:put: if it can change."
SequenceableCollection = Collection (
  size = ( ^ self subclassResponsibility )
  isSequenceable = ( ^ true )
  remove: object ifAbsent: absent = ( ^ self shouldNotImplement )

  first = ( ^ self at: 1 )
  second = ( ^ self at: 2 )
  third = ( ^ self at: 3 )
  fourth = ( ^ self at: 4 )
  fifth = ( ^ self at: 5 )
  sixth = ( ^ self at: 6 )
  seventh = ( ^ self at: 7 )
  eighth = ( ^ self at: 8 )
  ninth = ( ^ self at: 9 )
  middle = ( ^ self at: self size // 2 + 1 )
  nextToLast = ( ^ self at: self size - 1 )
  last = ( ^ self at: self size )
  anyOne = ( ^ self emptyCheck first )
  at: index ifAbsent: absent = (
    ^ (index >= 1 and: [ index <= self size ]) ifTrue: [ self at: index ] ifFalse: [ absent value ]
  )
  atLast: index = ( ^ self at: self size + 1 - index )
  atLast: index ifAbsent: absent = ( ^ self at: self size + 1 - index ifAbsent: absent )
  atPin: index = ( ^ self at: ((index min: self size) max: 1) )
  atWrap: index = ( ^ self at: index - 1 \\ self size + 1 )
  atRandom: generator = ( ^ self at: (generator nextInteger: self emptyCheck size) )
  atAll: indices = ( ^ self copyOfSize: indices size by: [ :i | self at: (indices at: i) ] )

  "Comparing"
  = other = (
    ^ self == other or: [ self species == other species and: [ self hasEqualElements: other ] ]
  )
  hasEqualElements: other = (
    ((other isKindOf: SequenceableCollection) and: [ self size = other size ]) ifFalse: [ ^ false ].
    1 to: self size do: [ :i | (self at: i) = (other at: i) ifFalse: [ ^ false ] ].
    ^ true
  )
  hash = (
    | hash |
    hash := self size.
    1 to: self size do: [ :i | hash := hash * 1000003 + (self at: i) hash bitAnd: 16r3FFFFFFF ].
    ^ hash
  )

  "Changing"
  atLast: index put: object = ( ^ self at: self size + 1 - index put: object )
  atWrap: index put: object = ( ^ self at: index - 1 \\ self size + 1 put: object )
  at: index incrementBy: aNumber = ( ^ self at: index put: (self at: index) + aNumber )
  atAllPut: object = ( self from: 1 to: self size put: object )
  from: start to: end put: object = ( start to: end do: [ :i | self at: i put: object ]. ^ object )
  atAll: indices put: object = ( indices do: [ :i | self at: i put: object ]. ^ object )
  atAll: indices putAll: objects = (
    indices with: objects do: [ :i :each | self at: i put: each ].
    ^ objects
  )
  swap: i with: j = (
    | saved |
    saved := self at: i.
    self at: i put: (self at: j); at: j put: saved
  )
  replace: block = ( 1 to: self size do: [ :i | self at: i put: (block value: (self at: i)) ] )
  replaceAll: object with: value = (
    1 to: self size do: [ :i | (self at: i) = object ifTrue: [ self at: i put: value ] ]
  )
  replaceFrom: start to: end with: source = (
    source size = (end - start + 1) ifFalse: [ ^ self errorSizeMismatch ].
    self replaceFrom: start to: end with: source startingAt: 1
  )
  replaceFrom: start to: end with: source startingAt: sourceStart = (
    start to: end do: [ :i | self at: i put: (source at: i - start + sourceStart) ]
  )

  errorIndex: index = (
    index isInteger ifFalse: [
      ^ PrimitiveFailed signal: 'an index must be an Integer, not ' , index printString ].
    ^ SubscriptOutOfBounds new
      subscript: index; lowerBound: 1; upperBound: self size; signaler: self;
      signal: 'index ' , index printString , ' is outside this ' , self class name
        , ' of size ' , self size printString
  )
  ----
  "Unlike new:, this makes that many elements in a collection that can grow too."
  ofSize: count = ( ^ self new: count )
)
