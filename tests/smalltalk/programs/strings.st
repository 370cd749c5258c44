| show |
show := [ :array | array printString println ].
show value: { 'añ→😀' size. 'añ→😀' at: 4. 'añ→😀' charAt: 2. 'añ→😀' reversed }.  "expect: #(4 $😀 'ñ' '😀→ña')"
show value: { ('→ab' copyFrom: 2 to: 3) = 'ab'. ('→ab' copyFrom: 2 to: 3) hash = 'ab' hash }.  "expect: #(true true)"
show value: { 'école' asUppercase. 'Éa' isLetters. $é value. 233 asCharacter. $7 digitValue }.  "expect: #('ÉCOLE' true 233 $é 7)"
show value: ' a  b c ' substrings.  "expect: #('a' 'b' 'c')"
show value: ('a,,b' split: ',').  "expect: #('a' '' 'b')"
show value: { ', ' join: #(1 2). ' a ' trimBoth. 'aXbX' copyReplaceAll: 'X' with: '--' }.  "expect: #('1, 2' 'a' 'a--b--')"
show value: { 'hello' select: #isVowel. 'hello' indexOf: $l. 'hello' indexOf: 'z'. 'a' + 1 + #b }.  "expect: #('eo' 3 -1 'a1b')"
show value: #('pear' 'apple' 'app') sorted.  "expect: #('app' 'apple' 'pear')"
show value: ('a', 'b').  "expect: a Vector('a' 'b')"
([ 'abc' at: 1 put: $x ] on: Error do: [ :e | e messageText ]) println.  "expect: a String cannot be changed"
