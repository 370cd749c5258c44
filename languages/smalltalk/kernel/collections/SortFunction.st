"Stands for a sort block, and can be combined: #size descending , #yourself ascending.
 collate:with: answers a negative number if the first comes first, and zero for a tie."
SortFunction = Object (
  collate: a with: b = ( ^ self subclassResponsibility )
  value: a value: b = ( ^ (self collate: a with: b) <= 0 )
  asSortFunction = ( ^ self )
  , other = ( ^ ChainedSortFunction startWith: self then: other asSortFunction )
  reversed = ( ^ ReverseSortFunction on: self )
  undefinedFirst = ( ^ UndefinedSortFunction on: self )
  undefinedLast = ( ^ (UndefinedSortFunction on: self) undefinedLast )

  "Two functions are equal if they were put together from equal parts."
  definingParts = ( ^ { self identityHash } )
  = other = ( ^ self class == other class and: [ self definingParts = other definingParts ] )
  hash = ( ^ self definingParts hash )
  ----
  default = ( ^ DefaultSortFunction new )
)

DefaultSortFunction = SortFunction (
  collate: a with: b = ( ^ a threeWayCompareTo: b )
  definingParts = ( ^ #() )
)

CollatorBlockFunction = SortFunction (
  | collatorBlock |
  collatorBlock: block = ( collatorBlock := block )
  collate: a with: b = ( ^ collatorBlock value: a value: b )
  definingParts = ( ^ { collatorBlock } )
  ----
  usingBlock: block = ( ^ self new collatorBlock: block )
)

ComposedSortFunction = SortFunction (
  | baseSortFunction |
  initialize = ( baseSortFunction := SortFunction default )
  baseSortFunction: function = ( baseSortFunction := function )
  definingParts = ( ^ { baseSortFunction } )
  ----
  on: function = ( ^ self new baseSortFunction: function )
)

ReverseSortFunction = ComposedSortFunction (
  collate: a with: b = ( ^ 0 - (baseSortFunction collate: a with: b) )
  reversed = ( ^ baseSortFunction )
  undefinedFirst = ( ^ baseSortFunction undefinedLast reversed )
  undefinedLast = ( ^ baseSortFunction undefinedFirst reversed )
)

"The next function breaks ties."
ChainedSortFunction = ComposedSortFunction (
  | nextFunction |
  nextFunction: function = ( nextFunction := function )
  collate: a with: b = (
    | order |
    order := baseSortFunction collate: a with: b.
    ^ order = 0 ifTrue: [ nextFunction collate: a with: b ] ifFalse: [ order ]
  )
  definingParts = ( ^ { baseSortFunction. nextFunction } )
  ----
  startWith: function then: nextFunction = ( ^ (self on: function) nextFunction: nextFunction )
)

"Compares what a block or a selector answers for each element."
PropertySortFunction = ComposedSortFunction (
  | property |
  property: block = ( property := block )
  collate: a with: b = ( ^ baseSortFunction collate: (property value: a) with: (property value: b) )
  undefinedFirst = ( ^ self copy baseSortFunction: baseSortFunction undefinedFirst )
  undefinedLast = ( ^ self copy baseSortFunction: baseSortFunction undefinedLast )
  definingParts = ( ^ { baseSortFunction. property } )
  ----
  property: block = ( ^ self new property: block )
  property: block collatedWith: function = ( ^ (self on: function) property: block )
)

"Puts nil at one end."
UndefinedSortFunction = ComposedSortFunction (
  | direction |
  initialize = ( super initialize. self undefinedFirst )
  undefinedFirst = ( direction := -1 )
  undefinedLast = ( direction := 1 )
  collate: a with: b = (
    (a notNil and: [ b notNil ]) ifTrue: [ ^ baseSortFunction collate: a with: b ].
    a == b ifTrue: [ ^ 0 ].
    ^ a ifNil: [ direction ] ifNotNil: [ 0 - direction ]
  )
  definingParts = ( ^ { baseSortFunction. direction } )
)

BlockClosure extend (
  asSortFunction = (
    self numArgs = 2 ifTrue: [ ^ CollatorBlockFunction usingBlock: self ].
    ^ self collatedBy: SortFunction default
  )
  collatedBy: function = (
    self numArgs = 1 ifFalse: [ ^ self error: 'a block for a sort key takes one argument' ].
    ^ PropertySortFunction property: self collatedWith: function asSortFunction
  )
  ascending = ( ^ self asSortFunction )
  descending = ( ^ self asSortFunction reversed )
)

Symbol extend (
  asSortFunction = ( ^ PropertySortFunction property: self )
  collatedBy: function = (
    ^ PropertySortFunction property: self collatedWith: function asSortFunction
  )
  ascending = ( ^ self asSortFunction )
  descending = ( ^ self asSortFunction reversed )
)

Boolean extend (
  threeWayCompareTo: other = (
    ^ self == other ifTrue: [ 0 ] ifFalse: [ self ifTrue: [ 1 ] ifFalse: [ -1 ] ]
  )
)
