Collection extend (
  printOn: stream = (
    self printNameOn: stream.
    self printOnceOn: stream by: [ self printElementsOn: stream ]
  )
  printNameOn: stream = ( super printOn: stream )
  printElementsOn: stream = (
    stream nextPut: $(.
    self printOn: stream delimiter: ' '.
    stream nextPut: $)
  )
  "A collection that is met again inside itself is left out. The stream cannot keep track of that,
   since an element may print its parts on another."
  printOnceOn: stream by: block = (
    | outer |
    outer := CollectionsBeingPrinted all.
    (outer includes: self) ifTrue: [ ^ stream nextPutAll: '(...)' ].
    [ outer add: self. block value ] ensure: [ outer remove: self ifAbsent: [ nil ] ]
  )

  printOn: stream delimiter: separator = (
    self do: [ :each | stream print: each ] separatedBy: [ stream nextPutAll: separator ]
  )
  printOn: stream delimiter: separator last: lastSeparator = (
    (self asArray collect: [ :each | each printString ])
      asStringOn: stream delimiter: separator last: lastSeparator
  )
  asMultilineString = ( ^ String cr join: self )

  storeOn: stream = (
    stream nextPutAll: '(('; nextPutAll: self class name; nextPutAll: ' new)'.
    (self isDictionary ifTrue: [ self associations ] ifFalse: [ self ])
      do: [ :each | stream nextPutAll: ' add: '. each storeOn: stream. stream nextPut: $; ].
    self isEmpty ifFalse: [ stream nextPutAll: ' yourself' ].
    stream nextPut: $)
  )
)

CollectionsBeingPrinted = Object (
  ----
  | all |
  all = ( ^ all ifNil: [ all := IdentitySet new ] )
)

"An Array prints as #(...) or as {...} if that text would make it again."
Array extend (
  printOn: stream = (
    self shouldBePrintedAsLiteral ifTrue: [ ^ self printAsLiteralOn: stream ].
    self isSelfEvaluating ifFalse: [ ^ super printOn: stream ].
    stream nextPut: ${.
    self printOn: stream delimiter: '. '.
    stream nextPut: $}
  )
  printAsLiteralOn: stream = ( stream nextPut: $#. self printElementsOn: stream )
  storeOn: stream = (
    self shouldBePrintedAsLiteral ifFalse: [ ^ super storeOn: stream ].
    self printAsLiteralOn: stream
  )
  isLiteral = ( ^ self allLeavesSatisfy: [ :each | each isLiteral ] )
  shouldBePrintedAsLiteral = ( ^ self allLeavesSatisfy: [ :each | each shouldBePrintedAsLiteral ] )
  isSelfEvaluating = ( ^ self allLeavesSatisfy: [ :each | each isSelfEvaluating ] )
  "False of an Array that holds itself, whether directly or by way of an Association."
  allLeavesSatisfy: test = (
    | outer |
    outer := CollectionsBeingPrinted all.
    (self class ~~ Array or: [ outer includes: self ]) ifTrue: [ ^ false ].
    ^ [ outer add: self. self allSatisfy: test ] ensure: [ outer remove: self ifAbsent: [ nil ] ]
  )
)

Object extend (
  shouldBePrintedAsLiteral = ( ^ self isLiteral )
  isSelfEvaluating = ( ^ self isLiteral or: [ self isBehavior ] )
)
Character extend ( shouldBePrintedAsLiteral = ( ^ self asInteger between: 33 and: 255 ) )
CompiledMethod extend ( isSelfEvaluating = ( ^ self layer isNil ) )
Float extend ( isSelfEvaluating = ( ^ true ) )
Fraction extend ( isSelfEvaluating = ( ^ true ) )
Point extend ( isSelfEvaluating = ( ^ self class == Point ) )
