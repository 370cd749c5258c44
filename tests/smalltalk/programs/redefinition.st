Shape = ( | x y | x: a y: b = ( x := a. y := b ) old = ( ) ---- | made kept | kept: a = ( kept := a ) )
Square = Shape ( | side | side: a = ( side := a ) side = ( ^ side ) )
| square hash class |
square := (Square new x: 1 y: 2) side: 3.
hash := square identityHash.
class := Shape.
Shape kept: 7.
Shape = ( | z y | ---- | kept | kept = ( ^ kept ) )
square inspect.
"expect: a Square"
"expect:   z: nil"
"expect:   y: 2"
"expect:   side: 3"
{ square side. Shape kept. class == Shape. hash = square identityHash. square respondsTo: #old } printString println.
"expect: #(3 7 true true false)"
Other = ( hello = ( ^ 'hello' ) )
Shape = Other ( | y | )
square hello println.  "expect: hello"
Other removeSelector: #hello.
(square respondsTo: #hello) println.  "expect: false"
