"Its entries are Associations. As a collection, it is one of their values."
Dictionary = HashedCollection (
  keyOf: entry = ( ^ entry key )
  pairs: pairs = ( self removeAll. pairs do: [ :pair | self add: pair ] )
  postCopy = (
    super postCopy.
    1 to: lastEntryIndex do: [ :i | array at: i put: (array at: i) copy ]
  )
  isDictionary = ( ^ true )

  "Looking up"
  pairAt: key = ( ^ (self findEntry: key) ifNotNil: [ :index | array at: index ] )
  at: key = ( ^ self at: key ifAbsent: [ self errorKeyNotFound: key ] )
  at: key ifAbsent: absent = ( ^ ((self pairAt: key) ifNil: [ ^ absent value ]) value )
  at: key ifPresent: block = ( ^ block cull: ((self pairAt: key) ifNil: [ ^ nil ]) value )
  at: key ifPresent: block ifAbsent: absent = (
    ^ block cull: ((self pairAt: key) ifNil: [ ^ absent value ]) value
  )
  associationAt: key = ( ^ self associationAt: key ifAbsent: [ self errorKeyNotFound: key ] )
  associationAt: key ifAbsent: absent = ( ^ (self pairAt: key) ifNil: [ absent value ] )
  associationAt: key ifPresent: block = ( ^ block cull: ((self pairAt: key) ifNil: [ ^ nil ]) )
  associationAt: key ifPresent: block ifAbsent: absent = (
    ^ block cull: ((self pairAt: key) ifNil: [ ^ absent value ])
  )
  keyAtValue: value = ( ^ self keyAtValue: value ifAbsent: [ self errorValueNotFound: value ] )
  keyAtValue: value ifAbsent: absent = (
    self keysAndValuesDo: [ :key :each | value = each ifTrue: [ ^ key ] ].
    ^ absent value
  )
  keyAtIdentityValue: value = (
    ^ self keyAtIdentityValue: value ifAbsent: [ self errorValueNotFound: value ]
  )
  keyAtIdentityValue: value ifAbsent: absent = (
    self keysAndValuesDo: [ :key :each | value == each ifTrue: [ ^ key ] ].
    ^ absent value
  )
  keyForIdentity: value = ( ^ self keyAtIdentityValue: value ifAbsent: [ nil ] )
  includesKey: key = ( ^ (self findEntry: key) notNil )
  containsKey: key = ( ^ (self findEntry: key) notNil )
  includesIdentity: value = ( ^ self identityIncludes: value )
  includesAssociation: pair = ( ^ (self at: pair key ifAbsent: [ ^ false ]) = pair value )
  errorKeyNotFound: key = ( ^ KeyNotFound signalFor: key in: self )
  errorValueNotFound: value = ( ^ ValueNotFound signalFor: value in: self )

  "Adding"
  at: key put: value = (
    | hash |
    hash := self hashOf: key.
    (self findEntry: key hash: hash)
      ifNil: [ self addEntry: (Association key: key value: value) hash: hash ]
      ifNotNil: [ :index | (array at: index) value: value ].
    ^ value
  )
  at: key ifAbsentPut: block = ( ^ self at: key ifAbsent: [ self at: key putValueOf: block ] )
  at: key ifPresent: block ifAbsentPut: absent = (
    ^ self at: key ifPresent: block ifAbsent: [ self at: key putValueOf: absent ]
  )
  "Answers the value even if a SOM program's subclass has an at:put: that does not."
  at: key putValueOf: block = (
    | value |
    value := block value.
    self at: key put: value.
    ^ value
  )
  at: key update: block = ( self at: key update: block initial: [ self errorKeyNotFound: key ] )
  at: key update: block initial: absent = (
    (self pairAt: key)
      ifNil: [ self at: key put: absent value ]
      ifNotNil: [ :pair | pair value: (block value: pair value) ]
  )
  "If its key is new, the Association itself becomes the entry."
  add: pair = (
    | hash |
    hash := self hashOf: pair key.
    (self findEntry: pair key hash: hash)
      ifNil: [ self addEntry: pair hash: hash ]
      ifNotNil: [ :index | (array at: index) value: pair value ].
    ^ pair
  )
  addAll: others = (
    others keysAndValuesDo: [ :key :value | self at: key put: value ].
    ^ others
  )
  addAllAssociations: pairs = (
    pairs associationsDo: [ :pair | self at: pair key put: pair value ].
    ^ pairs
  )

  "Dictionaries inside this one"
  at: key at: innerKey = (
    ^ self at: key at: innerKey ifAbsent: [ self errorKeyNotFound: innerKey ]
  )
  at: key at: innerKey ifAbsent: absent = (
    ^ (self at: key ifAbsent: [ ^ absent value ]) at: innerKey ifAbsent: absent
  )
  at: key at: innerKey put: value = (
    ^ (self at: key ifAbsentPut: [ self copyEmpty ]) at: innerKey put: value
  )
  at: key at: innerKey ifAbsentPut: block = (
    ^ (self at: key ifAbsentPut: [ self copyEmpty ]) at: innerKey ifAbsentPut: block
  )

  "Removing"
  removeKey: key = ( ^ self removeKey: key ifAbsent: [ self errorKeyNotFound: key ] )
  removeKey: key ifAbsent: absent = (
    | index value |
    index := (self findEntry: key) ifNil: [ ^ absent value ].
    value := (array at: index) value.
    self removeEntryAt: index.
    ^ value
  )
  keysAndValuesRemove: block = (
    (self associations select: [ :pair | block value: pair key value: pair value ])
      do: [ :pair | self removeKey: pair key ]
  )
  remove: object ifAbsent: absent = ( ^ self shouldNotImplement )

  "Enumerating"
  associationsDo: block = ( self entriesDo: block )
  do: block = ( self valuesDo: block )
  keysDo: block = ( self associationsDo: [ :pair | block value: pair key ] )
  valuesDo: block = ( self associationsDo: [ :pair | block value: pair value ] )
  keysAndValuesDo: block = (
    self associationsDo: [ :pair | block value: pair key value: pair value ]
  )
  associations = ( ^ self arrayOfEntries: [ :pair | pair ] )
  keys = ( ^ self arrayOfEntries: [ :pair | pair key ] )
  values = ( ^ self arrayOfEntries: [ :pair | pair value ] )
  asNewArray = ( ^ self arrayOfEntries: [ :pair | pair value ] )
  arrayOfEntries: block = (
    | results index |
    results := Array new: self size.
    index := 0.
    self associationsDo: [ :pair | results at: (index := index + 1) put: (block value: pair) ].
    ^ results
  )
  collect: block = (
    | results |
    results := self copyEmpty.
    self keysAndValuesDo: [ :key :value | results at: key put: (block value: value) ].
    ^ results
  )
  select: test = ( ^ self associationsSelect: [ :pair | test value: pair value ] )
  associationsSelect: test = (
    ^ self copyEmpty addAllAssociations: (self associations select: test); yourself
  )
  flatCollect: block = ( ^ self flatCollect: block as: OrderedCollection )
  "Values without their keys are no Dictionary."
  copyHolding: elements = ( ^ elements asOrderedCollection )
  intersection: other = ( ^ self associationsSelect: [ :pair | other includesAssociation: pair ] )
  "By values, of which each is kept only once."
  difference: others = (
    | seen |
    seen := Set withAll: others.
    ^ self select: [ :value | (seen includes: value) not and: [ seen add: value. true ] ]
  )

  "Comparing"
  = other = (
    ^ self == other or: [ self species == other species and: [ self hasEqualAssociations: other ] ]
  )
  hasEqualAssociations: other = (
    self size = other size ifFalse: [ ^ false ].
    self associationsDo: [ :pair | (other includesAssociation: pair) ifFalse: [ ^ false ] ].
    ^ true
  )
  hash = (
    | hash |
    hash := 0.
    self keysAndValuesDo: [ :key :value |
      hash := hash + (self scramble: (self hashOf: key) * 31 + value hash) bitAnd: 16r3FFFFFFF ].
    ^ hash
  )

  "Printing"
  printElementsOn: stream = (
    stream nextPut: $(.
    self size > 100
      ifTrue: [ stream nextPutAll: 'size '; print: self size ]
      ifFalse: [ self printAssociationsOn: stream ].
    stream nextPut: $)
  )
  printAssociationsOn: stream = (
    (self associations sort: [ :a :b | self printsKey: a key before: b key ])
      do: [ :pair | stream print: pair key; nextPutAll: '->'; print: pair value; space ]
  )
  keysSortedSafely = ( ^ self keys sort: [ :a :b | self printsKey: a before: b ] )
  "An order for keys of any kinds."
  printsKey: a before: b = (
    (a isNumber and: [ b isNumber ]) ifTrue: [ ^ a <= b ].
    (a isString and: [ b isString ]) ifTrue: [ ^ a <= b ].
    ^ a class == b class
      ifTrue: [ a printString <= b printString ]
      ifFalse: [ a class name <= b class name ]
  )
  ----
  newFrom: pairs = ( ^ self new addAllAssociations: pairs; yourself )
  "From keys and values by turns."
  newFromPairs: elements = (
    ^ self newFrom: (elements pairsCollect: [ :key :value | key -> value ])
  )
  newFromKeys: keys andValues: values = (
    ^ self newFrom: (keys asArray with: values collect: [ :key :value | key -> value ])
  )
)

Object extend ( isDictionary = ( ^ false ) )
