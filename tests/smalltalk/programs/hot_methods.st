"Each change takes effect in the very round that makes it."
Base = ( n = ( ^ 1 ) )
Child = Base ( )
| sum child |
child := Child new.
sum := 0.
1 to: 8000 do: [ :i |
  i = 2001 ifTrue: [ system evaluate: 'Base extend ( n = ( ^ 10 ) )' ].
  i = 4001 ifTrue: [ system evaluate: 'Child extend ( n = ( ^ super n * 10 ) )' ].
  i = 6001 ifTrue: [ Child removeSelector: #n ].
  sum := sum + child n ].
sum println.  "expect: 242000"

system global: #Step put: 1.
sum := 0.
1 to: 4000 do: [ :i | sum := sum + Step. i % 100 = 0 && (i >= 2000) ifTrue: [ system global: #Step put: Step + 1 ] ].
sum println.  "expect: 25000"
