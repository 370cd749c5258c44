| show |
show := [ :array | array printString println ].
show value: { 'añ→😀' size. 'añ→😀' at: 4. 'añ→😀' charAt: 2. 'añ→😀' reversed }.  "expect: {4. $😀. 'ñ'. '😀→ña'}"
show value: { ('→ab' copyFrom: 2 to: 3) = 'ab'. ('→ab' copyFrom: 2 to: 3) hash = 'ab' hash }.  "expect: #(true true)"
show value: { 'école' asUppercase. 'Éa' isLetters. $é value. 233 asCharacter. $7 digitValue }.  "expect: #('ÉCOLE' true 233 $é 7)"
show value: ' a  b c ' substrings.  "expect: #('a' 'b' 'c')"
show value: (',' split: 'a,,b').  "expect: an OrderedCollection('a' '' 'b')"
show value: { ', ' join: #(1 2). ' a ' trimBoth. 'aXbX' copyReplaceAll: 'X' with: '--' }.  "expect: #('1, 2' 'a' 'a--b--')"
show value: { 'hello' select: #isVowel. 'hello' indexOf: $l. 'hello' indexOf: $z. 'a' + 1 + #b }.  "expect: #('eo' 3 0 'a1b')"
show value: #('pear' 'apple' 'app') sorted.  "expect: #('app' 'apple' 'pear')"
show value: ('a', 'b').  "expect: 'ab'"
([ 'abc' at: 1 put: $x ] on: Error do: [ :e | e messageText ]) println.  "expect: 'abc' is read-only, as every literal and Symbol is: change a copy of the String"
