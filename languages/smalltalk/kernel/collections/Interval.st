"Numbers at equal steps. They are computed, and not stored."
Interval = SequenceableCollection (
  | start stop step |
  setFrom: first to: last by: increment = (
    increment = 0 ifTrue: [ ^ DomainError signal: 'the step of an Interval cannot be zero' ].
    start := first.
    stop := last.
    step := increment
  )
  from: first to: last by: increment = ( self setFrom: first to: last by: increment )
  species = ( ^ Array )
  isInterval = ( ^ true )

  size = ( ^ self isEmpty ifTrue: [ 0 ] ifFalse: [ (stop - start) // step + 1 ] )
  isEmpty = ( ^ step > 0 ifTrue: [ start > stop ] ifFalse: [ start < stop ] )
  first = ( ^ start )
  last = ( ^ (stop - start) // step * step + start )
  stop = ( ^ stop )
  increment = ( ^ step )
  extent = ( ^ stop - start )
  at: index = (
    (index isInteger and: [ index >= 1 and: [ index <= self size ] ])
      ifFalse: [ ^ self errorIndex: index ].
    ^ index - 1 * step + start
  )
  at: index put: object = ( ^ self error: 'an Interval cannot be changed' )
  add: object = ( ^ self shouldNotImplement )
  sort: isInOrder = ( ^ self shouldNotImplement )

  "Each element is a product, since the error of a Float would grow in a running sum."
  do: block = ( 0 to: self size - 1 do: [ :i | block value: i * step + start ] )
  reverseDo: block = ( self size - 1 downTo: 0 do: [ :i | block value: i * step + start ] )
  collect: block = (
    | results |
    results := self species new: self size.
    1 to: results size do: [ :i | results at: i put: (block value: i - 1 * step + start) ].
    ^ results
  )
  asNewArray = (
    | array |
    array := Array new: self size.
    1 to: array size do: [ :i | array at: i put: i - 1 * step + start ].
    ^ array
  )

  rangeIncludes: aNumber = (
    ^ step > 0
      ifTrue: [ aNumber between: start and: stop ]
      ifFalse: [ aNumber between: stop and: start ]
  )
  "A Float counts as an element if it is within a hundred-millionth of a step from one."
  indexOf: object startingAt: first = (
    | steps index |
    (object isNumber and: [ self rangeIncludes: object ]) ifFalse: [ ^ 0 ].
    steps := object - start / step.
    index := steps rounded + 1.
    (steps isInteger or: [ steps isFloat and: [ (steps + 1 - index) abs < 1.0e-8 ] ])
      ifFalse: [ ^ 0 ].
    ^ (index between: first and: self size) ifTrue: [ index ] ifFalse: [ 0 ]
  )

  + other = (
    ^ other isNumber ifTrue: [ start + other to: stop + other by: step ] ifFalse: [ super + other ]
  )
  - other = (
    ^ other isNumber ifTrue: [ start - other to: stop - other by: step ] ifFalse: [ super - other ]
  )
  sum = ( ^ self isEmpty ifTrue: [ 0 ] ifFalse: [ start + self last * self size / 2 ] )
  sorted = ( ^ step > 0 ifTrue: [ self copy ] ifFalse: [ self last to: start by: step negated ] )

  isSelfEvaluating = ( ^ self class == Interval )
  printOn: stream = (
    stream nextPut: $(; print: start; nextPutAll: ' to: '; print: stop.
    step = 1 ifFalse: [ stream nextPutAll: ' by: '; print: step ].
    stream nextPut: $)
  )
  storeOn: stream = ( self printOn: stream )
  ----
  from: start to: stop = ( ^ self from: start to: stop by: 1 )
  from: start to: stop by: step = ( ^ self new setFrom: start to: stop by: step )
  withAll: elements = (
    | numbers interval |
    numbers := elements asArray.
    numbers isEmpty ifTrue: [ ^ self from: 1 to: 0 ].
    interval := self
      from: numbers first
      to: numbers last
      by: (numbers size = 1 ifTrue: [ 1 ] ifFalse: [ numbers second - numbers first ]).
    (interval hasEqualElements: numbers) ifFalse: [
      ^ self error: 'the numbers are not at equal steps' ].
    ^ interval
  )
  streamSpecies = ( ^ Array )
  newFromArray: elements = ( ^ self withAll: elements )
)

Object extend ( isInterval = ( ^ false ) )
