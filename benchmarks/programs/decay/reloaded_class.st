"Calls, before and after an unrelated class with the same selector is loaded 100 times."
Caller = ( f: x = ( ^ x + 1 ) go: n = ( | s | s := 0. 1 to: n do: [ :j | s := self f: s ]. ^ s ) )
| time |
time := [ :work | | start | start := system ticks. work value. (system ticks - start quo: 1000) println ].
time value: [ Caller new go: 100000000 ].
1 to: 100 do: [ :i | system evaluate: 'Other = ( | v' + i + ' | f: x = ( ^ ' + i + ' ) )'. Caller new go: 3000000 ].
time value: [ Caller new go: 100000000 ].
