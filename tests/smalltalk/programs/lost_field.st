Victim = (
  | a b |
  shrink = ( b := 2. system evaluate: 'Victim = ( | b | )'. b println. a := 1 )
)
Swapper = ( | a b c | swap = ( self become: Object new. ^ c ) )
([ Victim new shrink ] on: Error do: [ :e | e messageText ]) println.
"expect: 2"
"expect: self no longer has the field a"
([ Swapper new swap ] on: Error do: [ :e | e messageText ]) println.  "expect: self no longer has the field c"
