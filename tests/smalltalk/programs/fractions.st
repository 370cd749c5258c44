(1 / 2 + (1 / 3)) printNl.  "expect: (5/6)"
{ 1 / 2 + (1 / 2). 2 / 3 * (3 / 2). 1 / 2 - (1 / 2). 1 / 2 + 0.25 } printNl.
"expect: #(1 1 0 0.75)"
(3 - (1 / 2) / (-5 / 7)) printNl.  "expect: (-7/2)"
((1 to: 20) inject: 0 into: [ :sum :i | sum + i reciprocal ]) printNl.
"expect: (55835135/15519504)"
(#(floor ceiling truncated rounded) collect: [ :each | -7 / 2 perform: each ]) printNl.
"expect: #(-4 -3 -3 -4)"
(2 / 3 raisedTo: -2) printNl.  "expect: (9/4)"
(8 / 27 ** (2 / 3)) printNl.  "expect: (4/9)"
((9 / 4) sqrt) printNl.  "expect: (3/2)"
(((10 ** 400 + 1) / (10 ** 399)) asFloat) printNl.  "expect: 10.0"
(0.1 asFraction) printNl.  "expect: (3602879701896397/36028797018963968)"
(0.1 asMinimalDecimalFraction) printNl.  "expect: (1/10)"
((1 / 3) asFloat asApproximateFraction) printNl.  "expect: (1/3)"

"Comparisons are exact, and equal numbers hash alike."
{ 1 / 2 = 0.5. 1 / 3 = (1 / 3) asFloat. 0.1 > (1 / 10) } printNl.  "expect: #(true false true)"
{ 1 / 2 < Float infinity. Float nan < (1 / 2). 1 / 2 = 'half' } printNl.
"expect: #(true false false)"
({ 1 / 2. 0.5. 0.5s1. 2. 2.0. 2s0. 1 << 70. (1 << 70) asFloat } asSet size) printNl.  "expect: 3"

"A ScaledDecimal is exact, and only prints rounded."
(0.1s1 + 0.25s2) printNl.  "expect: 0.35s2"
(1.5s1 * 1.5s1) printNl.  "expect: 2.25s2"
(1 / 3s2 * 3) printNl.  "expect: 1.00s2"
(2 / 3 asScaledDecimal: 2) printNl.  "expect: 0.67s2"
(1.5s1 + 0.25) printNl.  "expect: 1.75"

| steps |
steps := OrderedCollection new.
1 / 2 to: 2 do: [ :each | steps add: each ].
(steps) printNl.  "expect: an OrderedCollection((1/2) (3/2))"

"Any class can join in."
Meters = (
  adaptToNumber: receiver andSend: selector = ( ^ receiver printString , selector , 'm' )
)
{ 2 * Meters new. 2.5 + Meters new. 1 / 2 < Meters new } printNl.
"expect: #('2*m' '2.5+m' '(1/2)<m')"
([ 3 + nil ] on: Error do: [ :e | e class ]) printNl.  "expect: MessageNotUnderstood"
