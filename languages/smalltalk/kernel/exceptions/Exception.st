"A handler runs on top of the stack of the code that signals, so it can resume that."
Exception = (
  | messageText tag signaler runningHandler resumption |
  messageText = ( ^ messageText ifNil: [ '' ] )
  messageText: text = ( messageText := text )
  tag = ( ^ tag ifNil: [ self messageText ] )
  tag: object = ( tag := object )
  signaler = ( ^ signaler )
  signaler: object = ( signaler := object )
  receiver = ( ^ self signaler )
  description = (
    | text |
    text := self messageText ifNil: [ '' ] ifNotNil: [ :it | it displayString ].
    ^ (text isEmpty or: [ text = self class name ])
      ifTrue: [ self class name asString ]
      ifFalse: [ self class name asString, ': ', text ]
  )
  "What a person is told when nothing has handled it."
  fullDescription = ( ^ self description )
  printOn: stream = ( stream nextPutAll: self description )
  isResumable = ( ^ true )
  "Runs if no handler wants the exception. What it answers, signal answers."
  defaultAction = ( ^ system abort: self fullDescription )

  signal: text = ( ^ self messageText: text; signal )
  signal = ( ^ self signalFrom: ExceptionHandler innermost )
  signalFrom: firstHandler = (
    | savedHandler savedResumption |
    savedHandler := runningHandler.
    savedResumption := resumption.
    resumption := [ :value | ^ value ].
    ^ [ self deliverFrom: firstHandler ] ensure: [
      runningHandler := savedHandler. resumption := savedResumption ]
  )
  deliverFrom: firstHandler = (
    runningHandler := self handlerFrom: firstHandler.
    ^ runningHandler ifNil: [ self defaultAction ] ifNotNil: [ runningHandler handle: self ]
  )
  handlerFrom: firstHandler = (
    | handler |
    handler := firstHandler.
    [ handler isNil or: [ handler handles: self ] ] whileFalse: [ handler := handler outer ].
    ^ handler
  )

  "What a handler can do"
  return = ( self return: self defaultReturnValue )
  return: value = ( self activeHandler return: value )
  retry = ( self activeHandler retryUsing: nil )
  retryUsing: block = ( self activeHandler retryUsing: block )
  resume = ( self resume: self defaultResumeValue )
  resume: value = (
    self activeHandler.
    self isResumable ifFalse: [
      ^ IllegalResumeAttempt signal: self class name asString, ' cannot be resumed' ].
    self resumeUnchecked: value
  )
  resumeUnchecked: value = ( resumption value: value )
  pass = ( resumption value: self outer )
  "Like pass, but a resumption comes back here."
  outer = ( ^ self signalFrom: self activeHandler outer )
  resignalAs: exception = ( resumption value: (exception signalFrom: self activeHandler) )
  isNested = ( ^ (self handlerFrom: self activeHandler outer) notNil )
  defaultReturnValue = ( ^ nil )
  defaultResumeValue = ( ^ nil )
  activeHandler = (
    ^ runningHandler ifNil: [ Error signal: 'this exception is not being handled' ]
  )
  ----
  signal = ( ^ self new signal )
  signal: text = ( ^ self new signal: text )
  signal: text withTag: object = ( ^ self new tag: object; signal: text )
  handles: exception = ( ^ exception isKindOf: self )
  , other = ( ^ ExceptionSet new of: self and: other )
  - other = ( ^ ExceptionSetWithExclusions new of: self and: other )
)

"If no handler wants it, the program goes on."
Notification = Exception (
  defaultAction = ( ^ nil )
)

"If no handler wants it, it is printed and the program goes on."
Warning = Exception (
  defaultAction = ( system errorPrintln: self description. ^ nil )
)

Deprecation = Warning ( )
IllegalResumeAttempt = Error ( )
