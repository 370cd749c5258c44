"What a layered send costs.  usage: weft-st dispatch.st hints|no-hints LAYERS...

 An object has a counter for each layer, and one more. The layered method increments the first, and
 each layer adds another. It races against a plain method that increments as many. With several
 numbers of layers, one loop meets them all in turn."
| sizes most |
Layer useHints: system arguments second = 'hints'.
sizes := (system arguments copyFrom: 3) collect: #asInteger.
most := sizes max max: 9.

Race for: (1 to: most) evaluate: 'L? = Layer ( )'.
system evaluate: 'Counters = (
  | ' + (Race for: (0 to: most) join: 'c?') + ' |
  reset = ( ' + (Race for: (0 to: most) join: 'c? := 0.') + ' )
  layered = ( c0 := c0 + 1 )
  runLayered: count = ( 1 to: count do: [ :i | self layered ] ) )'.
Race for: (1 to: most) evaluate: 'Counters extend (
  layered = around L? ( c? := c? + 1. ^ proceed layered ) )'.
sizes do: [ :n |
  Race for: { n } evaluate: 'Counters extend (
    plain? = ( ' + (Race for: (n to: 0 by: -1) join: 'c? := c? + 1.') + ' )
    runPlain?: count = ( 1 to: count do: [ :i | self plain? ] ) )' ].

Counters extend (
  check: count layers: n = (
    1 to: self class fields size do: [ :i |
      self assert: (self instVarAt: i) = (i <= (n + 1) ifTrue: [ count ] ifFalse: [ 0 ]) ]
  )
)

sizes do: [ :n |
  | layers plain |
  layers := (1 to: n) collect: [ :i | system global: ('L' + i) asSymbol ].
  plain := ('runPlain' + n + ':') asSymbol.
  Race named: n asString between: {
    [ :count | (Counters new reset perform: plain with: count) check: count layers: n ].
    [ :count |
      (Layer with: layers do: [ Counters new reset runLayered: count ]) check: count layers: n ] } ]
