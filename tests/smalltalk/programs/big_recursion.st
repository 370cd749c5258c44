"heap: eden=32M"
Deep = (
  sum: n = ( ^ n = 0 ifTrue: [ 0 ] ifFalse: [ n + (self sum: n - 1) ] )
  walk: n = ( n > 0 ifTrue: [ #(1) do: [ :each | self walk: n - 1 ] ] )
  plain = ( self plain )
  reflective = ( self perform: #reflective )
  doesNotUnderstand: selector arguments: arguments = ( self again )
  protected = ( [ self protected ] ensure: [ system global: #Ensured put: true ] )
)
| block |
(Deep new sum: 100000) println.  "expect: 5000050000"
(Deep new walk: 100000) println.  "expect: a Deep"
block := [ block value ].
{ [ Deep new plain ]. [ Deep new reflective ]. [ Deep new unknown ]. block. [ Deep new protected ] } do: [ :endless |
  (endless on: StackOverflow do: [ :e | Deep new sum: 100 ]) print ].
Ensured println.  "expect: 50505050505050505050true"
