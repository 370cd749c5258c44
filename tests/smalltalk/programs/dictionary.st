Unhashed = ( | n | n = ( ^ n ) n: a = ( n := a ) = other = ( ^ other class == Unhashed and: [ n = other n ] ) )
| table copy |
table := Dictionary new.
1 to: 20 do: [ :i | table at: 'key' + i put: i ].
1 to: 17 do: [ :i | table removeKey: 'key' + i ].
table at: #key19 put: 0; at: nil put: 1; at: 2.0 put: 2.
table printString println.  "expect: a Dictionary('key18'->18 'key19'->0 'key20'->20 2.0->2 nil->1 )"
([ table at: 3 ] on: KeyNotFound do: [ :e | e key ]) println.  "expect: 3"
{ table at: 2. table at: 3 ifAbsent: [ #none ]. table at: 3 ifAbsentPut: [ 4 ]. table sum } printString println.
"expect: #(2 #none 4 45)"
(table select: #odd) printString println.  "expect: a Dictionary(nil->1 )"
copy := table copy.
copy at: nil put: 5.
(table at: nil) println.  "expect: 1"
table at: (Unhashed new n: 1) put: 'found'.
(table at: (Unhashed new n: 1)) println.  "expect: found"
(IdentityDictionary new at: 'a' put: 1; includesKey: 'a' copy) println.  "expect: false"
