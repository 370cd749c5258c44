{ 999999.0. 1000000.0. 1234567.5. 0.0001. 0.00001. 0.0 negated } printNl.
"expect: #(999999.0 1.0e6 1.2345675e6 0.0001 1.0e-5 -0.0)"
(Float infinity negated) printNl.  "expect: Float infinity negated"
(Float nan) printNl.  "expect: Float nan"
{ 255 printStringBase: 16. 5 radix: 2. -255 hex. 2.5 printString: 2 } printNl.
"expect: #('FF' '101' '-16rFF' '10.1')"
{ 5 printPaddedWith: $0 to: 3. -5 printStringPadded: 3. 5 printStringLength: 3 } printNl.
"expect: #('005' '-05' '  5')"
{ 2 / 3 printShowingDecimalPlaces: 2. -0.001 printShowingDecimalPlaces: 2 } printNl.
"expect: #('0.67' '0.00')"
{ -1234567 asStringWithCommas. 1994 printStringRoman. 'MCMXCIV' romanNumber } printNl.
"expect: #('-1,234,567' 'MCMXCIV' 1994)"
(1002345 asWords) printNl.  "expect: 'one million, two thousand, three hundred forty-five'"

(#('12' '-1.5' '1e3' '2.5e-1' '16r1F' '12abc' '3.') collect: #asNumber) printNl.
"expect: #(12 -1.5 1000 0.25 31 12 3)"
('1.50s2' asNumber) printNl.  "expect: 1.50s2"
([ 'x' asNumber ] on: Error do: [ :e | e class ]) printNl.  "expect: Error"
(#('12' 'a-7b' '3.9' 'x') collect: #asInteger) printNl.  "expect: #(12 -7 3 nil)"
{ Integer readFrom: 'ff' base: 16. Number readFrom: 'x' ifFail: [ 0 ]. Float readFrom: '2' } printNl.
"expect: #(255 0 2.0)"
| stream |
stream := '2.5each' readStream.
{ Number readFrom: stream. stream upToEnd } printNl.  "expect: #(2.5 'each')"
