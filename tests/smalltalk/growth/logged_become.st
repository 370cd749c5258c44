"Each state of a swapped pair is kept, and read at the end. Size 20000; ten times that may take 15x."
| n a b log |
n := (system arguments at: 2) asInteger.
a := Array new: 3. b := Array new: 5. log := Array new: n.
1 to: n do: [ :i | log at: i put: a. a become: b ].
log do: [ :each | each size = a size ifFalse: [ self error: 'a stale reference' ] ].
