"Control messages are real sends for receivers that the inlined code does not know."
Maybe = (
  ifTrue: yes ifFalse: no = ( ^ { yes value. no value } )
  ifTrue: block = ( ^ block )
  and: block = ( ^ 'and ' + block value )
  to: limit do: block = ( block value: limit. ^ block value: limit + 1 )
)
Absent = ( ifNil: block = ( ^ 'absent ' + block value ) )
User = (
  both = ( | n | n := 0. ^ (Maybe new ifTrue: [ n := n + 1 ] ifFalse: [ n := n + 10 ]) copyWith: n )
  leave = ( Maybe new ifTrue: [ ^ 'left' ] ifFalse: [ 2 ]. ^ 'stayed' )
  later = ( | n block | n := 1. block := Maybe new ifTrue: [ n * 2 ]. n := 21. ^ block )
  count = ( | sum | sum := 0. Maybe new to: 5 do: [ :i | sum := sum + i ]. ^ sum )
)
User new both printString println.  "expect: #(1 11 11)"
User new leave println.  "expect: left"
User new later value println.  "expect: 42"
User new count println.  "expect: 11"
(Maybe new and: [ 1 ]) println.  "expect: and 1"
(Absent new ifNil: [ 1 ]) println.  "expect: absent 1"
(nil ifNil: [ 2 ]) println.  "expect: 2"
([ 3 ifTrue: [ 4 ] ] on: MessageNotUnderstood do: [ :e | e messageText ]) println.  "expect: SmallInteger does not understand #ifTrue:"
([ [ 3 ] whileTrue: [ 4 ] ] on: Error do: [ :e | e messageText ]) println.  "expect: the condition of a loop is neither true nor false"
([ system evaluate: 'True extend ( ifTrue: b = ( ) )' ] on: Error do: [ :e | e messageText ]) println.
"expect: True>>ifTrue: cannot be changed: the compiler inlines it"
