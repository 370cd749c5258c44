"An instance gets its class's new fields when it is next used, however many changes it has missed."
| define all one hash weak block collections pile method fired |
Base = ( describe = ( ^ #base ) )
Rec = Base ( | a b |
  a: x b: y = ( a := x. b := y )
  reader = ( ^ [ { a. super describe } ] )
  writer = ( ^ [ :x | a := x ] ) )
define := [ :fields |
  system evaluate: 'Base subclass: #Rec instanceVariableNames: ''', fields, ''' classVariableNames: '''' package: ''P''' ].

all := (1 to: 6) collect: [ :i | Rec new a: i b: i * 10 ].
hash := all first identityHash.
block := { (all at: 2) reader. (all at: 3) writer }.
method := Rec >> #a:b:.
collections := system gcStats first.
define value: 'c b a'; value: 'a c'; value: 'b c a'.
(system gcStats first - collections) printNl.  "expect: 0"
((1 to: 3) collect: [ :i | all first instVarAt: i ]) printNl.  "expect: #(nil nil 1)"
{ all first identityHash = hash. all first == all first. (all at: 6) class } printNl.  "expect: {true. true. Rec}"
block first value printNl.  "expect: #(2 #base)"
block last value: 33.
((all at: 3) instVarNamed: #a) printNl.  "expect: 33"
method valueWithReceiver: (all at: 4) arguments: #(7 8).
((1 to: 3) collect: [ :i | (all at: 4) instVarAt: i ]) printNl.  "expect: #(8 nil 7)"
(Rec allInstances collect: [ :each | each instVarNamed: #a ]) sorted printNl.  "expect: #(1 2 5 6 7 33)"

"What only a removed field held is freed."
one := Rec new a: 1 b: Object new.
weak := WeakArray with: (one instVarNamed: #b).
define value: 'a'.
system fullGC.
{ weak first. one instVarNamed: #a } printNl.  "expect: #(nil 1)"

"Each instance is of another age, and the indices come round again."
all := (1 to: 700) collect: [ :i |
  define value: (i odd ifTrue: [ 'x a' ] ifFalse: [ 'a y z' ]).
  Rec new instVarNamed: #a put: i; yourself ].
((all collect: [ :each | each instVarNamed: #a ]) = (1 to: 700) asArray) printNl.  "expect: true"

"Primitives never see an old layout."
Row = Array ( | tag | )
one := (Row new: 2) at: 1 put: #first; yourself.
system evaluate: 'Row = Array ( | more tag most | )'.
{ one size. one at: 1. one copy size } printNl.  "expect: #(2 #first 2)"
Dice = ( )
one := Dice new.
system evaluate: 'Dice = Random ( )'.
((one seed: 1; next) = (Random seed: 1) next) printNl.  "expect: true"
Watch = Ephemeron ( | note | mourn = ( note value ) note: aBlock = ( note := aBlock ) )
one := (Watch key: (pile := Object new) value: 1) note: [ fired := true ]; yourself.
system evaluate: 'Watch = Ephemeron ( | extra note | mourn = ( note value ) )'.
pile := nil.
system scavenge; fullGC.
fired printNl.  "expect: true"
