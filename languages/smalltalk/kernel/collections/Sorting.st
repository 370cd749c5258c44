"Sorting is stable if the block answers true for equal elements. In place of a block, nil means <=."
Collection extend (
  mergeSortedBy: isInOrder = (
    | sorted |
    sorted := self asNewArray.
    sorted shallowCopy
      mergeFrom: 1 to: sorted size into: sorted by: (isInOrder ifNil: [ [ :a :b | a <= b ] ]).
    ^ sorted
  )
)

Array extend (
  "Both Arrays start with the same elements in this range, and change roles at each level."
  mergeFrom: start to: end into: target by: isInOrder = (
    | middle left right |
    start >= end ifTrue: [ ^ self ].
    middle := (start + end) // 2.
    target mergeFrom: start to: middle into: self by: isInOrder.
    target mergeFrom: middle + 1 to: end into: self by: isInOrder.
    left := start.
    right := middle + 1.
    start to: end do: [ :next |
      (right > end or: [
          left <= middle and: [ isInOrder value: (self at: left) value: (self at: right) ] ])
        ifTrue: [ target at: next put: (self at: left). left := left + 1 ]
        ifFalse: [ target at: next put: (self at: right). right := right + 1 ] ]
  )
)

SequenceableCollection extend (
  sort = ( self sort: nil )
  "The block may never return, so the receiver changes only after the last comparison, and then
   wholly, even if Ctrl-C comes between."
  sort: isInOrder = (
    | sorted store |
    self size < 2 ifTrue: [ ^ self ].
    self at: 1 put: (self at: 1).  "What cannot be changed says so here, and only once."
    sorted := self mergeSortedBy: isInOrder.
    store := [ 1 to: sorted size do: [ :i | self at: i put: (sorted at: i) ] ].
    store ifCurtailed: store
  )
  sorted: isInOrder = ( ^ self copyHolding: (self mergeSortedBy: isInOrder) )
  isSorted = ( ^ self isSortedBy: [ :a :b | a <= b ] )
  isSortedBy: isInOrder = (
    self overlappingPairsDo: [ :a :b | (isInOrder value: a value: b) ifFalse: [ ^ false ] ].
    ^ true
  )

  shuffle = ( self shuffleBy: SharedRandom globalGenerator )
  shuffleBy: generator = (
    self size downTo: 2 do: [ :i | self swap: i with: (generator nextInteger: i) ]
  )
  shuffled = ( ^ self shuffledBy: SharedRandom globalGenerator )
  shuffledBy: generator = ( ^ (self collect: [ :each | each ]) shuffleBy: generator )
)
