"Keeps its elements in the order of a block, which is <= unless it is given another. If the block
 fails or returns with ^, the collection is as it was."
SortedCollection = OrderedCollection (
  | sortBlock |
  sortBlock = ( ^ sortBlock )
  sortBlock: isInOrder = (
    self isEmpty ifFalse: [ self setContents: (self mergeSortedBy: isInOrder) ].
    sortBlock := isInOrder
  )
  sort: isInOrder = ( self sortBlock: isInOrder )
  sorted: isInOrder = ( ^ self copy sortBlock: isInOrder )
  reSort = ( self sortBlock: sortBlock )

  add: object = ( ^ self insert: object at: (self indexForInserting: object) )
  "After any equal elements, so that a queue is fair."
  indexForInserting: object = (
    | low high |
    low := firstIndex.
    high := lastIndex.
    [ low <= high ] whileTrue: [
      | middle |
      middle := low + high bitShift: -1.
      (sortBlock
          ifNil: [ (array at: middle) <= object ]
          ifNotNil: [ sortBlock value: (array at: middle) value: object ])
        ifTrue: [ low := middle + 1 ]
        ifFalse: [ high := middle - 1 ] ].
    ^ low - firstIndex + 1
  )
  "Sorting afresh pays only if many elements come. Either way the block has run before any is added."
  addAll: others = (
    | sorted indices |
    others size * 3 > self size ifTrue: [
      self setContents: ((self asNewArray , others) mergeSortedBy: sortBlock).
      ^ others ].
    sorted := others asArray mergeSortedBy: sortBlock.
    indices := sorted collect: [ :each | self indexForInserting: each ].
    sorted size to: 1 by: -1 do: [ :i | self insert: (sorted at: i) at: (indices at: i) ].
    ^ others
  )
  at: index put: object = ( ^ self shouldNotImplement )
  addFirst: object = ( ^ self shouldNotImplement )
  addLast: object = ( ^ self shouldNotImplement )
  add: object beforeIndex: index = ( ^ self shouldNotImplement )

  "What a block computes from the elements is in no order."
  blankOfSize: count = ( ^ OrderedCollection ofSize: count )
  flatCollect: block = ( ^ self flatCollect: block as: OrderedCollection )
  copyEmpty = ( ^ self species sortBlock: sortBlock )
  copyReplaceFrom: start to: end with: others = (
    ^ self copyHolding: (super copyReplaceFrom: start to: end with: others)
  )

  median = (
    | upper |
    upper := self emptyCheck middle.
    ^ self size odd ifTrue: [ upper ] ifFalse: [ (self at: self size // 2) + upper / 2 ]
  )
  = other = ( ^ super = other and: [ sortBlock = other sortBlock ] )
  ----
  sortBlock: isInOrder = ( ^ self new sortBlock: isInOrder )
  sortUsing: isInOrder = ( ^ self sortBlock: isInOrder )
)
