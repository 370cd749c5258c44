"Processes and generators switch in compiled code, while that is invalidated and objects move."
| queue done total numbers ping pong count workers |
Doubling = Layer ( )
Scale = (
  of: n = ( ^ n )
  of: n = around Doubling ( ^ 2 * (proceed of: n) )
)

queue := SharedQueue new.
done := Semaphore new.
total := 0.
[ 1 to: 3000 do: [ :i | queue nextPut: { Scale new of: i }. Processor yield ] ] fork.
[ Doubling activeDuring: [
  1 to: 3000 do: [ :i | queue nextPut: { Scale new of: i }. Processor yield ] ] ] fork.
[ 1 to: 6000 do: [ :i |
    | item |
    item := queue next.
    total := total + item first.
    i = 4000 ifTrue: [ Scale compile: 'of: n ^ 0' ] ].
  done signal ] forkAt: 50.
done wait.
total printNl.  "expect: 6003000"

numbers := Generator on: [ :out | 1 to: 5000 do: [ :i | out yield: i -> i printString ] ].
total := 0.
numbers do: [ :each | total := total + each key + each value size ].
total printNl.  "expect: 12521393"

ping := Semaphore new.
pong := Semaphore new.
count := 0.
[ [ ping wait. count := count + 1. pong signal ] repeat ] fork.
5000 timesRepeat: [ ping signal. pong wait ].
count printNl.  "expect: 5000"

"Each is terminated, or abandoned, where it waits in compiled code."
count := 0.
1 to: 300 do: [ :i |
  workers := [ [ [ Processor yield ] repeat ] ensure: [ count := count + 1 ] ] fork.
  3 timesRepeat: [ Processor yield ].
  workers terminate.
  (Generator on: [ :out | 1 to: 100 do: [ :n | out yield: n ] ]) next: 10.
  i \\ 100 = 0 ifTrue: [ system fullGC ] ].
count printNl.  "expect: 300"
