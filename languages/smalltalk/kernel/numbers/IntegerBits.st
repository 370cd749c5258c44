"A negative Integer acts as its two's complement, with ones to the left without end. Bits and bytes
 count from 1, at the low end."
Integer extend (
  bitAnd: other = primitive
  bitOr: other = primitive
  bitXor: other = primitive
  & other = primitive
  | other = ( ^ self bitOr: other )
  bitInvert = ( ^ -1 - self )
  bitInvert32 = ( ^ self bitXor: 16rFFFFFFFF )
  bitClear: other = ( ^ self bitAnd: other bitInvert )

  bitShift: distance = primitive
  << distance = primitive
  >> distance = ( ^ self << (0 - distance) )
  "Takes a negative receiver as 64 bits without a sign."
  >>> distance = primitive
  as32BitSignedValue = primitive
  as32BitUnsignedValue = primitive

  allMask: other = ( ^ (self bitAnd: other) = other )
  anyMask: other = ( ^ (self bitAnd: other) ~= 0 )
  noMask: other = ( ^ (self bitAnd: other) = 0 )
  bitAt: index = ( ^ (self bitShift: 1 - index) bitAnd: 1 )
  bitAt: index put: bit = (
    bit = 1 ifTrue: [ ^ self bitOr: 1 << (index - 1) ].
    bit = 0 ifTrue: [ ^ self bitClear: 1 << (index - 1) ].
    ^ self error: 'a bit is 0 or 1'
  )
  highBitOfMagnitude = primitive
  highBit = (
    self < 0 ifTrue: [ ^ self error: 'a negative Integer has no highest bit' ].
    ^ self highBitOfMagnitude
  )
  lowBit = ( ^ (self bitAnd: self negated) highBitOfMagnitude )
  bitCount = (
    self < 0 ifTrue: [ ^ self error: 'a negative Integer has ones without end' ].
    ^ (self printStringBase: 2) occurrencesOf: $1
  )

  isPowerOfTwo = ( ^ self > 0 and: [ self noMask: self - 1 ] )
  asSmallerPowerOfTwo = (
    self > 0 ifFalse: [ ^ DomainError signal: 'a power of two is positive' ].
    ^ 1 << (self highBit - 1)
  )
  asLargerPowerOfTwo = (
    ^ self isPowerOfTwo ifTrue: [ self ] ifFalse: [ self asSmallerPowerOfTwo * 2 ]
  )
  asPowerOfTwo = ( ^ self asSmallerPowerOfTwo )
  alignedTo: quantum = ( ^ self + quantum - 1 // quantum * quantum )

  "The bytes of the magnitude"
  bytesCount = ( ^ self highBitOfMagnitude + 7 // 8 max: 1 )
  byteAt: index = ( ^ self abs >> (index - 1 * 8) bitAnd: 255 )
  asByteArray = ( ^ self asByteArrayOfSize: self bytesCount )
  "The highest byte comes first."
  asByteArrayOfSize: count = (
    | bytes digits |
    count < self bytesCount ifTrue: [ ^ self error: 'the Integer does not fit in so few bytes' ].
    bytes := ByteArray new: count.
    digits := self abs printStringBase: 16 length: 2 * count padded: true.
    1 to: count do: [ :i |
      bytes at: i put: (digits at: 2 * i - 1) digitValue * 16 + (digits at: 2 * i) digitValue ].
    ^ bytes
  )
)
