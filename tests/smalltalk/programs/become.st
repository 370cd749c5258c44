Cat = ( speak = ( ^ 'meow' ) later = ( ^ [ self speak ] ) )
Dog = ( speak = ( ^ 'woof' ) )
| a b holder hash block |
a := Cat new. b := Dog new.
holder := { a. b }.
hash := a identityHash.
block := a later.
system global: #Pet put: a.
a become: b.
{ a speak. b speak. holder first speak. Pet speak. block value } printString println.  "expect: #('woof' 'meow' 'woof' 'woof' 'woof')"
{ a == holder first. holder first == a. a identityHash = hash } printString println.  "expect: #(true true true)"
a becomeForward: b.
{ a == b. holder first == holder last. b identityHash = hash } printString println.  "expect: #(true true true)"
a := Dog new. hash := b identityHash.
a becomeForward: b copyHash: false.
(a identityHash = hash) println.  "expect: true"
