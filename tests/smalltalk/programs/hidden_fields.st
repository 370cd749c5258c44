"A field hides an inherited one of the same name. A migration keeps each value with its class."
Base = ( | x | base = ( ^ x ) base: value = ( x := value ) )
Derived = Base ( | x | own = ( ^ x ) own: value = ( x := value ) )
| object show |
object := Derived new base: 1; own: 2.
show := [ { object base. object own } printString println ].

Base = ( | pad x | base = ( ^ x ) )
show value.  "expect: #(1 2)"
Derived = Base ( | pad x | own = ( ^ x ) )
show value.  "expect: #(1 2)"
Base = ( base = ( ^ #gone ) )
show value.  "expect: #(#gone 2)"
Base = ( | x | base = ( ^ x ) )
show value.  "expect: #(nil 2)"

"The names stay the same here, but the inherited field is another."
Other = ( | y x | base = ( ^ x ) )
Derived = Other ( | x | own = ( ^ x ) )
show value.  "expect: #(nil 2)"
Other extend ( base: value = ( x := value ) )
object base: 3.
Derived = Other ( own = ( ^ x ) )
show value.  "expect: #(3 3)"

"A field that moves to a subclass takes its value along."
Derived = ( | x | base = ( ^ #none ) own = ( ^ x ) )
show value.  "expect: #(#none 3)"

Parent = ( ---- | n | parent = ( ^ n ) parent: value = ( n := value ) )
Child = Parent ( ---- | n | child = ( ^ n ) child: value = ( n := value ) )
Child parent: 1; child: 2.
Parent = ( ---- parent = ( ^ #gone ) )
Child child println.  "expect: 2"

"A running method does not take a subclass's field for the one that it has lost."
Upper = ( | x | drop = ( system evaluate: 'Upper = ( )'. ^ x ) )
Lower = Upper ( | x | own: value = ( x := value ) )
([ (Lower new own: 2) drop ] on: Error do: [ :e | e messageText ]) println.
"expect: self no longer has the field x"
