"Sending a message by its selector, and reaching a field by its name."
Object extend (
  className = ( ^ self class name asString )

  perform: selector = primitive ( ^ self cannotPerform: selector arguments: #() )
  perform: selector with: a = ( ^ self perform: selector withArguments: { a } )
  perform: selector with: a with: b = ( ^ self perform: selector withArguments: { a. b } )
  perform: selector with: a with: b with: c = (
    ^ self perform: selector withArguments: { a. b. c }
  )
  perform: selector with: a with: b with: c with: d = (
    ^ self perform: selector withArguments: { a. b. c. d }
  )
  perform: selector withArguments: arguments = primitive (
    ^ self cannotPerform: selector arguments: arguments
  )
  "Drops the arguments that are too many, and gives nil for those that are missing."
  perform: selector withEnoughArguments: arguments = (
    ^ self perform: selector withArguments: (
      (1 to: selector numArgs) collect: [ :i | arguments at: i ifAbsent: [ nil ] ])
  )
  perform: selector inSuperclass: class = (
    ^ self perform: selector withArguments: #() inSuperclass: class
  )
  perform: selector withArguments: arguments inSuperclass: class = primitive
  cannotPerform: selector arguments: arguments = (
    selector isSymbol ifFalse: [ ^ self primitiveFailed: #perform: with: selector ].
    arguments class == Array ifFalse: [
      ^ self primitiveFailed: #perform:withArguments: with: arguments ].
    ^ PrimitiveFailed signal: selector printString, ' takes ', selector numArgs printString,
        (selector numArgs = 1 ifTrue: [ ' argument' ] ifFalse: [ ' arguments' ]),
        ', not ', arguments size printString
  )

  instVarAt: index = primitive
  instVarAt: index put: value = primitive
  instVarNamed: name = ( ^ self instVarAt: (self class indexOfField: name) )
  instVarNamed: name put: value = ( ^ self instVarAt: (self class indexOfField: name) put: value )
)

"What doesNotUnderstand: is given. The VM makes these too, so the fields stay as they are."
Message = (
  | selector arguments |
  selector = ( ^ selector )
  arguments = ( ^ arguments )
  argument = ( ^ arguments first )
  numArgs = ( ^ arguments size )
  selector: aSymbol arguments: anArray = ( selector := aSymbol. arguments := anArray )
  sendTo: receiver = ( ^ receiver perform: selector withArguments: arguments )
  sentTo: receiver = ( ^ self sendTo: receiver )
  printOn: stream = (
    arguments isEmpty ifTrue: [ ^ stream nextPutAll: selector ].
    (1 to: arguments size)
      do: [ :i | stream nextPutAll: (selector keywords at: i); space; print: (arguments at: i) ]
      separatedBy: [ stream space ]
  )
  ----
  selector: selector = ( ^ self selector: selector arguments: #() )
  selector: selector argument: argument = ( ^ self selector: selector arguments: { argument } )
  selector: selector arguments: arguments = ( ^ self new selector: selector arguments: arguments )
)

"A message with its receiver, which can stand for a block."
MessageSend = (
  | receiver selector arguments |
  receiver = ( ^ receiver )
  selector = ( ^ selector )
  arguments = ( ^ arguments )
  receiver: anObject selector: aSymbol arguments: anArray = (
    receiver := anObject.
    selector := aSymbol.
    arguments := anArray
  )
  numArgs = ( ^ selector numArgs )
  value = ( ^ receiver perform: selector withArguments: arguments )
  value: a = ( ^ self valueWithArguments: { a } )
  value: a value: b = ( ^ self valueWithArguments: { a. b } )
  valueWithArguments: anArray = ( ^ receiver perform: selector withArguments: anArray )
  cull: a = ( ^ self numArgs = 0 ifTrue: [ self value ] ifFalse: [ self value: a ] )
  cull: a cull: b = (
    ^ self numArgs < 2 ifTrue: [ self cull: a ] ifFalse: [ self value: a value: b ]
  )
  ----
  receiver: receiver selector: selector = (
    ^ self receiver: receiver selector: selector arguments: #()
  )
  receiver: receiver selector: selector argument: argument = (
    ^ self receiver: receiver selector: selector arguments: { argument }
  )
  receiver: receiver selector: selector arguments: arguments = (
    ^ self new receiver: receiver selector: selector arguments: arguments
  )
)
