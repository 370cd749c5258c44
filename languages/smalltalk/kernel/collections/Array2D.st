"A grid, stored row by row."
Array2D = Collection (
  | numberOfRows numberOfColumns contents |
  rows: rows columns: columns contents: anArray = (
    anArray size = (rows * columns) ifFalse: [ ^ self errorSizeMismatch ].
    numberOfRows := rows.
    numberOfColumns := columns.
    contents := anArray
  )
  postCopy = ( contents := contents copy )

  numberOfRows = ( ^ numberOfRows )
  numberOfColumns = ( ^ numberOfColumns )
  rowCount = ( ^ numberOfRows )
  columnCount = ( ^ numberOfColumns )
  size = ( ^ contents size )
  indexForRow: i andColumn: j = (
    (self hasRow: i column: j) ifFalse: [
      ^ SubscriptOutOfBounds signal: 'row ' , i printString , ', column ' , j printString
          , ' is outside this grid of ' , numberOfRows printString , ' by '
          , numberOfColumns printString ].
    ^ i - 1 * numberOfColumns + j
  )
  hasRow: i column: j = (
    ^ (i between: 1 and: numberOfRows) and: [ j between: 1 and: numberOfColumns ]
  )

  at: i at: j = ( ^ contents at: (self indexForRow: i andColumn: j) )
  at: i at: j put: object = ( ^ contents at: (self indexForRow: i andColumn: j) put: object )
  at: i at: j ifInvalid: object = (
    ^ (self hasRow: i column: j) ifTrue: [ self at: i at: j ] ifFalse: [ object ]
  )
  at: i at: j incrementBy: aNumber = ( ^ self at: i at: j put: (self at: i at: j) + aNumber )
  atAllPut: object = ( contents atAllPut: object )
  atRow: i = ( ^ (1 to: numberOfColumns) collect: [ :j | self at: i at: j ] )
  atColumn: j = ( ^ (1 to: numberOfRows) collect: [ :i | self at: i at: j ] )
  atRow: i put: elements = (
    (1 to: numberOfColumns) with: elements do: [ :j :each | self at: i at: j put: each ].
    ^ elements
  )
  atColumn: j put: elements = (
    (1 to: numberOfRows) with: elements do: [ :i :each | self at: i at: j put: each ].
    ^ elements
  )
  diagonal = ( ^ (1 to: (numberOfRows min: numberOfColumns)) collect: [ :i | self at: i at: i ] )
  add: object = ( ^ self shouldNotImplement )
  remove: object ifAbsent: absent = ( ^ self shouldNotImplement )

  do: block = ( contents do: block )
  indicesDo: block = (
    1 to: numberOfRows do: [ :i | 1 to: numberOfColumns do: [ :j | block value: i value: j ] ]
  )
  withIndicesDo: block = (
    self indicesDo: [ :i :j | block value: (self at: i at: j) value: i value: j ]
  )
  indicesCollect: block = (
    ^ self class rows: numberOfRows columns: numberOfColumns tabulate: block
  )
  withIndicesCollect: block = (
    ^ self indicesCollect: [ :i :j | block value: (self at: i at: j) value: i value: j ]
  )
  collect: block = ( ^ self indicesCollect: [ :i :j | block value: (self at: i at: j) ] )
  with: other collect: block = (
    (self hasShapeOf: other) ifFalse: [ ^ self errorSizeMismatch ].
    ^ self withIndicesCollect: [ :each :i :j | block value: each value: (other at: i at: j) ]
  )
  select: test = ( ^ contents select: test )

  transposed = (
    ^ self class rows: numberOfColumns columns: numberOfRows tabulate: [ :i :j | self at: j at: i ]
  )
  "The product of two matrices, or of a matrix and an Array."
  +* other = (
    other isSequenceable ifTrue: [
      ^ (1 to: numberOfRows) collect: [ :i | ((self atRow: i) * other) sumNumbers ] ].
    numberOfColumns = other numberOfRows ifFalse: [ ^ self errorSizeMismatch ].
    ^ self class rows: numberOfRows columns: other numberOfColumns tabulate: [ :i :j |
      (1 to: numberOfColumns) sumNumbers: [ :k | (self at: i at: k) * (other at: k at: j) ] ]
  )
  adaptToCollection: collection andSend: selector = (
    ^ collection with: self collect: [ :a :b | a perform: selector with: b ]
  )

  hasShapeOf: other = (
    ^ numberOfRows = other numberOfRows and: [ numberOfColumns = other numberOfColumns ]
  )
  = other = (
    ^ self class == other class and: [ (self hasShapeOf: other) and: [ contents = other asArray ] ]
  )
  hash = ( ^ contents hash )
  printOn: stream = (
    self printOnceOn: stream by: [
      stream nextPut: $(.
      (1 to: numberOfRows)
        do: [ :i | (self atRow: i) do: [ :each | stream print: each; space ] ]
        separatedBy: [ stream cr ].
      stream nextPut: $) ]
  )
  ----
  rows: rows columns: columns contents: anArray = (
    ^ self new rows: rows columns: columns contents: anArray
  )
  rows: rows columns: columns = ( ^ self rows: rows columns: columns element: nil )
  rows: rows columns: columns element: object = (
    ^ self rows: rows columns: columns contents: (Array new: rows * columns withAll: object)
  )
  rows: rows columns: columns tabulate: block = (
    | grid |
    grid := self rows: rows columns: columns.
    ^ grid indicesDo: [ :i :j | grid at: i at: j put: (block value: i value: j) ]
  )
  new: count = ( ^ self rows: count columns: count )
  new: count element: object = ( ^ self rows: count columns: count element: object )
  new: count tabulate: block = ( ^ self rows: count columns: count tabulate: block )
  identity: count = ( ^ self new: count tabulate: [ :i :j | i = j ifTrue: [ 1 ] ifFalse: [ 0 ] ] )
)
