"What the programs of check_kernel.py start with."
Tracing = Layer ( )
Note = Exception ( )
Exhausted = Exception ( )
Scratch = ( )
SpotTest = TestCase (
  testPassing = ( Probe note: 1 )
  testFailing = ( self fail )
)
Fixture = TestResource ( )
Spot = (
  | x y |
  x = ( ^ x )
  x = before Tracing ( y := 1 )
  link = ( ^ x ifNil: [ x := Link new ] )
  x: a = ( x := a )
  x: a y: b = ( x := a. y := b )
  x: a y: b z: c = ( x := a. y := { b. c } )
)

"These reach the methods that every concrete class of the kernel overrides."
Abstract = Collection ( )
AbstractSequence = SequenceableCollection ( )
Row = ArrayedCollection (
  | items |
  items: anArray = ( items := anArray )
  basicSize = ( ^ items size )
  at: index = ( ^ items at: index )
  at: index put: item = ( ^ items at: index put: item )
  ----
  new: length = ( ^ self basicNew items: (Array new: length) )
)
Pile = Collection (
  | items |
  do: block = ( items ifNotNil: [ items do: block ] )
  add: item = ( items := (items ifNil: [ #() ]) extendedWith: item. ^ item )
  remove: item ifAbsent: absent = ( items := items copyWithout: item. ^ item )
)
Tape = Stream (
  | items |
  items: elements = ( items := OrderedCollection withAll: elements )
  atEnd = ( ^ items isEmpty )
  peek = ( ^ self atEnd ifFalse: [ items first ] )
  next = ( ^ self atEnd ifFalse: [ items removeFirst ] )
  nextPut: item = ( ^ items add: item )
)
Tally = Number (
  | count |
  count: anInteger = ( count := anInteger )
  asFloat = ( ^ count asFloat )
  + other = ( ^ count + other )
  < other = ( ^ count < other )
  > other = ( ^ count > other )
  quo: other = ( ^ count quo: other )
  asScaledDecimal: places = ( ^ count asScaledDecimal: places )
  printOn: stream base: base = ( count printOn: stream base: base )
  ----
  of: count = ( ^ self new count: count )
)
Object variableSubclass: #Cells instanceVariableNames: 'x' classVariableNames: 'A' package: ''.
Launcher = System (
  arguments = ( ^ #('Application') )
)
Application = (
  run: arguments = ( ^ Probe note: arguments )
)

Probe = (
  ----
  | samples performer notes noteCount records |
  "The blocks are written in the dialect that is under test."
  samples: blocks performer: block = ( samples := blocks. performer := block )

  "Blocks note what they are given. The limit ends a loop that nothing else would."
  note: value = (
    (noteCount := noteCount + 1) > 60 ifTrue: [ Exhausted signal ].
    notes := { value. notes }.
    ^ value
  )
  alternate: value = ( self note: value. ^ noteCount % 2 = 0 )
  forgetNotes = ( notes := nil. noteCount := 0 )

  "Samples that take more than an expression."
  layerThatIs: isActive = (
    Tracing isActive == isActive ifFalse: [
      isActive ifTrue: [ Tracing activate ] ifFalse: [ Tracing deactivate ] ].
    ^ Tracing
  )
  classWithMethod = ( system evaluate: 'Scratch extend ( x = ( ^ 1 ) )'. ^ Scratch )
  "It notes how it is left, where a real one would unwind the loop that is under test."
  handler = (
    ^ ExceptionHandler new
      on: Exception do: [ :e | self note: e class ] outer: nil;
      instVarNamed: #returner put: [ :value | self note: { #return. value } ];
      instVarNamed: #retrier put: [ :block | self note: { #retry. block } ];
      yourself
  )
  beingHandled: exception = (
    ^ exception
      instVarNamed: #runningHandler put: (self handler instVarNamed: #outer put: self handler; yourself);
      instVarNamed: #resumption put: [ :value | self note: { #resume. value } ];
      yourself
  )

  "Finding the cases"
  list = ( samples do: [ :sample | (sample value: 1 value: Spot new) class name displayNl ] )
  "Prints the index of the first candidate that succeeds, and whether its objects serve twice."
  try: selector on: candidates expecting: signalled = (
    candidates withIndexDo: [ :indices :index |
      { true. false } do: [ :isRepeatable |
        ((1 to: 8) allSatisfy: [ :n |
          | values |
          self forgetNotes.
          values := self make: indices round: n.
          (self send: selector to: values expecting: signalled) and: [
            isRepeatable ifFalse: [ values := self make: indices round: n ].
            self send: selector to: values expecting: signalled ] ])
          ifTrue: [ ^ self answer: index and: isRepeatable ] ] ].
    self answer: 0 and: false
  )
  answer: index and: isRepeatable = ( Transcript show: '␟' + index + ' ' + isRepeatable. self end )
  "If the process then crashes or hangs, its output tells how far it came."
  end = ( Transcript show: '␞'; flush )
  make: indices round: n = (
    | key |
    key := Spot new.
    ^ indices collect: [ :i | (samples at: i) value: n value: key ]
  )
  send: selector to: values expecting: signalled = (
    [ performer value: values first value: selector value: values allButFirst ]
      on: Exception
      do: [ :e | ^ e class == signalled ].
    ^ signalled isNil
  )

  "Running them. Nothing is shown until the loop is over, so that its trace has just the sends."
  run: case rounds: rounds = (
    Processor yield.  "For the processes that an earlier loop has forked."
    records := Array new: rounds.
    self forgetNotes.
    [ case new run: rounds ] on: Exception do: [ :e | ('␟unexpected ', e description) println ].
    records do: [ :record | record ifNotNil: [ self show: record first with: record last ] ].
    self end
  )
  keep: values round: round = ( records at: round put: { values. notes }. self forgetNotes )
  show: values with: note = (
    note ifNil: [ self show: values depth: 4. ^ system printNewline ].
    self show: (note at: 1) depth: 1; show: values with: (note at: 2)
  )
  show: value depth: depth = (
    | class |
    class := value class.
    (self isAtom: value) ifTrue: [ ^ system printString: value asString; printString: ' ' ].
    system printString: class name; printString: '( '.
    depth > 0 ifTrue: [
      1 to: class instSize do: [ :i | self show: (value instVarAt: i) depth: depth - 1 ].
      class isVariable ifTrue: [
        1 to: value basicSize do: [ :i | self show: (value basicAt: i) depth: depth - 1 ] ] ].
    system printString: ') '
  )
  isAtom: value = (
    ^ value == nil or: [ value isInteger or: [ value isString or: [ value isFloat or: [
      value isCharacter or: [ value isBoolean or: [ value isBehavior ] ] ] ] ] ]
  )
)

SharedRandom globalGenerator seed: 1
