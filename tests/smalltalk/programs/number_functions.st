{ 9.0 raisedTo: 0.5. 2 ** 10. 27 ** (1 / 3). 2.0 ** -2. 0 ** 0 } printNl.
"expect: #(3.0 1024 3 0.25 1)"
(2 raisedTo: -1) printNl.  "expect: (1/2)"
{ 16 sqrt. 17 sqrtFloor. -27 nthRoot: 3. 2 nthRoot: 2 } printNl.
"expect: #(4 4 -3 1.4142135623730951)"
{ 1000 floorLog: 10. 8 log: 2. 100 log. 90 degreeCos. 90 degreeSin } printNl.
"expect: #(3 3.0 2.0 0.0 1.0)"
([ -4 sqrt ] on: Error do: [ :e | e class ]) printNl.  "expect: DomainError"
([ -4.0 sqrt ] on: Error do: [ :e | e class ]) printNl.  "expect: DomainError"
([ 2 arcSin ] on: Error do: [ :e | e class ]) printNl.  "expect: DomainError"
([ -8 raisedTo: 0.5 ] on: Error do: [ :e | e class ]) printNl.  "expect: ArithmeticError"
([ 7 raisedTo: 1 << 40 ] on: Error do: [ :e | e class ]) printNl.  "expect: OutOfMemory"
{ 1 between: 1 and: 9. 15 min: 9 max: 1. 0.1 + 0.2 closeTo: 0.3 } printNl.  "expect: #(true 9 true)"
{ 2.5 rounded. -2.5 rounded. -2.5 floor. -2.5 ceiling. -2.5 fractionPart } printNl.
"expect: #(3 -3 -3 -2 -0.5)"
{ 17 roundTo: 5. 17 roundUpTo: 5. -17 truncateTo: 5. 3.14159 round: 2 } printNl.
"expect: #(15 20 -15 3.14)"

{ 12 gcd: -18. 1 << 70 gcd: 96. 4 lcm: 6. 5 numberOfCombinationsTaken: 2 } printNl.
"expect: #(6 32 12 10)"
(Integer primesUpTo: 13) printNl.  "expect: #(2 3 5 7 11)"
(360 primeFactors) printNl.  "expect: #(2 2 2 3 3 5)"
{ 1 isPrime. 97 isPrime. (1 << 127 - 1) isPrime. 3825123056546413051 isPrime } printNl.
"expect: #(false true true false)"
{ 4 raisedTo: 13 modulo: 497. 3 reciprocalModulo: 11 } printNl.  "expect: #(445 4)"

{ 12 bitAnd: 10. 12 | 10. 12 bitXor: 10. 12 bitShift: -2. 12 bitInvert } printNl.
"expect: #(8 14 6 3 -13)"
{ 12 highBit. 12 lowBit. (1 << 128) highBit. 12 bitAt: 1 put: 1 } printNl.  "expect: #(4 3 129 13)"
(16r10203 asByteArray asArray) printNl.  "expect: #(1 2 3)"
{ 1.0 successor - 1.0 = 1.0 ulp. 8.0 exponent. 1.0 asIEEE32BitWord hex } printNl.
"expect: #(true 3 '16r3F800000')"
