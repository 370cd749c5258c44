Counter = (
  | count |
  run = (
    count := 0.
    1 to: 4000 do: [ :i |
      i = 2500 ifTrue: [ system evaluate: 'Counter = ( | before count | count = ( ^ count ) )' ].
      count := count + 1 ]
  )
)
Counter new run count println.  "expect: 4000"

One = ( n = ( ^ 1 ) )
Two = ( n = ( ^ 2 ) )
| sum holder |
holder := { One new }.
sum := 0.
1 to: 4000 do: [ :i | i = 3001 ifTrue: [ holder first become: Two new ]. sum := sum + holder first n ].
sum println.  "expect: 5000"

"A temporary object, which a trace does without, is there for whoever looks."
1 to: 3000 do: [ :i | | one | one := One new. i = 3000 ifTrue: [ (One allInstances includes: one) println ] ].  "expect: true"
