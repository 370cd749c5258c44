Collection extend (
  "An empty collection has no sum, since nothing tells which kind of zero that would be."
  sum = ( ^ self injectFirstInto: [ :sum :each | sum + each ] )
  sum: block = ( ^ self sum: block ifEmpty: [ 0 ] )
  sum: block ifEmpty: emptyBlock = (
    | sum |
    self do: [ :each |
      sum := sum ifNil: [ block value: each ] ifNotNil: [ sum + (block value: each) ] ].
    ^ sum ifNil: [ emptyBlock value ]
  )
  sumNumbers = ( ^ self inject: 0 into: [ :sum :each | sum + each ] )
  sumNumbers: block = ( ^ self inject: 0 into: [ :sum :each | sum + (block value: each) ] )
  detectSum: block = ( ^ self sumNumbers: block )
  max = ( ^ self injectFirstInto: [ :most :each | most max: each ] )
  min = ( ^ self injectFirstInto: [ :least :each | least min: each ] )
  max: block = ( ^ self isEmpty ifFalse: [ (self collect: block as: Array) max ] )
  range = ( ^ self max - self min )
  average = ( ^ self sum / self size )
  averageIfEmpty: block = ( ^ self isEmpty ifTrue: [ block value ] ifFalse: [ self average ] )
  median = ( ^ self emptyCheck asSortedCollection median )
  "Of a sample, and not of a whole population."
  stdev = (
    | mean |
    self size = 1 ifTrue: [ ^ 0 ].
    mean := self average.
    ^ ((self sum: [ :each | (each - mean) squared ]) / (self size - 1)) sqrt
  )

  "Element by element, with a number or with a sequence of the same size"
  + other = ( ^ other adaptToCollection: self andSend: #+ )
  - other = ( ^ other adaptToCollection: self andSend: #- )
  * other = ( ^ other adaptToCollection: self andSend: #* )
  / other = ( ^ other adaptToCollection: self andSend: #/ )
  // other = ( ^ other adaptToCollection: self andSend: #// )
  \\ other = ( ^ other adaptToCollection: self andSend: #\\ )
  raisedTo: other = ( ^ other adaptToCollection: self andSend: #raisedTo: )
  adaptToCollection: collection andSend: selector = (
    (collection isSequenceable and: [ self isSequenceable ]) ifFalse: [
      ^ self error: 'arithmetic on two collections needs both to be sequences' ].
    ^ collection with: self collect: [ :a :b | a perform: selector with: b ]
  )
  adaptToNumber: receiver andSend: selector = (
    ^ self collect: [ :each | receiver perform: selector with: each ]
  )
  adaptToPoint: receiver andSend: selector = ( ^ self adaptToNumber: receiver andSend: selector )

  roundTo: quantum = ( ^ self collect: [ :each | each roundTo: quantum ] )
  abs = ( ^ self collect: [ :each | each abs ] )
  negated = ( ^ self collect: [ :each | each negated ] )
  reciprocal = ( ^ self collect: [ :each | each reciprocal ] )
  squared = ( ^ self collect: [ :each | each squared ] )
  sqrt = ( ^ self collect: [ :each | each sqrt ] )
  sign = ( ^ self collect: [ :each | each sign ] )
  floor = ( ^ self collect: [ :each | each floor ] )
  ceiling = ( ^ self collect: [ :each | each ceiling ] )
  rounded = ( ^ self collect: [ :each | each rounded ] )
  truncated = ( ^ self collect: [ :each | each truncated ] )
  exp = ( ^ self collect: [ :each | each exp ] )
  ln = ( ^ self collect: [ :each | each ln ] )
  log = ( ^ self collect: [ :each | each log ] )
  sin = ( ^ self collect: [ :each | each sin ] )
  cos = ( ^ self collect: [ :each | each cos ] )
  tan = ( ^ self collect: [ :each | each tan ] )
  arcSin = ( ^ self collect: [ :each | each arcSin ] )
  arcCos = ( ^ self collect: [ :each | each arcCos ] )
  arcTan = ( ^ self collect: [ :each | each arcTan ] )
  degreeSin = ( ^ self collect: [ :each | each degreeSin ] )
  degreeCos = ( ^ self collect: [ :each | each degreeCos ] )
)

SequenceableCollection extend (
  @ others = ( ^ self with: others collect: [ :x :y | x @ y ] )
  closeTo: others = (
    self with: others do: [ :a :b | (a closeTo: b) ifFalse: [ ^ false ] ].
    ^ true
  )
  closeTo: others precision: precision = (
    self with: others do: [ :a :b | (a closeTo: b precision: precision) ifFalse: [ ^ false ] ].
    ^ true
  )
)
