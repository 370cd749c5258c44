"thisContext, and what a Context shows and changes."
| kept first second probe numbers |
Probe = (
  | total |
  total = ( ^ total )
  caller = ( ^ thisContext sender )
  whoCalls = ( ^ self caller selector )
  add: a to: b = ( | sum | sum := a + b. ^ thisContext )
  isOneObject = ( ^ thisContext == self caller and: [ thisContext == thisContext ] )
  inScope: a = ( | b | 1 to: 1 do: [ :i | | c | ^ thisContext tempNames ] )
  afterScope: a = ( | b | 1 to: 1 do: [ :i | | c | c := i ]. ^ thisContext tempNames )
  hidden: a = ( true ifTrue: [ | a | a := 2. ^ thisContext tempNamed: #a ] )
  shared = (
    | count bump |
    count := 0.
    bump := [ count := count + 1 ].
    thisContext tempNamed: 'count' put: 10.
    ^ bump value
  )
  evaluating: n = ( | m | m := 1. thisContext evaluate: 'total := n + m. m := total * 2'. ^ m )
  lines = ( | here |
    here := thisContext.
    ^ { here lineNumber.
        here lineNumber } )
  onSpot: flag = ( | x | x := 1. flag ifTrue: [ x := 2. thisContext tempNamed: #x put: 3 ]. ^ x )
)
Spot = ( ifTrue: block = ( ^ block value ) )

probe := Probe new.
probe whoCalls printNl.  "expect: #whoCalls"
probe isOneObject printNl.  "expect: true"
(probe inScope: 1) printNl.  "expect: #(#a #b #i #c)"
(probe afterScope: 1) printNl.  "expect: #(#a #b)"
(probe hidden: 1) printNl.  "expect: 2"
probe shared printNl.  "expect: 11"
{ probe evaluating: 4. probe total } printNl.  "expect: #(10 5)"
probe lines printNl.  "expect: #(23 24)"
{ probe onSpot: true. probe onSpot: Spot new } printNl.  "expect: #(3 3)"

"One that has ended keeps its variables, although another has taken its place on the stack."
first := probe add: 1 to: 2.
second := probe add: 3 to: 4.
system fullGC.
first printNl.  "expect: Probe>>add:to:"
{ first isDead. first sender. first == second. first receiver == probe } printNl.  "expect: #(true nil false true)"
{ first tempNamed: #sum. second tempNamed: #sum. first evaluate: 'sum * b' } printNl.  "expect: #(3 7 6)"
{ first arguments. first method = (Probe >> #add:to:) } printNl.  "expect: #(#(1 2) true)"
[ kept := thisContext. Error signal ] on: Error do: [ :error | kept isDead printNl ].  "expect: false"
kept isDead printNl.  "expect: true"
kept := system evaluate: '[ :x | thisContext ] value: 7'.
system fullGC.
{ kept printString. kept tempAt: 1. kept method } printNl.  "expect: #('[] in top level' 7 nil)"

"A script's variables, blocks, handlers, generators and processes"
numbers := 5.
(thisContext evaluate: 'numbers := numbers + 1'; tempNamed: #numbers) printNl.  "expect: 6"
(#(1) collect: [ :each | thisContext stack collect: [ :it | it selector ] ]) first printNl.  "expect: an OrderedCollection(nil #collect: nil)"
([ 1 / 0 ] on: ZeroDivide do: [ :error | error signalerContext receiver ]) printNl.  "expect: 1"
numbers := Generator on: [ :out | | step | step := 1. kept := thisContext. out yield: 0; yield: step ].
kept tempNamed: #step put: 'young', '!'.
system scavenge.
numbers contents printNl.  "expect: #(0 'young!')"
[ kept := thisContext stack last selector ] forkAndWait.
kept printNl.  "expect: #run"
Generator on: [ :out | kept := thisContext. out yield: 1 ].
system fullGC.
kept isDead printNl.  "expect: true"

([ thisContext tempNamed: #absent ] on: KeyNotFound do: [ :error | error messageText ]) printNl.  "expect: '[] in top level has no variable named absent'"
([ thisContext tempAt: 9 ] on: Error do: [ :error | error class ]) printNl.  "expect: SubscriptOutOfBounds"
([ thisContext become: Object new ] on: Error do: [ :error | error class ]) printNl.  "expect: PrimitiveFailed"
([ Context new ] on: Error do: [ #refused ]) printNl.  "expect: #refused"
