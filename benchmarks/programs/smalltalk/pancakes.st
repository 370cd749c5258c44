"Flips the prefixes of every permutation of nine numbers: short loops over arrays."

Pancakes = (
  | most |
  flipsOf: permutation = (
    | stack flips top |
    stack := permutation copy.
    flips := 0.
    [ (top := stack at: 1) = 1 ] whileFalse: [
      1 to: top // 2 do: [ :i | self swap: i and: top + 1 - i in: stack ].
      flips := flips + 1 ].
    ^ flips )
  swap: i and: j in: array = (
    | kept |
    kept := array at: i.
    array at: i put: (array at: j).
    array at: j put: kept )
  permute: array upTo: n = (
    n = 1 ifTrue: [ ^ most := most max: (self flipsOf: array) ].
    1 to: n do: [ :i |
      self permute: array upTo: n - 1.
      self swap: (n % 2 = 0 ifTrue: [ i ] ifFalse: [ 1 ]) and: n in: array ] )
  mostFlips: n = ( most := 0. self permute: (1 to: n) asArray upTo: n. ^ most )
)

1 to: 4 do: [ :round | (Pancakes new mostFlips: 9) println ].
