| show |
show := [ :array | array printString println ].
show value: { 7 / 2. -7 / 2. 7 / -2. 7 / 2.0. 6 / 2 }.  "expect: {(7/2). (-7/2). (-7/2). 3.5. 3}"
show value: { 7 quo: 2. -7 quo: 2. 7 quo: -2. 7 quo: 2.0. 7 // 2. -7 // 2 }.  "expect: #(3 -3 -3 3 3 -4)"
show value: { 7 % 2. -7 % 2. 7 % -2. -7 rem: 2. -7 \\ 2. -7.5 \\ 2 }.  "expect: #(1 1 -1 -1 1 0.5)"
show value: { -1 >>> 1. -8 >> 1. 8 >>> 64. 1 bitShift: -1 }.  "expect: #(9223372036854775807 -4 0 0)"
show value: (#(/ // % rem: quo: \\) collect: [ :selector |
  [ 1 perform: selector with: 0 ] on: ZeroDivide do: [ :e | e dividend ] ]).  "expect: #(1 1 1 1 1 1)"
([ (1 << 80) / 0 ] on: ZeroDivide do: [ :e | e messageText ]) println.  "expect: division by zero"
([ 1 // 0.0 ] on: ZeroDivide do: [ :e | e resume: 5 ]) println.  "expect: 5"
([ 1.0 / 0.0 ] on: ZeroDivide do: [ :e | e dividend ]) println.  "expect: 1.0"
