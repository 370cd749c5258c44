Apple = ( )
Spot = ( printOn: stream = ( stream << 'spot ' << 3 << $! ) )
| show ring |
show := [ :object | object printString println ].
show value: Apple new.  "expect: an Apple"
Apple new println.  "expect: an Apple"
show value: { Spot new. nil }.  "expect: an Array(spot 3! nil)"
show value: { nil. Apple. Apple class }.  "expect: {nil. Apple. Apple class}"
show value: { 'it''s'. #a:b:. #'a b'. #+. $a. $ . true }.  "expect: {'it''s'. #a:b:. #'a b'. #+. $a. Character space. true}"
show value: { 0.1. 100.0. 1.0e100. 1.5e-7. Float infinity }.  "expect: {0.1. 100.0. 1.0e100. 1.5e-7. Float infinity}"
show value: 1 -> 'one'.  "expect: 1->'one'"
show value: (Dictionary new at: #a put: 1; yourself).  "expect: a Dictionary(#a->1 )"
show value: (Vector new, 1, 2, 3).  "expect: a Vector(1 2 3)"
show value: (1 to: 9 by: 2).  "expect: (1 to: 9 by: 2)"
ring := Array new: 2.
show value: (ring at: 1 put: ring).  "expect: an Array(an Array(...) nil)"
#sym println.  "expect: #sym"
Transcript show: 'a'; space; show: 1; tab; print: 'b'; cr.  "expect: a 1	'b'"
(3 -> 4) inspect.
"expect: 3->4"
"expect:   key: 3"
"expect:   value: 4"
