Tagged = Set ( | tag | initialize = ( tag := #fresh ) tag = ( ^ tag ) )
| table set bag |
table := Dictionary new.
(table at: { 1. 2 } put: 5) printNl.  "expect: 5"
(table at: #(1 2)) printNl.  "expect: 5"
([ table at: #x ] on: KeyNotFound do: [ :e | e messageText ]) displayNl.
"expect: key #x not found in Dictionary"
table := { #b -> 2. #a -> 1 } asDictionary.
table printNl.  "expect: a Dictionary(#a->1 #b->2 )"
table at: #a update: [ :old | old + 10 ]; at: #c update: nil initial: 0.
{ table keys. table values. table sum. table keyAtValue: 11 } printNl.
"expect: #(#(#b #a #c) #(2 11 0) 13 #a)"
(table select: #even) printNl.  "expect: a Dictionary(#b->2 #c->0 )"
{ table = table copy. table hash = table copy hash. table = (table collect: #negated) } printNl.
"expect: #(true true false)"
(OrderedDictionary newFromPairs: #(z 1 y 2)) printNl.  "expect: an OrderedDictionary(#z->1 #y->2)"

set := Set withAll: { 1. 1.0. nil. #(1). { 1 }. 'a'. 'a' copy }.
set size printNl.  "expect: 4"
(set add: 3) printNl.  "expect: 3"
([ set remove: 9 ] on: NotFound do: [ :e | e object ]) printNl.  "expect: 9"
(#(1 2 3) asSet collect: #odd) printNl.  "expect: a Set(true false)"
(IdentitySet with: 'a' copy with: 'a' copy) size printNl.  "expect: 2"
set := PluggableSet new hashBlock: #size; equalBlock: [ :a :b | a size = b size ].
(set addAll: #('a' 'b' 'cc'); yourself) printNl.  "expect: a PluggableSet('a' 'cc')"
{ #(1 2) | #(2 3). #(1 2) & #(2 3). #(1 2) \ #(2 3) } printNl.  "expect: #(#(1 2 3) #(2) #(1))"
Tagged new tag printNl.  "expect: #fresh"

"A key that comes and goes, and a table that is emptied from the front."
set := (1 to: 300) asSet.
300 timesRepeat: [ set add: 0; remove: 0 ].
[ set size > 2 ] whileTrue: [ set remove: set anyOne ].
set printNl.  "expect: a Set(299 300)"

bag := 'abracadabra' asBag.
bag remove: $a; add: $r withOccurrences: 5.
{ bag size. bag occurrencesOf: $a. bag sortedCounts first } printNl.  "expect: {15. 4. 7->$r}"
