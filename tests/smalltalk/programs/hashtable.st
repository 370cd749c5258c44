| table |
table := Hashtable new.
1 to: 100 do: [ :i | table at: i put: i * i ].
table size println.  "expect: 100"
(table get: 50) println.  "expect: 2500"
(table containsKey: 101) println.  "expect: false"
