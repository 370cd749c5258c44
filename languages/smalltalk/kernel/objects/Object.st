Object = ProtoObject (
  yourself = ( ^ self )
  value = ( ^ self )
  cull: argument = ( ^ self value )
  in: block = ( ^ block value: self )
  -> value = ( ^ Association basicNew key: self; value: value; yourself )
  species = ( ^ self class )
  as: class = ( ^ self class == class ifTrue: [ self ] ifFalse: [ class newFrom: self ] )
  caseOf: cases = (
    ^ self caseOf: cases otherwise: [ self error: 'there is no case for ', self printString ]
  )
  caseOf: cases otherwise: block = (
    cases do: [ :each | each key value = self ifTrue: [ ^ each value value ] ].
    ^ block cull: self
  )

  "Comparing"
  = other = ( ^ self == other )
  ~= other = ( ^ (self = other) not )
  <> other = ( ^ (self = other) not )
  "A class may define = with SOM's hashcode, or alone. Then its instances must all collide."
  hash = ( ^ self hashcodeFollowsEquality ifTrue: [ self hashcode ] ifFalse: [ 0 ] )
  hashcode = primitive
  hashcodeFollowsEquality = primitive

  "Copying"
  shallowCopy = primitive
  clone = ( ^ self shallowCopy )
  copy = ( ^ self shallowCopy postCopy )
  postCopy = ( ^ self )
  "As in Pharo, this does not end on a structure that holds itself."
  deepCopy = ( ^ self shallowCopy replacePartsBy: [ :each | each deepCopy ] )
  "Keeps what is shared within the receiver shared within the copy."
  veryDeepCopy = ( ^ self veryDeepCopyInto: IdentityDictionary new )
  veryDeepCopyInto: copies = (
    ^ copies at: self ifAbsent: [
      (copies at: self put: self shallowCopy)
        replacePartsBy: [ :each | each veryDeepCopyInto: copies ] ]
  )
  "What cannot be copied, such as a class, has no parts of its own."
  replacePartsBy: block = (
    (self isBehavior or: [ self class isBytes ]) ifTrue: [ ^ self ].
    1 to: self class instSize do: [ :i |
      self instVarAt: i put: (block value: (self instVarAt: i)) ].
    self class isVariable ifTrue: [
      1 to: self basicSize do: [ :i | self basicAt: i put: (block value: (self basicAt: i)) ] ].
    self partsWereReplaced
  )
  "A table must then hash its keys again."
  partsWereReplaced = ( (self respondsTo: #rehash) ifTrue: [ self rehash ] )

  "Elements, in a class that has them"
  size = ( ^ self class isVariable ifTrue: [ self basicSize ] ifFalse: [ self errorNotIndexable ] )
  at: index = ( ^ self basicAt: index )
  at: index put: value = ( ^ self basicAt: index put: value )
  basicSize = primitive
  basicAt: index = primitive ( ^ self errorBasicIndex: index )
  basicAt: index put: value = primitive (
    (index isInteger and: [ index between: 1 and: self basicSize ]) ifTrue: [
      ^ self error: 'a byte must be an Integer from 0 to 255, not ', value printString ].
    ^ self errorBasicIndex: index
  )

  "Testing"
  notNil = ( ^ true )
  isNotNil = ( ^ self notNil )
  isKindOf: class = ( ^ self class includesBehavior: class )
  isMemberOf: class = ( ^ self class == class )
  respondsTo: selector = primitive
  isArray = ( ^ false )
  isBehavior = ( ^ false )
  isBlock = ( ^ false )
  isBoolean = ( ^ false )
  isCharacter = ( ^ false )
  isClass = ( ^ false )
  isClosure = ( ^ self isBlock )
  isCollection = ( ^ false )
  isCompiledMethod = ( ^ false )
  isFloat = ( ^ false )
  isInteger = ( ^ false )
  isLiteral = ( ^ false )
  literalEqual: other = ( ^ self class == other class and: [ self = other ] )
  closeTo: other = ( ^ self = other )
  isNumber = ( ^ false )
  isString = ( ^ false )
  isSymbol = ( ^ false )
  isText = ( ^ false )
  isTrait = ( ^ false )

  "The heap"
  objectSize = primitive
  sizeInMemory = ( ^ self objectSize )
  pin = primitive
  unpin = primitive
  isPinned = primitive
  address = primitive
  release = ( )
)
