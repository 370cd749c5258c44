Maker = (
  blocks = ( | all | all := Array new: 10. 1 to: 10 do: [ :i | all at: i put: [ i ] ]. ^ all )
  counters = (
    | all |
    all := OrderedCollection new.
    1 to: 2 do: [ :i | | count | count := i * 10. all add: [ count := count + 1 ] ].
    ^ all
  )
  late = ( | x block | x := 1. block := [ x ]. x := 2. ^ block value )
  fresh = ( 1 to: 2 do: [ :i | | x | x println. x := i ] )
  loop = ( | i test body | i := 0. test := [ i < 50 ]. body := [ i := i + 1 ]. ^ { test whileTrue: body. i } )
)
| counters |
(Maker new blocks collect: #value) printString println.  "expect: #(1 2 3 4 5 6 7 8 9 10)"
counters := Maker new counters.
{ counters first value. counters first value. counters last value } printString println.  "expect: #(11 12 21)"
Maker new late println.  "expect: 2"
Maker new fresh.
"expect: nil"
"expect: nil"
Maker new loop printString println.  "expect: #(nil 50)"
([ :a :b | a - b ] valueWithArguments: #(5 3)) println.  "expect: 2"
(3 ifNotNil: [ :it | it + 1 ]) println.  "expect: 4"
