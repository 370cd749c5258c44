"An exact ratio. The denominator is positive. Arithmetic answers lowest terms, and an Integer if it
 can. An Integer is a fraction too, by isFraction, numerator and denominator."
Fraction = Number (
  | numerator denominator |
  numerator = ( ^ numerator )
  denominator = ( ^ denominator )
  setNumerator: dividend denominator: divisor = (
    divisor = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: dividend ].
    numerator := dividend asInteger * divisor sign.
    denominator := divisor asInteger abs
  )
  reduced = (
    | common |
    common := numerator gcd: denominator.
    ^ Fraction lowest: (numerator quo: common) over: (denominator quo: common)
  )

  "Common factors are taken out early, while the numbers are small (Knuth, 4.5.1)."
  + other = (
    | common part sum rest |
    other isFraction ifFalse: [ ^ other adaptToFraction: self andSend: #+ ].
    common := denominator gcd: other denominator.
    part := denominator quo: common.
    sum := numerator * (other denominator quo: common) + (other numerator * part).
    rest := sum gcd: common.
    ^ Fraction lowest: (sum quo: rest) over: part * (other denominator quo: rest)
  )
  * other = (
    | first second |
    other isFraction ifFalse: [ ^ other adaptToFraction: self andSend: #* ].
    first := numerator gcd: other denominator.
    second := denominator gcd: other numerator.
    ^ Fraction
      lowest: (numerator quo: first) * (other numerator quo: second)
      over: (denominator quo: second) * (other denominator quo: first)
  )
  - other = (
    other isFraction ifFalse: [ ^ other adaptToFraction: self andSend: #- ].
    ^ self + other negated
  )
  / other = (
    other = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: self asFraction reduced ].
    other isFraction ifFalse: [ ^ other adaptToFraction: self andSend: #/ ].
    ^ self * (Fraction numerator: other denominator denominator: other numerator)
  )
  negated = ( ^ Fraction lowest: numerator negated over: denominator )
  reciprocal = ( ^ denominator / numerator )

  "Comparing"
  = other = (
    other isNumber ifFalse: [ ^ false ].
    other isFraction ifFalse: [ ^ other adaptToFraction: self andCompare: #= ].
    ^ (self excessOver: other) = 0
  )
  < other = (
    other isFraction ifFalse: [ ^ other adaptToFraction: self andCompare: #< ].
    ^ (self excessOver: other) < 0
  )
  <= other = (
    other isFraction ifFalse: [ ^ other adaptToFraction: self andCompare: #<= ].
    ^ (self excessOver: other) <= 0
  )
  > other = (
    other isFraction ifFalse: [ ^ other adaptToFraction: self andCompare: #> ].
    ^ (self excessOver: other) > 0
  )
  >= other = (
    other isFraction ifFalse: [ ^ other adaptToFraction: self andCompare: #>= ].
    ^ (self excessOver: other) >= 0
  )
  "An Integer with the sign of the difference."
  excessOver: other = ( ^ numerator * other denominator - (other numerator * denominator) )
  hash = ( ^ denominator = 1 ifTrue: [ numerator hash ] ifFalse: [ self asFloat hash ] )

  isFraction = ( ^ true )
  isPowerOfTwo = ( ^ numerator isPowerOfTwo and: [ denominator isPowerOfTwo ] )
  asSmallerPowerOfTwo = (
    self > 0 ifFalse: [ ^ DomainError signal: 'a power of two is positive' ].
    ^ 2 raisedTo: (self floorLog: 2)
  )
  asLargerPowerOfTwo = ( ^ self reciprocal asSmallerPowerOfTwo reciprocal )

  "Converting"
  truncated = ( ^ numerator quo: denominator )
  floor = ( ^ numerator // denominator )
  rounded = ( ^ 2 * numerator + (numerator sign * denominator) quo: 2 * denominator )
  asFloat = ( ^ numerator asFloatOver: denominator )
  asFraction = ( ^ self )
  adaptToInteger: receiver andSend: selector = (
    ^ (Fraction numerator: receiver denominator: 1) perform: selector with: self
  )

  "Functions"
  raisedToInteger: exponent = (
    exponent < 0 ifTrue: [ ^ self reciprocal raisedToInteger: exponent negated ].
    ^ Fraction lowest: (numerator raisedTo: exponent) over: (denominator raisedTo: exponent)
  )
  raisedToFraction: exponent = (
    ^ (self exactRoot: exponent denominator)
      ifNil: [ super raisedToFraction: exponent ]
      ifNotNil: [ :root | root raisedToInteger: exponent numerator ]
  )
  "Answers nil unless the root is a fraction."
  exactRoot: count = (
    ^ (numerator exactRoot: count) ifNotNil: [ :top |
      (denominator exactRoot: count) ifNotNil: [ :bottom | top / bottom ] ]
  )
  sqrt = (
    | top bottom |
    top := numerator sqrt.
    bottom := denominator sqrt.
    ^ (top isFinite and: [ bottom isFinite ]) ifTrue: [ top / bottom ] ifFalse: [ super sqrt ]
  )
  ln = (
    | nearest |
    numerator <= 0 ifTrue: [ ^ DomainError signal: 'only a positive number has a logarithm' ].
    nearest := self asFloat.
    ^ (nearest between: Float fminNormalized and: Float fmax)
      ifTrue: [ nearest ln ]
      ifFalse: [ numerator ln - denominator ln ]
  )

  printOn: stream base: base = (
    stream nextPut: $(.
    numerator printOn: stream base: base.
    stream nextPut: $/.
    denominator printOn: stream base: base.
    stream nextPut: $)
  )
  storeOn: stream base: base = (
    stream nextPut: $(.
    numerator storeOn: stream base: base.
    stream nextPut: $/.
    denominator storeOn: stream base: base.
    stream nextPut: $)
  )
  ----
  "Does not reduce."
  numerator: dividend denominator: divisor = (
    ^ self basicNew setNumerator: dividend denominator: divisor
  )
  "For a positive divisor that has no factor in common with the dividend."
  lowest: dividend over: divisor = (
    ^ divisor = 1 ifTrue: [ dividend ] ifFalse: [ self numerator: dividend denominator: divisor ]
  )
)

Object extend (
  isFraction = ( ^ false )
)
