"Forking, yielding, priorities, suspending and terminating."
| log show p q gate |
log := OrderedCollection new.
show := [ (' ' join: (log collect: [ :each | each displayString ])) displayNl. log removeAll ].

#(a b) do: [ :name | [ 1 to: 2 do: [ :i | log add: name, i printString. Processor yield ] ] fork ].
log add: #main.
3 timesRepeat: [ Processor yield ].
show value.  "expect: main a1 b1 a2 b2"

"A higher priority preempts at once, and a lower one runs only while all others wait."
gate := Semaphore new.
[ log add: #low. gate signal. log add: #late ] forkAt: Processor userBackgroundPriority.
[ log add: Processor activePriority ] forkAt: Processor userInterruptPriority.
Processor yield.
log add: #main.
gate wait.
show value.  "expect: 50 main low"
Processor activeProcess priority: 20.
Processor activeProcess priority: 40.
show value.  "expect: late"
[ [ ] forkAt: 81 ] on: Error do: [ :e | e messageText displayNl ].
"expect: a priority is an Integer from 10 to 80, not 81"

p := [ :x | log add: x. Processor activeProcess suspend. log add: Processor activeProcess name ]
  newProcessWith: #(7).
(p name: 'worker') printNl.  "expect: a Process named 'worker' (suspended, priority 40)"
p resume isReady printNl.  "expect: true"
Processor yield.
p isSuspended printNl.  "expect: true"
p resume.
Processor yield.
p isTerminated printNl.  "expect: true"
show value.  "expect: 7 worker"
[ p resume ] on: Error do: [ :e | e messageText displayNl ].
"expect: a terminated process cannot be resumed"

"Terminating runs the ensure: blocks before it answers, even those that wait."
p := [ [ [ gate wait. log add: #never ] ensure: [ log add: #inner. Processor yield ] ]
  ifCurtailed: [ log add: #outer ] ] forkAt: 50.
p terminate; terminate.
log add: p isTerminated; add: gate isEmpty.
show value.  "expect: inner outer true true"
[ log add: #never ] fork terminate.
[ log add: #never ] newProcess terminate.
[ [ Processor terminateActive. log add: #never ] ensure: [ log add: #self ] ] forkAndWait.
show value.  "expect: self"
p := [ [ gate wait ] ensure: [ q terminate. log add: #p ] ] forkAt: 50.
q := [ [ gate wait ] ensure: [ p terminate. log add: #q ] ] forkAt: 50.
p terminate.
show value.  "expect: q p"
[ Processor terminateActive ] on: Error do: [ :e | e messageText displayNl ].
"expect: the main process cannot be terminated; use system exit:"

"Handlers belong to their process."
[ [ log add: (Notification signal) ] forkAndWait ] on: Notification do: [ :e | e resume: #main ].
[ [ gate wait. log add: Notification signal ] on: Notification do: [ :e | e resume: #own ] ] forkAt: 50.
log add: Notification signal.
gate signal.
show value.  "expect: nil nil own"

"So do scoped layers."
Loud = Layer ( )
Bell = (
  ring = ( ^ #soft )
  ring = around Loud ( ^ #loud )
  escape = (
    [ [ ^ 1 ] on: BlockCannotReturn do: [ :e | e messageText displayNl ] ] forkAndWait.
    ^ 2
  )
)
Loud activeDuring: [ [ log add: Bell new ring ] forkAndWait. log add: Bell new ring ].
[ Loud activeDuring: [ gate wait. log add: Bell new ring ] ] forkAt: 50.
log add: Bell new ring.
gate signal.
log add: Bell new ring.
show value.  "expect: soft loud soft loud soft"

Bell new escape printNl.
"expect: a block cannot return from a method of another process or generator"
"expect: 2"

"A waiting process sees a become."
p := 'old' copy.
[ | mine | mine := p. gate wait. mine displayNl ] forkAt: 50.
p becomeForward: (Array with: 5).
gate signal.  "expect: #(5)"

"One that nothing can wake is freed, and leaves the layers of the others alone."
q := WeakArray new: 1.
q at: 1 put: ([ Loud activeDuring: [ [ Semaphore new wait ] ensure: [ log add: #never ] ] ] forkAt: 50).
Loud inactiveDuring: [ Loud activeDuring: [ system fullGC. log add: Bell new ring ] ].
log add: (q at: 1); add: Bell new ring.
show value.  "expect: loud nil soft"

[ system exit: 0 ] forkAt: 50.
'not reached' displayNl
