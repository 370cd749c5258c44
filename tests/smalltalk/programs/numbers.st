| show |
show := [ :array | array printString println ].
show value: { -2.5 floor. -2.5 ceiling. -2.5 truncated. 2.5 rounded. 17 roundTo: 5 }.  "expect: #(-3 -2 -2 3 15)"
show value: { 12 gcd: 18. 4 lcm: 6. -3 sign. 4 even. -3 odd. 2 sqrt > 1.41 }.  "expect: #(6 12 -1 true true true)"
show value: { 1 = 1.0. 1 == 1.0. 1 = 'one'. 1 hash = 1.0 hash. 1 between: 1 and: 3 }.  "expect: #(true false false true true)"
show value: { '12' asNumber. '1.5' asNumber. [ 'x' asNumber ] on: Error do: [ #error ]. 'x' asInteger }.  "expect: #(12 1.5 #error nil)"
show value: { 3 isKindOf: Number. Integer superclass. Array superclass. Object superclass }.  "expect: {true. Number. ArrayedCollection. ProtoObject}"
10 to: 1 by: -4 do: [ :i | i println ].
"expect: 10"
"expect: 6"
"expect: 2"
show value: (3 to: 5).  "expect: (3 to: 5)"
show value: (3 to: 5) asArray.  "expect: #(3 4 5)"
show value: (0.0 to: 1.0 by: 0.5) asArray.  "expect: #(0.0 0.5 1.0)"
