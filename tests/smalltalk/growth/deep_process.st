"The same allocation under a deeper stack, in a process. Size 5000; ten times that may take 2x."
Deep = (
  down: n = ( n = 0 ifTrue: [ ^ self work ]. ^ (self down: n - 1) + 1 )
  work = ( | x | x := Array new: 1. 1 to: 20000000 do: [ :i | x at: 1 put: (Array new: 20) ]. ^ 0 )
)
| done |
done := Semaphore new.
[ Deep new down: (system arguments at: 2) asInteger. done signal ] fork.
done wait.
