"Once a class has been reshaped, fields are found by name. A replaced method is freed, and a later
 one that names another field may get its addresses."
Object subclass: #Triple instanceVariableNames: 'a b'.
Object subclass: #Triple instanceVariableNames: 'a b c'.
Triple compile: 'initialize a := 1. b := 10. c := 100'.
| triple sum |
triple := Triple new.
sum := 0.
1 to: 60 do: [ :round |
  Triple compile: 'part ^ 0 + ', (#('a' 'b' 'c') at: round \\ 3 + 1).
  1 to: 1000 do: [ :i | sum := sum + triple part ].
  Smalltalk garbageCollect ].
sum printNl.  "expect: 2220000"
