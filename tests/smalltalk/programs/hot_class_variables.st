Base = (
  bump = ( Total := Total + 1 )
  ----
  | own Total |
  initialize = ( Total := Total ifNil: [ 0 ]. own := #base )
  state = ( ^ { Total. own } )
)
Derived = Base ( twice = ( Total := Total + 2 ) later = ( ^ Later ) )

1 to: 100000 do: [ :i | Base new bump. Derived new twice ].
{ Base state. Derived state } printNl.  "expect: #(#(300000 #base) #(300000 nil))"

"A new definition keeps the value, and subclasses see a variable that it adds."
Base = ( ---- | Total Later | initialize = ( Later := Total + 1 ) )
Derived new later printNl.  "expect: 300001"

Smalltalk at: #Counter put: 0.
1 to: 100000 do: [ :i | Counter := Counter + i ].
(Smalltalk at: #Counter) printNl.  "expect: 5000050000"
