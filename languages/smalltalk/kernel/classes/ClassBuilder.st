"Defines a class by messages, as Pharo does: Object << #Point slots: { #x. #y }; package: 'Shapes'.
 A class that exists already keeps its methods."
ClassBuilder = (
  | name superclass layout fields classFields variables pools |
  name: aSymbol superclass: class = (
    name := aSymbol.
    superclass := class.
    layout := FixedLayout.
    fields := variables := pools := #().
    "Pharo declares these in a message of their own, which comes later."
    classFields := (system global: aSymbol asSymbol) in: [ :old |
      (old isBehavior and: [ old definitionNumber > 0 ])
        ifTrue: [ old class instVarNames ]
        ifFalse: [ #() ] ]
  )
  fillFor: class = (
    class definitionNumber = 0 ifTrue: [
      ^ self error: class name asString,
        ' is a class of the kernel, so it can only be given methods' ].
    self name: class name superclass: class superclass.
    layout := class hasElements ifTrue: [ VariableLayout ] ifFalse: [ FixedLayout ].
    class isWeak ifTrue: [ layout := WeakLayout ].
    class isBytes ifTrue: [ layout := ByteLayout ].
    fields := class instVarNames.
    variables := class classVarNames.
    self sharedPools: class sharedPools
  )

  layout: class = ( layout := class )
  slots: names = ( fields := names )
  classSlots: names = ( classFields := names )
  sharedVariables: names = ( variables := names )
  sharedPools: classes = ( pools := classes collect: [ :each | each asString ] )
  tag: text = ( )
  "Pharo's browser and its file-outs end a definition with this, and send no install."
  package: text = ( ^ self install )
  install = (
    ^ self
      define: name
      under: superclass
      elements: ({ FixedLayout. VariableLayout. WeakLayout. ByteLayout } indexOf: layout)
      fields: fields asArray
      classFields: classFields asArray
      variables: variables asArray
      pools: pools asArray
  )
  define: aSymbol under: class elements: index fields: fieldNames classFields: classFieldNames
      variables: variableNames pools: poolNames = primitive
)

"What Object class << Point class makes."
MetaclassBuilder = (
  | metaclass |
  for: class = ( metaclass := class )
  slots: names = (
    ^ (ClassBuilder new fillFor: metaclass instanceSide; classSlots: names; install) class
  )
  install = ( ^ metaclass )
)

"What the instances of a class have after their named fields."
FixedLayout = ( )
VariableLayout = ( )
WeakLayout = ( )
ByteLayout = ( )

Class extend (
  << name = ( ^ ClassBuilder new name: name superclass: self )
  "A builder's package: answers the class, which is installed by then."
  install = ( )

  subclass: name = ( ^ (self << name) install )
  subclass: name instanceVariableNames: fields = (
    ^ self subclass: name instanceVariableNames: fields classVariableNames: '' package: ''
  )
  subclass: name instanceVariableNames: fields classVariableNames: variables package: text = (
    ^ self subclass: name layout: FixedLayout fields: fields variables: variables pools: ''
  )
  subclass: name instanceVariableNames: fields classVariableNames: variables category: text = (
    ^ self subclass: name layout: FixedLayout fields: fields variables: variables pools: ''
  )
  subclass: name instanceVariableNames: fields classVariableNames: variables
      poolDictionaries: pools package: text = (
    ^ self subclass: name layout: FixedLayout fields: fields variables: variables pools: pools
  )
  subclass: name instanceVariableNames: fields classVariableNames: variables
      poolDictionaries: pools category: text = (
    ^ self subclass: name layout: FixedLayout fields: fields variables: variables pools: pools
  )
  variableSubclass: name instanceVariableNames: fields classVariableNames: variables
      package: text = (
    ^ self subclass: name layout: VariableLayout fields: fields variables: variables pools: ''
  )
  variableSubclass: name instanceVariableNames: fields classVariableNames: variables
      poolDictionaries: pools category: text = (
    ^ self subclass: name layout: VariableLayout fields: fields variables: variables pools: pools
  )
  variableByteSubclass: name instanceVariableNames: fields classVariableNames: variables
      package: text = (
    ^ self subclass: name layout: ByteLayout fields: fields variables: variables pools: ''
  )
  variableByteSubclass: name instanceVariableNames: fields classVariableNames: variables
      poolDictionaries: pools category: text = (
    ^ self subclass: name layout: ByteLayout fields: fields variables: variables pools: pools
  )
  weakSubclass: name instanceVariableNames: fields classVariableNames: variables package: text = (
    ^ self subclass: name layout: WeakLayout fields: fields variables: variables pools: ''
  )
  subclass: name layout: layout fields: fields variables: variables pools: pools = (
    ^ self << name
      layout: layout;
      slots: fields substrings;
      sharedVariables: variables substrings;
      sharedPools: pools substrings;
      install
  )

  instanceVariableNames: text = ( ^ self slots: text substrings )
  addInstVarNamed: name = ( ^ self slots: (self instVarNames copyWith: name) )
  removeInstVarNamed: name = ( ^ self slots: (self instVarNames copyWithout: name asSymbol) )
  slots: names = ( ^ ClassBuilder new fillFor: self; slots: names; install )
  addClassVarNamed: name = (
    ^ ClassBuilder new fillFor: self; sharedVariables: (self classVarNames copyWith: name); install
  )
  removeFromSystem = ( system removeGlobal: self name )
  "There is no browser to show one."
  comment: text = ( )
  comment: text stamp: stamp = ( )
)

Metaclass extend (
  << metaclass = ( ^ MetaclassBuilder new for: metaclass )
  slots: names = ( ^ (MetaclassBuilder new for: self) slots: names )
)
