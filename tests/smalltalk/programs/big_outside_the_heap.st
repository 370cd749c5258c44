"heap: max=8M,eden=256K"
"What a primitive takes outside of the heap is held to max too."
| try doubled count |
try := [ :block | (block on: OutOfMemory do: [ :e | 'refused' ]) println ].
doubled := [ :text :times | (1 to: times) inject: text into: [ :half :i | half + half ] ].
try value: [ system loadFile: '/dev/zero' ].  "expect: refused"
try value: [ system evaluate: (doubled value: '1. ' with: 18) ].  "expect: refused"
try value: [ system evaluate: (doubled value: '1e9999. ' with: 12) ].  "expect: refused"
try value: [ system evaluate: (doubled value: '1. ' with: 12) ].  "expect: 1"
count := 0.
try value: [ [ system evaluate: '#name' + (count := count + 1) ] repeat ].  "expect: refused"
(count between: 10000 and: 100000) println.  "expect: true"
