"An exact number, such as 1.50s2, that prints with `scale` decimal places."
ScaledDecimal = Fraction (
  | scale |
  scale = ( ^ scale )
  setNumerator: dividend denominator: divisor scale: places = (
    self setNumerator: dividend denominator: divisor.
    scale := places
  )

  + other = ( ^ self combine: #+ with: other )
  - other = ( ^ self combine: #- with: other )
  * other = ( ^ self combine: #* with: other )
  / other = ( ^ self combine: #/ with: other )
  "A product has the places of both its factors, and any other result those of the finer operand."
  combine: selector with: other = (
    | places |
    places := (other isKindOf: ScaledDecimal) ifTrue: [ other scale ] ifFalse: [ 0 ].
    ^ self
      withScale: (selector == #* ifTrue: [ scale + places ] ifFalse: [ scale max: places ])
      of: (self exactly: selector with: other)
  )
  exactly: selector with: other = (
    ^ self asFraction
      perform: selector
      with: ((other isKindOf: ScaledDecimal) ifTrue: [ other asFraction ] ifFalse: [ other ])
  )
  negated = ( ^ self coerce: self asFraction negated )
  reciprocal = ( ^ self coerce: self asFraction reciprocal )
  squared = ( ^ self coerce: self asFraction squared )
  sqrt = ( ^ self coerce: self asFraction sqrt )
  raisedToInteger: exponent = ( ^ self coerce: (self asFraction raisedToInteger: exponent) )
  raisedToFraction: exponent = ( ^ self coerce: (self asFraction raisedToFraction: exponent) )
  round: places = ( ^ self withScale: (scale max: places) of: (super round: places) asFraction )
  coerce: aNumber = ( ^ self withScale: scale of: aNumber )
  "What is not exact stays as it is."
  withScale: places of: aNumber = (
    ^ aNumber isFraction ifTrue: [ aNumber asScaledDecimal: places ] ifFalse: [ aNumber ]
  )

  = other = ( ^ self exactly: #= with: other )
  < other = ( ^ self exactly: #< with: other )
  <= other = ( ^ self exactly: #<= with: other )
  > other = ( ^ self exactly: #> with: other )
  >= other = ( ^ self exactly: #>= with: other )
  hash = ( ^ self asFraction hash )

  "So Integers and Fractions leave mixed arithmetic to it."
  isFraction = ( ^ false )
  isLiteral = ( ^ (10 raisedTo: scale) \\ denominator = 0 )
  asFraction = ( ^ Fraction lowest: numerator over: denominator )
  adaptToInteger: receiver andSend: selector = (
    ^ self adaptToFraction: receiver andSend: selector
  )
  adaptToFraction: receiver andSend: selector = (
    ^ (receiver asScaledDecimal: 0) perform: selector with: self
  )

  printOn: stream base: base = (
    base = 10 ifFalse: [ ^ self error: 'a ScaledDecimal prints only in base 10' ].
    self printOn: stream showingDecimalPlaces: scale.
    stream nextPut: $s; print: scale
  )
  storeOn: stream base: base = (
    self isLiteral ifTrue: [ ^ self printOn: stream base: base ].
    stream nextPut: $(; print: numerator; nextPut: $/; print: denominator.
    stream nextPut: $s; print: scale; nextPut: $)
  )
  ----
  newFromNumber: aNumber scale: places = (
    | exact |
    exact := aNumber asFraction.
    ^ self basicNew setNumerator: exact numerator denominator: exact denominator scale: places
  )
  readFrom: text = ( ^ (NumberParser on: text) nextScaledDecimal )
)

Number extend (
  asScaledDecimal = ( ^ self asScaledDecimal: 8 )
  asScaledDecimal: places = ( ^ ScaledDecimal newFromNumber: self scale: places )
)

Fraction extend (
  "With all its places, if they come to an end."
  asScaledDecimal = (
    | rest places |
    rest := denominator.
    places := 0.
    [ (rest gcd: 10) > 1 ] whileTrue: [ rest := rest // (rest gcd: 10). places := places + 1 ].
    ^ rest = 1 ifTrue: [ self asScaledDecimal: places ] ifFalse: [ super asScaledDecimal ]
  )
)

Integer extend (
  asScaledDecimal = ( ^ self asScaledDecimal: 0 )
)

Float extend (
  asScaledDecimal = ( ^ self asScaledDecimal: 14 )
)
