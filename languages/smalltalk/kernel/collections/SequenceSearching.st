"The index of what is not there is 0."
SequenceableCollection extend (
  includes: object = ( ^ (self indexOf: object startingAt: 1) > 0 )
  indexOf: object = ( ^ self indexOf: object startingAt: 1 )
  indexOf: object ifAbsent: absent = ( ^ self indexOf: object startingAt: 1 ifAbsent: absent )
  indexOf: object startingAt: start = (
    start to: self size do: [ :i | (self at: i) = object ifTrue: [ ^ i ] ].
    ^ 0
  )
  indexOf: object startingAt: start ifAbsent: absent = (
    ^ self found: (self indexOf: object startingAt: start) ifAbsent: absent
  )
  indexOf: object ifAbsent: absent using: block = (
    ^ self indexOf: object startingAt: 1 ifAbsent: absent using: block
  )
  indexOf: object startingAt: start ifAbsent: absent using: block = (
    start to: self size do: [ :i | (block value: (self at: i) value: object) ifTrue: [ ^ i ] ].
    ^ absent value
  )
  found: index ifAbsent: absent = ( ^ index > 0 ifTrue: [ index ] ifFalse: [ absent value ] )
  lastIndexOf: object = ( ^ self lastIndexOf: object ifAbsent: [ 0 ] )
  lastIndexOf: object ifAbsent: absent = (
    ^ self lastIndexOf: object startingAt: self size ifAbsent: absent
  )
  lastIndexOf: object startingAt: start ifAbsent: absent = (
    start downTo: 1 do: [ :i | (self at: i) = object ifTrue: [ ^ i ] ].
    ^ absent value
  )
  identityIndexOf: object = ( ^ self findFirst: [ :each | each == object ] )
  identityIndexOf: object ifAbsent: absent = (
    ^ self found: (self identityIndexOf: object) ifAbsent: absent
  )
  indexOfAnyOf: others = ( ^ self indexOfAnyOf: others startingAt: 1 )
  indexOfAnyOf: others ifAbsent: absent = (
    ^ self indexOfAnyOf: others startingAt: 1 ifAbsent: absent
  )
  indexOfAnyOf: others startingAt: start = (
    ^ self indexOfAnyOf: others startingAt: start ifAbsent: [ 0 ]
  )
  indexOfAnyOf: others startingAt: start ifAbsent: absent = (
    start to: self size do: [ :i | (others includes: (self at: i)) ifTrue: [ ^ i ] ].
    ^ absent value
  )

  after: object = ( ^ self after: object ifAbsent: [ self errorNotFound: object ] )
  after: object ifAbsent: absent = (
    ^ self at: (self indexOf: object ifAbsent: [ ^ absent value ]) + 1 ifAbsent: absent
  )
  before: object = ( ^ self before: object ifAbsent: [ self errorNotFound: object ] )
  before: object ifAbsent: absent = (
    ^ self at: (self indexOf: object ifAbsent: [ 0 ]) - 1 ifAbsent: absent
  )

  "By a block"
  findFirst: test = (
    1 to: self size do: [ :i | (test value: (self at: i)) ifTrue: [ ^ i ] ].
    ^ 0
  )
  findLast: test = (
    self size downTo: 1 do: [ :i | (test value: (self at: i)) ifTrue: [ ^ i ] ].
    ^ 0
  )
  detectIndex: test = ( ^ self detectIndex: test ifNone: [ self errorNoneSatisfies: test ] )
  detectIndex: test ifNone: none = ( ^ self found: (self findFirst: test) ifAbsent: none )

  "By halving. The block answers 0 for a match, and a positive number to search further on. If there
   is no match, the last block may take the two neighbours."
  findBinary: block = ( ^ self findBinary: block ifNone: [ self errorNoneSatisfies: block ] )
  findBinary: block ifNone: none = ( ^ self findBinary: block do: [ :each | each ] ifNone: none )
  findBinary: block do: foundBlock ifNone: none = (
    ^ self
      findBinaryIndex: block
      do: [ :index | foundBlock value: (self at: index) ]
      ifNone: [ :below :above |
        none cull: (self at: below ifAbsent: [ nil ]) cull: (self at: above ifAbsent: [ nil ]) ]
  )
  findBinaryIndex: block = (
    ^ self findBinaryIndex: block ifNone: [ self errorNoneSatisfies: block ]
  )
  findBinaryIndex: block ifNone: none = (
    ^ self findBinaryIndex: block do: [ :index | index ] ifNone: none
  )
  findBinaryIndex: block do: foundBlock ifNone: none = (
    | below above |
    below := 0.
    above := self size + 1.
    [ above - below > 1 ] whileTrue: [
      | middle direction |
      middle := (below + above) // 2.
      direction := block value: (self at: middle).
      direction = 0 ifTrue: [ ^ foundBlock value: middle ].
      direction > 0 ifTrue: [ below := middle ] ifFalse: [ above := middle ] ].
    ^ none cull: below cull: above
  )

  "Runs of elements"
  hasRun: others at: start = (
    (start < 1 or: [ start + others size - 1 > self size ]) ifTrue: [ ^ false ].
    1 to: others size do: [ :i | (self at: start + i - 1) = (others at: i) ifFalse: [ ^ false ] ].
    ^ true
  )
  beginsWith: others = ( ^ self hasRun: others at: 1 )
  endsWith: others = ( ^ self hasRun: others at: self size - others size + 1 )
  beginsWithAnyOf: prefixes = ( ^ prefixes anySatisfy: [ :each | self beginsWith: each ] )
  endsWithAnyOf: suffixes = ( ^ suffixes anySatisfy: [ :each | self endsWith: each ] )
  indexOfSubCollection: others = ( ^ self indexOfSubCollection: others startingAt: 1 )
  indexOfSubCollection: others startingAt: start = (
    others isEmpty ifTrue: [ ^ 0 ].
    start to: self size - others size + 1 do: [ :i | (self hasRun: others at: i) ifTrue: [ ^ i ] ].
    ^ 0
  )
  indexOfSubCollection: others startingAt: start ifAbsent: absent = (
    ^ self found: (self indexOfSubCollection: others startingAt: start) ifAbsent: absent
  )
)
