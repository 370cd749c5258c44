"For a seed, it gives the sequence that Pharo's does. It is of no use for secrets."
Random = Object (
  "The primitive knows the first two fields."
  | stateHighHalf stateLowHalf seed |
  initialize = ( self useClockBasedSeed )
  seed = ( ^ seed )
  seed: aNumber = (
    | state |
    seed := aNumber asInteger.
    state := seed + 1442695040888963407.
    stateHighHalf := state >> 32 bitAnd: 16rFFFFFFFF.
    stateLowHalf := state bitAnd: 16rFFFFFFFF.
    self privateNextValue
  )
  useClockBasedSeed = ( self seed: (Time microsecondClockValue bitXor: self identityHash << 24) )

  "From 0 to maxValue."
  privateNextValue = primitive
  maxValue = ( ^ 16r7FFFFFFF )

  "A Float that is at least 0, and less than 1."
  next = ( ^ self privateNextValue / 2147483648.0 )
  next: count = ( ^ self next: count into: (Array new: count) )
  next: count into: others = (
    1 to: count do: [ :i | others at: i put: self next ].
    ^ others
  )
  nextBetween: low and: high = ( ^ self next * (high - low) + low )
  "From 1 to the limit."
  nextInteger: limit = (
    limit > 0 ifFalse: [ ^ self error: 'the range of a random Integer must be positive' ].
    ^ (self privateNextValue * limit) truncated >> 31 + 1
  )
  nextInt: limit = ( ^ self nextInteger: limit )
  nextIntegerBetween: low and: high = ( ^ (self nextInteger: high - low + 1) + low - 1 )
  ----
  seed: aNumber = ( ^ self new seed: aNumber )
)

SharedRandom = Random (
  ----
  | global |
  globalGenerator = ( ^ global ifNil: [ global := self new ] )
)

Integer extend (
  atRandom = (
    self = 0 ifTrue: [ ^ 0 ].
    ^ (self abs atRandom: SharedRandom globalGenerator) * self sign
  )
  atRandom: generator = ( ^ generator nextInteger: self )
)
