"A Context sees and changes the variables of activations that compiled code has inlined."
| sum seen |
Work = (
  | seen |
  seen = ( ^ seen )
  outer: n = ( | point factor | point := n @ 1. factor := 2. self inner: n. ^ point y * factor )
  inner: n = ( | half | half := n / 2.0. n \\ 20000 = 0 ifTrue: [ self look ]. ^ half )
  look = (
    | inner |
    inner := thisContext sender.
    seen := { inner tempNamed: #half. inner sender tempNamed: #point. inner sender lineNumber }.
    inner sender tempNamed: #factor put: 1000002
  )
  "Here the look is in the trace too, and only now and then changes anything."
  always: n = ( | factor | factor := 2. self poke: n. ^ factor )
  poke: n = ( thisContext sender tempNamed: #factor put: 2 + (n \\ 5000 // 4999) )
)

sum := 0.
seen := Work new.
1 to: 100000 do: [ :i | sum := sum + (seen outer: i) ].
sum printNl.  "expect: 5200000"
seen seen printNl.  "expect: {50000.0. (100000@1). 6}"

sum := 0.
1 to: 20000 do: [ :i | sum := sum + (seen always: i) ].
sum printNl.  "expect: 40004"
