"Rounding to places goes by the exact value of a Float: 1.115 is a little less, and 8.345 more."
(1.115 printShowingDecimalPlaces: 2) println.  "expect: 1.11"
(8.345 printShowingDecimalPlaces: 2) println.  "expect: 8.35"
(0.1 printShowingDecimalPlaces: 20) println.  "expect: 0.10000000000000000555"
(1.0e22 printShowingDecimalPlaces: 2) println.  "expect: 10000000000000000000000.00"
(1.5e308 printShowingDecimalPlaces: 400) size println.  "expect: 710"
((10 raisedTo: 25) + 1 printShowingDecimalPlaces: 1) println.  "expect: 10000000000000000000000001.0"
(Float infinity printShowingDecimalPlaces: 2) println.  "expect: Float infinity"
{ 1.115 round: 2. -1.115 round: 2. 2.675 round: 2. 1.5e308 round: 2 } printString println.
"expect: #(1.11 -1.11 2.67 1.5e308)"
{ 0.1 round: 400. 1.23e-320 round: 321. 0.1 round: 1 << 70 } printString println.
"expect: #(0.1 1.2e-320 0.1)"

"A tie goes away from zero."
{ 0.125 round: 2. -0.125 round: 2. 1250.0 round: -2. -1250 roundTo: 100 } printString println.
"expect: #(0.13 -0.13 1300.0 -1300)"
{ 0.49999999999999994 round. 4503599627370497.0 round } printString println.
"expect: #(0 4503599627370497)"

"An Integer keeps all its digits."
((1 << 53) + 1 round: 2) println.  "expect: 9007199254740993"
((10 raisedTo: 20) + 7 roundTo: 5) println.  "expect: 100000000000000000005"
{ 7 roundTo: 2. -7 roundTo: 2. 7 roundTo: 0.5. 1.0e308 roundTo: 0.01 } printString println.
"expect: #(8 -8 7.0 1.0e308)"
