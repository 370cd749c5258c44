| text failure |
failure := [ :block | [ block value. 'no error' ] on: Error do: [ :e | e class name ] ].
text := 'abc' copy.
(text at: 1 put: $x) printNl.  "expect: $x"
(text replaceFrom: 2 to: 3 with: 'hello' startingAt: 4) printNl.  "expect: 'xlo'"
(text replaceFrom: 2 to: 3 with: text startingAt: 1) printNl.  "expect: 'xxl'"
(text replaceFrom: 1 to: 2 with: #($a $b) startingAt: 1) printNl.  "expect: 'abl'"
((String new: 2) asArray collect: #value) printNl.  "expect: #(0 0)"
(failure value: [ 'abc' at: 1 put: $x ]) displayNl.  "expect: ModificationForbidden"
(failure value: [ #abc at: 1 put: $x ]) displayNl.  "expect: ModificationForbidden"
(failure value: [ 'abc' replaceFrom: 1 to: 1 with: 'x' startingAt: 1 ]) displayNl.  "expect: ModificationForbidden"
(failure value: [ text at: 4 put: $x ]) displayNl.  "expect: SubscriptOutOfBounds"
(failure value: [ text at: 1 put: 3 ]) displayNl.  "expect: Error"
(failure value: [ text replaceFrom: 1 to: 3 with: 'ab' startingAt: 1 ]) displayNl.  "expect: SubscriptOutOfBounds"
text printNl.  "expect: 'abl'"

"Compiled code must see each store."
text := String new: 3 withAll: $a.
((1 to: 300) inject: 0 into: [ :sum :i |
  text at: i \\ 3 + 1 put: (i even ifTrue: [ $b ] ifFalse: [ $c ]).
  sum + (text at: 1) value - 97 + (text = 'bcb' ifTrue: [ 1000 ] ifFalse: [ 0 ]) ]) printNl.  "expect: 49448"

"Wide characters"
{ 'a', '→'. 'a' copyWith: $→. 'ab' collect: [ :each | $→ ]. 'ÿ' asUppercase. 'a' padLeftTo: 2 with: $→ } printNl.  "expect: #('a→' 'a→' '→→' 'Ÿ' '→a')"
text := 'abc' copy.
{ text. text } in: [ :both | text at: 2 put: $→. both printNl ].  "expect: #('a→c' 'a→c')"
text at: 2 put: $b.
{ text class. text = 'abc'. 'abc' = text. text hash = 'abc' hash. text asSymbol == #abc } printNl.  "expect: {WideString. true. true. true. true}"
