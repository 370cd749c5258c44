"Runs each of its tests once for each case of the class's testParameters."
ParametrizedTestCase = TestCase (
  | parametersToUse |
  parametersToUse = ( ^ parametersToUse ifNil: [ #() ] )
  parametersToUse: pairs = ( parametersToUse := pairs )
  setUp = (
    self parametersToUse do: [ :pair |
      self
        perform: pair key asMutator
        with: (pair value isBlock ifTrue: [ pair value cull: self ] ifFalse: [ pair value ]) ]
  )
  printOn: stream = (
    super printOn: stream.
    parametersToUse ifNotNil: [ parametersToUse printElementsOn: stream ]
  )
  ----
  isAbstract = ( ^ self == ParametrizedTestCase )
  testParameters = ( ^ ParametrizedTestMatrix new )
  ownTests = (
    ^ self testParameters expandMatrix
      ifEmpty: [ super ownTests ]
      ifNotEmpty: [ :cases |
        cases flatCollect: [ :case |
          super ownTests collect: [ :test | test parametersToUse: case ] ] ]
  )
)

"A case is an Array of Associations from an accessor to a value. The matrix has every combination of
 one option for each selector with one of the cases that were added whole."
ParametrizedTestMatrix = (
  | options cases |
  initialize = ( options := OrderedCollection new. cases := OrderedCollection new )
  addCase: pairs = ( cases add: pairs asArray )
  forSelector: selector addOptions: values = (
    options add: (values asArray collect: [ :each | { selector -> each } ])
  )
  isEmpty = ( ^ options isEmpty and: [ cases isEmpty ] )
  isNotEmpty = ( ^ self isEmpty not )
  expandMatrix = (
    self isEmpty ifTrue: [ ^ #() ].
    ^ ((options copyWith: cases asArray) select: #notEmpty) reduce: [ :firsts :seconds |
      firsts flatCollect: [ :first | seconds collect: [ :second | first, second ] ] ]
  )
  * other = (
    | product |
    product := self class new.
    self expandMatrix do: [ :first |
      other expandMatrix do: [ :second | product addCase: first, second ] ].
    ^ product
  )
)
