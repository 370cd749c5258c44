A = Layer ( )
B = Layer ( )
Greeter = (
  | calls |
  say: word = ( ('base ' + word) println. ^ word )
  say: word = before A ( ('before ' + word) println. ^ 'dropped' )
  say: word = after A ( ('after ' + word + ' ' + thisResult) println. 'dropped' )
  say: word = around A ( ^ '<' + (proceed say: word + '!') + '>' )
  say: word = after B ( word = 'swap' ifTrue: [ { 1 } do: [ :each | ^ thisResult + each ] ] )

  next = ( ^ calls := (calls ifNil: [ 0 ]) + 1 )
  next = around A ( ^ (#(1 2) collect: [ :each | proceed next ]) copyWith: (proceed next; next) )
  me = ( ^ self )
  me = around B ( ^ self == proceed me )
  plain = ( | proceed thisResult | proceed := 3. thisResult := 4. ^ proceed + thisResult )
)
(Greeter new say: 'hi') println.
"expect: base hi"
"expect: hi"
(A activeDuring: [ Greeter new say: 'hi' ]) println.
"expect: before hi!"
"expect: base hi!"
"expect: after hi! hi!"
"expect: <hi!>"
(B activeDuring: [ Greeter new say: 'swap' ]) println.
"expect: base swap"
"expect: swap1"
(A activeDuring: [ Greeter new next ]) printString println.  "expect: #(1 2 4)"
(B activeDuring: [ Greeter new me ]) println.  "expect: true"
Greeter new plain println.  "expect: 7"
