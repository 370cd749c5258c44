"There is one process, so nothing could end a wait. These serve code that guards itself."
Semaphore = (
  | excessSignals |
  initialize = ( excessSignals := 0 )
  isSignaled = ( ^ excessSignals > 0 )
  signal = ( excessSignals := excessSignals + 1 )
  wait = (
    self isSignaled ifFalse: [
      ^ self error: 'this wait would never end: there is no other process' ].
    excessSignals := excessSignals - 1
  )
  critical: block = ( self wait. ^ block ensure: [ self signal ] )
  ----
  forMutualExclusion = ( ^ self new signal )
)

"Its owner may enter it again, and the one process is always its owner."
Mutex = (
  critical: block = ( ^ block value )
)
