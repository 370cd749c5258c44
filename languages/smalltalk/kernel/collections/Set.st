"It may hold nil."
Set = HashedCollection (
  keyOf: entry = ( ^ entry )
  items: elements = ( self removeAll; addAll: elements )

  do: block = ( self entriesDo: block )
  anyOne = ( self emptyCheck. ^ array at: firstEntryIndex )
  first = ( ^ self anyOne )
  includes: object = ( ^ (self findEntry: object) notNil )
  occurrencesOf: object = ( ^ (self includes: object) ifTrue: [ 1 ] ifFalse: [ 0 ] )
  "The element that is equal to this object."
  like: object = ( ^ self like: object ifAbsent: [ nil ] )
  like: object ifAbsent: absent = (
    ^ array at: ((self findEntry: object) ifNil: [ ^ absent value ])
  )
  max: block = ( ^ self isEmpty ifFalse: [ (self asArray collect: block) max ] )

  add: object = (
    | hash |
    hash := self hashOf: object.
    (self findEntry: object hash: hash) ifNil: [ self addEntry: object hash: hash ].
    ^ object
  )
  remove: object ifAbsent: absent = (
    self removeEntryAt: ((self findEntry: object) ifNil: [ ^ absent value ]).
    ^ object
  )

  asSet = ( ^ self )
  collect: block = ( ^ self collect: block into: self species new )
  copyWithout: object = ( ^ self copy remove: object ifAbsent: [ nil ]; yourself )
  difference: others = ( ^ self copy removeAllFoundIn: others; yourself )
  intersection: others = (
    | common |
    common := self copyEmpty.
    others do: [ :each | (self includes: each) ifTrue: [ common add: each ] ].
    ^ common
  )
  = other = (
    ^ (other isKindOf: Set) and: [ tally = other size and: [ other includesAll: self ] ]
  )
)

IdentitySet = Set (
  hashOf: key = ( ^ self identityHashOf: key )
  key: a matches: b = ( ^ a == b )
  identityIncludes: object = ( ^ self includes: object )
  asIdentitySet = ( ^ self )
)

"Compares and hashes by two blocks."
PluggableSet = Set (
  | hashBlock equalBlock |
  hashBlock = ( ^ hashBlock )
  equalBlock = ( ^ equalBlock )
  hashBlock: block = ( hashBlock := block. self rehash )
  equalBlock: block = ( equalBlock := block )
  hashOf: key = ( ^ hashBlock ifNil: [ key hash ] ifNotNil: [ hashBlock value: key ] )
  key: a matches: b = ( ^ equalBlock ifNil: [ a = b ] ifNotNil: [ equalBlock value: a value: b ] )
  copyEmpty = ( ^ super copyEmpty hashBlock: hashBlock; equalBlock: equalBlock )
  "Equal Sets may hold elements whose own hashes differ."
  hash = ( ^ tally )
  ----
  integerSet = ( ^ self new )
)
