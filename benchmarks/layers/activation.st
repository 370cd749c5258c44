"What a scoped activation costs.  usage: weft-st activation.st hints|no-hints

 Five methods each increment a counter, and are called in turn. The first n are each called inside a
 fresh activation of a layer, whose partial method does the same in their place."
Layer useHints: system arguments second = 'hints'.

Counters = (
  | c1 c2 c3 c4 c5 |
  reset = ( c1 := c2 := c3 := c4 := c5 := 0 )
  check: count layers: n = (
    1 to: 5 do: [ :i |
      self assert: (self instVarAt: i) = (i <= n ifTrue: [ 2 * count ] ifFalse: [ count ]) ]
  )
)

"A partial method adds two, so that the check can tell that it ran."
Race for: (1 to: 5) evaluate: 'L? = Layer ( )
  Counters extend (
    plain? = ( c? := c? + 1 )
    m? = ( c? := c? + 1 )
    m? = around L? ( c? := c? + 2 ) )'.
system evaluate: 'Counters extend (
  runPlain: count = (
    1 to: count do: [ :i | ' + (Race for: (1 to: 5) join: 'self plain?.') + ' ] ) )'.

1 to: 5 do: [ :n |
  | layered |
  layered := ('run' + n + ':') asSymbol.
  system evaluate: 'Counters extend ( ' + layered + ' count = ( 1 to: count do: [ :i | '
    + (Race for: (1 to: n) join: 'L? activeDuring: [ self m? ].')
    + (Race for: (n + 1 to: 5) join: 'self m?.') + ' ] ) )'.
  Race named: n asString between: {
    [ :count | (Counters new reset runPlain: count) check: count layers: 0 ].
    [ :count | (Counters new reset perform: layered with: count) check: count layers: n ] } ]
