"The same writes into a larger weak array. Size 500000; ten times that may take 2x."
| n big s |
n := (system arguments at: 2) asInteger.
big := WeakArray new: n. s := 1.
1 to: 40000 do: [ :i |
  s := s * 1103515245 + 12345 & 2147483647.
  big at: s % n + 1 put: (Array new: 2).
  1 to: 100 do: [ :j | big at: 1 put: (Array new: 100) ] ].
