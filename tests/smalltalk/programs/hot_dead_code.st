"New methods take the addresses of freed ones that were compiled."
A = ( )
| sum |
sum := 0.
1 to: 12 do: [ :round |
  system evaluate: 'A extend ( f: n = ( | a | a := #(' + round + ').
    n = 2500 ifTrue: [ A removeSelector: #f:. system fullGC ].
    ^ [ n + (a at: 1) ] value ) )'.
  1 to: 2500 do: [ :n | sum := sum + (A new f: n) ].
  system fullGC ].
sum println.  "expect: 37710000"
