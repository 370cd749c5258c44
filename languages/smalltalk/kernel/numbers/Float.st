"An IEEE 754 double."
Float = Number (
  + other = primitive ( ^ other adaptToFloat: self andSend: #+ )
  - other = primitive ( ^ other adaptToFloat: self andSend: #- )
  * other = primitive ( ^ other adaptToFloat: self andSend: #* )
  / other = primitive (
    other = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: self ].
    ^ other adaptToFloat: self andSend: #/
  )
  negated = ( ^ self * -1.0 )
  abs = ( ^ self <= 0.0 ifTrue: [ 0.0 - self ] ifFalse: [ self ] )

  "Comparing"
  = other = primitive ( ^ other isNumber and: [ other adaptToFloat: self andCompare: #= ] )
  == other = primitive ( ^ false )
  < other = primitive ( ^ other adaptToFloat: self andCompare: #< )
  <= other = primitive ( ^ other adaptToFloat: self andCompare: #<= )
  > other = primitive ( ^ other adaptToFloat: self andCompare: #> )
  >= other = primitive ( ^ other adaptToFloat: self andCompare: #>= )
  closeTo: other precision: quantum = (
    ^ other isNumber and: [ self = other asFloat or: [ (self - other) abs <= quantum ] ]
  )
  "Equal numbers hash alike, whatever their classes."
  hash = ( ^ self isWhole ifTrue: [ self truncated hash ] ifFalse: [ self hashOfBits ] )
  hashcode = ( ^ self isWhole ifTrue: [ self truncated ] ifFalse: [ self hashOfBits ] )
  hashOfBits = primitive

  "Testing"
  isFloat = ( ^ true )
  isNaN = ( ^ self ~= self )
  isFinite = ( ^ self - self = 0.0 )
  isInfinite = ( ^ self abs > Float fmax )
  isWhole = ( ^ self isFinite and: [ self = self truncated ] )
  isLiteral = ( ^ self isFinite )
  isPowerOfTwo = ( ^ self isFinite and: [ self significand = 1.0 ] )

  "Functions"
  sqrt = primitive ( ^ self errorNoSquareRoot )
  sin = primitive
  cos = primitive
  arcTan = primitive
  arcTan: divisor = primitive ( ^ super arcTan: divisor )
  exp = primitive
  ln = primitive
  primArcSin = primitive
  primRaisedTo: exponent = primitive

  "Rounding"
  truncated = primitive ( ^ self errorNotFinite )
  asInteger = primitive ( ^ self errorNotFinite )
  floor = primitive ( ^ self errorNotFinite )
  rounded = primitive ( ^ self errorNotFinite )
  round = primitive ( ^ self errorNotFinite )
  errorNotFinite = ( ^ PrimitiveFailed signal: self printString , ' has no exact value' )
  integerPart = ( ^ self abs < 1.0e16 ifTrue: [ self truncated asFloat ] ifFalse: [ self ] )
  roundTo: quantum = (
    | multiple |
    multiple := self / quantum.
    "With so fine a quantum, no other Float is nearer to a multiple."
    ^ multiple isFinite ifTrue: [ multiple rounded * quantum ] ifFalse: [ self ]
  )
  roundedTimesTenTo: exponent = primitive
  "No Float has more than 1074 places, or 309 digits before them."
  round: places = (
    | count |
    (self isFinite and: [ places < 1074 ]) ifFalse: [ ^ self ].
    count := places asInteger max: -309.
    ^ count >= 0
      ifTrue: [ (self roundedTimesTenTo: count) asFloatOver: (10 raisedTo: count) ]
      ifFalse: [ ((self roundedTimesTenTo: count) * (10 raisedTo: count negated)) asFloat ]
  )
  reduce = ( ^ (self closeTo: self rounded) ifTrue: [ self rounded ] ifFalse: [ self ] )

  "Converting"
  asFloat = ( ^ self )
  asFraction = ( ^ self asTrueFraction )
  asExactFraction = ( ^ self asTrueFraction )
  asTrueFraction = (
    self isFinite ifFalse: [ ^ self errorNotFinite ].
    self isWhole ifTrue: [ ^ self truncated ].
    ^ self significandAsInteger * self sign / (1 << self lastBitExponent negated)
  )
  "The decimal that it prints as."
  asMinimalDecimalFraction = ( ^ self shortestFractionInBase: 10 )
  shortestFractionInBase: base = (
    | exact unit |
    exact := self asTrueFraction.
    exact = 0 ifTrue: [ ^ 0 ].
    unit := base raisedTo: (exact abs floorLog: base).
    [ (exact roundTo: unit) asFloat = self ] whileFalse: [ unit := unit / base ].
    ^ exact roundTo: unit
  )
  "The last convergent of its continued fraction whose denominator has at most ten digits."
  asApproximateFraction = ( ^ self asApproximateFractionAtOrder: 0 )
  "Takes at most `count` terms after the whole part, unless that is zero."
  asApproximateFractionAtOrder: count = (
    | previous current rest terms |
    previous := 1 @ 0.
    current := self truncated @ 1.
    rest := self fractionPart.
    terms := 0.
    [ rest abs > 1.0e-300 and: [ count = 0 or: [ terms < count ] ] ] whileTrue: [
      | next |
      next := current * rest reciprocal truncated + previous.
      next y abs > 1e10 ifTrue: [
        ^ current x = 0 ifTrue: [ next x / next y ] ifFalse: [ current x / current y ] ].
      previous := current.
      current := next.
      rest := rest reciprocal fractionPart.
      terms := terms + 1 ].
    ^ current x / current y
  )
  adaptToInteger: receiver andSend: selector = ( ^ receiver asFloat perform: selector with: self )
  adaptToFraction: receiver andSend: selector = ( ^ receiver asFloat perform: selector with: self )
  adaptToFraction: receiver andCompare: selector = (
    ^ self isFinite
      ifTrue: [ receiver perform: selector with: self asTrueFraction ]
      ifFalse: [ 0.0 perform: selector with: self ]
  )

  "The representation"
  signBit = primitive
  exponent = primitive ( ^ self = 0.0 ifTrue: [ -1 ] ifFalse: [ Float emax + 1 ] )
  timesTwoPower: exponent = primitive
  significand = ( ^ self timesTwoPower: self exponent negated )
  significandAsInteger = (
    self isFinite ifFalse: [ ^ self asIEEE64BitWord bitAnd: 1 << 52 - 1 ].
    ^ (self abs timesTwoPower: self lastBitExponent negated) truncated
  )
  lastBitExponent = ( ^ (self exponent max: Float emin) + 1 - Float precision )
  ulp = (
    self isFinite ifFalse: [ ^ self abs ].
    ^ self = 0.0 ifTrue: [ Float fmin ] ifFalse: [ 1.0 timesTwoPower: self lastBitExponent ]
  )
  successor = ( ^ self nextToward: Float infinity )
  predecessor = ( ^ self nextToward: Float negativeInfinity )
  nextToward: other = primitive
  asIEEE32BitWord = primitive
  asIEEE64BitWord = primitive
  ----
  "Answers NaN unless the text is a number."
  fromString: text = primitive
  fromIEEE32Bit: anInteger = primitive
  fromIEEE64Bit: anInteger = primitive
  fromIEEE64BitWord: anInteger = ( ^ self fromIEEE64Bit: anInteger )

  zero = ( ^ 0.0 )
  one = ( ^ 1.0 )
  e = ( ^ 2.718281828459045 )
  pi = ( ^ 3.141592653589793 )
  halfPi = ( ^ self pi / 2.0 )
  twoPi = ( ^ self pi * 2.0 )
  threePi = ( ^ self pi * 3.0 )
  infinity = ( ^ self fmax * 2.0 )
  PositiveInfinity = ( ^ self infinity )
  negativeInfinity = ( ^ self infinity negated )
  negativeZero = ( ^ 0.0 negated )
  nan = ( ^ self infinity - self infinity )

  radix = ( ^ 2 )
  precision = ( ^ 53 )
  emin = ( ^ -1022 )
  emax = ( ^ 1023 )
  denormalized = ( ^ true )
  fmax = ( ^ 1.7976931348623157e308 )
  fmin = ( ^ self fminDenormalized )
  fminNormalized = ( ^ 2.2250738585072014e-308 )
  fminDenormalized = ( ^ 1.0 timesTwoPower: -1074 )
  machineEpsilon = ( ^ 2.220446049250313e-16 )
  epsilon = ( ^ self machineEpsilon )
  maxExactInteger = ( ^ 1 << self precision )
  defaultComparisonPrecision = ( ^ 0.0001 )
)
