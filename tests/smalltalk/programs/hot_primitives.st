| sum array |
array := #(1).
sum := 0.
1 to: 4000 do: [ :i |
  i = 2001 ifTrue: [ system evaluate: 'Array extend ( at: i = ( ^ 5 ) )' ].
  i = 3001 ifTrue: [ system evaluate: 'Integer extend ( * other = ( ^ 0 ) )' ].
  sum := sum + ((array at: 1) * 2) ].
sum println.  "expect: 14000"
