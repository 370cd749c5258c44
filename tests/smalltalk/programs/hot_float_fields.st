"A float that is rewritten all the time lies in a cell, which nothing must show or share."
Body = (
  | x |
  x = ( ^ x )
  x: number = ( x := number )
  move = ( x := x + 0.5 )
)
| body twin held other |
body := Body new x: 0.0.
1 to: 3000 do: [ :i | body move ].
body x println.  "expect: 1500.0"

held := body x.
twin := body copy.
1 to: 3000 do: [ :i | body move ].
held println.  "expect: 1500.0"
twin x println.  "expect: 1500.0"
body shallowCopy move.
body deepCopy move.
(body instVarAt: 1) println.  "expect: 3000.0"
(body instVarNamed: #x) class println.  "expect: Float"

body instVarAt: 1 put: 7.25.
body move x println.  "expect: 7.75"
body x: 'text'.
body x println.  "expect: text"
body x: 1.0e308; x: Float infinity.
body x isInfinite println.  "expect: true"
body x: 1.0; x: -0.0.
body x println.  "expect: -0.0"

other := Body new x: 1.0; move; yourself.
body become: other.
1 to: 3000 do: [ :i | body move. i = 2000 ifTrue: [ twin := body copy ] ].
body x println.  "expect: 1501.5"
twin x println.  "expect: 1001.5"
other x println.  "expect: -0.0"

"The cell moves with its field to another slot, and an object with a new name for it sees nil."
system evaluate: 'Body = ( | before x | x = ( ^ x ) move = ( x := x + 2 ) )'.
body move x println.  "expect: 1503.5"
system evaluate: 'Body = ( | y | y = ( ^ y ) )'.
body y println.  "expect: nil"
