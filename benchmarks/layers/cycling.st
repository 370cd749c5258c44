"One hot loop that goes round all 64 compositions of six layers."
| subsets |
Counter = (
  | sum |
  step = ( sum := sum + 1 )
  run: count through: subsets = (
    sum := 0.
    0 to: 64 * count - 1 do: [ :i | Layer with: (subsets at: i % 64 + 1) do: [ self step ] ].
    "Each layer is in half of the compositions."
    self assert: sum = (count * (64 + (32 * (1 + 2 + 3 + 4 + 5 + 6))))
  )
)
Race for: (1 to: 6) evaluate: 'L? = Layer ( )
  Counter extend ( step = around L? ( sum := sum + ?. ^ proceed step ) )'.

subsets := (0 to: 63) collect: [ :bits |
  ((1 to: 6) select: [ :i | (bits >> (i - 1)) odd ]) asArray
    collect: [ :i | system global: ('L' + i) asSymbol ] ].
Race named: '64' between: { [ :count | Counter new run: count through: subsets ] }
