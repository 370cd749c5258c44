"heap: max=48M,eden=256K"
"Each request leaks until it fails, and the handler goes on to the next."
| leak failures |
failures := 0.
30 timesRepeat: [
  [ [ true ] whileTrue: [ leak := (Array new: 200) at: 1 put: leak; yourself ] ]
    on: OutOfMemory do: [ :e | failures := failures + 1 ] ].
failures println.  "expect: 30"
leak := nil.
(Array new: 4000000) size println.  "expect: 4000000"
