| small large holder old |
"A primitive sees the new object behind an argument that is a forwarder."
small := { 1 }. large := { 2. 3 }.
holder := { small. 'x' + '' }.
small become: large.
(5 perform: #between:and: withArguments: holder first) println.  "expect: false"
holder last become: 'yz' + ''.
('a' concatenate: holder last) println.  "expect: ayz"
('yz' = holder last) println.  "expect: true"

"An old array holds a forwarder to a young object."
old := { Object new }.
system fullGC.
old first becomeForward: { 'young' + 1 }.
system scavenge; scavenge.
old first first println.  "expect: young1"
