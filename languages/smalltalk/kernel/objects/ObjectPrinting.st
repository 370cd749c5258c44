"How any object prints. A class defines printOn:, and the rest follows from that."
Object extend (
  printOn: stream = (
    | name |
    name := self class name.
    stream nextPutAll: (name first isVowel ifTrue: [ 'an ' ] ifFalse: [ 'a ' ]); nextPutAll: name
  )
  printString = ( ^ String streamContents: [ :stream | self printOn: stream ] )
  fullPrintString = ( ^ self printString )
  printStringLimitedTo: count = (
    | text |
    text := self printString.
    ^ text size > count ifTrue: [ (text first: count), '...etc...' ] ifFalse: [ text ]
  )
  asString = ( ^ self printString )
  displayStringOn: stream = ( self printOn: stream )
  displayString = ( ^ String streamContents: [ :stream | self displayStringOn: stream ] )

  "An expression that makes an equal object."
  storeString = ( ^ String streamContents: [ :stream | self storeOn: stream ] )
  storeOn: stream = (
    (self isLiteral or: [ self isBehavior ]) ifTrue: [ ^ self printOn: stream ].
    stream nextPut: $(; print: self class; nextPutAll: ' basicNew'.
    self class isVariable ifTrue: [
      stream nextPutAll: ': '; print: self basicSize ].
    stream nextPutAll: ') yourself'.
    1 to: self class instSize do: [ :i | self store: #instVarAt: index: i on: stream ].
    1 to: self basicSize do: [ :i | self store: #basicAt: index: i on: stream ].
    stream nextPutAll: '; yourself'
  )
  store: selector index: index on: stream = (
    stream nextPutAll: '; '; nextPutAll: selector; space; print: index; nextPutAll: ' put: ('.
    (self perform: selector with: index) storeOn: stream.
    stream nextPut: $)
  )

  "On the standard output"
  print = ( self asString print )
  println = ( self print. system printNewline )
  printNl = ( Transcript nextPutAll: self printString; cr )
  displayNl = ( Transcript nextPutAll: self displayString; cr )
  inspect = (
    self printNl.
    self class fields withIndexDo: [ :name :index |
      ('  ', name, ': ', (self instVarAt: index) printString) displayNl ]
  )
)
