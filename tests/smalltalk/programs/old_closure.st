Box = ( make = ( | content | ^ { [ :new | content := new ]. [ content ] } ) )
| box |
box := Box new make.
system fullGC.
box first value: 'young' + 1.
system scavenge; scavenge.
box last value println.  "expect: young1"
(system gcStats first >= 3) println.  "expect: true"
