"heap: max=8M,eden=1M"
| chain text |
([ [ chain := { chain. 1. 2. 3 } ] repeat ] on: OutOfMemory do: [ :e | chain := nil. 'full' ]) println.  "expect: full"
text := 'x'.
([ [ text := text + text ] repeat ] on: OutOfMemory do: [ :e | text := nil. 'full' ]) println.  "expect: full"
(Array new: 1000) length println.  "expect: 1000"
