"A layer gathers one concern from many classes, and switches it on for as long as a block runs."
Employment = Layer ( )
Audit = Layer ( )
Caching = Layer ( )

Person = (
  | name employer |
  name: aString = ( name := aString )
  name: aString = before Audit ( ('renaming to ' + aString) println )
  employer: aString = ( employer := aString )

  describe = ( ^ name )
  describe = around Employment ( ^ proceed describe + ' at ' + employer )
  describe = after Audit ( ('described as ' + thisResult) println )
)

| person |
person := Person new name: 'Ada'; employer: 'the mill'.
person describe println.  "expect: Ada"
(Employment activeDuring: [ person describe ]) println.  "expect: Ada at the mill"
Layer with: { Employment. Audit } do: [ person name: 'Joseph'; describe ].
"expect: renaming to Joseph"
"expect: described as Joseph at the mill"

"Each recursive send meets the layer again, so this turns years of work into a moment."
Series = (
  | known |
  fibonacci: n = (
    ^ n < 2 ifTrue: [ n ] ifFalse: [ (self fibonacci: n - 1) + (self fibonacci: n - 2) ]
  )
  fibonacci: n = around Caching (
    known ifNil: [ known := Dictionary new ].
    ^ known at: n ifAbsentPut: [ proceed fibonacci: n ]
  )
)
(Caching activeDuring: [ Series new fibonacci: 90 ]) println.  "expect: 2880067194370816120"
