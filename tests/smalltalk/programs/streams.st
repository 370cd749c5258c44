| out in |
out := WriteStream on: String new.
out nextPutAll: 'x = '; print: 'y'; nextPut: $→; << 42.
out contents println.  "expect: x = 'y'→42"
((WriteStream on: #()) nextPut: 1; nextPutAll: #(2 3); contents) printString println.  "expect: #(1 2 3)"
in := 'key=value' readStream.
{ in peek. in upTo: $=. in next: 2. in upToEnd. in atEnd. in next } printString println.
"expect: #($k 'key' 'va' 'lue' true nil)"
