"A loop that reads a global: when that is new, and after it has been a counter."
Reader = ( go: n = ( | s | s := 0. 1 to: n do: [ :i | s := s + (i % Divisor) ]. ^ s ) )
| time |
time := [ :work | | start | start := system ticks. work value. (system ticks - start quo: 1000) println ].
system global: #Divisor put: 8.
time value: [ Reader new go: 50000000 ].
1 to: 2000 do: [ :i | system global: #Divisor put: i + 8. Reader new go: 10000 ].
system global: #Divisor put: 8.
time value: [ Reader new go: 50000000 ].
