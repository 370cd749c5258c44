| in out |
in := ('one two', String crlf, '  x--y-z') readStream.
{ in upTo: Character space. in nextLine. in skipSeparators; peek. in peekFor: $y } printNl.  "expect: #('one' 'two' $x false)"
{ in upToAll: '--'. in next: 2. in back. in upToEnd. in next. in nextLine } printNl.  "expect: #('x' 'y-' $- '-z' nil nil)"
([ in skip: 1 ] on: Error do: [ :e | #outside ]) printNl.  "expect: #outside"
('aaab.' readStream upToAll: 'aab') printNl.  "expect: 'a'"
(ReadStream on: #(1 2 3 4) from: 2 to: 3) upToEnd printNl.  "expect: #(2 3)"

out := WriteStream on: String new.
out << 'a' << $→ << #b << #('c' 'd') << 1; print: 'e'; tab: 0; next: 2 put: $..
out contents printNl.  "expect: 'a→bcd1''e''..'"
out position: 1; nextPut: $-.
{ out contents. out size. out setToEnd; peekLast } printNl.  "expect: #('a-' 11 $.)"
(String streamContents: [ :stream | stream cr; lf ]) asByteArray printNl.  "expect: #[13 10]"
(Array streamContents: [ :stream | 1 to: 40 do: [ :i | stream nextPut: i ] ]) sum printNl.  "expect: 820"
(OrderedCollection streamContents: [ :stream | stream nextPutAll: #(1 2) ]) printNl.  "expect: an OrderedCollection(1 2)"
(Symbol streamContents: [ :stream | stream << 'ab' ]) printNl.  "expect: #ab"
(String streamContents: [ :stream | [ stream << 'ab' ] repeat ] limitedTo: 5) printNl.  "expect: 'ababa'"
((WriteStream with: 'ab') nextPutAll: 'c'; contents) printNl.  "expect: 'abc'"
(ByteArray streamContents: [ :stream | stream int16: -2 ]) readStream int16 printNl.  "expect: -2"

out := ReadWriteStream on: String new.
out nextPutAll: 'abc'; reset.
{ out next. out upToEnd. out contents } printNl.  "expect: #($a 'bc' 'abc')"

Transcript show: 1; space; print: 'a'; space; display: 'b'; cr.  "expect: 1 'a' b"
Transcript << 'c' << String cr; nextPutAll: 'd', String crlf; show: 'e'; crlf.
"expect: c"
"expect: d"
"expect: e"
#(1 2) printOn: Transcript. Transcript cr.  "expect: #(1 2)"
Transcript printNl.  "expect: Transcript"
