"Tier 2 inlines short loops into their callers. Late in the run they do what they never did before."

Basket = (
  | items |
  fill = ( items := (1 to: 5) asArray )
  at: index put: item = ( items at: index put: item )
  total = ( | sum | sum := 0. items do: [ :each | sum := sum + (self worth: each) ]. ^ sum )
  worth: item = ( ^ item * 2 )
  firstOver: limit = ( items do: [ :each | each > limit ifTrue: [ ^ each ] ]. ^ 0 )
)

| basket total kept |
basket := Basket new fill.
total := 0.
1 to: 9000 do: [ :round |
  round = 5000 ifTrue: [ basket at: 4 put: 2.5 ].
  round = 5002 ifTrue: [ basket at: 4 put: 1 << 70 ].
  round = 5004 ifTrue: [ basket at: 4 put: nil ].
  round = 5006 ifTrue: [ basket at: 4 put: 4 ].
  round = 7000 ifTrue: [ system evaluate: 'Basket extend ( worth: item = ( ^ item * 3 ) )' ].
  kept := { round. kept ifNotNil: [ kept first ] }.
  total := total + ([ basket total truncated + (basket firstOver: round \\ 7) truncated ]
    on: MessageNotUnderstood do: [ :error | 1 ]) ].
total println.  "expect: 7083549724304468139763"
kept println.  "expect: #(9000 8999)"
