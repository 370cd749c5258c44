"A checksum whose step has eight conditions on random bits, and is called three times in a row."
Checksum = (
  step: x by: bits = ( | s | s := x.
    (bits >> 0) & 1 = 0 ifFalse: [ s := s * 3 + 0 % 1001 ].
    (bits >> 1) & 1 = 0 ifFalse: [ s := s * 3 + 1 % 1001 ].
    (bits >> 2) & 1 = 0 ifFalse: [ s := s * 3 + 2 % 1001 ].
    (bits >> 3) & 1 = 0 ifFalse: [ s := s * 3 + 3 % 1001 ].
    (bits >> 4) & 1 = 0 ifFalse: [ s := s * 3 + 4 % 1001 ].
    (bits >> 5) & 1 = 0 ifFalse: [ s := s * 3 + 5 % 1001 ].
    (bits >> 6) & 1 = 0 ifFalse: [ s := s * 3 + 6 % 1001 ].
    (bits >> 7) & 1 = 0 ifFalse: [ s := s * 3 + 7 % 1001 ].
    ^ s + 1 & 1023 )
  of: count = ( | s r | s := 0. r := 1.
    1 to: count do: [ :i |
      r := r * 75 + 74 & 1048575.
      s := self step: (self step: (self step: s by: r >> 4) by: r >> 8) by: r >> 12 ].
    ^ s ) )

(Checksum new of: 2000000) println.
