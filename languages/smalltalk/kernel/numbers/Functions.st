"Powers, roots, logarithms and trigonometry. A power or a root of an exact number is exact if it can
 be."
Number extend (
  ** exponent = ( ^ self raisedTo: exponent )
  raisedTo: exponent = (
    exponent isInteger ifTrue: [ ^ self raisedToInteger: exponent ].
    exponent isFraction ifTrue: [ ^ self raisedToFraction: exponent ].
    self < 0 ifTrue: [ ^ ArithmeticError signal: 'a negative number has no such power' ].
    exponent = 0 ifTrue: [ ^ self class one ].
    exponent = 1 ifTrue: [ ^ self ].
    ^ self raisedToFloat: exponent asFloat
  )
  raisedToInteger: exponent = (
    | power |
    exponent < 0 ifTrue: [ ^ (self raisedToInteger: 0 - exponent) reciprocal ].
    exponent = 0 ifTrue: [ ^ self class one ].
    exponent = 2 ifTrue: [ ^ self * self ].
    power := self.
    exponent highBit - 1 downTo: 1 do: [ :index |
      power := power * power.
      (exponent bitAt: index) = 1 ifTrue: [ power := power * self ] ].
    ^ power
  )
  raisedToFraction: exponent = (
    | power |
    self >= 0 ifTrue: [ ^ self raisedToFloat: exponent asFloat ].
    self checkRoot: exponent denominator.
    power := self negated raisedToFloat: exponent asFloat.
    ^ exponent numerator odd ifTrue: [ power negated ] ifFalse: [ power ]
  )
  "The receiver is not negative. It may be beyond the range of Floats, though its power is not."
  raisedToFloat: exponent = (
    | base |
    self = 0 ifTrue: [ ^ exponent < 0 ifTrue: [ self reciprocal ] ifFalse: [ self ] ].
    base := self asFloat.
    ^ (self isFloat or: [ base isFinite and: [ base > 0.0 ] ])
      ifTrue: [ base primRaisedTo: exponent ]
      ifFalse: [ (self ln * exponent) exp ]
  )

  sqrt = ( ^ self asFloat sqrt )
  nthRoot: count = (
    self checkRoot: count.
    ^ count = 2 ifTrue: [ self sqrt ] ifFalse: [ self raisedTo: 1 / count ]
  )
  checkRoot: count = (
    (count isInteger and: [ count > 0 ]) ifFalse: [
      ArithmeticError signal: 'the degree of a root must be a positive Integer' ].
    (self < 0 and: [ count even ]) ifTrue: [
      ArithmeticError signal: 'a negative number has no root of an even degree' ]
  )
  errorNoSquareRoot = ( ^ DomainError signal: 'sqrt undefined for number less than zero.' )

  exp = ( ^ self asFloat exp )
  ln = ( ^ self asFloat ln )
  log = ( ^ self ln / 2.302585092994046 )
  log: base = ( ^ self ln / base ln )
  log2 = ( ^ self ln / 0.6931471805599453 )
  floorLog: base = (
    | estimate |
    estimate := (self log: base) floor.
    (base isInteger and: [ base > 1 ]) ifFalse: [ ^ estimate ].
    "Beside a power of the base, the rounded logarithm may fall on the wrong side."
    self < (base raisedTo: estimate) ifTrue: [ ^ estimate - 1 ].
    ^ self < (base raisedTo: estimate + 1) ifTrue: [ estimate ] ifFalse: [ estimate + 1 ]
  )

  sin = ( ^ self asFloat sin )
  cos = ( ^ self asFloat cos )
  tan = ( ^ self sin / self cos )
  arcSin = (
    self abs > 1 ifTrue: [ ^ DomainError signal: 'a sine or a cosine is from -1 to 1' ].
    ^ self asFloat primArcSin
  )
  arcCos = ( ^ Float halfPi - self arcSin )
  arcTan = ( ^ self asFloat arcTan )
  arcTan: divisor = ( ^ self asFloat arcTan: divisor asFloat )
  degreesToRadians = ( ^ self * (Float pi / 180.0) )
  radiansToDegrees = ( ^ self / (Float pi / 180.0) )
  "These two are exact at right angles."
  degreeSin = ( ^ (90 - self) degreeCos )
  degreeCos = (
    self isFinite ifFalse: [ ^ self cos ].
    ^ (90 - self asSmallAngleDegrees abs) degreesToRadians sin
  )
  asSmallPositiveDegrees = ( ^ self \\ 360 )
  asSmallAngleDegrees = (
    | angle |
    angle := self \\ 360.
    ^ angle > 180 ifTrue: [ angle - 360 ] ifFalse: [ angle ]
  )
)

Integer extend (
  ln = primitive
  sqrt = primitive ( ^ self errorNoSquareRoot )
  sqrtFloor = ( ^ self nthRootTruncated: 2 )
  "By Newton's method, which comes down to the root from any guess above it."
  nthRootTruncated: count = (
    | root next |
    self checkRoot: count.
    self < 0 ifTrue: [ ^ (self negated nthRootTruncated: count) negated ].
    self highBit <= count ifTrue: [ ^ self sign ].
    next := 1 << (self highBit - 1 // count + 1).
    [ root := next.
      next := root * (count - 1) + (self // (root raisedTo: count - 1)) // count.
      next < root ] whileTrue: [ ].
    ^ root
  )
  "Answers nil unless the root is whole."
  exactRoot: count = (
    | root |
    root := self nthRootTruncated: count.
    ^ (root raisedTo: count) = self ifTrue: [ root ]
  )
  nthRoot: count = (
    | shift scaled root |
    (self exactRoot: count) ifNotNil: [ :whole | ^ whole ].
    count > 100 ifTrue: [ ^ super nthRoot: count ].
    "The root is worked out to more bits than a Float has. The added half stands for the rest."
    shift := Float precision + 1.
    scaled := self << (shift * count).
    root := scaled nthRootTruncated: count.
    ^ 2 * root + root sign asFloatOver: 2 << shift
  )
  raisedToInteger: exponent = (
    (exponent > 16r40000000 and: [ self abs > 1 ]) ifTrue: [
      ^ OutOfMemory signal: 'the power is too large' ].
    ^ super raisedToInteger: exponent
  )
  raisedToFraction: exponent = (
    ^ (self exactRoot: exponent denominator)
      ifNil: [ super raisedToFraction: exponent ]
      ifNotNil: [ :root | root raisedToInteger: exponent numerator ]
  )
)
