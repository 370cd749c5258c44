IdentityDictionary = Dictionary (
  hashOf: key = ( ^ self identityHashOf: key )
  key: a matches: b = ( ^ a == b )
  keyAtValue: value ifAbsent: absent = ( ^ self keyAtIdentityValue: value ifAbsent: absent )
)

"Compares and hashes its keys by two blocks."
PluggableDictionary = Dictionary (
  | hashBlock equalBlock |
  hashBlock = ( ^ hashBlock )
  equalBlock = ( ^ equalBlock )
  hashBlock: block = ( hashBlock := block. self rehash )
  equalBlock: block = ( equalBlock := block )
  hashOf: key = ( ^ hashBlock ifNil: [ key hash ] ifNotNil: [ hashBlock value: key ] )
  key: a matches: b = ( ^ equalBlock ifNil: [ a = b ] ifNotNil: [ equalBlock value: a value: b ] )
  copyEmpty = ( ^ super copyEmpty hashBlock: hashBlock; equalBlock: equalBlock )
  = other = (
    ^ super = other and: [ hashBlock = other hashBlock and: [ equalBlock = other equalBlock ] ]
  )
  ----
  integerDictionary = ( ^ self new )
)

"Every Dictionary keeps the order of insertion. This one also prints in it, and numbers its keys."
OrderedDictionary = Dictionary (
  addAll: pairs = ( ^ self addAllAssociations: pairs )
  removeKeys: keys = ( keys do: [ :key | self removeKey: key ifAbsent: [ nil ] ] )
  dictionaryClass = ( ^ Dictionary )
  orderedKeys = ( ^ self keys )
  keyAtIndex: index = ( ^ self keyAtIndex: index ifAbsent: [ self keys errorIndex: index ] )
  keyAtIndex: index ifAbsent: absent = (
    (index between: 1 and: tally) ifFalse: [ ^ absent value ].
    self closeGaps.
    ^ (array at: firstEntryIndex + index - 1) key
  )
  indexOfKey: key = ( ^ self indexOfKey: key ifAbsent: [ 0 ] )
  indexOfKey: key ifAbsent: absent = (
    self closeGaps.
    ^ ((self findEntry: key) ifNil: [ ^ absent value ]) - firstEntryIndex + 1
  )
  identityIndexOfKey: key = ( ^ self keys identityIndexOf: key )
  identityIndexOfKey: key ifAbsent: absent = ( ^ self keys identityIndexOf: key ifAbsent: absent )
  closeGaps = ( lastEntryIndex - firstEntryIndex + 1 > tally ifTrue: [ self rebuild ] )
  printAssociationsOn: stream = ( self associations printOn: stream delimiter: ' ' )
)

OrderedIdentityDictionary = OrderedDictionary (
  hashOf: key = ( ^ self identityHashOf: key )
  key: a matches: b = ( ^ a == b )
  keyAtValue: value ifAbsent: absent = ( ^ self keyAtIdentityValue: value ifAbsent: absent )
)

"Pharo's searches its keys one by one, so they need no hash."
SmallDictionary = Dictionary (
  hashOf: key = ( ^ 0 )
  remove: pair ifAbsent: absent = ( self removeKey: pair key ifAbsent: [ ^ absent value ]. ^ pair )
  printElementsOn: stream = ( self associations printElementsOn: stream )
)

SmallIdentityDictionary = SmallDictionary (
  key: a matches: b = ( ^ a == b )
)
