"A pair of coordinates. In arithmetic, a number stands for the Point that has it twice."
Point = Object (
  | x y |
  x = ( ^ x )
  y = ( ^ y )
  setX: aNumber setY: other = ( x := aNumber. y := other )

  + other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #+ ].
    ^ (x + other x) @ (y + other y)
  )
  - other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #- ].
    ^ (x - other x) @ (y - other y)
  )
  * other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #* ].
    ^ (x * other x) @ (y * other y)
  )
  / other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #/ ].
    ^ (x / other x) @ (y / other y)
  )
  // other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #// ].
    ^ (x // other x) @ (y // other y)
  )
  \\ other = (
    other isPoint ifFalse: [ ^ other adaptToPoint: self andSend: #\\ ].
    ^ (x \\ other x) @ (y \\ other y)
  )
  negated = ( ^ (0 - x) @ (0 - y) )
  abs = ( ^ x abs @ y abs )
  sign = ( ^ x sign @ y sign )
  reciprocal = ( ^ x reciprocal @ y reciprocal )
  adaptToNumber: receiver andSend: selector = ( ^ receiver asPoint perform: selector with: self )
  adaptToCollection: others andSend: selector = (
    ^ others collect: [ :each | each perform: selector with: self ]
  )

  "Comparing. An order holds if it does for both coordinates."
  = other = ( ^ self species == other species and: [ x = other x and: [ y = other y ] ] )
  hash = ( ^ (x hash hashMultiply + y hash) hashMultiply )
  < other = ( ^ x < other x and: [ y < other y ] )
  <= other = ( ^ x <= other x and: [ y <= other y ] )
  > other = ( ^ x > other x and: [ y > other y ] )
  >= other = ( ^ x >= other x and: [ y >= other y ] )
  between: low and: high = ( ^ self >= low and: [ self <= high ] )
  closeTo: other = ( ^ self closeTo: other precision: Float defaultComparisonPrecision )
  closeTo: other precision: quantum = (
    ^ (x closeTo: other x precision: quantum) and: [ y closeTo: other y precision: quantum ]
  )
  max: other = ( ^ (x max: other x) @ (y max: other y) )
  min: other = ( ^ (x min: other x) @ (y min: other y) )
  min: high max: low = ( ^ (self min: high) max: low )
  max = ( ^ x max: y )
  min = ( ^ x min: y )

  isPoint = ( ^ true )
  isZero = ( ^ x isZero and: [ y isZero ] )
  isIntegerPoint = ( ^ x isInteger and: [ y isInteger ] )
  isFloatPoint = ( ^ x isFloat and: [ y isFloat ] )

  "Rounding and converting"
  truncated = ( ^ x truncated @ y truncated )
  rounded = ( ^ x rounded @ y rounded )
  floor = ( ^ x floor @ y floor )
  ceiling = ( ^ x ceiling @ y ceiling )
  roundTo: quantum = ( ^ (self / quantum) rounded * quantum )
  roundUpTo: quantum = ( ^ (self / quantum) ceiling * quantum )
  roundDownTo: quantum = ( ^ (self / quantum) floor * quantum )
  truncateTo: quantum = ( ^ (self / quantum) truncated * quantum )
  asPoint = ( ^ self )
  asIntegerPoint = ( ^ self truncated )
  asFloatPoint = ( ^ x asFloat @ y asFloat )

  "As a vector. The y axis points down, as on a screen."
  dotProduct: other = ( ^ x * other x + (y * other y) )
  crossProduct: other = ( ^ x * other y - (y * other x) )
  r = ( ^ (self dotProduct: self) sqrt )
  distanceTo: other = ( ^ (other - self) r )
  dist: other = ( ^ self distanceTo: other )
  squaredDistanceTo: other = ( ^ other - self dotProduct: other - self )
  normalized = ( ^ self / self r )
  normal = ( ^ self isZero ifTrue: [ -1 @ 0 ] ifFalse: [ self rightRotated normalized ] )
  "From -pi to pi, where theta and degrees are never negative."
  angle = ( ^ y arcTan: x )
  theta = ( ^ self isZero ifTrue: [ Float halfPi ] ifFalse: [ self angle \\ Float twoPi ] )
  degrees = ( ^ self theta radiansToDegrees )
  angleWith: other = ( ^ other angle - self angle \\ Float twoPi )
  transposed = ( ^ y @ x )
  leftRotated = ( ^ y @ x negated )
  rightRotated = ( ^ y negated @ x )
  translateBy: other = ( ^ self + other )
  scaleBy: other = ( ^ self * other )
  reflectedAbout: other = ( ^ other * 2 - self )
  interpolateTo: other at: aNumber = ( ^ self * (1 - aNumber) + (other * aNumber) )

  "Both go clockwise from the right."
  fourNeighbors = ( ^ { (x + 1) @ y. x @ (y + 1). (x - 1) @ y. x @ (y - 1) } )
  eightNeighbors = (
    ^ { 1 @ 0. 1 @ 1. 0 @ 1. -1 @ 1. -1 @ 0. -1 @ -1. 0 @ -1. 1 @ -1 }
      collect: [ :step | self + step ]
  )

  "A blank keeps a minus from joining the @."
  printOn: stream = (
    stream nextPut: $(; print: x; nextPut: $@.
    (y isNumber and: [ y negative ]) ifTrue: [ stream space ].
    stream print: y; nextPut: $)
  )
  storeOn: stream = ( self printOn: stream )
  ----
  x: aNumber y: other = ( ^ self basicNew setX: aNumber setY: other )
  r: length degrees: aNumber = (
    ^ self x: length * aNumber degreesToRadians cos y: length * aNumber degreesToRadians sin
  )
)

Number extend (
  @ other = ( ^ Point x: self y: other )
  asPoint = ( ^ self @ self )
  adaptToPoint: receiver andSend: selector = ( ^ receiver perform: selector with: self asPoint )
)

Object extend (
  isPoint = ( ^ false )
)
