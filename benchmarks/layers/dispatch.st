"What a layered send costs.  usage: weft-st dispatch.st hints|no-hints LAYERS...

 An object has a counter for each layer, and one more. The layered method increments the first, and
 each layer adds another. It races against a plain method that increments as many. With several
 numbers of layers, one loop meets them all in turn.

 The speed of so short a loop varies by a fifth with where its machine code lies. So each has four
 copies, which are shifted by tests that the JIT moves in front of the loop. It prints the times of
 the plain copies, and then those of the layered ones."
| sizes most shifts defineLoops |
Layer useHints: system arguments second = 'hints'.
sizes := (system arguments copyFrom: 3) collect: #asInteger.
most := sizes max max: 9.

Race for: (1 to: most) evaluate: 'L? = Layer ( )'.
system evaluate: 'Counters = (
  | ' + (Race for: (0 to: most) join: 'c?') + ' |
  reset = ( ' + (Race for: (0 to: most) join: 'c? := 0.') + ' )
  layered = ( c0 := c0 + 1 ) )'.
Race for: (1 to: most) evaluate: 'Counters extend (
  layered = around L? ( c? := c? + 1. ^ proceed layered ) )'.

shifts := 0 to: 3.
defineLoops := [ :selector |
  shifts do: [ :shift |
    system evaluate: 'Counters extend ( ' + selector + 'At' + shift + ': count = (
      1 to: count do: [ :i | ' + (Race for: (1 to: shift) join: 'count = -? ifTrue: [ ^ nil ].') + '
        self ' + selector + ' ] ) )' ] ].
defineLoops value: 'layered'.
sizes do: [ :n |
  Race for: { n } evaluate: 'Counters extend (
    plain? = ( ' + (Race for: (n to: 0 by: -1) join: 'c? := c? + 1.') + ' ) )'.
  defineLoops value: 'plain' + n ].

Counters extend (
  check: count layers: n = (
    1 to: self class fields size do: [ :i |
      self assert: (self instVarAt: i) = (i <= (n + 1) ifTrue: [ count ] ifFalse: [ 0 ]) ]
  )
)

sizes do: [ :n |
  | layers |
  layers := (1 to: n) collect: [ :i | system global: ('L' + i) asSymbol ].
  Race named: n asString between: ({ 'plain' + n -> #(). 'layered' -> layers } flatCollect: [ :way |
    shifts collect: [ :shift |
      | loop |
      loop := (way key + 'At' + shift + ':') asSymbol.
      [ :count |
        (Layer with: way value do: [ Counters new reset perform: loop with: count ])
          check: count layers: n ] ] ]) ]
