"A loop whose conditions all go one way: from its start, and from the middle of one long run."
| steps define |
steps := ''.
0 to: 11 do: [ :bit | steps := steps + '(r & mask) >> ' + (bit + 4) + ' & 1 = 0 ifFalse: [ s := s * 3 + ' + bit + ' % 1001 ]. ' ].
define := [ :name | system evaluate: name + ' = ( go: n after: mixed = ( | s r mask start | s := 0. r := 1. mask := 65535.
  0 to: n + mixed do: [ :i |
    i = mixed ifTrue: [ mask := 0. start := system ticks ].
    r := r * 75 + 74 & 1048575. ' + steps + ' ].
  (system ticks - start quo: 1000) println ) )' ].
define value: 'Fresh'; value: 'Mixed'.
Fresh new go: 50000000 after: 0.
Mixed new go: 50000000 after: 3000000.
