A = Layer ( )
B = Layer ( )
Log = ( ---- | count | count = ( ^ count ) tick = ( count := (count ifNil: [ 0 ]) + 1. ^ true ) )
Word = (
  text = ( ^ '' )
  text = around A if [ :layers | layers includes: B ] ( ^ 'with B ' + proceed text )
  text = around A if [ :layers | Log tick ] ( ^ 'one ' + proceed text )
  text = around A if [ :layers | Log tick ] ( ^ 'two ' + proceed text )
  text = around A ( ^ 'plain ' + proceed text )
)
Child = Word ( )
Word new text.
Log count println.  "expect: nil"
(A activeDuring: [ Word new text + '.' ]) println.  "expect: plain two ."
(Layer with: { B. A } do: [ Word new text + '.' ]) println.  "expect: plain two with B ."

"Neither another receiver, another way to the same composition nor a new base asks the guard again."
Word extend ( text = ( ^ '!' ) )
A activate.
Child new text println.  "expect: plain two !"
Log count println.  "expect: 2"
