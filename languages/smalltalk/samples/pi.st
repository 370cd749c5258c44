"The digits of pi, one by one, from Gibbons's spigot. Its integers soon have thousands of bits."
Spigot = (
  | q r t k |
  start = ( q := t := k := 1. r := 0 )

  digitAt: x = ( ^ q * x + r // t )
  refine = (
    r := (2 * q + r) * (2 * k + 1).
    t := t * (2 * k + 1).
    q := q * k.
    k := k + 1
  )
  next = (
    | digit |
    [ q <= r and: [ (digit := self digitAt: 3) = (self digitAt: 4) ] ] whileFalse: [ self refine ].
    r := 10 * (r - (digit * t)).
    q := 10 * q.
    ^ digit
  )
)

| spigot |
spigot := Spigot new start.
(spigot next asString + '.') print.
50 timesRepeat: [ spigot next print ].
'' println.  "expect: 3.14159265358979323846264338327950288419716939937510"
