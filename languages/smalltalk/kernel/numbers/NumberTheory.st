"Divisors, primes and counting."
Integer extend (
  gcd: other = primitive
  lcm: other = ( ^ self = 0 ifTrue: [ 0 ] ifFalse: [ self // (self gcd: other) * other ] )

  factorial = (
    | product |
    self < 0 ifTrue: [ ^ self error: 'a negative number has no factorial' ].
    product := 1.
    2 to: self do: [ :i | product := product * i ].
    ^ product
  )
  numberOfCombinationsTaken: count = (
    | product |
    (count between: 0 and: self) ifFalse: [ ^ 0 ].
    product := 1.
    1 to: (count min: self - count) do: [ :i | product := product * (self + 1 - i) // i ].
    ^ product
  )
  take: count = ( ^ self numberOfCombinationsTaken: count )

  raisedTo: exponent modulo: divisor = (
    | base power |
    exponent < 0 ifTrue: [
      ^ (self \\ divisor reciprocalModulo: divisor) raisedTo: exponent negated modulo: divisor ].
    base := self \\ divisor.
    power := 1.
    exponent highBit downTo: 1 do: [ :index |
      power := power * power \\ divisor.
      (exponent bitAt: index) = 1 ifTrue: [ power := power * base \\ divisor ] ].
    ^ power
  )
  raisedToInteger: exponent modulo: divisor = ( ^ self raisedTo: exponent modulo: divisor )
  "By Euclid's algorithm. Each remainder is its factor times the receiver, modulo the divisor."
  reciprocalModulo: divisor = (
    | rest nextRest factor nextFactor |
    (self between: 1 and: divisor - 1) ifFalse: [
      ^ self error: 'the receiver must be positive, and less than the modulus' ].
    rest := divisor. factor := 0.
    nextRest := self. nextFactor := 1.
    [ nextRest = 0 ] whileFalse: [
      | newRest newFactor |
      newRest := rest \\ nextRest.
      newFactor := factor - (rest // nextRest * nextFactor).
      rest := nextRest. factor := nextFactor.
      nextRest := newRest. nextFactor := newFactor ].
    rest = 1 ifFalse: [ ^ self error: 'the receiver and the modulus have a common factor' ].
    ^ factor \\ divisor
  )

  isPrime = (
    self > 16rFFFFFFFF ifTrue: [ ^ self isProbablyPrime ].
    ^ self > 1 and: [ (self leastFactorFrom: 2) = self ]
  )
  "The Miller-Rabin test. With these bases it is certain below 3 * 10^24."
  isProbablyPrime = (
    | bases |
    bases := #(2 3 5 7 11 13 17 19 23 29 31 37 41).
    bases do: [ :base | self \\ base = 0 ifTrue: [ ^ self = base ] ].
    ^ self > 1 and: [ bases allSatisfy: [ :base | self isStrongProbablePrimeTo: base ] ]
  )
  isStrongProbablePrimeTo: base = (
    | twos power |
    twos := (self - 1) lowBit - 1.
    power := base raisedTo: self - 1 >> twos modulo: self.
    power = 1 ifTrue: [ ^ true ].
    1 to: twos do: [ :i |
      power = (self - 1) ifTrue: [ ^ true ].
      power := power * power \\ self ].
    ^ false
  )
  "The receiver is over 1, and has no factor below `start`, which is 2 or odd."
  leastFactorFrom: start = (
    | divisor |
    self even ifTrue: [ ^ 2 ].
    divisor := start max: 3.
    [ divisor * divisor <= self ] whileTrue: [
      self \\ divisor = 0 ifTrue: [ ^ divisor ].
      divisor := divisor + 2 ].
    ^ self
  )
  primeFactors = ( ^ Array streamContents: [ :stream | self primeFactorsOn: stream ] )
  primeFactorsOn: stream = (
    | rest factor |
    self < 0 ifTrue: [ ^ self error: 'a negative number has no prime factors' ].
    rest := self.
    factor := 2.
    [ rest > 1 ] whileTrue: [
      factor := rest leastFactorFrom: factor.
      stream nextPut: factor.
      rest := rest // factor ]
  )
  ----
  "Both leave out the limit itself."
  primesUpTo: limit = (
    ^ Array streamContents: [ :stream |
      self primesUpTo: limit do: [ :each | stream nextPut: each ] ]
  )
  primesUpTo: limit do: block = (
    | last composites |
    last := limit asInteger - 1 max: 0.
    composites := ByteArray new: last.
    2 to: last do: [ :each |
      (composites at: each) = 0 ifTrue: [
        block value: each.
        each * each to: last by: each do: [ :multiple | composites at: multiple put: 1 ] ] ]
  )
)
