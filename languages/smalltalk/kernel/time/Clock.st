"Reading the clock, timing blocks, and waiting."
Time extend (
  ----
  "Since 1901 began in UTC. It jumps when the system's clock is set."
  microsecondClockValue = ( ^ self unixMicroseconds + (DateAndTime secondsAtUnixEpoch * 1e6) )
  primUTCMicrosecondsClock = ( ^ self microsecondClockValue )
  totalSeconds = ( ^ self microsecondClockValue // 1e6 )
  "Since the program started. It never jumps."
  millisecondClockValue = ( ^ system ticks // 1000 )
  millisecondsSince: start = ( ^ self millisecondClockValue - start )
  microsecondsSince: start = ( ^ self microsecondClockValue - start )
  millisecondsToRun: block = ( ^ block millisecondsToRun )
  microsecondsToRun: block = ( ^ block microsecondsToRun )
  unixMicroseconds = primitive
  localOffsetInSeconds = primitive
)

BlockClosure extend (
  microsecondsToRun = (
    | start |
    start := system ticks.
    self value.
    ^ system ticks - start
  )
  millisecondsToRun = ( ^ self microsecondsToRun // 1000 )
  timeToRun = ( ^ Duration milliSeconds: self millisecondsToRun )
)

"Other processes run while one waits for it."
Delay = Object (
  | duration |
  setDuration: other = (
    other negative ifTrue: [ ^ self error: 'a delay cannot be negative' ].
    duration := other
  )
  delayDuration = ( ^ duration asMilliSeconds )
  wait = (
    duration isZero ifTrue: [ Processor yield ] ifFalse: [ Semaphore new wait: duration ]
  )
  "Stops all processes, and Ctrl-C does not end it. So the scheduler idles in short naps."
  napMicroseconds: count = primitive
  ----
  forDuration: other = ( ^ self basicNew setDuration: other )
  forMilliseconds: count = ( ^ self forDuration: count milliSeconds )
  forSeconds: count = ( ^ self forDuration: count seconds )
  forMinutes: count = ( ^ self forDuration: count minutes )
)

Duration extend (
  asDelay = ( ^ Delay forDuration: self )
  wait = ( self asDelay wait )
)
