"Prints what each kind of switch costs, in nanoseconds. usage: weft-st processes.st"
| rounds report ping pong queue numbers other |
rounds := 2000000.
report := [ :name :count :block |
  | best |
  best := ((1 to: 3) collect: [ :each | block microsecondsToRun ]) min.
  (name, ': ', (best * 1000 // count) printString, ' ns') displayNl ].

numbers := Generator on: [ :out | [ out yield: 1 ] repeat ].
report value: 'a switch to or from a Generator' value: 2 * rounds value: [
  rounds timesRepeat: [ numbers next ] ].

other := [ [ Processor yield ] repeat ] fork.
report value: 'Processor yield' value: 2 * rounds value: [
  rounds timesRepeat: [ Processor yield ] ].
other terminate.

ping := Semaphore new.
pong := Semaphore new.
[ [ ping wait. pong signal ] repeat ] fork.
report value: 'a signal, a wait and their switch' value: 2 * rounds value: [
  rounds timesRepeat: [ ping signal. pong wait ] ].

queue := SharedQueue new.
[ [ queue next ] repeat ] forkAt: 50.
report value: 'an item through a SharedQueue' value: rounds value: [
  rounds timesRepeat: [ queue nextPut: 1 ] ].

report value: 'a process from fork to end' value: rounds // 10 value: [
  rounds // 10 timesRepeat: [ [ ] fork. Processor yield ] ]
