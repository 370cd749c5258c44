"Layers are defined, activated and redefined inside one running loop."
A = Layer ( )
Meter = ( n = ( ^ 1 ) )
| meter sum |
meter := Meter new.
sum := 0.
0 to: 13999 do: [ :i |
  i = 2000 ifTrue: [ system evaluate: 'Meter extend ( n = around A ( ^ proceed n + 10 ) )' ].
  i = 4000 ifTrue: [ system evaluate: 'B = Layer ( ) Meter extend ( n = after B ( ^ thisResult * 2 ) ) B activate' ].
  i = 6000 ifTrue: [ system evaluate: 'Meter extend ( n = around A ( ^ proceed n + 100 ) )' ].
  i = 8000 ifTrue: [ Layer useHints: false ].
  i = 10000 ifTrue: [ B deactivate. Layer useHints: true ].
  i = 12000 ifTrue: [ A activate ].
  sum := sum + meter n + (A activeDuring: [ meter n ]) ].
sum println.  "expect: 1080000"
