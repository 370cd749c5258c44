"Reads a number as it is written in source, and leaves the stream just after it."
NumberParser = Object (
  | sourceStream failBlock |
  on: source = ( sourceStream := source isString ifTrue: [ source readStream ] ifFalse: [ source ] )
  "The block may take a description and a position. Its value stands for the number."
  failBlock: block = ( failBlock := block )
  expected: text = (
    failBlock ifNil: [ ^ self error: 'Reading a number failed: ' , text , ' expected' ].
    ^ failBlock cull: text , ' expected' cull: sourceStream position + 1
  )

  nextNumber = (
    | sign digits base |
    sign := self nextSign.
    digits := self nextDigitsInBase: 10.
    (digits notEmpty and: [ sourceStream peekFor: $r ]) ifFalse: [
      ^ self numberAfter: digits base: 10 sign: sign ].
    base := Integer fromString: digits.
    (base between: 2 and: 36) ifFalse: [ ^ self expected: 'a radix from 2 to 36' ].
    sign := sign * self nextSign.
    ^ self numberAfter: (self nextDigitsInBase: base) base: base sign: sign
  )
  nextNumberBase: base = (
    | sign |
    sign := self nextSign.
    ^ self numberAfter: (self nextDigitsInBase: base) base: base sign: sign
  )
  nextIntegerBase: base = ( ^ self nextIntegerBase: base ifFail: [ self expected: 'a digit' ] )
  nextIntegerBase: base ifFail: block = (
    | sign digits |
    sign := self nextSign.
    digits := self nextDigitsInBase: base.
    digits isEmpty ifTrue: [ ^ block value ].
    ^ sign * (Integer fromString: digits base: base)
  )
  nextFraction = (
    | dividend |
    dividend := self nextIntegerBase: 10.
    ^ (sourceStream peekFor: $/)
      ifTrue: [ dividend / (self nextIntegerBase: 10) ]
      ifFalse: [ dividend ]
  )
  "The `s` may be left out."
  nextScaledDecimal = (
    | sign whole fraction |
    sign := self nextSign.
    whole := self nextDigitsInBase: 10.
    whole isEmpty ifTrue: [ ^ self expected: 'a digit' ].
    fraction := self nextFractionDigitsInBase: 10.
    ^ sign * (Integer fromString: whole , fraction) / (10 raisedTo: fraction size)
      asScaledDecimal: ((self nextScaleOr: fraction size) ifNil: [ fraction size ])
  )

  "Reads what may follow the digits of the whole part."
  numberAfter: whole base: base sign: sign = (
    | fraction exponent exact |
    whole isEmpty ifTrue: [ ^ self nextNamedFloatWithSign: sign ].
    fraction := self nextFractionDigitsInBase: base.
    exponent := self nextExponent.
    exponent abs > 10000 ifTrue: [ ^ self expected: 'an exponent from -10000 to 10000' ].
    exact := (Integer fromString: whole , fraction base: base)
      * (base raisedTo: exponent - fraction size).
    (self nextScaleOr: fraction size) ifNotNil: [ :scale | ^ sign * exact asScaledDecimal: scale ].
    (fraction isEmpty and: [ exact isInteger ]) ifTrue: [ ^ sign * exact ].
    ^ sign * exact asFloat
  )
  nextNamedFloatWithSign: sign = (
    (sign > 0 and: [ self accept: 'NaN' ]) ifTrue: [ ^ Float nan ].
    (self accept: 'Infinity') ifTrue: [ ^ sign * Float infinity ].
    ^ self expected: 'a digit'
  )
  accept: text = (
    | start |
    start := sourceStream position.
    (text allSatisfy: [ :each | sourceStream peekFor: each ]) ifTrue: [ ^ true ].
    sourceStream position: start.
    ^ false
  )
  nextSign = ( ^ (sourceStream peekFor: $-) ifTrue: [ -1 ] ifFalse: [ 1 ] )
  nextDigitsInBase: base = (
    ^ String streamContents: [ :digits |
      [ self isAtDigitInBase: base ] whileTrue: [ digits nextPut: sourceStream next ] ]
  )
  isAtDigitInBase: base = (
    | next |
    next := sourceStream peek ifNil: [ ^ false ].
    ^ next value < 128 and: [ next asUppercase digitValue between: 0 and: base - 1 ]
  )
  nextFractionDigitsInBase: base = (
    (sourceStream peekFor: $.) ifFalse: [ ^ '' ].
    (self isAtDigitInBase: base) ifFalse: [ sourceStream skip: -1. ^ '' ].
    ^ self nextDigitsInBase: base
  )
  "Zero if there is none."
  nextExponent = (
    | start |
    ('edq' includes: (sourceStream peek ifNil: [ ^ 0 ])) ifFalse: [ ^ 0 ].
    start := sourceStream position.
    sourceStream next.
    ^ self nextIntegerBase: 10 ifFail: [ sourceStream position: start. 0 ]
  )
  "Nil if there is none. An `s` that a letter follows starts a word."
  nextScaleOr: places = (
    (sourceStream peekFor: $s) ifFalse: [ ^ nil ].
    (self isAtDigitInBase: 10) ifTrue: [ ^ self nextIntegerBase: 10 ].
    (self isAtDigitInBase: 36) ifFalse: [ ^ places ].
    sourceStream skip: -1.
    ^ nil
  )
  ----
  on: source = ( ^ self new on: source )
  parse: source = ( ^ (self on: source) nextNumber )
  parse: source onError: block = ( ^ (self on: source) failBlock: block; nextNumber )
  isNumber: source = (
    | stream |
    stream := source readStream.
    self parse: stream onError: [ ^ false ].
    ^ stream atEnd
  )
)

