| list try |
try := [ :block | block on: Error do: [ :e | e class ] ].
(#(1 2) , #(3) , (Set with: 4)) printNl.  "expect: #(1 2 3 4)"
{ #(1 2) = { 1. 2 }. #(1 2) = (1 to: 2). #(1 2) = #(1 2) asOrderedCollection. #(1) = 1 } printNl.
"expect: #(true true false false)"
(#(1 2) hash = (1 to: 2) hash) printNl.  "expect: true"
((Array new: 1) at: 1 put: 7) printNl.  "expect: 7"
(#(1 2 3) select: #odd) printNl.  "expect: #(1 3)"
((1 to: 6) reject: #odd) printNl.  "expect: #(2 4 6)"
{ #(5 6) indexOf: 7. #(5 6 5) lastIndexOf: 5. #(5) indexOf: 7 ifAbsent: [ #no ] } printNl.
"expect: #(0 3 #no)"
(#(1 2 3) detect: #even ifFound: [ :each | each * 10 ] ifNone: [ 0 ]) printNl.  "expect: 20"
{ [ #(1) detect: #even ]. [ #() sum ]. [ #(1) with: #() do: nil ]. [ #(1) first: 2 ] }
  do: [ :each | (try value: each) printNl ].
"expect: NotFound"
"expect: CollectionIsEmpty"
"expect: SizeMismatch"
"expect: SubscriptOutOfBounds"

((1 to: 5) groupedBy: #even) printNl.  "expect: an OrderedDictionary(false->#(1 3 5) true->#(2 4))"
#(1 #(2 #(3)) 'ab') flattened printNl.  "expect: #(1 2 3 'ab')"
(#(1 2) flatCollect: [ :each | { each. each } ]) printNl.  "expect: #(1 1 2 2)"
{ #(1 2) + 1. 10 * #(1 2). #(1 2) - #(2 2). #(1 2) / 2 } printNl.
"expect: {#(2 3). #(10 20). #(-1 0). {(1/2). 1}}"
{ #(1 2 4) sum. #(1 2 4) average. #(4 1 2) median. #(1 9 4) max. #(2 4 6) stdev asFloat }
  printNl.
"expect: {7. (7/3). 2. 9. 2.0}"
{ #(1 2 3) reduce: [ :a :b | a - b ]. #(1 2 3) reduceRight: [ :a :b | a - b ] } printNl.
"expect: #(-4 2)"
(#(1 0 2 3 0) splitOn: 0) printNl.  "expect: an OrderedCollection(#(1) #(2 3) #())"
(#(1 2 3 4) splitOn: #(2 3)) printNl.  "expect: an OrderedCollection(#(1) #(4))"
(#(#(1) #(2 3)) joinUsing: 0) printNl.  "expect: #(1 0 2 3)"
(#(1 2 1 2 3) copyReplaceAll: #(1 2) with: #(0)) printNl.  "expect: #(0 0 3)"
#(1 2 3) combinations printNl.  "expect: #(#(1) #(2) #(3) #(1 2) #(1 3) #(2 3) #(1 2 3))"
list := OrderedCollection new.
'abc' permutationsDo: [ :each | list add: each copy ].
list asArray printNl.  "expect: #('abc' 'acb' 'bac' 'bca' 'cba' 'cab')"
(#(1 4 9) overlappingPairsCollect: [ :a :b | b - a ]) printNl.  "expect: #(3 5)"
((1 to: 20) shuffled sort = (1 to: 20)) printNl.  "expect: true"

(#('bb' 'c' 'aa') sorted: #size descending , #yourself ascending) printNl.
"expect: #('aa' 'bb' 'c')"
(#(2 nil 1) sorted: #yourself ascending undefinedLast) printNl.  "expect: #(1 2 nil)"
list := #(5 1 3) asSortedCollection: [ :a :b | a >= b ].
{ list select: [ :each | each > 1 ]. list collect: #negated. list , #(4) } do: #printNl.
"expect: a SortedCollection(5 3)"
"expect: an OrderedCollection(-5 -3 -1)"
"expect: a SortedCollection(5 4 3 1)"

"Both ends grow and shrink, and an insertion moves the nearer one."
list := OrderedCollection new.
1 to: 9 do: [ :i | list add: i beforeIndex: list size // 3 + 1 ].
list printNl.  "expect: an OrderedCollection(3 6 9 8 7 5 4 2 1)"
list removeAt: 2; removeAt: 7; add: 0 after: 4.
{ list removeFirst: 2. list removeLast: 2. list asArray } printNl.
"expect: #(#(3 9) #(0 1) #(8 7 5 4))"

{ (10 to: 1 by: -4) asArray. (1 to: 0) size. (0 to: 1 by: 1/2) last. (1 to: 9 by: 2) indexOf: 7 }
  printNl.  "expect: #(#(10 6 2) 0 1 4)"
(#[1 2] , #(255)) printNl.  "expect: #[1 2 255]"
{ #[1 171] hex. #[104 105] asString. #[1 0] asInteger } printNl.  "expect: #('01ab' 'hi' 256)"
(try value: [ (ByteArray new: 1) at: 1 put: 256 ]) printNl.  "expect: PrimitiveFailed"
