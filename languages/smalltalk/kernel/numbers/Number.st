"A subclass defines + - * / and the comparisons. Where it does not know the kind of its argument, it
 asks that to adapt, as `other adaptToInteger: self andSend: #+` does."
Number = Magnitude (
  + other = ( ^ self subclassResponsibility )
  - other = ( ^ self subclassResponsibility )
  * other = ( ^ self subclassResponsibility )
  / other = ( ^ self subclassResponsibility )
  // other = primitive ( ^ (self / other) floor )
  \\ other = primitive ( ^ self - (self // other * other) )
  % other = primitive ( ^ self \\ other )
  quo: other = primitive ( ^ (self / other) truncated )
  rem: other = primitive ( ^ self - ((self quo: other) * other) )

  negated = ( ^ 0 - self )
  reciprocal = ( ^ 1 / self )
  squared = ( ^ self * self )
  percent = ( ^ self / 100 )
  abs = ( ^ self < 0 ifTrue: [ self negated ] ifFalse: [ self ] )
  sign = ( ^ self > 0 ifTrue: [ 1 ] ifFalse: [ self < 0 ifTrue: [ -1 ] ifFalse: [ 0 ] ] )
  signBit = ( ^ self < 0 ifTrue: [ 1 ] ifFalse: [ 0 ] )
  sign: other = ( ^ other copySignTo: self )
  copySignTo: other = ( ^ self signBit = 1 ifTrue: [ other abs negated ] ifFalse: [ other abs ] )
  clampBetween: low and: high = (
    ^ self < low ifTrue: [ low ] ifFalse: [ self > high ifTrue: [ high ] ifFalse: [ self ] ]
  )
  interpolateTo: other at: aNumber = ( ^ self * (1 - aNumber) + (other * aNumber) )

  "Testing"
  ~= other = ( ^ (self = other) not )
  hashcode = ( ^ self hash )
  isNumber = ( ^ true )
  isZero = ( ^ self = 0 )
  negative = ( ^ self < 0 )
  positive = ( ^ self >= 0 )
  strictlyPositive = ( ^ self > 0 )
  even = ( ^ self \\ 2 = 0 )
  odd = ( ^ self even not )
  isFinite = ( ^ true )
  isInfinite = ( ^ false )
  isNaN = ( ^ false )
  isDivisibleBy: other = ( ^ other isInteger and: [ other ~= 0 and: [ self \\ other = 0 ] ] )
  closeTo: other = ( ^ self closeTo: other precision: Float defaultComparisonPrecision )
  closeTo: other precision: quantum = (
    ^ other isFloat ifTrue: [ other closeTo: self precision: quantum ] ifFalse: [ self = other ]
  )

  "Rounding"
  truncated = ( ^ self quo: 1 )
  floor = (
    | whole |
    whole := self truncated.
    ^ self < whole ifTrue: [ whole - 1 ] ifFalse: [ whole ]
  )
  ceiling = ( ^ 0 - self negated floor )
  rounded = ( ^ (self + (self sign / 2)) truncated )
  round = ( ^ self rounded )
  round: places = ( ^ self roundTo: (10 raisedTo: places negated) )
  roundTo: quantum = ( ^ (self / quantum) rounded * quantum )
  roundUpTo: quantum = ( ^ (self / quantum) ceiling * quantum )
  roundDownTo: quantum = ( ^ (self / quantum) floor * quantum )
  truncateTo: quantum = ( ^ (self quo: quantum) * quantum )
  "The Integer that is nearest to the exact product. A tie goes away from zero."
  roundedTimesTenTo: exponent = ( ^ (self * (10 raisedTo: exponent)) rounded )
  integerPart = ( ^ self truncated )
  fractionPart = ( ^ self - self integerPart )

  "Converting"
  asNumber = ( ^ self )
  asInteger = ( ^ self truncated )
  asFloat = ( ^ self subclassResponsibility )
  asDouble = ( ^ self asFloat )
  reduce = ( ^ self )
  adaptToFloat: receiver andSend: selector = ( ^ receiver perform: selector with: self asFloat )
  "A Float is compared at its exact value. One that has none compares alike with all that do."
  adaptToFloat: receiver andCompare: selector = (
    ^ receiver isFinite
      ifTrue: [ receiver asTrueFraction perform: selector with: self ]
      ifFalse: [ receiver perform: selector with: 0.0 ]
  )
  adaptToCollection: others andSend: selector = (
    ^ others collect: [ :each | each perform: selector with: self ]
  )

  "Counting. With a literal block, the first two are inlined for Integers and Floats."
  to: limit do: block = (
    | i |
    i := self.
    [ i <= limit ] whileTrue: [ block value: i. i := i + 1 ]
  )
  downTo: limit do: block = ( self to: limit by: -1 do: block )
  to: limit by: step do: block = (
    | i |
    i := self.
    step > 0 ifTrue: [ [ i <= limit ] whileTrue: [ block value: i. i := i + step ]. ^ self ].
    step = 0 ifTrue: [ ^ self error: 'the step must not be zero' ].
    [ i >= limit ] whileTrue: [ block value: i. i := i + step ]
  )
  downTo: limit by: step do: block = ( self to: limit by: step negated do: block )
  to: limit = ( ^ Interval from: self to: limit by: 1 )
  to: limit by: step = ( ^ Interval from: self to: limit by: step )
  ----
  one = ( ^ 1 )
  zero = ( ^ 0 )
)

"So a class can join in arithmetic with all numbers by defining adaptToNumber:andSend: alone."
Object extend (
  adaptToInteger: receiver andSend: selector = ( ^ self adaptToNumber: receiver andSend: selector )
  adaptToFraction: receiver andSend: selector = ( ^ self adaptToNumber: receiver andSend: selector )
  adaptToFloat: receiver andSend: selector = ( ^ self adaptToNumber: receiver andSend: selector )
  adaptToInteger: receiver andCompare: selector = (
    ^ self adaptToInteger: receiver andSend: selector
  )
  adaptToFraction: receiver andCompare: selector = (
    ^ self adaptToFraction: receiver andSend: selector
  )
  adaptToFloat: receiver andCompare: selector = ( ^ self adaptToFloat: receiver andSend: selector )
)
