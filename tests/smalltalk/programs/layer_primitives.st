Odd = Layer ( )
Integer extend ( * other = around Odd ( ^ proceed * (other + 1) ) )
Array extend ( at: index = after Odd ( ^ thisResult ifNil: [ 0 ] ) )
Turncoat = Array ( length = around Odd ( self become: Object new. ^ proceed length ) )
| both |
both := [ { 2 * 3. (Array new: 1) at: 1 } ].
both value printString println.  "expect: #(6 nil)"
(Odd activeDuring: both) printString println.  "expect: #(8 0)"
([ Odd activeDuring: [ Turncoat new length ] ] on: Error do: [ :e | e messageText ]) println.
"expect: self is no longer of the class of this method"
