| sorted |
sorted := #(5 1 3) asSortedCollection: [ :a :b | a >= b ].
sorted add: 4; add: 0; add: 9; removeFirst.
sorted println.  "expect: a SortedCollection(5 4 3 1 0)"
