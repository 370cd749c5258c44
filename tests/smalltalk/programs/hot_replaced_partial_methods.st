"A layered method is freed when one of its parts is replaced, and a later one may get its address."
Bonus = Layer ( )
Meter = ( n = ( ^ 1 ) )
| meter sum |
meter := Meter new.
sum := 0.
1 to: 60 do: [ :round |
  system evaluate: 'Meter extend ( n = around Bonus ( ^ proceed n + ', round asString, ' ) )'.
  1 to: 500 do: [ :i | sum := sum + meter n ].
  system fullGC ].
sum println.  "expect: 30000"
