"What every generated program starts with."
World = (
  ----
  | sum errors pending kept weak ephemerons mourned stock taken mutex |
  start = (
    sum := errors := mourned := 0.
    kept := Array new: 4.
    weak := WeakArray new: 8.
    ephemerons := Vector new.
    mutex := Mutex new.
    self restock
  )
  see: value = ( sum := sum * 31 + value digest % 1000000007. ^ value )
  failed: error = ( errors := errors + 1. self see: error messageText. ^ 1 )
  try: block = ( ^ block on: Exception do: [ :error | self failed: error ] )
  report = ( (sum asString + ' ' + errors) println )

  "A change that waits for a tick comes in the middle of inlined methods."
  later: change = ( pending := change )
  tick = ( pending == nil ifFalse: [ pending in: [ :change | pending := nil. change value ] ] )

  "No process waits for a Delay, so the order of all of them follows from the program."
  both: first and: second at: priority = (
    | results |
    results := SharedQueue new.
    [ results nextPut: (self try: first) ] fork.
    [ results nextPut: (self try: second) ] forkAt: priority.
    ^ results next tame - results next tame
  )
  terminate: block = (
    | process |
    process := [ self try: block ] fork.
    Processor yield.
    ^ process terminate isTerminated ifTrue: [ 1 ] ifFalse: [ 0 ]
  )
  critical: block = ( mutex critical: block )
  "The generator is read to its end, or closed, or left to the collector."
  take: count of: block = (
    | generator value |
    generator := Generator on: block.
    value := count > 2 ifTrue: [ generator contents last ] ifFalse: [ generator peek ].
    count = 1 ifTrue: [ generator close ].
    ^ value
  )

  lookAtSenders = (
    (thisContext sender stackOfSize: 3) do: [ :each |
      self see: each lineNumber.
      1 to: each numTemps do: [ :i |
        (each tempAt: i) isInteger ifTrue: [ self see: (each tempAt: i) ] ] ].
    ^ 1
  )
  "A block has only the outer variables that it uses."
  set: name to: value if: condition = (
    | context |
    context := thisContext sender.
    (context tempNames includes: name) ifTrue: [
      context tempNamed: name put: (condition ifTrue: [ value ] ifFalse: [ context tempNamed: name ]) ]
  )

  "An Item that an earlier round has made, and that has no hash yet; and those that came before it."
  untouched = ( taken = stock size ifTrue: [ self restock ]. ^ stock at: (taken := taken + 1) )
  recent: index = ( ^ stock at: taken - index + 1 )
  restock = ( stock := (1 to: 40) collect: [ :i | Item new ]. taken := 4 )

  "When a Token dies depends on the heap's options, so only a census, which collects, may tell."
  keep: index = ( weak at: index put: (kept at: index put: Token new; at: index) )
  drop: index = ( weak at: index + 4 put: (kept at: index). kept at: index put: Token new )
  isKept: index = ( ^ (kept at: index) notNil and: [ (weak at: index) == (kept at: index) ] )
  watch: index = (
    ephemerons size < 40 ifTrue: [
      kept at: index put: Key new.
      ephemerons append: ((Ephemeron key: (kept at: index) value: { kept at: index })
        onMourn: [ :ephemeron | mourned := mourned + ephemeron value size ]) ]
  )
  census = (
    system fullGC.
    weak do: [ :each | self see: each ].
    self see: mourned; see: Token allInstances size
  )
)
Token = ( )
Key = ( )
Item = ( )
Note = Exception ( )
Fault = Error ( )
L0 = Layer ( )
L1 = Layer ( )
L2 = Layer ( )

"`digest` is an Integer that stands for a value. `tame` keeps values small, and `bounded` does that
 for a remainder, which is small already unless it is a Fraction. `index` is from 1 to 4."
Object extend (
  digest = ( ^ self class name hashcode )
  brief = ( ^ self class name hashcode )
  tame = ( ^ 2 )
  bounded = ( ^ self tame )
  index = ( ^ 1 )
)
Integer extend (
  digest = ( ^ self % 1000000007 )
  brief = ( ^ self digest )
  tame = ( ^ self < 99999999999999999999 && (self > -99999999999999999999) ifTrue: [ self ] ifFalse: [ self % 1009 ] )
  bounded = ( ^ self )
  index = ( ^ self & 3 + 1 )
)
Fraction extend (
  digest = ( ^ self numerator digest * 7 + self denominator digest )
  brief = ( ^ self digest )
  tame = ( ^ (self denominator < 1e10 and: [ self abs < 1e20 ]) ifTrue: [ self ] ifFalse: [ self floor tame ] )
  index = ( ^ self numerator index )
)
Float extend (
  digest = ( ^ self asString hashcode )
  brief = ( ^ self digest )
  tame = ( ^ (self < 1.0e30 and: [ self > -1.0e30 ]) ifTrue: [ self ] ifFalse: [ 0.75 ] )
  bounded = ( ^ self )
  index = ( ^ self > 1.0 ifTrue: [ 2 ] ifFalse: [ 3 ] )
)
Character extend ( digest = ( ^ self value ) )
String extend (
  digest = ( ^ self hashcode )
  short = ( ^ self size > 12 ifTrue: [ self copyFrom: 3 to: 8 ] ifFalse: [ self ] )
  writable = ( ^ self isReadOnlyObject ifTrue: [ String withAll: self ] ifFalse: [ self ] )
)
Array extend (
  digest = ( ^ self inject: 0 into: [ :sum :each | sum * 3 + each brief ] )
  each: block = ( 1 to: self size do: [ :i | block value: (self at: i) ] )
)

"`trimmed` keeps a collection small. `has:` and `put:` are the same for all that hash their keys."
Collection extend (
  digest = ( ^ self inject: self size into: [ :sum :each | sum * 3 + each brief % 1000000007 ] )
  trimmed = ( self size > 6 ifTrue: [ self removeFirst; removeFirst; removeFirst ] )
)
Set extend (
  trimmed = ( self size > 6 ifTrue: [ self removeAll: (self asArray first: 3) ] )
  has: key = ( ^ self includes: key )
  put: key = ( self add: key; trimmed )
)
Dictionary extend (
  digest = ( ^ self associations digest % 1000000007 )
  trimmed = ( self size > 6 ifTrue: [ (self keys first: 3) do: [ :key | self removeKey: key ] ] )
  has: key = ( ^ self includesKey: key )
  put: key = ( self at: key put: self size; trimmed )
)
Association extend ( brief = ( ^ self key brief + self value brief ) )
WriteStream extend (
  digest = ( ^ self contents digest )
  trimmed = ( self position > 24 ifTrue: [ self reset ] )
)
