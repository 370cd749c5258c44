(-7 printPaddedWith: $0 to: 4) println.  "expect: -007"
(-0.046 printShowingDecimalPlaces: 2) println.  "expect: -0.05"
(3.14159 round: 2) println.  "expect: 3.14"
'élan' capitalized println.  "expect: Élan"
