"Semaphores, mutexes, queues, delays and deadlocks."
| log show gate lock p queue isDone |
log := OrderedCollection new.
show := [ (' ' join: (log collect: [ :each | each displayString ])) displayNl. log removeAll ].

gate := Semaphore new.
1 to: 3 do: [ :i | [ gate wait. log add: i ] forkAt: 50 ].
log add: gate size.
gate signal.
log add: #then.
gate signalAll; signal.
log add: gate excessSignals.
gate wait.
show value.  "expect: 3 1 then 2 3 1"

[ gate wait ] on: Deadlock do: [ :e | e messageText displayNl ].
"expect: this wait would never end: no other process can run"
[ Semaphore new wait ] fork.
[ Processor activeProcess suspend ] on: Deadlock do: [ :e | log add: e class ].
log add: gate isEmpty.
show value.  "expect: Deadlock true"

"A process that is suspended in a wait goes back to it."
p := [ gate wait. log add: #woken ] forkAt: 50.
p suspend; resume.
log add: p isWaiting.
gate signal.
show value.  "expect: true woken"

"The signal of one that is terminated before it runs goes to the next."
p := [ gate wait. log add: #first ] fork.
[ gate wait. log add: #second ] fork.
Processor yield.
gate signal.
p terminate.
Processor yield.
show value.  "expect: second"

lock := Mutex new.
#(a b) do: [ :name |
  [ lock critical: [ log add: name. Processor yield. lock critical: [ log add: name ] ] ] fork ].
Processor yield.
lock critical: [ log add: #main ].
p := [ lock critical: [ gate wait ] ] forkAt: 50.
p terminate.
lock critical: [ log add: #free ].
lock := Semaphore forMutualExclusion.
lock critical: [ lock critical: [ ] ifLocked: [ log add: #locked ] ].
show value.  "expect: a a b b main free locked"

queue := SharedQueue new.
#(a b) do: [ :name | [ 2 timesRepeat: [ log add: name -> queue next ] ] fork ].
Processor yield.
1 to: 4 do: [ :i | queue nextPut: i. Processor yield ].
show value.  "expect: #a->1 #b->2 #a->3 #b->4"
queue nextPutAll: #(1 2 3 4 5).
log add: (queue nextOrNilSuchThat: [ :each | each even ]); add: queue peek; add: queue next.
queue flushAllSuchThat: [ :each | each > 4 ].
log add: queue copy size; add: queue flush nextOrNil; add: queue isEmpty.
show value.  "expect: 2 1 1 2 nil true"

"Each waits longer than the one before it, so a slow machine cannot change their order."
#(1 5 20) do: [ :time | [ (Delay forMilliseconds: time) wait. log add: time. gate signal ] fork ].
3 timesRepeat: [ gate wait ].
log add: (gate waitTimeoutMilliseconds: 1).
[ gate signal ] fork.
log add: (gate waitTimeoutSeconds: 1000).
show value.  "expect: 1 5 20 true false"

"The end of a Delay preempts a busy process of a lower priority."
isDone := false.
[ 5 milliSeconds wait. isDone := true ] forkAt: 50.
[ isDone ] whileFalse: [ ].

"A terminated sleeper does not put a deadlock off."
([ 1000 seconds wait ] forkAt: 50) terminate.
[ gate wait ] on: Deadlock do: [ :e | 'at once' displayNl ]  "expect: at once"
