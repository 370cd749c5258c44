"Each loop meets a new kind of value after it has been compiled."
A = ( n = ( ^ 1 ) )
B = ( n = ( ^ 0.5 ) )
C = ( doesNotUnderstand: selector arguments: arguments = ( ^ 2 ) )
| sum objects |
objects := { A new. B new. C new }.
sum := 0.
0 to: 5999 do: [ :i | sum := sum + (objects at: i // 2000 + 1) n ].
sum println.  "expect: 7000.0"
sum := (1 << 60) - 3000.
1 to: 4000 do: [ :i | sum := sum + 1 ].
sum println.  "expect: 1152921504606847976"
sum := 1.0.
1 to: 3000 do: [ :i | sum := i > 2900 ifTrue: [ sum * 4.0 ] ifFalse: [ sum ] ].
(sum = (1 << 200)) println.  "expect: true"
sum := 0.
3000 downTo: -2 do: [ :i | sum := sum + ([ 6000 // i. 1 ] on: ZeroDivide do: [ 1000000 ]) ].
sum println.  "expect: 1003002"
