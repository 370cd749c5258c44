"A subclass defines do:. One that can grow and shrink also defines add: and remove:ifAbsent:."
Collection = Object (
  do: block = ( ^ self subclassResponsibility )
  size = ( ^ self count: [ :each | true ] )
  capacity = ( ^ self size )
  contents = ( ^ self )
  anyOne = ( ^ self detect: [ :each | true ] ifNone: [ self errorEmptyCollection ] )
  atRandom = ( ^ self atRandom: SharedRandom globalGenerator )
  atRandom: generator = ( ^ self emptyCheck asArray atRandom: generator )

  "Adding and removing"
  add: object = ( ^ self subclassResponsibility )
  addAll: others = ( (self snapshotOf: others) do: [ :each | self add: each ]. ^ others )
  add: object withOccurrences: count = ( count timesRepeat: [ self add: object ]. ^ object )
  addIfNotPresent: object = ( (self includes: object) ifFalse: [ self add: object ]. ^ object )
  remove: object ifAbsent: absent = ( ^ self subclassResponsibility )
  remove: object = ( ^ self remove: object ifAbsent: [ self errorNotFound: object ] )
  removeAll = ( self removeAll: self )
  removeAll: others = ( (self snapshotOf: others) do: [ :each | self remove: each ]. ^ others )
  removeAllFoundIn: others = (
    (self snapshotOf: others) do: [ :each | self remove: each ifAbsent: [ nil ] ].
    ^ others
  )
  "Nothing is removed until every element is tested, since the block may never return."
  removeAllSuchThat: test = ( self removeAll: (self asArray select: test) )
  "The same elements, in a collection that stays as it is while the receiver changes."
  snapshotOf: others = ( ^ others == self ifTrue: [ self asNewArray ] ifFalse: [ others ] )

  "Testing"
  isCollection = ( ^ true )
  isSequenceable = ( ^ false )
  isEmpty = ( ^ self size = 0 )
  notEmpty = ( ^ self isEmpty not )
  isNotEmpty = ( ^ self isEmpty not )
  isEmptyOrNil = ( ^ self isEmpty )
  ifEmpty: block = ( ^ self isEmpty ifTrue: [ block value ] ifFalse: [ self ] )
  ifNotEmpty: block = ( ^ self isEmpty ifTrue: [ self ] ifFalse: [ block cull: self ] )
  ifEmpty: emptyBlock ifNotEmpty: block = (
    ^ self isEmpty ifTrue: [ emptyBlock value ] ifFalse: [ block cull: self ]
  )
  ifNotEmpty: block ifEmpty: emptyBlock = ( ^ self ifEmpty: emptyBlock ifNotEmpty: block )
  includes: object = ( ^ self anySatisfy: [ :each | each = object ] )
  identityIncludes: object = ( ^ self anySatisfy: [ :each | each == object ] )
  includesAll: others = ( ^ others allSatisfy: [ :each | self includes: each ] )
  includesAny: others = ( ^ others anySatisfy: [ :each | self includes: each ] )
  includesAllOf: others = ( ^ self includesAll: others )
  includesAnyOf: others = ( ^ self includesAny: others )
  occurrencesOf: object = ( ^ self count: [ :each | object = each ] )
  contains: test = ( ^ self anySatisfy: test )

  "Order does not count. Each element is scrambled, or 1 and 4 would collide with 2 and 3."
  hash = (
    ^ self inject: 0 into: [ :hash :each | hash + (self scramble: each hash) bitAnd: 16r3FFFFFFF ]
  )
  scramble: hash = (
    | product |
    product := (hash bitAnd: 16r3FFFFFFF) + 1 * 506952113.
    ^ (product bitXor: (product bitShift: -23)) bitAnd: 16r3FFFFFFF
  )

  "Copying"
  copyEmpty = ( ^ self species new )
  "A collection of the receiver's kind that holds these elements."
  copyHolding: elements = ( ^ self copyEmpty addAll: elements; yourself )
  , others = ( ^ self copy addAll: others; yourself )
  copyWith: object = ( ^ self copy add: object; yourself )
  copyWithAll: others = ( ^ self , others )
  copyWithout: object = ( ^ self reject: [ :each | each = object ] )
  copyWithoutAll: others = ( ^ self reject: [ :each | others includes: each ] )
  copyWithoutDuplicates = ( ^ self asSet asArray )
  copyWithoutFirstOccurrenceOf: object = (
    | wasSeen |
    wasSeen := false.
    ^ self reject: [ :each | wasSeen not and: [ wasSeen := each = object ] ]
  )
  copyWithoutFirst: object = ( ^ self copyWithoutFirstOccurrenceOf: object )

  "As sets"
  union: others = ( ^ self copyHolding: (self asSet union: others) )
  intersection: others = ( ^ self copyHolding: (self asSet intersection: others) )
  difference: others = ( ^ self copyHolding: (self asSet difference: others) )
  | others = ( ^ self union: others )
  & others = ( ^ self intersection: others )
  \ others = ( ^ self difference: others )

  "Converting"
  asArray = ( ^ self asNewArray )
  asNewArray = (
    | array index |
    array := Array new: self size.
    index := 0.
    self do: [ :each | array at: (index := index + 1) put: each ].
    ^ array
  )
  asByteArray = ( ^ ByteArray withAll: self )
  asOrderedCollection = ( ^ self as: OrderedCollection )
  asSortedCollection = ( ^ self as: SortedCollection )
  asSortedCollection: isInOrder = (
    ^ (SortedCollection sortBlock: isInOrder) addAll: self; yourself
  )
  asSet = ( ^ Set withAll: self )
  asIdentitySet = ( ^ IdentitySet withAll: self )
  asBag = ( ^ Bag withAll: self )
  asDictionary = ( ^ self as: Dictionary )
  asOrderedDictionary = ( ^ self as: OrderedDictionary )
  sorted = ( ^ self sorted: nil )
  sorted: isInOrder = ( ^ self mergeSortedBy: isInOrder )

  "Errors"
  emptyCheck = ( self isEmpty ifTrue: [ self errorEmptyCollection ] )
  errorEmptyCollection = ( ^ CollectionIsEmpty signalWith: self )
  errorEmpty = ( ^ self errorEmptyCollection )
  errorNotFound: object = ( ^ NotFound signalFor: object in: self )
  errorSizeMismatch = ( ^ SizeMismatch signal )
  ----
  empty = ( ^ self new )
  withAll: elements = ( ^ self new addAll: elements; yourself )
  newFrom: elements = ( ^ self withAll: elements )
  newFromArray: elements = (
    | collection |
    collection := self new.
    elements do: [ :each | collection add: each ].
    ^ collection
  )
  with: a = ( ^ self newFromArray: { a } )
  with: a with: b = ( ^ self newFromArray: { a. b } )
  with: a with: b with: c = ( ^ self newFromArray: { a. b. c } )
  with: a with: b with: c with: d = ( ^ self newFromArray: { a. b. c. d } )
  with: a with: b with: c with: d with: e = ( ^ self newFromArray: { a. b. c. d. e } )
  with: a with: b with: c with: d with: e with: f = ( ^ self newFromArray: { a. b. c. d. e. f } )
)
