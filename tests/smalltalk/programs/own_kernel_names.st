"A program's class wins in its own code, and the kernel keeps the kernel's."
Vector = ( asString = ( ^ 'mine' ) )
Error = ( )
Vector new println.  "expect: mine"
Hashtable new keys printString println.  "expect: a Vector()"
([ nil error: 'oops' ] on: Exception do: [ :e | e class == Error ]) println.  "expect: false"
([ system evaluate: 'Integer = ( )' ] on: Exception do: [ :e | e messageText lines first ]) println.
"expect: evaluated text:1:1: the VM depends on Integer; change it with 'Integer extend ( ... )'"
