"Counts and sorts the words of a made-up text: strings, streams, dictionaries and blocks."

| seed below syllables counts checksum |
seed := 3.
below := [ :n | seed := seed * 1309 + 13849 & 65535. seed // 16 % n ].
syllables := #('ka' 'lo' 'mi' 'ne' 'su' 'ta' 'ri' 'po' 'e' 'an' 'is' 'ur').
checksum := 0.
1 to: 100 do: [ :round |
  | ranked |
  counts := Dictionary new.
  1 to: 5000 do: [ :each |
    | word |
    word := ''.
    0 to: (below value: 3) do: [ :i | word := word + (syllables at: (below value: 12) + 1) ].
    counts at: word put: (counts at: word ifAbsent: [ 0 ]) + 1 ].
  ranked := OrderedCollection new.
  counts keysAndValuesDo: [ :word :count | ranked add: count * 100 + word size ].
  (ranked sort: [ :a :b | a >= b ]) do: [ :each | checksum := (checksum * 31 + each) % 1000003 ] ].
checksum println.
