A = Layer ( )
Base = (
  m = ( ^ 'base' )
  m = around A ( ^ 'A(' + proceed m + ')' )
  orphan = around A ( ^ 'A(' + proceed orphan + ')' )
  doesNotUnderstand: selector arguments: arguments = ( ^ 'no ' + selector )
  ----
  make = ( ^ 1 )
  make = after A ( ^ thisResult + 1 )
)
Hider = Base ( m = ( ^ 'hider' ) )
Caller = Base ( m = ( ^ (A inactiveDuring: [ super m ]) + ' ' + super m ) )
Refiner = Base ( m = around A ( ^ 'R(' + proceed m + ')' ) )
| all |
all := [ { Hider new m. Caller new m. Refiner new m. Base new orphan. Hider make } printString println ].
all value.  "expect: #('hider' 'base base' 'base' 'no orphan' 1)"
A activeDuring: all.  "expect: #('hider' 'base A(base)' 'R(A(base))' 'A(no orphan)' 2)"
