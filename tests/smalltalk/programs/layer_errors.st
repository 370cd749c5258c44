A = Layer ( )
Word = (
  unsure = around A if [ :layers | 3 ] ( )
  broken = around A if [ :layers | 1 / 0 ] ( )
)
| try define |
try := [ :block | (block on: Error do: [ :e | e description lines first ]) println ].
define := [ :text | try value: [ system evaluate: 'Word extend ( ' + text + ' )' ] ].
define value: 'a = around A ( proceed b )'.  "expect: LayerError: evaluated text:1:38: proceed takes only this method's selector, #a"
define value: 'a = around A ( proceed := 1 )'.  "expect: Error: evaluated text:1:30: 'proceed' cannot be a variable in this method"
define value: 'a = around Gone ( )'.  "expect: LayerError: evaluated text:1:26: there is no layer named Gone"
define value: 'a = after Word ( )'.  "expect: LayerError: evaluated text:1:25: Word is not a layer, which is a subclass of Layer"
try value: [ A activeDuring: [ Word new unsure ] ].  "expect: LayerError: the guard of Word>>unsure around A answered neither true nor false"
try value: [ A activeDuring: [ Word new broken ] ].  "expect: ZeroDivide: division by zero"
try value: [ Layer with: { A. 3 } do: [ ] ].  "expect: LayerError: 3 is not a layer, which is a subclass of Layer"
try value: [ Layer without: A do: [ ] ].  "expect: LayerError: expected an Array of layers, not A"
try value: [ Layer activate ].  "expect: LayerError: Layer is not a layer, which is a subclass of Layer"
try value: [ A activeDuring: [ A deactivate ] ].  "expect: LayerError: A is not globally active"
Layer active size println.  "expect: 0"
try value: [ A activate; activate ].  "expect: LayerError: A is globally active already"
try value: [ Word partialMethods first invokeOn: Word new with: #(8) ].
"expect: PrimitiveFailed: CompiledMethod>>invokeOn:with: failed for arguments of class Word, Array"
