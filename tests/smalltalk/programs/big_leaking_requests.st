"heap: max=16M,eden=256K"
"Each request leaks until it fails, and the handler goes on to the next."
| leak failures |
failures := 0.
12 timesRepeat: [
  [ [ true ] whileTrue: [ leak := (Array new: 200) at: 1 put: leak; yourself ] ]
    on: OutOfMemory do: [ :e | failures := failures + 1 ] ].
failures println.  "expect: 12"
leak := nil.
(Array new: 1500000) size println.  "expect: 1500000"
