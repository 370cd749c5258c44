"A fold with one block: when it is new, and after the same loop has been given 200 others."
| time |
time := [ :work | | start | start := system ticks. work value. (system ticks - start quo: 1000) println ].
Folder = ( fold: n with: block = ( | s i | s := 0. i := 0. [ i < n ] whileTrue: [ s := block value: s value: i. i := i + 1 ]. ^ s ) )
time value: [ Folder new fold: 50000000 with: [ :s :i | s + (i & 7) ] ].
1 to: 200 do: [ :k | Folder new fold: 50000 with: (system evaluate: '[ :s :i | s + (i & ' + k + ') ]') ].
time value: [ Folder new fold: 50000000 with: [ :s :i | s + (i & 7) ] ].
