A = Layer ( )
Word = (
  text = ( ^ 'base' )
  text = around A ( ^ 'old ' + proceed text )
  text = after A ( ^ thisResult + '!' )
)
| word |
word := Word new.
A activate.
Word extend ( text = around A ( ^ 'new ' + proceed text + '?' ) )
word text println.  "expect: new base!?"
Word extend ( text = ( ^ 'other' ) )
A = Layer ( | field | )
word text println.  "expect: new other!?"
Word printMethods.
"expect: Word>>text"
"expect: Word>>text after A"
"expect: Word>>text around A"
Word partialMethods first layer println.  "expect: A"
Word removeSelector: #text.
(word respondsTo: #text) println.  "expect: false"
Word extend ( text = around A ( ^ 'partial' ) )
Word = ( text = ( ^ 'again' ) )
word text println.  "expect: again"
