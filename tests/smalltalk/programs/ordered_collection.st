| list copy |
list := OrderedCollection new.
1 to: 20 do: [ :i | i even ifTrue: [ list addLast: i ] ifFalse: [ list addFirst: i ] ].
1 to: 7 do: [ :i | list removeFirst; removeLast ].
list println.  "expect: an OrderedCollection(5 3 1 2 4 6)"
copy := list copy.
list add: 9 beforeIndex: 2; remove: 1; removeAt: 1.
list println.  "expect: an OrderedCollection(9 3 2 4 6)"
(copy sort = (OrderedCollection withAll: (1 to: 6))) println.  "expect: true"
1 to: 500 do: [ :i | list addLast: i; removeFirst ].
list println.  "expect: an OrderedCollection(496 497 498 499 500)"
([ list at: 6 ] on: SubscriptOutOfBounds do: [ :e | e messageText ]) println.
"expect: index 6 is outside this OrderedCollection of size 5"
([ list removeAll; removeFirst ] on: Error do: [ :e | e messageText ]) println.  "expect: an OrderedCollection() is empty"
