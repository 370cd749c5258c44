| a b try |
a := 'a' + ''. b := 'b' + ''.
try := [ :block | (block on: PrimitiveFailed do: [ 'refused' ]) print. ' ' print ].
{ 3. nil. true. $c. 1.5. #symbol. Object. Object new pin } do: [ :unfit |
  try value: [ { a. Object new } elementsExchangeIdentityWith: { b. unfit } ] ].
try value: [ { a } elementsForwardIdentityTo: { b. b } ].
(a + b) println.  "expect: refused refused refused refused refused refused refused refused refused ab"
