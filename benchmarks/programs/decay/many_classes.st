"A send to one class: when it is new, and after the same send has gone to forty."
| time define all one |
time := [ :work | | start | start := system ticks. work value. (system ticks - start quo: 1000) println ].
1 to: 40 do: [ :i | system evaluate: 'Shape' + i + ' = ( grow: x = ( ^ x + ' + i + ' ) )' ].
define := [ :name | system evaluate: name + ' = ( go: n over: shapes = ( | s | s := 0.
  1 to: n do: [ :i | s := (shapes at: (i & 63) + 1) grow: s ]. ^ s ) )' ].
define value: 'Fresh'; value: 'Mixed'.
all := Array new: 64.
1 to: 64 do: [ :i | all at: i put: (system evaluate: 'Shape' + (i % 40 + 1) + ' new') ].
one := Array new: 64 withAll: Shape33 new.
time value: [ Fresh new go: 50000000 over: one ].
Mixed new go: 5000000 over: all.
time value: [ Mixed new go: 50000000 over: one ].