"A source is a String or a stream."
Number extend (
  ----
  readFrom: source = ( ^ NumberParser parse: source )
  readFrom: source ifFail: block = ( ^ NumberParser parse: source onError: block )
  readFrom: source base: base = ( ^ (NumberParser on: source) nextNumberBase: base )
  readFromString: text = ( ^ self readFrom: text )
  squeezeNumberOutOfString: text = (
    ^ self squeezeNumberOutOfString: text ifFail: [ self error: 'Reading a number failed' ]
  )
  "The first number anywhere in the text."
  squeezeNumberOutOfString: text ifFail: block = (
    | stream |
    stream := text readStream.
    0 to: text size - 1 do: [ :start |
      stream position: start.
      (NumberParser parse: stream onError: [ nil ]) ifNotNil: [ :number | ^ number ] ].
    ^ block value
  )
)

Integer extend (
  ----
  readFrom: source = ( ^ self readFrom: source base: 10 )
  readFrom: source ifFail: block = ( ^ (NumberParser on: source) nextIntegerBase: 10 ifFail: block )
  readFrom: source base: base = ( ^ (NumberParser on: source) nextIntegerBase: base )
  readFrom: source radix: base = ( ^ self readFrom: source base: base )
)

Fraction extend (
  ----
  readFrom: source = ( ^ (NumberParser on: source) nextFraction )
)

Float extend (
  ----
  readFrom: source = ( ^ (super readFrom: source) asFloat )
  readFrom: source ifFail: block = ( ^ (super readFrom: source ifFail: [ ^ block value ]) asFloat )
)

String extend (
  asNumber = ( ^ (Integer fromString: self) ifNil: [ Number readFrom: self ] )
  "These three answer the first Integer anywhere in the text, or nil."
  asInteger = ( ^ self asSignedInteger )
  asSignedInteger = ( ^ (Integer fromString: self) ifNil: [ self firstIntegerSigned: true ] )
  asUnsignedInteger = ( ^ self firstIntegerSigned: false )
  firstIntegerSigned: aBoolean = (
    | start |
    start := self findFirst: [ :each | each between: $0 and: $9 ].
    start = 0 ifTrue: [ ^ nil ].
    (aBoolean and: [ start > 1 and: [ (self at: start - 1) = $- ] ]) ifTrue: [ start := start - 1 ].
    ^ Integer readFrom: (self readStream position: start - 1; yourself)
  )
  romanNumber = (
    | total previous |
    total := previous := 0.
    self reverseDo: [ :each |
      | worth |
      each = $- ifTrue: [ ^ total negated ].
      ('MDCLXVI' includes: each) ifFalse: [ ^ self error: self , ' is not a Roman numeral' ].
      worth := #(1000 500 100 50 10 5 1) at: ('MDCLXVI' indexOf: each).
      total := worth < previous ifTrue: [ total - worth ] ifFalse: [ total + worth ].
      previous := worth ].
    ^ total
  )
)
