"Evaluates random expression trees: every send is recursive, and may find any of eight classes."

Constant = ( | number | number: n = ( number := n ) valueIn: variables = ( ^ number ) )
Variable = ( | index | index: n = ( index := n ) valueIn: variables = ( ^ variables at: index ) )
Binary = ( | left right | left: a right: b = ( left := a. right := b ) )
Sum = Binary ( valueIn: v = ( ^ ((left valueIn: v) + (right valueIn: v)) & 65535 ) )
Difference = Binary ( valueIn: v = ( ^ ((left valueIn: v) - (right valueIn: v)) abs ) )
Product = Binary ( valueIn: v = ( ^ (left valueIn: v) * (right valueIn: v) % 65521 ) )
Mixture = Binary ( valueIn: v = ( ^ (left valueIn: v) bitXor: (right valueIn: v) ) )
Larger = Binary ( valueIn: v = ( ^ (left valueIn: v) max: (right valueIn: v) ) )
Halved = Binary ( valueIn: v = ( ^ (left valueIn: v) // 2 + ((right valueIn: v) // 2) ) )

Grower = (
  | seed |
  below: n = ( seed := (seed ifNil: [ 7 ]) * 1309 + 13849 & 65535. ^ seed // 16 % n )
  tree: depth = (
    (depth = 0 or: [ (self below: 10) = 0 ]) ifTrue: [
      ^ (self below: 2) = 0
        ifTrue: [ Constant new number: (self below: 100) ]
        ifFalse: [ Variable new index: (self below: 3) + 1 ] ].
    ^ ({Sum. Difference. Product. Mixture. Larger. Halved} at: (self below: 6) + 1) new
      left: (self tree: depth - 1) right: (self tree: depth - 1) )
)

| grower trees total |
grower := Grower new.
trees := (1 to: 12) collect: [ :each | grower tree: 8 ].
total := 0.
1 to: 12000 do: [ :round |
  | variables |
  variables := {round. round % 17. total % 101}.
  trees do: [ :each | total := (total + (each valueIn: variables)) % 1000003 ] ].
total println.
