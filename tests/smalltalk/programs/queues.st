| heap list stack grid |
heap := Heap withAll: #(5 2 8 1 9) sortBlock: [ :a :b | a >= b ].
heap add: 7; remove: 8.
((1 to: 5) collect: [ :i | heap removeFirst ]) printNl.  "expect: #(9 7 5 2 1)"
([ heap removeFirst ] on: CollectionIsEmpty do: [ :e | #empty ]) printNl.  "expect: #empty"

list := LinkedList withAll: #(3 1).
list addFirst: 4; add: 2 after: 3; at: 1 put: 5.
list printNl.  "expect: a LinkedList(5 3 2 1)"
list copy removeFirst; removeLast.
(list sort; remove: 2; collect: #squared) printNl.  "expect: a LinkedList(1 9 25)"
{ list size. list at: 3. list at: 2. list removeLast. list last } printNl.  "expect: #(3 5 3 5 3)"

stack := Stack new.
stack push: 1; push: 2.
{ stack pop. stack top. stack size } printNl.  "expect: #(2 1 1)"

grid := Array2D rows: 2 columns: 3 tabulate: [ :i :j | i * 10 + j ].
{ grid atRow: 2. grid transposed at: 3 at: 1. grid +* #(1 0 1) } printNl.
"expect: #(#(21 22 23) 13 #(24 44))"
([ grid at: 1 at: 4 ] on: SubscriptOutOfBounds do: [ :e | #outside ]) printNl.  "expect: #outside"
