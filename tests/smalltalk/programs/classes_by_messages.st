| account |
Object subclass: #Account instanceVariableNames: 'balance' classVariableNames: 'Rate' package: 'Bank'.
(Account compile: 'initialize balance := 5') printNl.  "expect: #initialize"
Account compile: 'both ^ { balance. owner }'; compile: 'rate: n = ( Rate := n )'.
account := Account new rate: 2.

"It keeps its methods, its instances and its variables, and the methods see the new field."
Object << #Account slots: { #owner. #balance }; sharedVariables: { #Rate }; package: 'Bank'.
account instVarNamed: 'owner' put: #ada.
{ account both. Account classVarNamed: #Rate } printNl.  "expect: #(#(5 #ada) 2)"

Account subclass: #Savings instanceVariableNames: 'term'.
Account class instanceVariableNames: 'count'.
Account class compile: 'next ^ count := (count ifNil: [ 0 ]) + 1'.
{ Account next; next. Savings next } printNl.  "expect: #(2 1)"
{ Savings instVarNames. Savings allInstVarNames. Account class instVarNames } printNl.
"expect: #(#(#term) #(#owner #balance #term) #(#count))"
{ Account subclasses. Savings allSuperclasses asArray } printNl.
"expect: {{Savings}. {Account. Object. ProtoObject}}"
(Savings << #Bonus slots: { #rate }; package: 'Bank') install slotNames printNl.  "expect: #(#rate)"
Account withAllSubclasses asArray printNl.  "expect: {Savings. Bonus. Account}"
Account selectors printNl.  "expect: #(#initialize #both #rate:)"
(Account >> #both) sourceCode printNl.  "expect: 'both ^ { balance. owner }'"
{ Savings canUnderstand: #both. Savings includesSelector: #both. (Account >> #both) = (Savings lookupSelector: #both) } printNl.
"expect: #(true false true)"
(Number subclasses includes: Fraction) printNl.  "expect: true"

Object variableSubclass: #Row instanceVariableNames: 'title' classVariableNames: '' package: ''.
Object variableByteSubclass: #Bits instanceVariableNames: '' classVariableNames: '' package: ''.
{ (Row new: 2) at: 2 put: #x; size. (Bits new: 1) at: 1 put: 255; at: 1 } printNl.  "expect: #(2 255)"
{ [ (Row new: 2) at: 3 ]. [ (Bits new: 1) at: 1 put: 256 ]. [ Account new: 1 ]. [ account size ] }
  do: [ :each | each on: Error do: [ :e | e class printNl ] ].
"expect: SubscriptOutOfBounds"
"expect: Error"
"expect: PrimitiveFailed"
"expect: Error"

"An heir sees the variables that a distant ancestor gains later, and those above a new superclass."
Object subclass: #Top. Top subclass: #Middle. Middle subclass: #Bottom.
Object subclass: #Top instanceVariableNames: '' classVariableNames: 'Shared' package: ''.
Object subclass: #Other instanceVariableNames: '' classVariableNames: 'Shared' package: ''.
Top class compile: 'mark Shared := #top'. Other class compile: 'mark Shared := #other'.
Top mark. Other mark.
Bottom class compile: 'shared ^ Shared'.
Bottom shared printNl.  "expect: #top"
Other subclass: #Middle.
Bottom class compile: 'shared ^ Shared'.
Bottom shared printNl.  "expect: #other"
