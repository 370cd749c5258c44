| secret |
secret := 1.
Spy = ( look = ( ^ secret ) unknownGlobal: name = ( ^ 'no ' + name ) ).
Spy new look println.  "expect: no secret"
[ secret := secret + 1 ] value.
secret println.  "expect: 2"
(system evaluate: '| a | a := 6. a * 7') println.  "expect: 42"
([ system evaluate: '1 +' ] on: Error do: [ :e | e messageText lines first ]) println.
"expect: evaluated text:1:4: expected an expression before the end"
