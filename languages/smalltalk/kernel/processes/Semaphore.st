"Counts signals. Processes that wait get them in the order of their coming."
Semaphore = ProcessList (
  | excessSignals |
  initialize = ( excessSignals := 0 )
  excessSignals = ( ^ excessSignals )
  isSignaled = ( ^ excessSignals > 0 )
  consumeAllSignals = ( excessSignals := 0 )
  signal = ( Processor activeProcess; lock. self giveSignal. Processor preemptAndUnlock )
  "Wakes all that wait now."
  signalAll = (
    Processor activeProcess; lock.
    [ self isEmpty ] whileFalse: [ self giveSignal ].
    Processor preemptAndUnlock
  )
  wait = ( Processor lock. self acquireBy: nil. Processor unlock )

  "These answer whether the time ran out."
  wait: duration = ( ^ self waitTimeoutMicroseconds: duration asMicroseconds )
  waitTimeoutSeconds: count = ( ^ self waitTimeoutMicroseconds: count * 1000000 )
  waitTimeoutMilliseconds: count = ( ^ self waitTimeoutMicroseconds: count * 1000 )
  waitTimeoutMicroseconds: count = (
    | end isAcquired |
    (count <= 0 and: [ self isSignaled not ]) ifTrue: [ ^ true ].
    end := system ticks + count ceiling.
    Processor lock.
    isAcquired := self acquireBy: end.
    Processor unlock.
    ^ isAcquired not
  )
  waitTimeoutSeconds: count onCompletion: completed onTimeout: timedOut = (
    ^ ((self waitTimeoutSeconds: count) ifTrue: [ timedOut ] ifFalse: [ completed ]) value
  )
  waitTimeoutMilliseconds: count onCompletion: completed onTimeout: timedOut = (
    ^ ((self waitTimeoutMilliseconds: count) ifTrue: [ timedOut ] ifFalse: [ completed ]) value
  )

  "The signal is given back wherever the process is terminated."
  critical: block = (
    | isAcquired |
    isAcquired := false.
    ^ [ Processor lock. isAcquired := self acquireBy: nil. Processor unlock. block value ]
      ensure: [ isAcquired ifTrue: [ self signal ] ]
  )
  critical: block ifLocked: other = (
    ^ self isSignaled ifTrue: [ self critical: block ] ifFalse: [ other value ]
  )

  "The scheduler is locked for these two. The first answers false once the time, if any, has come.
   Even if it has come already it waits in line, so a slow machine changes no order."
  acquireBy: ticks = (
    [ excessSignals > 0 ] whileFalse: [
      Processor waitIn: self until: ticks.
      Processor activeProcess takeGrant ifTrue: [ ^ true ].
      (excessSignals = 0 and: [ ticks notNil and: [ system ticks >= ticks ] ]) ifTrue: [ ^ false ] ].
    excessSignals := excessSignals - 1.
    ^ true
  )
  giveSignal = (
    firstLink
      ifNil: [ excessSignals := excessSignals + 1 ]
      ifNotNil: [ :process | Processor makeReady: (process grant: self) ]
  )
  ----
  forMutualExclusion = ( ^ self new signal )
)

"The process that is within it may enter it again."
Mutex = (
  | semaphore owner |
  initialize = ( semaphore := Semaphore forMutualExclusion )
  critical: block = (
    | process |
    process := Processor activeProcess.
    owner == process ifTrue: [ ^ block value ].
    ^ semaphore critical: [ [ owner := process. block value ] ensure: [ owner := nil ] ]
  )
)
