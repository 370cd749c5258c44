(2 + 3 * 4) println.  "expect: 20"
(2 + 3 squared max: 5 + 5) println.  "expect: 11"
(3 - -2) println.  "expect: 5"
'it''s ''so''\t\' println.  "expect: it's 'so'\t\"
{1 + 1. 'two'. $3} printString println.  "expect: #(2 'two' $3)"
{} printString println.  "expect: #()"
#(1 -2.5 $a foo #bar at:put: + (1 2) #(nil true)) printString println.
"expect: #(1 -2.5 $a #foo #bar #at:put: #+ #(1 2) #(nil true))"
(OrderedCollection new add: 1; add: 2; yourself) println.  "expect: an OrderedCollection(1 2)"
(3 + 4; * 10) println.  "expect: 30"
([:a :b :c :d || sum | sum := a + b. sum + c + d] value: 1 value: 2 value: 3 value: 4) println.  "expect: 10"
| größe other |
größe := other := 7.
(größe + other) println.  "expect: 14"
self println.  "expect: nil"
^ 1.
'not reached' println.
