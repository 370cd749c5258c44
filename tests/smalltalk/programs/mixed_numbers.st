| odd near huge nan relations |
odd := (1 << 53) + 1.
near := (1 << 53) asFloat.
huge := 10 raisedTo: 400.
nan := Float nan.

"Comparisons are exact."
relations := [ :a :b | { a < b. a <= b. a = b. a >= b. a > b } printString println ].
relations value: odd with: near.  "expect: #(false false false true true)"
relations value: near with: odd.  "expect: #(true true false false false)"
relations value: odd - 1 with: near.  "expect: #(false true true true false)"
relations value: (1 << 70) - 1 with: (1 << 70) asFloat.  "expect: #(true true false false false)"
relations value: huge with: Float infinity.  "expect: #(true true false false false)"
relations value: huge with: nan.  "expect: #(false false false false false)"
relations value: nan with: huge.  "expect: #(false false false false false)"
(near max: odd) println.  "expect: 9007199254740993"
(Dictionary new at: odd put: 1; at: near put: 2; at: odd - 1 put: 3; size) println.  "expect: 2"

"A result that fits a Float is computed, though an operand does not fit."
(200 factorial ln round: 6) println.  "expect: 863.231987"
((huge log: 10) round: 9) println.  "expect: 400.0"
(huge + 1) sqrt println.  "expect: 1.0e200"
({ huge / (huge / 4). 200 factorial / 199 factorial. 1 / huge } collect: #asFloat) printString println.
"expect: #(4.0 200.0 0.0)"
{ huge * 1.0e-300. huge / 1.0e300. 1.0e300 / huge. huge * 0.0 } printString println.
"expect: #(1.0e100 1.0e100 1.0e-100 0.0)"
{ (1 << 1024) - (2.0 raisedTo: 1023). 2.5 % huge } printString println.
"expect: #(8.98846567431158e307 2.5)"
{ huge + 1.0. huge - Float infinity. huge / 0.5 } printString println.
"expect: {Float infinity. Float infinity negated. Float infinity}"
([ huge negated sqrt ] on: DomainError do: [ :e | e class ]) println.  "expect: DomainError"
{ huge isPrime. -1.0 raisedTo: huge + 1. 0.5 raisedTo: huge } printString println.
"expect: #(false -1.0 0.0)"

"A quotient of Integers is rounded once."
((odd * 3 asFloatOver: 3) = near) println.  "expect: true"
