#(16r1F 2r101 1e3) printString println.  "expect: #(31 5 1000)"
{ 16r1F. 16rff. 36rZz. 8r777. 10r09 } printString println.  "expect: #(31 255 1295 511 9)"
#(-16r1F 16r-1F -16r-1F -1e2 1 -2) printString println.  "expect: #(-31 -31 31 -100 1 -2)"
16rFFFFFFFFFFFFFFFFFF println.  "expect: 4722366482869645213695"
(1e30 = (10 raisedTo: 30)) println.  "expect: true"

"An exponent counts in the radix. The value is an Integer if it is whole and has no point."
#(2r1e4 100e-2 1e-3 2r1e-1) printString println.  "expect: #(16 1 0.001 0.5)"
#(2r1.1 16r1.8 2r1.0e2 1.5e3) printString println.  "expect: #(1.5 1.5 4.0 1500.0)"
#(1e+2 1.5e+2) printString println.  "expect: #(100 150.0)"
16r1e2 println.  "expect: 482"
#(1.0e400 -1.0e400 1.0e-400 4.9e-324) printString println.  "expect: {Float infinity. Float infinity negated. 0.0. 5.0e-324}"
(Float fromString: '1e400') println.  "expect: Float infinity"

"A selector may follow a number with no blank."
{ 7rem: 2. 30round. 36rounded. 2raisedTo: 3. 0exp. 4even } printString println.
"expect: #(1 30 36 8 1.0 true)"
16r10.Object println.  "expect: Object"
