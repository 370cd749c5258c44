"Keeps the given megabytes alive in small trees, and replaces each of them twice. Prints the longest
 time, in microseconds, that passed while it made one tree."
Node = ( | left right |
  left: aNode right: anotherNode = ( left := aNode. right := anotherNode )
  count = ( ^ left isNil ifTrue: [ 1 ] ifFalse: [ 1 + left count + right count ] )
)
Forest = (
  tree: depth = (
    ^ depth = 0
      ifTrue: [ Node new ]
      ifFalse: [ Node new left: (self tree: depth - 1) right: (self tree: depth - 1) ] )
  run: megabytes = ( | count trees last longest |
    count := megabytes * 1048576 // (511 * 24).
    trees := Array new: count.
    longest := 0.
    last := system ticks.
    0 to: 3 * count - 1 do: [ :i | | now |
      trees at: i * 1000003 % count + 1 put: (self tree: 8).
      now := system ticks.
      longest := longest max: now - last.
      last := now ].
    trees do: [ :tree | tree count = 511 ifFalse: [ self error: 'a tree lost nodes' ] ].
    ^ longest )
)
(Forest new run: (system arguments at: 2) asInteger) println.
