"heap: max=16M,eden=256K"
"A Symbol is never freed, so one that would not fit is refused, and takes no room."
| text try |
try := [ :block | (block on: OutOfMemory do: [ :e | 'refused' ]) println ].
text := 'x'.
23 timesRepeat: [ text := text + text ].
5 timesRepeat: [ [ text asSymbol ] on: OutOfMemory do: [ :e | nil ] ].
try value: [ text asSymbol size ].  "expect: refused"
try value: [ system evaluate: '#' + text ].  "expect: refused"
text := text first: 2000000.
try value: [ text asSymbol == text asSymbol ].  "expect: true"
try value: [ (Array new: 1200000) size ].  "expect: 1200000"
