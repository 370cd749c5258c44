"The values are those of PCG32, seeded as Pharo seeds it."
| random |
random := Random seed: 42.
((1 to: 3) collect: [ :i | random nextInteger: 1 << 31 ]) printNl.
"expect: #(1123384279 1795671210 1924641436)"
random seed: 42.
{ random nextInteger: 100. 6 atRandom: random. random nextIntegerBetween: -5 and: 5 } printNl.
"expect: #(53 6 4)"
((Random seed: 42) next * (1 << 31) = 1123384278) printNl.  "expect: true"
((Random new next: 2000) allSatisfy: [ :each | each >= 0 and: [ each < 1 ] ]) printNl.
"expect: true"
(((1 to: 500) collect: [ :i | 3 atRandom ]) asSet asSortedCollection asArray) printNl.
"expect: #(1 2 3)"
([ random nextInteger: 0 ] on: Error do: [ :e | e class ]) printNl.  "expect: Error"
