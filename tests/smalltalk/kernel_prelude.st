"What the programs of check_kernel.py start with."
Tracing = Layer ( )
Note = Exception ( )
Exhausted = Exception ( )
Scratch = ( )
Point = (
  | x y |
  x = ( ^ x )
  x = before Tracing ( y := 1 )
  x: a = ( x := a )
  x: a y: b = ( x := a. y := b )
  x: a y: b z: c = ( x := a. y := { b. c } )
)

"These reach the methods that every concrete class of the kernel overrides."
Abstract = Collection ( )
AbstractSequence = SequenceableCollection ( )
Heap = Collection (
  | items |
  do: block = ( items ifNotNil: [ items do: block ] )
  add: item = ( items := (items ifNil: [ #() ]) extendedWith: item. ^ item )
  remove: item = ( items := items copyWithout: item. ^ item )
)
Launcher = System (
  arguments = ( ^ #('Application') )
)
Application = (
  run: arguments = ( ^ Probe note: arguments )
)

Probe = (
  ----
  | samples notes noteCount records |
  samples: blocks = ( samples := blocks )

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
      instVarNamed: #handler put: (self handler instVarNamed: #outer put: self handler; yourself);
      instVarNamed: #resumer put: [ :value | self note: { #resume. value } ];
      yourself
  )

  "Finding the cases"
  list: classes = (
    classes do: [ :class |
      { class. class class } do: [ :side |
        side selectors do: [ :selector | (side asString + '\t' + selector) println ] ] ].
    '\f' print.
    samples do: [ :sample | (sample value: 1 value: Point new) class asString println ]
  )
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
          ifTrue: [ ^ ('\f' + index + ' ' + isRepeatable) println ] ] ].
    '\f0 false' println
  )
  make: indices round: n = (
    | key |
    key := Point new.
    ^ indices collect: [ :i | (samples at: i) value: n value: key ]
  )
  send: selector to: values expecting: signalled = (
    [ values first perform: selector withArguments: values allButFirst ]
      on: Exception
      do: [ :e | ^ e class == signalled ].
    ^ signalled isNil
  )

  "Running them. Nothing is shown until the loop is over, so that its trace has just the sends."
  run: case rounds: rounds = (
    records := Array new: rounds.
    self forgetNotes.
    [ case new run: rounds ] on: Exception do: [ :e | ('\nunexpected ' + e description) println ].
    records do: [ :record |
      record ifNotNil: [
        | note |
        self show: record first depth: 4.
        note := record last.
        [ note == nil ] whileFalse: [ self show: (note at: 1) depth: 1. note := note at: 2 ].
        system printNewline ] ].
    '\f' print
  )
  keep: values round: round = ( records at: round put: { values. notes }. self forgetNotes )
  show: value depth: depth = (
    | class |
    class := value class.
    value isArray ifFalse: [
      (value isLiteral or: [ value isClass ]) ifTrue: [
        ^ system printString: value asString; printString: ' ' ] ].
    system printString: class name; printString: '( '.
    depth > 0 ifTrue: [
      value isArray
        ifTrue: [ 1 to: value length do: [ :i | self show: (value at: i) depth: depth - 1 ] ]
        ifFalse: [
          1 to: class fields length do: [ :i | self show: (value instVarAt: i) depth: depth - 1 ] ] ].
    system printString: ') '
  )
)
