"Also Pharo's Behavior and ClassDescription, since as in SOM a Metaclass is a kind of Class."
Class = (
  name = primitive
  asString = ( ^ self name asString )
  printOn: stream = ( stream nextPutAll: self name )
  isBehavior = ( ^ true )
  isClass = ( ^ true )
  isAbstract = ( ^ false )
  isObsolete = ( ^ false )
  environment = ( ^ Smalltalk )

  "Instances"
  new = ( ^ self basicNew initialize )
  new: length = ( ^ (self basicNew: length) initialize )
  basicNew = primitive ( ^ PrimitiveFailed signal: 'only the VM makes instances of ', self name )
  basicNew: length = primitive (
    self isVariable ifFalse: [
      ^ PrimitiveFailed signal: 'the instances of ', self name asString, ' have no elements' ].
    (length isInteger and: [ length >= 0 ]) ifTrue: [
      ^ OutOfMemory signal: 'no object can be that large' ].
    ^ PrimitiveFailed signal: 'a size cannot be ', length printString
  )
  allInstances = primitive
  allInstancesDo: block = ( self allInstances do: block )
  allSubInstances = ( ^ self withAllSubclasses flatCollect: [ :each | each allInstances ] )
  hasElements = primitive
  isWeak = primitive
  isBytes = primitive
  isVariable = ( ^ self hasElements or: [ self isWeak or: [ self isBytes ] ] )
  isFixed = ( ^ self isVariable not )
  isPointers = ( ^ self isBytes not )

  "The two sides"
  instanceSide = primitive
  classSide = ( ^ self instanceSide class )
  isMeta = ( ^ self ~~ self instanceSide )
  isClassSide = ( ^ self isMeta )
  isInstanceSide = ( ^ self isMeta not )

  "The hierarchy"
  superclass = primitive
  subclasses = primitive
  includesBehavior: class = primitive
  inheritsFrom: class = ( ^ self ~~ class and: [ self includesBehavior: class ] )
  withAllSuperclasses = (
    | all next |
    all := OrderedCollection new.
    next := self.
    [ next isNil ] whileFalse: [ next := (all add: next) superclass ].
    ^ all
  )
  allSuperclasses = ( ^ self withAllSuperclasses allButFirst )
  allSuperclassesDo: block = ( self allSuperclasses do: block )
  withAllSuperclassesDo: block = ( self withAllSuperclasses do: block )
  "Level by level."
  allSubclasses = (
    | all index |
    all := OrderedCollection withAll: self subclasses.
    index := 0.
    [ (index := index + 1) <= all size ] whileTrue: [ all addAll: (all at: index) subclasses ].
    ^ all
  )
  withAllSubclasses = ( ^ self allSubclasses add: self; yourself )
  subclassesDo: block = ( self subclasses do: block )
  allSubclassesDo: block = ( self allSubclasses do: block )
  withAllSubclassesDo: block = ( self withAllSubclasses do: block )
  hasSubclasses = ( ^ self subclasses notEmpty )
  "Counts up over all that a program defines. Zero for a class of the kernel."
  definitionNumber = primitive

  "Variables"
  fields = primitive
  allInstVarNames = ( ^ self fields )
  instVarNames = (
    ^ self fields allButFirst: (self superclass ifNil: [ 0 ] ifNotNil: [ :it | it instSize ])
  )
  slotNames = ( ^ self instVarNames )
  instSize = ( ^ self fields size )
  instVarIndexFor: name = ( ^ self instVarIndexFor: name ifAbsent: [ 0 ] )
  "From the end, because in SOM a field may hide an inherited one."
  instVarIndexFor: name ifAbsent: absent = (
    | fields |
    fields := self fields.
    fields size downTo: 1 do: [ :i | (fields at: i) == name asSymbol ifTrue: [ ^ i ] ].
    ^ absent value
  )
  indexOfField: name = (
    ^ self instVarIndexFor: name ifAbsent: [
      InstanceVariableNotFound signal: self name asString, ' has no field named ', name ]
  )
  classVarNames = primitive
  classVarNamed: name = primitive ( ^ self errorClassVariable: name )
  classVarNamed: name put: value = primitive ( ^ self errorClassVariable: name )
  errorClassVariable: name = (
    ^ self error: self name asString, ' has no class variable named ', name asString
  )
  sharedPools = primitive
)

Metaclass = Class (
  soleInstance = ( ^ self instanceSide )
)

"A class that only holds variables, for the classes that name it among their pools."
SharedPool = ( )

InstanceVariableNotFound = Error ( )
