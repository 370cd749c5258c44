"A sequence that grows at both ends. Its elements are those of array from firstIndex to lastIndex."
OrderedCollection = SequenceableCollection (
  | array firstIndex lastIndex |
  setCapacity: capacity = ( array := Array new: capacity. firstIndex := 1. lastIndex := 0 )
  setContents: anArray = ( array := anArray. firstIndex := 1. lastIndex := anArray size )
  postCopy = (
    array size > (4 * self size + 64)
      ifTrue: [ self setContents: self asNewArray ]
      ifFalse: [ array := array shallowCopy ]
  )

  size = ( ^ lastIndex - firstIndex + 1 )
  isEmpty = ( ^ lastIndex < firstIndex )
  capacity = ( ^ array size )
  at: index = (
    (index < 1 or: [ index + firstIndex - 1 > lastIndex ]) ifTrue: [ ^ self errorIndex: index ].
    ^ array at: index + firstIndex - 1
  )
  at: index put: object = (
    (index < 1 or: [ index + firstIndex - 1 > lastIndex ]) ifTrue: [ ^ self errorIndex: index ].
    ^ array at: index + firstIndex - 1 put: object
  )
  "An element that is nil counts as absent."
  at: index ifAbsentPut: block = (
    index - self size timesRepeat: [ self addLast: nil ].
    ^ (self at: index) ifNil: [ self at: index put: block value ]
  )

  "Enumerating and copying"
  do: block = ( firstIndex to: lastIndex do: [ :i | block value: (array at: i) ] )
  reverseDo: block = ( lastIndex downTo: firstIndex do: [ :i | block value: (array at: i) ] )
  indexOf: object startingAt: start = (
    start < 1 ifTrue: [ ^ self errorIndex: start ].
    start + firstIndex - 1 to: lastIndex do: [ :i |
      (array at: i) = object ifTrue: [ ^ i - firstIndex + 1 ] ].
    ^ 0
  )
  select: test = (
    | chosen |
    chosen := self copyEmpty.
    firstIndex to: lastIndex do: [ :i |
      | each |
      each := array at: i.
      (test value: each) ifTrue: [ chosen addNoSort: each ] ].
    ^ chosen
  )
  copyEmpty = ( ^ self species new )
  copyHolding: elements = ( ^ self copyEmpty addAll: elements; yourself )
  copyFrom: start to: end = (
    start > end ifTrue: [ ^ self shallowCopy setCapacity: 0 ].
    start < 1 ifTrue: [ ^ self errorIndex: start ].
    end > self size ifTrue: [ ^ self errorIndex: end ].
    ^ self shallowCopy
      setContents: (array copyFrom: start + firstIndex - 1 to: end + firstIndex - 1)
  )
  copyWith: object = ( ^ self copy add: object; yourself )
  , others = ( ^ self copy addAll: others; yourself )
  asNewArray = ( ^ array copyFrom: firstIndex to: lastIndex )

  "Adding"
  add: object = ( ^ self addLast: object )
  addLast: object = ( ^ self addNoSort: object )
  addNoSort: object = (
    lastIndex = array size ifTrue: [ self makeRoomAtLast ].
    ^ array at: (lastIndex := lastIndex + 1) put: object
  )
  addFirst: object = (
    firstIndex = 1 ifTrue: [ self makeRoomAtFirst ].
    ^ array at: (firstIndex := firstIndex - 1) put: object
  )
  addAll: others = ( ^ self addAllLast: others )
  addAllLast: others = ( (self snapshotOf: others) do: [ :each | self addLast: each ]. ^ others )
  addAllFirst: others = ( others asArray reverseDo: [ :each | self addFirst: each ]. ^ others )
  add: object before: other = ( ^ self add: object beforeIndex: (self indexOfPresent: other) )
  add: object after: other = ( ^ self add: object afterIndex: (self indexOfPresent: other) )
  indexOfPresent: object = ( ^ self indexOf: object ifAbsent: [ self errorNotFound: object ] )
  add: object afterIndex: index = ( ^ self add: object beforeIndex: index + 1 )
  add: object beforeIndex: index = (
    (index isInteger and: [ index between: 1 and: self size + 1 ])
      ifFalse: [ ^ self errorIndex: index ].
    ^ self insert: object at: index
  )
  "The slot is an index of array."
  insert: object before: slot = ( ^ self add: object beforeIndex: slot - firstIndex + 1 )
  "Moves the elements on whichever side has fewer."
  insert: object at: index = (
    index + index <= self size
      ifTrue: [
        firstIndex = 1 ifTrue: [ self makeRoomAtFirst ].
        firstIndex := firstIndex - 1.
        self moveDownFrom: firstIndex + 1 to: firstIndex + index - 1 ]
      ifFalse: [
        lastIndex = array size ifTrue: [ self makeRoomAtLast ].
        self moveUpFrom: firstIndex + index - 1 to: lastIndex.
        lastIndex := lastIndex + 1 ].
    ^ array at: firstIndex + index - 1 put: object
  )
  moveDownFrom: start to: end = (
    end - start > 16
      ifTrue: [ array moveFrom: start to: end by: -1 ]
      ifFalse: [ start to: end do: [ :i | array at: i - 1 put: (array at: i) ] ]
  )
  moveUpFrom: start to: end = (
    end - start > 16
      ifTrue: [ array moveFrom: start to: end by: 1 ]
      ifFalse: [ end downTo: start do: [ :i | array at: i + 1 put: (array at: i) ] ]
  )
  makeRoomAtFirst = ( self makeRoomBefore: self size // 2 + 2 )
  "The elements keep their places, for a do: that is under way, unless much has been removed."
  makeRoomAtLast = ( self makeRoomBefore: (firstIndex - 1 min: self size // 2 + 2) )
  makeRoomBefore: gap = (
    | size |
    size := lastIndex - firstIndex + 1.
    array := (Array new: (2 * size + 4 max: (array size min: 64)))
      replaceFrom: gap + 1 to: gap + size with: array startingAt: firstIndex.
    firstIndex := gap + 1.
    lastIndex := gap + size
  )

  "Removing"
  removeFirst = (
    | object |
    lastIndex < firstIndex ifTrue: [ ^ self errorEmptyCollection ].
    object := array at: firstIndex.
    array at: firstIndex put: nil.
    firstIndex := firstIndex + 1.
    ^ object
  )
  removeLast = (
    | object |
    lastIndex < firstIndex ifTrue: [ ^ self errorEmptyCollection ].
    object := array at: lastIndex.
    array at: lastIndex put: nil.
    lastIndex := lastIndex - 1.
    ^ object
  )
  removeFirst: count = (
    count > self size ifTrue: [ ^ self errorIndex: count ].
    ^ (Array new: count) putAll: [ self removeFirst ]
  )
  removeLast: count = (
    count > self size ifTrue: [ ^ self errorIndex: count ].
    ^ ((Array new: count) putAll: [ self removeLast ]) reversed
  )
  removeAt: index = (
    | object |
    object := self at: index.
    index + index <= self size
      ifTrue: [
        self moveUpFrom: firstIndex to: firstIndex + index - 2.
        array at: firstIndex put: nil.
        firstIndex := firstIndex + 1 ]
      ifFalse: [
        self moveDownFrom: firstIndex + index to: lastIndex.
        array at: lastIndex put: nil.
        lastIndex := lastIndex - 1 ].
    ^ object
  )
  remove: object ifAbsent: absent = (
    | index |
    index := self indexOf: object startingAt: 1.
    index = 0 ifTrue: [ ^ absent value ].
    self removeAt: index.
    ^ object
  )
  removeAllSuchThat: test = ( self setContents: (self asNewArray reject: test) )
  removeDuplicates = ( self setContents: self copyWithoutDuplicates )
  removeAll = ( self setCapacity: 4 )
  reset = ( self removeAll )
  ----
  new = ( ^ self new: 4 )
  new: capacity = ( ^ (self basicNew setCapacity: capacity) initialize; yourself )
  ofSize: count = ( ^ (self new: 0) setContents: (Array new: count) )
  new: count withAll: object = ( ^ (self new: 0) setContents: (Array new: count withAll: object) )
)
