"The most frequent words of a file, or else of a built-in text:  weft-st words.st [FILE]"
| text counts ranking |
text := system arguments size > 1
  ifTrue: [
    (system loadFile: system arguments second) ifNil: [ Error signal: 'cannot read the file' ] ]
  ifFalse: [ 'The weft goes over the warp, and the weft goes under; the warp holds the weft.' ].

counts := Dictionary new.
(text asLowercase substringsBetween: [ :each | each isLetter not ]) do: [ :word |
  counts at: word put: (counts at: word ifAbsent: [ 0 ]) + 1 ].

ranking := counts associations sorted: [ :a :b | a value >= b value ].
(ranking first: (3 min: ranking size)) do: [ :pair |
  Transcript show: pair value; space; show: pair key; cr ].
"expect: 5 the"
"expect: 3 weft"
"expect: 2 goes"
