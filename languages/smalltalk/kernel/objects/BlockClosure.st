"As in SOM, the class of a block counts the block itself: a Block1 takes no argument. Each of those
 has a primitive for its own number of arguments, so the methods here meet only a wrong number."
BlockClosure = (
  receiver = primitive
  numArgs = primitive
  argumentCount = ( ^ self numArgs )
  value = ( ^ self valueWithArguments: #() )
  value: a = ( ^ self valueWithArguments: { a } )
  value: a value: b = ( ^ self valueWithArguments: { a. b } )
  value: a value: b value: c = ( ^ self valueWithArguments: { a. b. c } )
  value: a value: b value: c value: d = ( ^ self valueWithArguments: { a. b. c. d } )
  valueWithArguments: arguments = primitive (
    arguments class == Array ifFalse: [
      ^ self primitiveFailed: #valueWithArguments: with: arguments ].
    ^ ArgumentsCountMismatch signal: 'this block takes ', self numArgs printString,
        (self numArgs = 1 ifTrue: [ ' argument' ] ifFalse: [ ' arguments' ]),
        ', not ', arguments size printString
  )

  "These drop the arguments that are too many."
  cull: a = ( ^ self value: a )
  cull: a cull: b = (
    ^ self numArgs < 2 ifTrue: [ self cull: a ] ifFalse: [ self value: a value: b ]
  )
  cull: a cull: b cull: c = (
    ^ self numArgs < 3 ifTrue: [ self cull: a cull: b ] ifFalse: [ self value: a value: b value: c ]
  )
  cull: a cull: b cull: c cull: d = (
    ^ self numArgs < 4
      ifTrue: [ self cull: a cull: b cull: c ]
      ifFalse: [ self value: a value: b value: c value: d ]
  )
  valueWithEnoughArguments: arguments = ( ^ self valueWithPossibleArgs: arguments )
  "It also gives nil for those that are missing."
  valueWithPossibleArgs: arguments = (
    ^ self valueWithArguments: (
      (1 to: self numArgs) collect: [ :i | arguments at: i ifAbsent: [ nil ] ])
  )
  valueWithPossibleArgument: a = ( ^ self valueWithPossibleArgs: { a } )
  "The receiver is given a block by which it can leave."
  valueWithExit = ( self value: [ ^ nil ] )

  whileTrue: body = ( ^ [ self value ] whileTrue: [ body value ] )
  whileFalse: body = ( ^ [ self value ] whileFalse: [ body value ] )
  whileTrue = ( ^ [ self value ] whileTrue: [ ] )
  whileFalse = ( ^ [ self value ] whileFalse: [ ] )
  whileNil: body = ( ^ [ self value isNil ] whileTrue: [ body value ] )
  whileNotNil: body = ( ^ [ self value isNil ] whileFalse: [ body value ] )
  doWhileTrue: condition = ( ^ self doWhileFalse: [ condition value not ] )
  doWhileFalse: condition = (
    | result |
    [ result := self value. condition value ] whileFalse: [ ].
    ^ result
  )
  repeat = ( [ true ] whileTrue: [ self value ] )
  repeatWithExit = ( [ :exit | [ self value: exit ] repeat ] valueWithExit )
  restart = ( ^ self error: 'a method cannot be restarted; use whileTrue: or repeat' )

  on: exceptions do: action = ( ^ ExceptionHandler run: self on: exceptions do: action )
  on: exceptions do: action on: otherExceptions do: otherAction = (
    ^ [ self on: exceptions do: action ] on: otherExceptions do: otherAction
  )
  onErrorDo: action = ( ^ self on: Error do: action )
  ifError: block = (
    ^ self on: Error do: [ :error | block cull: error description cull: error signaler ]
  )
  assert = ( self assert: self )
  assertWithDescription: text = ( self assert: self description: text )

  memoized = (
    | results |
    results := Dictionary new.
    ^ [ :key | results at: key ifAbsentPut: [ self value: key ] ]
  )
  isBlock = ( ^ true )
  sourceCode = primitive ( ^ '[ ... ]' )
  printOn: stream = ( stream nextPutAll: self sourceCode )
)

Block1 = BlockClosure (
  value = primitive
  cull: a = ( ^ self value )

  ifCurtailed: cleanUp = primitive
  ensure: cleanUp = (
    | result |
    result := self ifCurtailed: cleanUp.
    cleanUp value.
    ^ result
  )
)

Block2 = BlockClosure (
  value: a = primitive
)

Block3 = BlockClosure (
  value: a value: b = primitive
  value: a with: b = primitive
)

Block4 = BlockClosure (
  value: a value: b value: c = primitive
  value: a with: b with: c = ( ^ self value: a value: b value: c )
)

Block5 = BlockClosure (
  value: a value: b value: c value: d = primitive
)

"Takes five arguments or more, and so only valueWithArguments:."
BlockN = BlockClosure ( )

ArgumentsCountMismatch = Error ( )
BlockCannotReturn = Error ( )
