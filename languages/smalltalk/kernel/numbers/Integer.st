"Of any size."
Integer = Number (
  + other = primitive ( ^ other adaptToInteger: self andSend: #+ )
  - other = primitive ( ^ other adaptToInteger: self andSend: #- )
  * other = primitive ( ^ other adaptToInteger: self andSend: #* )
  / other = primitive (
    other = 0 ifTrue: [ ^ ZeroDivide signalWithDividend: self ].
    other isInteger ifFalse: [ ^ other adaptToInteger: self andSend: #/ ].
    ^ (Fraction numerator: self denominator: other) reduced
  )
  "The Float that is nearest to the quotient, however large the two Integers are."
  asFloatOver: divisor = primitive

  "Comparing"
  = other = primitive ( ^ other isNumber and: [ other adaptToInteger: self andCompare: #= ] )
  == other = primitive ( ^ false )
  < other = primitive ( ^ other adaptToInteger: self andCompare: #< )
  <= other = primitive ( ^ other adaptToInteger: self andCompare: #<= )
  > other = primitive ( ^ other adaptToInteger: self andCompare: #> )
  >= other = primitive ( ^ other adaptToInteger: self andCompare: #>= )
  hash = ( ^ self isLarge ifTrue: [ self \\ 1000000000000037 ] ifFalse: [ self ] )
  hashcode = ( ^ self )
  "Scrambles the low 28 bits."
  hashMultiply = ( ^ (self bitAnd: 16rFFFFFFF) * 1664525 bitAnd: 16rFFFFFFF )

  "Testing"
  isInteger = ( ^ true )
  isFraction = ( ^ true )
  isLiteral = ( ^ true )
  isLarge = ( ^ false )
  even = ( ^ (self bitAnd: 1) = 0 )
  odd = ( ^ (self bitAnd: 1) = 1 )

  "Converting"
  asInteger = ( ^ self )
  truncated = ( ^ self )
  floor = ( ^ self )
  ceiling = ( ^ self )
  rounded = ( ^ self )
  round: places = ( ^ self )
  asFraction = ( ^ self )
  numerator = ( ^ self )
  denominator = ( ^ 1 )
  asFloat = primitive
  asDouble = primitive
  asCharacter = ( ^ Character value: self )
  asCharacterDigit = ( ^ Character digitValue: self )
  adaptToFraction: receiver andSend: selector = (
    ^ receiver perform: selector with: (Fraction numerator: self denominator: 1)
  )

  timesRepeat: block = ( 1 to: self do: [ :i | block value ] )
  ----
  "These answer nil unless the text is digits, perhaps after a minus."
  fromString: text = primitive
  fromString: text base: base = primitive
)

SmallInteger = Integer (
  ----
  maxVal = ( ^ 16rFFFFFFFFFFFFFFF )
  minVal = ( ^ -16r1000000000000000 )
)

LargeInteger = Integer (
  isLarge = ( ^ true )
)
LargePositiveInteger = LargeInteger ( )
LargeNegativeInteger = LargeInteger ( )
