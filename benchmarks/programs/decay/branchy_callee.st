"Calls that take one path: when they are new, and after their callee has taken hundreds."
| time steps define |
time := [ :work | | start | start := system ticks. work value. (system ticks - start quo: 1000) println ].
steps := ''.
0 to: 7 do: [ :bit | steps := steps + '(bits >> ' + bit + ') & 1 = 0 ifFalse: [ s := s * 3 + ' + bit + ' % 1001 ]. ' ].
define := [ :name | system evaluate: name + ' = (
  step: x by: bits = ( | s | s := x. ' + steps + ' ^ s + 1 & 1023 )
  go: n mask: mask = ( | s r | s := 0. r := 1. 1 to: n do: [ :i |
    r := r * 75 + 74 & 1048575. s := self step: (self step: (self step: s by: r >> 4 & mask) by: r >> 8 & mask) by: r >> 12 & mask ]. ^ s ) )' ].
define value: 'Fresh'; value: 'Mixed'.
time value: [ Fresh new go: 20000000 mask: 0 ].
Mixed new go: 2000000 mask: 255.
time value: [ Mixed new go: 20000000 mask: 0 ].
