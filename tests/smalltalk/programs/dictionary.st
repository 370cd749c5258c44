Unhashed = ( | n | n = ( ^ n ) n: a = ( n := a ) = other = ( ^ other class == Unhashed and: [ n = other n ] ) )
| table copy |
table := Dictionary new.
1 to: 200 do: [ :i | table at: 'key' + i put: i ].
1 to: 197 do: [ :i | table removeKey: 'key' + i ].
table at: #key199 put: 0; at: nil put: 1; at: 2.0 put: 2.
table printString println.  "expect: a Dictionary('key198'->198 'key199'->0 'key200'->200 nil->1 2.0->2)"
{ table at: 2. table at: 3. table at: 3 ifAbsent: [ #none ]. table at: 3 ifAbsentPut: [ 4 ]. table sum } printString println.
"expect: #(2 nil #none 4 405)"
(table select: #odd) printString println.  "expect: a Dictionary(nil->1)"
copy := table copy.
copy at: nil put: 5.
(table at: nil) println.  "expect: 1"
table at: (Unhashed new n: 1) put: 'found'.
(table at: (Unhashed new n: 1)) println.  "expect: found"
(IdentityDictionary new at: 'a' put: 1; includesKey: 'a' + '') println.  "expect: false"
table := Hashtable new.
1 to: 300 do: [ :i | table at: i put: i * i ].
{ table size. table get: 250. table containsKey: 301 } printString println.  "expect: #(300 62500 false)"
