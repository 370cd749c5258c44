Base = ( | a | a = ( ^ a ) a: b = ( a := b ) )
Child = Base ( )
| object try |
object := Base new a: 5.
try := [ :text | ([ system evaluate: text ] on: Error do: [ :e | e messageText lines first ]) println ].
try value: 'Base = ( | b | a = ( ^ 0 ) c = ( d := 1 ) )'.  "expect: evaluated text:1:34: 'd' is not a declared variable"
try value: 'Base extend ( a = ( ^ 0 ) c = ( self := 1 ) )'.  "expect: evaluated text:1:33: 'self' is not a declared variable"
try value: 'Base = Child ( )'.  "expect: evaluated text:1:8: Base would be its own superclass"
try value: 'Base = Base ( )'.  "expect: evaluated text:1:8: Base would be its own superclass"
try value: 'Base = Missing ( )'.  "expect: evaluated text:1:8: there is no class named Missing"
try value: 'Base = Array ( )'.  "expect: evaluated text:1:8: the instances of Base cannot take the layout of this superclass"
try value: 'Base extend ( | b | )'.  "expect: evaluated text:1:17: an extension cannot add fields; define the class again"
object a println.  "expect: 5"
