"A block that fails or returns in the middle of a change leaves the collection as it was."
Key = (
  | number |
  number: n = ( number := n )
  hashcode = ( ^ Key isBroken ifTrue: [ Error signal ] ifFalse: [ number ] )
  ----
  | isBroken |
  isBroken = ( ^ isBroken == true )
  isBroken: flag = ( isBroken := flag )
)
Trial = (
  sort: collection leavingAt: last = (
    | count |
    count := 0.
    collection sort: [ :a :b | (count := count + 1) = last ifTrue: [ ^ false ]. a <= b ].
    ^ true
  )
  "Leaves at each comparison in turn, and counts the sorts that changed nothing."
  on: collection = (
    | before last |
    before := collection asArray copy.
    last := 1.
    [ self sort: collection leavingAt: last ] whileFalse: [
      (collection hasEqualElements: before) ifFalse: [ ^ 'changed' ].
      last := last + 1 ].
    ^ (last - 1) -> collection asArray
  )
)
| try numbers sorted table stream |
try := [ :block | block on: Error do: [ :e | nil ] ].
numbers := { 2. 4. 1. 3 }.
try value: [ numbers sort: [ :x :y | (x = 4 and: [ y = 3 ]) ifTrue: [ Error signal ]. x <= y ] ].
numbers printString println.  "expect: #(2 4 1 3)"
{ Array. OrderedCollection. Vector } do: [ :class |
  (Trial new on: (class withAll: #(2 4 1 3))) printString println ].
"expect: 5->#(1 2 3 4)"
"expect: 5->#(1 2 3 4)"
"expect: 5->#(1 2 3 4)"
numbers := { 3. 1. nil. 2 }.
try value: [ numbers sort ].
numbers printString println.  "expect: #(3 1 nil 2)"
([ 'ba' sort ] on: Error do: [ :e | e messageText println. 0 ]) println.
"expect: 'ba' is read-only, as every literal and Symbol is: change a copy of the String"
"expect: 0"

sorted := #(3 1 2) asSortedCollection.
try value: [ sorted addAll: { 0. nil } ].
try value: [ sorted add: nil ].
try value: [ sorted sortBlock: [ :a :b | a = 1 ifTrue: [ Error signal ]. a >= b ] ].
(sorted add: 0; yourself) println.  "expect: a SortedCollection(0 1 2 3)"

numbers := #(1 2 3 4) asOrderedCollection.
try value: [ numbers removeAllSuchThat: [ :each | 6 / (3 - each) > 0 ] ].
numbers println.  "expect: an OrderedCollection(1 2 3 4)"
(numbers addAllFirst: numbers; yourself) println.  "expect: an OrderedCollection(1 2 3 4 1 2 3 4)"
(numbers removeAll: numbers; yourself) println.  "expect: an OrderedCollection()"

"The table grows at its 89th key, and hashes the others again."
table := Hashtable new.
1 to: 88 do: [ :i | table at: (Key new number: i) put: i ].
Key isBroken: true.
try value: [ table at: 89 put: 89 ].
{ table size. table values sum } printString println.  "expect: #(89 4005)"

Key extend ( printOn: stream = ( stream print: self hashcode ) )
numbers := OrderedCollection with: (Key new number: 7).
stream := WriteStream on: String new.
try value: [ stream print: numbers ].
Key isBroken: false.
(stream reset; print: numbers; contents) println.  "expect: an OrderedCollection(7)"
