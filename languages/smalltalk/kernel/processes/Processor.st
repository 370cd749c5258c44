"The scheduler. The ready process of the highest priority runs until it waits, yields or is
 preempted by a higher one. Only the main process idles, so Ctrl-C and a deadlock are always
 reported to it.

 Its lists change only between lock and unlock, where no safepoint runs other code. The lock passes
 along with each switch."
Processor = (
  ----
  "There is a ready list for each priority, and those above highest are empty."
  | active main ready highest timers timerCount alarmTime prompting |
  lowestPriority = ( ^ 10 )
  systemBackgroundPriority = ( ^ 20 )
  userBackgroundPriority = ( ^ 30 )
  userSchedulingPriority = ( ^ 40 )
  userInterruptPriority = ( ^ 50 )
  lowIOPriority = ( ^ 60 )
  highIOPriority = ( ^ 70 )
  timingPriority = ( ^ 80 )
  highestPriority = ( ^ 80 )
  checkPriority: priority = (
    (priority isInteger and: [ priority between: self lowestPriority and: self highestPriority ])
      ifFalse: [
        Error signal: 'a priority is an Integer from 10 to 80, not ', priority printString ]
  )

  activeProcess = ( ^ active ifNil: [ self start ] )
  mainProcess = ( self activeProcess. ^ main )
  activePriority = ( ^ self activeProcess priority )
  terminateActive = ( self activeProcess terminate )
  "Lets the other ready processes of this priority run first."
  yield = (
    | process |
    process := self activeProcess.
    self lock; makeReady: process; runOthers; unlock
  )

  "The rest is for the kernel and the VM."
  start = (
    ready := (1 to: self highestPriority) collect: [ :each | ProcessList new ].
    highest := timerCount := 0.
    main := Process basicNew setBlock: nil priority: self userSchedulingPriority.
    ^ active := main state: #running
  )
  "After a failure that ran no ensure: block, the main process is the one that goes on."
  reset = (
    active ifNil: [ ^ self ].
    prompting := nil.
    active == main ifFalse: [ active finish ].
    active := self seizeMain
  )
  "Ends the main process's wait without what it waited for, and answers that process."
  seizeMain = ( ^ main unlink; returnGrant; state: #running )
  lock = primitive
  unlock = primitive
  isInterrupted = primitive
  "Has the VM send wakeSleepers at this time, unless that is absurdly far off."
  setAlarm: ticks = primitive ( )

  readyListFor: process = (
    | priority |
    priority := process priority.
    priority > highest ifTrue: [ highest := priority ].
    process state: #ready.
    ^ ready at: priority
  )
  makeReady: process = ( (self readyListFor: process) addLast: process )
  makeNext: process = ( (self readyListFor: process) addFirst: process )
  "Nil if there is none."
  firstReady = (
    [ highest > 0 ] whileTrue: [
      (ready at: highest) first ifNotNil: [ :process | ^ process ].
      highest := highest - 1 ].
    ^ nil
  )
  preemptAndUnlock = (
    (highest > active priority and: [ self firstReady notNil and: [ highest > active priority ] ])
      ifTrue: [ self makeReady: active; runOthers ].
    self unlock
  )

  "These may answer before the awaited thing has happened, so the sender loops."
  waitIn: list = ( self waitIn: list until: nil )
  waitIn: list until: ticks = (
    list addLast: self activeProcess.
    active state: #waiting.
    ticks ifNotNil: [ self wakeActiveAt: ticks ].
    self runOthers
  )

  "Answers when the active process, which has left the running state, is to run again."
  runOthers = (
    | process |
    process := active.
    [ self switchTo: self chooseNext. process isRunning ] whileFalse: [ self idle ].
    process exitIfTerminating
  )
  "If no process is ready, it is the main one, which stays in its state."
  chooseNext = (
    timers ifNotNil: [ self expireTimers ].
    ^ self firstReady ifNil: [ main ] ifNotNil: [ :process | process unlink; state: #running ]
  )
  switchTo: process = (
    process == active ifTrue: [ ^ self ].
    active leave.
    active := process.
    Coroutine transferTo: process enter
  )
  idle = (
    self firstReady ifNotNil: [ ^ self ].
    "Unlocking serves the Ctrl-C. If the debugger resumes either of these, the wait starts again."
    self isInterrupted ifTrue: [ ^ self seizeMain; unlock; lock; makeNext: main ].
    timers ifNil: [
      self seizeMain; unlock.
      Deadlock signal: 'this wait would never end: no other process can run'.
      ^ self lock; makeNext: main ].
    Delay basicNew napMicroseconds: ((timers first ticks - system ticks max: 1) min: 50000)
  )

  "While the debugger evaluates, the process that had the prompt before must not take it back. The
   first answers that process, for the second."
  takePrompt = (
    | before |
    before := prompting ifNil: [ self mainProcess ].
    prompting := active.
    before == active ifFalse: [ before suspend ].
    ^ before
  )
  returnPromptTo: process = (
    prompting := process.
    process isSuspended ifTrue: [ self lock; makeReady: process; unlock ]
  )

  runActive = ( active run )
  "Answers the coroutine that follows the active process, which has ended."
  finishActive: isInterrupted = (
    active finish.
    active := isInterrupted ifTrue: [ self seizeMain ] ifFalse: [ self chooseNext ].
    ^ active enter
  )

  wakeActiveAt: ticks = (
    | timer |
    timer := ProcessTimer new wake: active at: ticks number: (timerCount := timerCount + 1).
    active timer: timer.
    timers ifNil: [ timers := Heap new ].
    timers add: timer
  )
  "Leaves a live timer at the front, or else no Heap at all."
  expireTimers = (
    | now |
    now := system ticks.
    [ timers notEmpty and: [ timers first isOverAt: now ] ] whileTrue: [
      timers removeFirst process ifNotNil: [ :process | self makeReady: process ] ].
    timers isEmpty ifTrue: [ ^ timers := nil ].
    (alarmTime ~= timers first ticks and: [ self firstReady notNil ]) ifTrue: [
      self setAlarm: (alarmTime := timers first ticks) ]
  )
  wakeSleepers = (
    self activeProcess; lock.
    timers ifNotNil: [ self expireTimers ].
    timers ifNotNil: [ self setAlarm: (alarmTime := timers first ticks) ].
    self preemptAndUnlock
  )
)

"Ends the wait of a process at a time. Of two for one time, the older comes first."
ProcessTimer = (
  | process ticks number |
  wake: aProcess at: time number: count = ( process := aProcess. ticks := time. number := count )
  process = ( ^ process )
  ticks = ( ^ ticks )
  number = ( ^ number )
  cancel = ( process := nil )
  isOverAt: now = ( ^ process == nil or: [ ticks <= now ] )
  <= other = ( ^ ticks < other ticks or: [ ticks = other ticks and: [ number <= other number ] ] )
)

"The main process waits, and no process is left that could wake it."
Deadlock = Error ( )
