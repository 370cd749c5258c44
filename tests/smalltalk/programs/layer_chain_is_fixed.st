A = Layer ( )
B = Layer ( )
Word = (
  text = ( ^ 'base' )
  text = around A ( ^ 'a ' + proceed text )
  text = around B ( ^ A inactiveDuring: [ 'b ' + proceed text ] )
  later = ( ^ 'old' )
  later = around A ( ^ [ proceed later ] )
)
| block |
(Layer with: { A. B } do: [ Word new text ]) println.  "expect: b a base"
block := A activeDuring: [ Word new later ].
Word extend ( later = ( ^ 'new' ) )
block value println.  "expect: old"
(A activeDuring: [ Word new later ]) value println.  "expect: new"
