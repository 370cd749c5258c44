"DeltaBlue, the incremental constraint solver of Freeman-Benson, Maloney and Borning."

Storage = (
  | slots first last |
  empty = ( slots := Array new: 4. first := 1. last := 0 )
  slotFor: place = ( ^ place )
  isEmpty = ( ^ first > last )
  do: block = ( first to: last do: [ :place | block value: (slots at: (self slotFor: place)) ] )
  add: object = (
    last = slots length ifTrue: [ self grow ].
    last := last + 1.
    slots at: (self slotFor: last) put: object
  )
  grow = (
    | elements count |
    elements := Array new: last - first + 1.
    count := 0.
    self do: [ :each | elements at: (count := count + 1) put: each ].
    slots := Array new: 2 * count + 4.
    first := 1.
    last := count.
    1 to: count do: [ :place | slots at: (self slotFor: place) put: (elements at: place) ]
  )
  removeFirst = ( first := first + 1. ^ slots at: (self slotFor: first - 1) )
  remove: object = (
    | kept |
    kept := first - 1.
    self do: [ :each |
      each == object ifFalse: [ slots at: (self slotFor: (kept := kept + 1)) put: each ] ].
    last := kept
  )
  ----
  new = ( ^ self basicNew empty )
)

"A lower number is a stronger preference."
Strength = (
  ----
  required = ( ^ 0 )
  preferred = ( ^ 2 )
  strongDefault = ( ^ 3 )
  default = ( ^ 4 )
  weakest = ( ^ 6 )
)

Variable = (
  | value constraints source mark walkStrength isConstant |
  start: initial = ( value := initial. constraints := Storage new. mark := 0. self release )
  value = ( ^ value )
  value: number = ( value := number )
  constraints = ( ^ constraints )
  "The constraint that determines it, or nil."
  source = ( ^ source )
  source: constraint = ( source := constraint )
  mark = ( ^ mark )
  mark: number = ( mark := number )
  walkStrength = ( ^ walkStrength )
  isConstant = ( ^ isConstant )
  walkStrength: strength isConstant: truth = ( walkStrength := strength. isConstant := truth )

  release = ( source := nil. self walkStrength: Strength weakest isConstant: true )
  yieldsTo: strength mark: current = ( ^ mark ~= current and: [ strength < walkStrength ] )
  isKnown: current = ( ^ mark = current or: [ isConstant or: [ source isNil ] ] )
  consumersDo: block = (
    constraints do: [ :each |
      (each ~~ source and: [ each isSatisfied ]) ifTrue: [ block value: each ] ]
  )
  ----
  holding: value = ( ^ self new start: value )
)

"A satisfied constraint has an output, which it determines."
Constraint = (
  | strength output |
  strength = ( ^ strength )
  output = ( ^ output )
  isSatisfied = ( ^ output notNil )
  isEdit = ( ^ false )
  retract = ( output := nil )
)

UnaryConstraint = Constraint (
  | variable |
  on: aVariable strength: number = ( variable := aVariable. strength := number )
  variablesDo: block = ( block value: variable )
  inputsDo: block = ( )
  chooseOutput: mark = ( output := (variable yieldsTo: strength mark: mark) ifTrue: [ variable ] )
  recalculate = (
    output walkStrength: strength isConstant: self isEdit not.
    output isConstant ifTrue: [ self execute ]
  )
  execute = ( )
)

StayConstraint = UnaryConstraint ( )
EditConstraint = UnaryConstraint ( isEdit = ( ^ true ) )

BinaryConstraint = Constraint (
  | left right |
  from: aVariable to: another = (
    left := aVariable. right := another. strength := Strength required
  )
  input = ( ^ output == right ifTrue: [ left ] ifFalse: [ right ] )
  variablesDo: block = ( block value: left. block value: right )
  inputsDo: block = ( block value: self input )
  chooseOutput: mark = (
    | weaker |
    weaker := (left mark = mark or: [
      right mark ~= mark and: [ right walkStrength >= left walkStrength ] ])
      ifTrue: [ right ]
      ifFalse: [ left ].
    output := (weaker yieldsTo: strength mark: mark) ifTrue: [ weaker ]
  )
  recalculate = (
    | isConstant |
    isConstant := true.
    self inputsDo: [ :each | isConstant := isConstant and: [ each isConstant ] ].
    output walkStrength: (strength max: self input walkStrength) isConstant: isConstant.
    isConstant ifTrue: [ self execute ]
  )
)

EqualityConstraint = BinaryConstraint (
  execute = ( output value: self input value )
)

