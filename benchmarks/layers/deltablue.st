"What layers cost in a whole program: the solver of solver.st, four ways.

 Blue is the plain solver. Purple also stores its lists backward, and counts constraint executions
 and binary constraints. Red does the same through layers, and Violet is Red with those off."
Backward = Layer ( )
Executions = Layer ( )
Binaries = Layer ( )

| solver static layered copy blue violet purple red |
solver := system loadFile: (system arguments first copyReplaceAll: 'deltablue.st' with: 'solver.st').
static := '
  Storage extend ( slotFor: place = ( ^ slots length + 1 - place ) )
  UnaryConstraint extend ( execute = ( Census countExecution ) )
  EqualityConstraint extend ( execute = ( Census countExecution. output value: self input value ) )
  ScaleConstraint extend ( execute = ( Census countExecution. self solve ) )
  BinaryConstraint extend (
    from: aVariable to: another = (
      left := aVariable. right := another. strength := Strength required. Census countBinary ) )'.
layered := '
  Storage extend (
    slotFor: place = around Backward ( ^ slots length + 1 - (proceed slotFor: place) ) )
  UnaryConstraint extend ( execute = before Executions ( Census countExecution ) )
  EqualityConstraint extend ( execute = before Executions ( Census countExecution ) )
  ScaleConstraint extend ( execute = before Executions ( Census countExecution ) )
  BinaryConstraint extend (
    from: aVariable to: another = after Binaries ( Census countBinary ) )'.

"Defines a copy of the solver under names of its own, and answers a block that runs that."
copy := [ :color :changes :layers |
  system evaluate: (#('Storage' 'Variable' 'Constraint' 'Planner' 'Census')
    inject: solver + changes + '
      [ :count | Layer with: ' + layers + ' do: [
        count timesRepeat: [ Census reset. Planner new chainOf: 100; projectionOf: 100 ].
        Census counts ] ]'
    into: [ :text :name | text copyReplaceAll: name with: name + color ]) ].
blue := copy value: 'Blue' value: '' value: '{}'.
violet := copy value: 'Violet' value: layered value: '{}'.
purple := copy value: 'Purple' value: static value: '{}'.
red := copy value: 'Red' value: layered value: '{ Backward. Executions. Binaries }'.

self assert: ((violet value: 1) hasEqualElements: #(0 0)).
self assert: ((red value: 1) hasEqualElements: (purple value: 1)).
self assert: ((red value: 1) allSatisfy: [ :count | count > 0 ]).
3 timesRepeat: [ { blue. violet. purple. red } do: [ :each | Race warmUp: each ] ].
Race named: 'solvers' between: { blue. violet. purple. red } rounds: 400
