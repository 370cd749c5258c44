"What changes its method with the size of a collection gives the same results."
| set seen sorted numbers text part |
set := (1 to: 1000) asSet.
seen := OrderedCollection new.
set do: [ :each | seen add: each. each = 1 ifTrue: [ 2 to: 998 do: [ :i | set remove: i ] ] ].
{ seen asArray. set asArray. set capacity < 300 } printNl.  "expect: #(#(1 999 1000) #(1 999 1000) true)"

numbers := (1 to: 500) collect: [ :i | i * 7919 \\ 503 -> i printString ].
sorted := SortedCollection sortBlock: [ :a :b | a key // 2 <= (b key // 2) ].
numbers pairsDo: [ :a :b | sorted addAll: { a. b }. system scavenge ].
(sorted asArray = (numbers sorted: sorted sortBlock)) printNl.  "expect: true"
[ sorted addAll: { 1 -> 1. nil } ] on: Error do: [ sorted size printNl ].  "expect: 500"

"Young objects move along in an old Array."
numbers := OrderedCollection new: 20000 withAll: 0.
system fullGC.
1 to: 200 do: [ :i | numbers add: i printString beforeIndex: 19950. i \\ 70 = 0 ifTrue: [ system scavenge ] ].
system scavenge.
((numbers copyFrom: 19950 to: 20149) = ((200 to: 1 by: -1) collect: #printString) asOrderedCollection) printNl.  "expect: true"
numbers removeFirst: 20198.
{ numbers copy capacity. numbers copy = numbers } printNl.  "expect: #(2 true)"

part := (String new: 20 withAll: $a), 'b'.
text := (String new: 50 withAll: $a), 'b→', part.
{ text findString: part. text findString: part startingAt: 32. text findString: part, 'c'.
  text findString: part startingAt: 99. part findString: text } printNl.  "expect: #(31 53 0 0 0)"
{ text first: 51. text first: 52. (text first: 51), 'é'. 'x', text. (WideString new: 300), 'a' }
  do: [ :each | each isWideString printNl ].
"expect: false"
"expect: true"
"expect: false"
"expect: true"
"expect: false"

"A Vector's elements slide to the front while it is enumerated."
numbers := Vector withAll: (1 to: 100).
95 timesRepeat: [ numbers removeFirst ].
seen := OrderedCollection new.
numbers do: [ :each | seen add: each. 60 timesRepeat: [ numbers append: 0 ] ].
seen asArray printNl.  "expect: #(96 97 98 99 100)"
