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

  "After any equal elements, so that a queue is fair."
  add: object = (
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
    ^ self insert: object at: low - firstIndex + 1
  )
  "Sorting afresh pays only if many elements come."
  addAll: others = (
    | scratch |
    others size * 3 > self size
      ifTrue: [ scratch := (self asNewArray , others) mergeSortedBy: sortBlock ]
      ifFalse: [
        scratch := (SortedCollection sortBlock: sortBlock) setContents: self asNewArray.
        others do: [ :each | scratch add: each ] ].
    self setContents: scratch asArray.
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
