"A replaced partial method is freed, but not while a chain or a block can still reach it."
| later sum |
Audit = Layer ( )
Extra = Layer ( )
Till = ( add: n = ( ^ n ) ---- | kept | kept = ( ^ kept ) keep: block = ( kept := block ) )
Audit activate.
Extra activate.
system evaluate: 'Till extend (
  add: n = ( ^ n + 1 )
  add: n = around Audit ( ^ (proceed add: n) * 10 )
  add: n = around Extra ( Till keep: [ :x | proceed add: x ]. ^ proceed add: n ) )'.
(Till new add: 1) printNl.  "expect: 20"
later := Till kept.

sum := 0.
1 to: 30 do: [ :round |
  system evaluate: 'Till extend (
    add: n = ( ^ n + ', round printString, ' )
    add: n = around Audit ( ^ proceed add: n )
    add: n = around Extra ( ^ proceed add: n ) )'.
  1 to: 2000 do: [ :i | sum := sum + (Till new add: 0) + (later value: 0) ].
  system fullGC ].
sum printNl.  "expect: 1530000"
(later value: 4) printNl.  "expect: 50"

"The first of this chain replaces all of it."
system evaluate: 'Till extend (
  add: n = ( ^ n + 5 )
  add: n = around Audit ( ^ (proceed add: n) * 3 )
  add: n = around Extra if [ :layers | true ] ( ^ proceed add: n )
  add: n = before Extra (
    Till removeSelector: #add:.
    3 timesRepeat: [ system fullGC; evaluate: ''Till extend ( other = ( ^ 0 ) )'' ] ) )'.
(Till new add: 1) printNl.  "expect: 18"
