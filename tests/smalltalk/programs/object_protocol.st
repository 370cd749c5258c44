Node = ( | next items | next = ( ^ next ) next: n = ( next := n ) items = ( ^ items )
  initialize = ( items := OrderedCollection with: 'a' copy ) )
| node copy |
node := Node new.
copy := node deepCopy.
{ copy items = node items. copy items first == node items first. node copy items == node items } printNl.
"expect: #(true false true)"
copy := (node next: node) veryDeepCopy.
{ copy next == copy. copy == node } printNl.  "expect: #(true false)"
(system evaluate: (Node basicNew next: 'it''s') storeString) next printNl.  "expect: 'it''s'"

(3 caseOf: { [ 2 ] -> [ #two ]. [ 3 ] -> [ #three ] }) printNl.  "expect: #three"
([ :a :b | { a. b } ] valueWithPossibleArgs: #(1)) printNl.  "expect: #(1 nil)"
[ :exit | 1 to: 9 do: [ :i | i = 3 ifTrue: [ i printNl. exit value ] ] ] valueWithExit.  "expect: 3"
([ 3 at: 1 put: 2; zork: 5 with: 6 ] on: Error do: [ :e | e class ]) printNl.  "expect: Error"
([ 3 zork: 5 with: 6 ] on: Error do: [ :e | e message ]) printNl.  "expect: zork: 5 with: 6"

{ [ Error signal ] on: Error do: [ :e | e messageText ].
  Notification signal: 'unheard'.
  [ [ 1 / 0 ] on: Error - ZeroDivide do: [ #inner ] ] on: ArithmeticError do: [ #outer ].
  [ [ Error signal ] on: Error do: [ :e | e resume: 1 ] ] on: IllegalResumeAttempt do: [ #refused ].
  [ [ Warning signal ] on: Warning do: [ :e | e resignalAs: Error new ] ] on: Error do: [ #other ] }
  printNl.  "expect: #('' nil #outer #refused #other)"
