"A priority queue: element i of array comes before elements 2i and 2i + 1. Elements only ever move
 by swapping, so none is lost if the sort block fails."
Heap = Collection (
  | array tally sortBlock indexUpdateBlock |
  setCapacity: capacity = ( array := Array new: capacity. tally := 0 )
  setContents: anArray = ( array := anArray. tally := anArray size. self reSort )
  postCopy = ( array := array shallowCopy )
  copyEmpty = ( ^ self class sortBlock: sortBlock )

  sortBlock = ( ^ sortBlock )
  sortBlock: isInOrder = ( sortBlock := isInOrder. self reSort )
  "The block is told each element that moves, and its new index."
  indexUpdateBlock: block = ( indexUpdateBlock := block )
  sorts: a before: b = ( ^ sortBlock ifNil: [ a <= b ] ifNotNil: [ sortBlock value: a value: b ] )

  isHeap = ( ^ true )
  size = ( ^ tally )
  first = ( self emptyCheck. ^ array at: 1 )
  do: block = ( 1 to: tally do: [ :i | block value: (array at: i) ] )
  collect: block = ( ^ self asArray collect: block )
  = other = (
    ^ self class == other class and: [
      sortBlock = other sortBlock and: [ (self sorted: sortBlock) = (other sorted: sortBlock) ] ]
  )

  add: object = (
    tally = array size ifTrue: [ array := array grownTo: 2 * tally + 4 ].
    self place: object at: (tally := tally + 1).
    self upHeap: tally.
    ^ object
  )
  removeFirst = ( self emptyCheck. ^ self removeAt: 1 )
  removeFirstOrNil = ( ^ tally = 0 ifFalse: [ self removeAt: 1 ] )
  remove: object ifAbsent: absent = (
    1 to: tally do: [ :i | (array at: i) = object ifTrue: [ ^ self removeAt: i ] ].
    ^ absent value
  )
  removeAll = ( self setCapacity: 4 )
  "The last element fills the gap. It most likely belongs near the bottom, so sinking it all the way
   and letting it rise again takes the fewest comparisons."
  removeAt: index = (
    | object place |
    (index between: 1 and: tally) ifFalse: [ ^ self errorNotFound: index ].
    object := array at: index.
    index < tally ifTrue: [ self place: (array at: tally) at: index ].
    array at: tally put: nil.
    tally := tally - 1.
    index > tally ifTrue: [ ^ object ].
    place := index.
    [ place + place <= tally ] whileTrue: [
      place := self exchange: place with: (self firstChildOf: place) ].
    self upHeap: place.
    ^ object
  )

  "Restoring the order"
  reSort = ( tally // 2 downTo: 1 do: [ :i | self downHeap: i ] )
  fullySort = ( (self sorted: sortBlock) withIndexDo: [ :each :i | self place: each at: i ] )
  upHeap: index = (
    | place |
    place := index.
    [ place > 1 and: [ self sorts: (array at: place) before: (array at: place // 2) ] ]
      whileTrue: [ place := self exchange: place with: place // 2 ]
  )
  downHeap: index = (
    | place child |
    place := index.
    [ place + place <= tally ] whileTrue: [
      child := self firstChildOf: place.
      (self sorts: (array at: place) before: (array at: child)) ifTrue: [ ^ self ].
      place := self exchange: place with: child ]
  )
  firstChildOf: index = (
    | left |
    left := index + index.
    ^ (left < tally and: [ self sorts: (array at: left + 1) before: (array at: left) ])
      ifTrue: [ left + 1 ]
      ifFalse: [ left ]
  )
  exchange: i with: j = (
    array swap: i with: j.
    indexUpdateBlock ifNotNil: [
      indexUpdateBlock value: (array at: i) value: i; value: (array at: j) value: j ].
    ^ j
  )
  place: object at: index = (
    array at: index put: object.
    indexUpdateBlock ifNotNil: [ indexUpdateBlock value: object value: index ]
  )
  ----
  new = ( ^ self new: 4 )
  new: capacity = ( ^ (self basicNew setCapacity: capacity) initialize; yourself )
  sortBlock: isInOrder = ( ^ self new sortBlock: isInOrder )
  withAll: elements = ( ^ self new setContents: elements asNewArray )
  withAll: elements sortBlock: isInOrder = (
    ^ (self sortBlock: isInOrder) setContents: elements asNewArray
  )
)

Object extend ( isHeap = ( ^ false ) )
