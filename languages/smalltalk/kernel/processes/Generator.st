"A stream of the values that a block yields. The block runs on a stack of its own, one value ahead
 of the reader, and within the reader's process and exception handlers."
Generator = Stream (
  "The block's own handlers end in the link, which leads to those of whoever reads just now."
  | block coroutine upcoming handlers link exit isRunning isClosing |
  setBlock: aBlock = ( block := aBlock. isRunning := false. self reset )
  reset = (
    self close.
    isClosing := false.
    coroutine := Coroutine forGenerator.
    handlers := link := HandlerLink new.
    self advance
  )

  atEnd = ( ^ coroutine == nil )
  peek = ( ^ upcoming )
  "Answers nil at the end."
  next = (
    | value |
    value := upcoming.
    self atEnd ifFalse: [ self advance ].
    ^ value
  )
  contents = ( ^ self upToEnd asArray )
  size = ( ^ self shouldNotImplement )
  copy = ( ^ self shouldNotImplement )
  "Ends the block, which runs its ensure: blocks. What those yield is dropped."
  close = (
    self atEnd ifTrue: [ ^ self ].
    self checkIsIdle.
    isClosing := true.
    self advance
  )

  "For the block"
  yield: object = ( ^ self nextPut: object )
  value: object = ( ^ self nextPut: object )
  nextPut: object = (
    (isRunning and: [ Coroutine running == coroutine ]) ifFalse: [
      ^ self error: 'only a generator''s own block can yield its values' ].
    isClosing ifTrue: [ ^ object ].
    upcoming := object.
    handlers := ExceptionHandler innermost.
    Coroutine suspend.
    isClosing ifTrue: [ exit value ].
    ^ object
  )

  checkIsIdle = ( isRunning ifTrue: [ self error: 'this generator is running already' ] )
  advance = (
    self checkIsIdle.
    link outer: ExceptionHandler innermost.
    ExceptionHandler with: handlers do: [
      [ isRunning := true. coroutine resume: self ]
        ensure: [ isRunning := false. link outer: nil ] ]
  )
  run = (
    exit := [ ^ self ].
    [ block value: self ] ensure: [ coroutine := upcoming := handlers := exit := nil ]
  )
  ----
  new = ( ^ self error: 'a Generator is made by on:' )
  on: block = ( ^ self basicNew setBlock: block )
  "For a method like do:, whose block is to yield."
  onDo: block = ( ^ self on: [ :generator | block value: [ :each | generator yield: each ] ] )
)

"Stands in a list of ExceptionHandlers, and handles nothing itself."
HandlerLink = (
  | outer |
  outer = ( ^ outer )
  outer: handler = ( outer := handler )
  handles: exception = ( ^ false )
)
