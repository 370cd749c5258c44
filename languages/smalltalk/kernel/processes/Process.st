"A block that runs on a stack of its own, with its own exception handlers and scoped layers."
Process = (
  "Its state is #suspended, #ready, #running, #waiting or #terminated. While it is ready or waits,
   it is linked into a ProcessList. A Semaphore's signal that has woken it is its grant, until it
   runs."
  | block priority name state coroutine handlers list nextLink previousLink
    grant timer exit joiners |
  setBlock: aBlock priority: anInteger = (
    block := aBlock.
    priority := anInteger.
    state := #suspended
  )

  name = ( ^ name )
  name: aString = ( name := aString )
  priority = ( ^ priority )
  priority: anInteger = (
    Processor checkPriority: anInteger; lock.
    state == #ready
      ifTrue: [ self unlink. priority := anInteger. Processor makeReady: self ]
      ifFalse: [ priority := anInteger ].
    Processor preemptAndUnlock
  )

  isActiveProcess = ( ^ self == Processor activeProcess )
  isRunning = ( ^ state == #running )
  isReady = ( ^ state == #ready )
  isWaiting = ( ^ state == #waiting )
  isSuspended = ( ^ state == #suspended )
  isTerminated = ( ^ state == #terminated )
  isTerminating = ( ^ joiners notNil )
  suspendingList = ( ^ list )
  printOn: stream = (
    super printOn: stream.
    name ifNotNil: [ stream nextPutAll: ' named '; print: name ].
    stream nextPutAll: ' ('; display: state; nextPutAll: ', priority '; print: priority; nextPut: $)
  )
  "A copy would share the stack."
  copy = ( ^ self shouldNotImplement )

  resume = (
    self isTerminated ifTrue: [ ^ self error: 'a terminated process cannot be resumed' ].
    block ifNotNil: [ coroutine ifNil: [ coroutine := Coroutine forProcess ] ].
    Processor lock.
    state == #suspended ifTrue: [ Processor makeReady: self ].
    Processor preemptAndUnlock
  )
  "One that waits for a Semaphore or a Delay waits again once it is resumed."
  suspend = (
    Processor lock.
    self isTerminated ifFalse: [ self unlink. state := #suspended ].
    self isActiveProcess ifTrue: [ Processor runOthers ].
    Processor unlock
  )
  "Answers once the process has run its ensure: blocks, unless it is terminating already."
  terminate = (
    self == Processor mainProcess ifTrue: [
      ^ self error: 'the main process cannot be terminated; use system exit:' ].
    Processor lock.
    (self isTerminated or: [ self isTerminating ]) ifTrue: [ Processor unlock. ^ self ].
    joiners := ProcessList new.
    self isActiveProcess ifTrue: [ self exitNow ].
    self unlink; returnGrant.
    coroutine ifNil: [ self finish. Processor preemptAndUnlock. ^ self ].
    priority := priority max: Processor activePriority.
    Processor makeNext: self.
    [ self isTerminated ] whileFalse: [ Processor waitIn: joiners ].
    Processor unlock
  )

  "The rest is for the scheduler, which is locked meanwhile."
  run = (
    | body |
    body := block.
    block := nil.
    self isTerminating ifTrue: [ ^ self ].
    exit := [ ^ self ].
    Processor unlock.
    body value
  )
  "Does not answer."
  exitNow = (
    | leave |
    leave := exit.
    exit := nil.
    Processor unlock.
    leave value
  )
  exitIfTerminating = ( joiners ifNotNil: [ exit ifNotNil: [ self exitNow ] ] )
  finish = (
    self unlink.
    state := #terminated.
    joiners ifNotNil: [ [ joiners isEmpty ] whileFalse: [ Processor makeNext: joiners first ] ].
    block := coroutine := handlers := exit := joiners := nil
  )
  leave = ( coroutine := Coroutine running. handlers := ExceptionHandler innermost )
  "Answers the coroutine to go on in."
  enter = (
    ExceptionHandler innermost: handlers.
    handlers := nil.
    ^ coroutine
  )
  state: aSymbol = ( state := aSymbol )
  timer: aTimer = ( timer := aTimer )
  grant: aSemaphore = ( grant := aSemaphore )
  returnGrant = ( grant ifNotNil: [ grant giveSignal. grant := nil ] )
  takeGrant = ( grant ifNil: [ ^ false ]. grant := nil. ^ true )

  nextLink = ( ^ nextLink )
  nextLink: process = ( nextLink := process )
  previousLink: process = ( previousLink := process )
  linkInto: aList after: previous before: next = (
    list := aList.
    previousLink := previous.
    nextLink := next.
    list join: previous to: self; join: self to: next
  )
  "Ends any wait."
  unlink = (
    list ifNotNil: [
      list join: previousLink to: nextLink.
      list := previousLink := nextLink := nil ].
    timer ifNotNil: [ timer cancel. timer := nil ]
  )
  ----
  new = ( ^ self error: 'a process is made by sending fork or newProcess to a block' )
  forBlock: block priority: priority = (
    Processor activeProcess; checkPriority: priority.
    ^ self basicNew setBlock: block priority: priority
  )
)

"The processes that wait for one thing, oldest first. Each is its own link."
ProcessList = (
  | firstLink lastLink |
  isEmpty = ( ^ firstLink == nil )
  notEmpty = ( ^ firstLink ~~ nil )
  first = ( ^ firstLink )
  size = (
    | count each |
    count := 0.
    each := firstLink.
    [ each == nil ] whileFalse: [ count := count + 1. each := each nextLink ].
    ^ count
  )
  addFirst: process = ( process unlink; linkInto: self after: nil before: firstLink )
  addLast: process = ( process unlink; linkInto: self after: lastLink before: nil )
  join: previous to: next = (
    previous ifNil: [ firstLink := next ] ifNotNil: [ previous nextLink: next ].
    next ifNil: [ lastLink := previous ] ifNotNil: [ next previousLink: previous ]
  )
  postCopy = ( firstLink := lastLink := nil )
)

BlockClosure extend (
  newProcess = ( ^ self newProcessWith: #() )
  newProcessWith: arguments = (
    ^ Process
      forBlock: ((self numArgs = 0 and: [ arguments isEmpty ])
        ifTrue: [ self ]
        ifFalse: [ [ self valueWithArguments: arguments ] ])
      priority: Processor activePriority
  )
  fork = ( ^ self newProcess resume )
  forkAt: priority = ( ^ self newProcess priority: priority; resume )
  forkNamed: name = ( ^ self newProcess name: name; resume )
  forkAt: priority named: name = ( ^ self newProcess priority: priority; name: name; resume )
  forkAndWait = (
    | done |
    done := Semaphore new.
    [ self ensure: [ done signal ] ] fork.
    done wait
  )
)
