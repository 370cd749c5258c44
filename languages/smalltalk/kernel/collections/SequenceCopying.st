SequenceableCollection extend (
  "A new sequence of the receiver's kind, to be filled by at:put:."
  blankOfSize: count = ( ^ self species ofSize: count )
  "Its elements are what the block answers for their indices."
  copyOfSize: count by: block = (
    | copy |
    copy := self blankOfSize: count.
    1 to: count do: [ :i | copy at: i put: (block value: i) ].
    ^ copy
  )
  copyHolding: elements = ( ^ self species withAll: elements )
  copyEmpty = ( ^ self blankOfSize: 0 )
  asNewArray = (
    ^ (Array new: self size) replaceFrom: 1 to: self size with: self startingAt: 1
  )
  reversed = ( ^ self copyOfSize: self size by: [ :i | self atLast: i ] )
  reverse = ( ^ self reversed )

  "Parts"
  copyFrom: start to: end = (
    | count |
    count := end - start + 1.
    count < 0 ifTrue: [ ^ self errorIndex: (end < 0 ifTrue: [ end ] ifFalse: [ start ]) ].
    ^ (self blankOfSize: count) replaceFrom: 1 to: count with: self startingAt: start; yourself
  )
  first: count = ( ^ self copyFrom: 1 to: count )
  last: count = ( ^ self copyFrom: self size - count + 1 to: self size )
  takeFirst: count = ( ^ self first: (count min: self size) )
  truncatedToSize: count = ( ^ self size > count ifTrue: [ self first: count ] ifFalse: [ self ] )
  allButFirst = ( ^ self allButFirst: 1 )
  allButLast = ( ^ self allButLast: 1 )
  allButFirst: count = ( ^ self copyFrom: count + 1 to: self size )
  allButLast: count = ( ^ self copyFrom: 1 to: self size - count )
  copyWithoutFirst = ( ^ self allButFirst )
  copyAfter: object = ( ^ self allButFirst: (self indexOf: object ifAbsent: [ self size ]) )
  copyAfterLast: object = ( ^ self allButFirst: (self lastIndexOf: object ifAbsent: [ self size ]) )
  copyUpTo: object = ( ^ self first: (self indexOf: object ifAbsent: [ self size + 1 ]) - 1 )
  copyUpToLast: object = (
    ^ self first: (self lastIndexOf: object ifAbsent: [ self size + 1 ]) - 1
  )
  copyUpThrough: object = ( ^ self first: (self indexOf: object ifAbsent: [ self size ]) )
  difference: others = ( ^ self copyWithoutAll: others )

  "With more, fewer or other elements"
  , others = ( ^ self copyReplaceFrom: self size + 1 to: self size with: others )
  copyWith: object = ( ^ (self grownBy: 1) atLast: 1 put: object; yourself )
  copyWithFirst: object = ( ^ self copyReplaceFrom: 1 to: 0 with: { object } )
  copyWithoutIndex: index = ( ^ self copyReplaceFrom: index to: index with: #() )
  grownBy: count = (
    ^ (self blankOfSize: self size + count)
      replaceFrom: 1 to: self size with: self startingAt: 1;
      yourself
  )
  "An empty range, whose end is just before its start, makes this an insertion."
  copyReplaceFrom: start to: end with: others = (
    | inserted rest size |
    (start < 1 or: [ start > (end + 1) ]) ifTrue: [ ^ self errorIndex: start ].
    end > self size ifTrue: [ ^ self errorIndex: end ].
    inserted := others isSequenceable ifTrue: [ others ] ifFalse: [ others asArray ].
    rest := start + inserted size.
    size := rest - 1 + self size - end.
    ^ (self blankOfSize: size)
      replaceFrom: 1 to: start - 1 with: self startingAt: 1;
      replaceFrom: start to: rest - 1 with: inserted startingAt: 1;
      replaceFrom: rest to: size with: self startingAt: end + 1;
      yourself
  )
  copyReplaceAll: old with: others = (
    | results |
    results := OrderedCollection new.
    old split: self indicesDo: [ :start :end |
      start > 1 ifTrue: [ results addAll: others ].
      self from: start to: end do: [ :each | results addLast: each ] ].
    ^ self copyHolding: results
  )
  forceTo: count paddingWith: object = (
    ^ self copyOfSize: count by: [ :i | self at: i ifAbsent: [ object ] ]
  )
  forceTo: count paddingStartWith: object = (
    | padding |
    padding := count - self size max: 0.
    ^ self copyOfSize: count by: [ :i | self at: i - padding ifAbsent: [ object ] ]
  )
)

"Storing a wide character into a String that is not wide takes a become, which this avoids."
String extend (
  copyOfSize: count by: block = ( ^ String withAll: ((1 to: count) collect: block) )
)
