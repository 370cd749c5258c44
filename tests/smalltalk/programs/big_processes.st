"Many abandoned generators, and recursions without end."
| count |
count := 0.
5000 timesRepeat: [ count := count + (Generator on: [ :out | out yield: 1; yield: 2 ]) next ].
count printNl.  "expect: 5000"

Deep = (
  down: n = ( ^ n = 0 ifTrue: [ 0 ] ifFalse: [ (self down: n - 1) + 1 ] )
  yielding = ( Processor yield. ^ self yielding + 1 )
)
[ (Deep new down: 4000) printNl ] forkAndWait.  "expect: 4000"
[ [ [ Deep new down: -1 ] ensure: [ 'unwound' displayNl ] ]
  on: StackOverflow do: [ :e | e class printNl ] ] forkAndWait.
"expect: StackOverflow"
"expect: unwound"
[ [ Deep new yielding ] on: StackOverflow do: [ :e | e class printNl ] ] forkAndWait.
"expect: StackOverflow"
[ Generator on: [ :out | Deep new down: -1 ] ] on: StackOverflow do: [ :e | e class printNl ].
"expect: StackOverflow"
