Wrapper = ( | part | part: any = ( part := any ) printOn: stream = ( stream << part printString ) )
| array list table |
#(1 $a 'b' #c nil true #(2.5) #[1]) printNl.  "expect: #(1 $a 'b' #c nil true #(2.5) #[1])"
{ 1 -> 2. 1 @ 2. 1 to: 3. Object } printNl.  "expect: {1->2. (1@2). (1 to: 3). Object}"
{ 1. Object new } printNl.  "expect: an Array(1 an Object)"
(Dictionary newFromKeys: (1 to: 101) andValues: (1 to: 101)) printNl.
"expect: a Dictionary(size 101)"

"A collection that holds itself"
array := Array new: 2.
array at: 1 put: array; at: 2 put: 1 -> array.
array printNl.  "expect: an Array(an Array(...) 1->an Array(...))"
list := OrderedCollection new.
list add: (Wrapper new part: list).
list printNl.  "expect: an OrderedCollection(an OrderedCollection(...))"
table := Dictionary new.
table at: 1 put: table.
table printNl.  "expect: a Dictionary(1->a Dictionary(...) )"
list := #(1) asOrderedCollection.
{ list. list } printNl.  "expect: an Array(an OrderedCollection(1) an OrderedCollection(1))"
