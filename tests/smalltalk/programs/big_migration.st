"heap: max=8M,eden=256K"
"A migration whose instances would not fit changes nothing."
Cell = ( | value | value = ( ^ value ) value: n = ( value := n ) )
| cells widen |
cells := (1 to: 20000) collect: [ :i | Cell new value: i ].
widen := [ :count |
  | names |
  names := ' ' join: ((1 to: count) collect: [ :i | 'f' + i ]).
  ([ system evaluate: 'Cell = ( | ' + names + ' value | value = ( ^ value negated ) )' ]
    on: Error do: [ :e | e class ]) println.
  { Cell fields size. Cell allInstances size. cells sum: #value } printString println ].
widen value: 200.  "expect: OutOfMemory"
"expect: #(1 20000 200010000)"
widen value: 3000.  "expect: OutOfMemory"
"expect: #(1 20000 200010000)"
widen value: 20.  "expect: Cell"
"expect: #(21 20000 -200010000)"