"right = left * scale + offset"
ScaleConstraint = BinaryConstraint (
  | scale offset |
  scale: aVariable offset: another = ( scale := aVariable. offset := another )
  variablesDo: block = ( super variablesDo: block. block value: scale. block value: offset )
  inputsDo: block = ( super inputsDo: block. block value: scale. block value: offset )
  execute = ( self solve )
  solve = (
    output value: (output == right
      ifTrue: [ left value * scale value + offset value ]
      ifFalse: [ right value - offset value // scale value ])
  )
)

Planner = (
  | lastMark |
  newMark = ( ^ lastMark := (lastMark ifNil: [ 0 ]) + 1 )

  add: constraint = (
    constraint variablesDo: [ :each | each constraints add: constraint ].
    self enforce: constraint.
    ^ constraint
  )
  enforce: constraint = (
    | mark next |
    mark := self newMark.
    next := constraint.
    [ next isNil ] whileFalse: [ next := self satisfy: next mark: mark ]
  )
  "Answers the constraint that this one displaces, or nil."
  satisfy: constraint mark: mark = (
    | displaced |
    constraint chooseOutput: mark.
    constraint isSatisfied ifFalse: [
      self assert: constraint strength ~= Strength required.
      ^ nil ].
    constraint inputsDo: [ :each | each mark: mark ].
    displaced := constraint output source.
    displaced ifNotNil: [ displaced retract ].
    constraint output source: constraint.
    self from: constraint downstream: [ :each |
      self assert: each output mark ~= mark.
      each recalculate.
      true ].
    constraint output mark: mark.
    ^ displaced
  )
  "Goes on past each constraint for which the block answers true."
  from: constraint downstream: block = (
    | pending |
    pending := Storage new add: constraint.
    [ pending isEmpty ] whileFalse: [
      | next |
      next := pending removeFirst.
      (block value: next) ifTrue: [ next output consumersDo: [ :each | pending add: each ] ] ]
  )

  remove: constraint = (
    | freed pending waiting |
    freed := constraint output.
    constraint retract; variablesDo: [ :each | each constraints remove: constraint ].
    freed ifNil: [ ^ self ].
    pending := Storage new add: freed release.
    waiting := Storage new.
    [ pending isEmpty ] whileFalse: [
      | variable |
      variable := pending removeFirst.
      variable constraints do: [ :each | each isSatisfied ifFalse: [ waiting add: each ] ].
      variable consumersDo: [ :each | each recalculate. pending add: each output ] ].
    Strength required to: Strength weakest do: [ :strength |
      waiting do: [ :each |
        (each strength = strength and: [ each isSatisfied not ]) ifTrue: [ self enforce: each ] ] ]
  )

  planFrom: edit = (
    | mark plan |
    mark := self newMark.
    plan := Storage new.
    self from: edit downstream: [ :each |
      | isReady |
      isReady := each output mark ~= mark.
      each inputsDo: [ :input | isReady := isReady and: [ input isKnown: mark ] ].
      isReady ifTrue: [ plan add: each. each output mark: mark ].
      isReady ].
    ^ plan
  )
  "The block gets a block that sets the variable and satisfies the constraints again."
  edit: variable during: block = (
    | edit plan |
    edit := self add: (EditConstraint new on: variable strength: Strength preferred).
    plan := self planFrom: edit.
    block value: [ :value | variable value: value. plan do: [ :each | each execute ] ].
    self remove: edit
  )
  set: variable to: value = (
    self edit: variable during: [ :set | 10 timesRepeat: [ set value: value ] ]
  )

  "The two classic problems"
  chainOf: length = (
    | chain |
    chain := (0 to: length) collect: [ :i | Variable holding: 0 ].
    1 to: length do: [ :i |
      self add: (EqualityConstraint new from: (chain at: i) to: (chain at: i + 1)) ].
    self add: (StayConstraint new on: chain last strength: Strength strongDefault).
    self edit: chain first during: [ :set |
      1 to: 100 do: [ :value | set value: value. self assert: chain last value = value ] ]
  )
  projectionOf: count = (
    | scale offset sources images |
    scale := Variable holding: 10.
    offset := Variable holding: 1000.
    sources := (1 to: count) collect: [ :i | Variable holding: i ].
    images := sources collect: [ :source |
      | image |
      image := Variable holding: 0.
      self add: (StayConstraint new on: source strength: Strength default).
      self add: (ScaleConstraint new from: source to: image; scale: scale offset: offset).
      image ].
    self set: sources last to: 17; assert: images last value = 1170.
    self set: images last to: 1050; assert: sources last value = 5.
    self set: scale to: 5.
    1 to: count - 1 do: [ :i | self assert: (images at: i) value = (i * 5 + 1000) ].
    self set: offset to: 2000.
    1 to: count - 1 do: [ :i | self assert: (images at: i) value = (i * 5 + 2000) ]
  )
)

Census = (
  ----
  | executions binaries |
  reset = ( executions := binaries := 0 )
  countExecution = ( executions := executions + 1 )
  countBinary = ( binaries := binaries + 1 )
  counts = ( ^ { executions. binaries } )
)
