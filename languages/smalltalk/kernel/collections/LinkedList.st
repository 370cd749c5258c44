"A chain of Links. Any other object is added in a ValueLink of its own.

 The list remembers the link that it last found by index, so that a loop over the indices takes
 linear time. Whatever changes the chain must send noteGrowthBy:."
LinkedList = SequenceableCollection (
  | firstLink lastLink countOfLinks cursorLink cursorIndex |
  noteGrowthBy: count = ( countOfLinks := self size + count. cursorLink := nil )
  species = ( ^ Array )
  postCopy = (
    | link |
    link := firstLink.
    self removeAll.
    [ link == nil ] whileFalse: [ self addLast: link copy. link := link nextLink ]
  )

  size = ( ^ countOfLinks ifNil: [ 0 ] )
  isEmpty = ( ^ firstLink == nil )
  firstLink = ( self emptyCheck. ^ firstLink )
  lastLink = ( self emptyCheck. ^ lastLink )
  first = ( ^ self firstLink value )
  last = ( ^ self lastLink value )
  at: index = ( ^ (self linkAt: index) value )
  at: index put: object = (
    | old new |
    old := self linkAt: index.
    new := object asLink.
    old == new ifTrue: [ ^ object ].
    (old class == ValueLink and: [ new ~~ object ])
      ifTrue: [ old value: object ]
      ifFalse: [ self add: new afterLink: old; removeLink: old ].
    ^ object
  )
  linkAt: index = ( ^ self linkAt: index ifAbsent: [ self errorIndex: index ] )
  linkAt: index ifAbsent: absent = (
    (index isInteger and: [ index between: 1 and: self size ]) ifFalse: [ ^ absent value ].
    (cursorLink == nil or: [ cursorIndex > index ])
      ifTrue: [ cursorIndex := 1. cursorLink := firstLink ].
    [ cursorIndex < index ] whileTrue: [
      cursorLink := cursorLink nextLink.
      cursorIndex := cursorIndex + 1 ].
    ^ cursorLink
  )
  linkOf: object = ( ^ self linkOf: object ifAbsent: [ self errorNotFound: object ] )
  linkOf: object ifAbsent: absent = (
    self linksDo: [ :link | (link == object or: [ link value = object ]) ifTrue: [ ^ link ] ].
    ^ absent value
  )
  includes: object = ( self linkOf: object ifAbsent: [ ^ false ]. ^ true )
  "Answers nil for the first link."
  linkBefore: link ifAbsent: absent = (
    link == firstLink ifTrue: [ ^ nil ].
    self linksDo: [ :each | each nextLink == link ifTrue: [ ^ each ] ].
    ^ absent value
  )

  "Enumerating and copying"
  linksDo: block = (
    | link |
    link := firstLink.
    [ link == nil ] whileFalse: [ block value: link. link := link nextLink ]
  )
  do: block = ( self linksDo: [ :link | block value: link value ] )
  reverseDo: block = ( self asArray reverseDo: block )
  reversed = ( ^ self asArray reversed )
  collect: block = ( ^ self collect: block into: self class new )
  select: test = ( ^ self class withAll: (self asArray select: test) )
  copyWith: object = ( ^ self copy add: object; yourself )
  sort: isInOrder = (
    | links |
    links := OrderedCollection new.
    self linksDo: [ :link | links addLast: link ].
    links sort: [ :a :b |
      isInOrder
        ifNil: [ a value <= b value ]
        ifNotNil: [ isInOrder value: a value value: b value ] ].
    self removeAll; addAll: links
  )
  sorted: isInOrder = ( ^ self copy sort: isInOrder )
  swap: i with: j = (
    | links |
    ((self linkAt: i) class == ValueLink and: [ (self linkAt: j) class == ValueLink ])
      ifTrue: [ ^ super swap: i with: j ].
    links := (Interval from: 1 to: self size) collect: [ :index | self linkAt: index ].
    self removeAll; addAll: (links swap: i with: j)
  )

  "Adding. These answer the link."
  add: object = ( ^ self addLast: object )
  addFirst: object = ( ^ self add: object afterLink: nil )
  addLast: object = ( ^ self add: object afterLink: lastLink )
  add: object after: other = ( ^ self add: object afterLink: (self linkOf: other) )
  add: object before: other = ( ^ self add: object beforeLink: (self linkOf: other) )
  add: object beforeLink: link = (
    ^ self add: object afterLink: (self linkBefore: link ifAbsent: [ ^ self errorNotFound: link ])
  )
  add: object afterLink: previous = (
    | link |
    link := object asLink.
    previous
      ifNil: [ link nextLink: firstLink. firstLink := link ]
      ifNotNil: [ link nextLink: previous nextLink. previous nextLink: link ].
    previous == lastLink ifTrue: [ lastLink := link ].
    self noteGrowthBy: 1.
    ^ link
  )
  "Adding a link changes the chain that it came from."
  snapshotOf: others = ( ^ others asArray )

  "Removing"
  removeFirst = ( ^ (self removeLink: self firstLink) nextLink: nil; value )
  removeLast = ( ^ (self removeLink: self lastLink) value )
  remove: object ifAbsent: absent = (
    self removeLink: (self linkOf: object ifAbsent: [ ^ absent value ]).
    ^ object
  )
  removeLink: link = ( ^ self removeLink: link ifAbsent: [ self errorNotFound: link ] )
  "The link keeps its successor, so that a do: which is at it can go on."
  removeLink: link ifAbsent: absent = (
    | previous |
    previous := self linkBefore: link ifAbsent: [ ^ absent value ].
    previous ifNil: [ firstLink := link nextLink ] ifNotNil: [ previous nextLink: link nextLink ].
    link == lastLink ifTrue: [ lastLink := previous ].
    self noteGrowthBy: -1.
    ^ link
  )
  removeAllSuchThat: test = (
    | kept |
    kept := OrderedCollection new.
    self linksDo: [ :link | (test value: link value) ifFalse: [ kept addLast: link ] ].
    self removeAll; addAll: kept
  )
  removeAll = ( firstLink := lastLink := countOfLinks := cursorLink := nil )
  ----
  new: capacity = ( ^ self new )
)

Stack = LinkedList (
  push: object = ( self addFirst: object. ^ object )
  pop = ( ^ self removeFirst )
  top = ( ^ self first )
)

Link = Object (
  | nextLink |
  nextLink = ( ^ nextLink )
  nextLink: link = ( ^ nextLink := link )
  asLink = ( ^ self )
  ----
  nextLink: link = ( ^ self new nextLink: link; yourself )
)

ValueLink = Link (
  | value |
  value = ( ^ value )
  value: anObject = ( value := anObject )
  = other = (
    ^ self species == other species and: [ value = other value and: [ nextLink == other nextLink ] ]
  )
  hash = ( ^ value hash )
  printOn: stream = ( stream nextPutAll: 'ValueLink('; print: value; nextPut: $) )
  ----
  value: value = ( ^ self new value: value )
)

Object extend ( asLink = ( ^ ValueLink value: self ) )
