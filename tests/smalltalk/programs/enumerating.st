| show |
show := [ :object | object printString println ].
show value: (#(1 2 3 4) select: [ :each | each even ]).  "expect: #(2 4)"
show value: (#(1 2 3 4) asOrderedCollection reject: #even).  "expect: an OrderedCollection(1 3)"
show value: { #(1 2) detect: #even. #(1) detect: #even ifNone: [ 0 ]. #(1 2 2) occurrencesOf: 2 }.  "expect: #(2 0 2)"
show value: { #(3 9 4) max. #(3 9 4) min. #(3 9 4) sum. #(1 2) allSatisfy: #odd. #() isEmpty }.  "expect: #(9 3 16 false true)"
show value: (#(1 2) with: #(10 20) collect: [ :a :b | a + b ]).  "expect: #(11 22)"
show value: (#(5 3 9 1 7 2) sorted: [ :a :b | a >= b ]).  "expect: #(9 7 5 3 2 1)"
show value: ({ 2 -> #a. 1 -> #b. 2 -> #c. 1 -> #d } sorted: [ :a :b | a key <= b key ]).  "expect: {1->#b. 1->#d. 2->#a. 2->#c}"
show value: { #(1 2 3) reversed. #(1 2 3) allButFirst. #(1 2 3) first: 2. #(1) copyWith: 2 }.  "expect: #(#(3 2 1) #(2 3) #(1 2) #(1 2))"
Countdown = Collection ( do: block = ( 3 downTo: 1 do: block ) ).
show value: { Countdown new asArray. Countdown new sum. Countdown superclass }.  "expect: {#(3 2 1). 6. Collection}"
