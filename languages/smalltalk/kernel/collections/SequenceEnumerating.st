SequenceableCollection extend (
  do: block = ( 1 to: self size do: [ :i | block value: (self at: i) ] )
  reverseDo: block = ( self size downTo: 1 do: [ :i | block value: (self at: i) ] )
  doIndexes: block = ( 1 to: self size do: [ :i | block value: i ] )
  keysDo: block = ( self doIndexes: block )
  from: start to: end do: block = ( start to: end do: [ :i | block value: (self at: i) ] )
  allButFirstDo: block = ( self from: 2 to: self size do: block )
  allButLastDo: block = ( self from: 1 to: self size - 1 do: block )
  withIndexDo: block = ( 1 to: self size do: [ :i | block value: (self at: i) value: i ] )
  reverseWithIndexDo: block = (
    self size downTo: 1 do: [ :i | block value: (self at: i) value: i ]
  )
  keysAndValuesDo: block = ( 1 to: self size do: [ :i | block value: i value: (self at: i) ] )
  bind: block = ( ^ block valueWithArguments: self asArray )

  collect: block = (
    | results |
    results := self blankOfSize: self size.
    1 to: self size do: [ :i | results at: i put: (block value: (self at: i)) ].
    ^ results
  )
  collect: block from: start to: end = ( ^ (self copyFrom: start to: end) collect: block )
  withIndexCollect: block = (
    ^ self copyOfSize: self size by: [ :i | block value: (self at: i) value: i ]
  )
  collectWithIndex: block = ( ^ self withIndexCollect: block )
  select: test = (
    | chosen |
    chosen := OrderedCollection new.
    self do: [ :each | (test value: each) ifTrue: [ chosen addLast: each ] ].
    ^ self copyHolding: chosen
  )
  withIndexSelect: block = (
    | index |
    index := 0.
    ^ self select: [ :each | block value: each value: (index := index + 1) ]
  )

  "A block of n arguments takes the result so far and n - 1 elements."
  reduce: block = ( ^ self reduceLeft: block )
  reduceLeft: block = (
    | result stride |
    stride := self strideToReduceBy: block.
    stride = 1 ifTrue: [ ^ self injectFirstInto: block ].
    result := self first.
    self allButFirst asArray groupsOf: stride atATimeDo: [ :group |
      result := block valueWithArguments: (group copyWithFirst: result) ].
    ^ result
  )
  reduceRight: block = (
    | result stride elements |
    stride := self strideToReduceBy: block.
    elements := self asArray.
    result := self last.
    self size - stride to: 1 by: stride negated do: [ :i |
      result := block valueWithArguments: ((elements copyFrom: i to: i + stride)
        at: stride + 1 put: result; yourself) ].
    ^ result
  )
  strideToReduceBy: block = (
    | stride |
    self emptyCheck.
    stride := block numArgs - 1.
    (stride > 0 and: [ self size - 1 \\ stride = 0 ]) ifFalse: [
      self error: 'a block of ' , block numArgs printString , ' arguments cannot reduce '
          , self size printString , ' elements' ].
    ^ stride
  )

  "Two sequences side by side"
  with: other do: block = (
    self size = other size ifFalse: [ ^ self errorSizeMismatch ].
    1 to: self size do: [ :i | block value: (self at: i) value: (other at: i) ]
  )
  reverseWith: other do: block = (
    self size = other size ifFalse: [ ^ self errorSizeMismatch ].
    self size downTo: 1 do: [ :i | block value: (self at: i) value: (other at: i) ]
  )
  with: other collect: block = (
    self size = other size ifFalse: [ ^ self errorSizeMismatch ].
    ^ self copyOfSize: self size by: [ :i | block value: (self at: i) value: (other at: i) ]
  )
  paddedWith: other do: block = (
    1 to: (self size max: other size) do: [ :i |
      block value: (self at: i ifAbsent: [ nil ]) value: (other at: i ifAbsent: [ nil ]) ]
  )

  "Neighbours. What is left over for an incomplete pair or group is passed over."
  pairsDo: block = (
    1 to: self size // 2 do: [ :i | block value: (self at: i + i - 1) value: (self at: i + i) ]
  )
  pairsCollect: block = (
    ^ Array streamContents: [ :results |
      self pairsDo: [ :a :b | results nextPut: (block value: a value: b) ] ]
  )
  overlappingPairsDo: block = (
    2 to: self size do: [ :i | block value: (self at: i - 1) value: (self at: i) ]
  )
  overlappingPairsWithIndexDo: block = (
    2 to: self size do: [ :i | block value: (self at: i - 1) value: (self at: i) value: i - 1 ]
  )
  overlappingPairsCollect: block = (
    ^ self
      copyOfSize: (self size - 1 max: 0)
      by: [ :i | block value: (self at: i) value: (self at: i + 1) ]
  )
  groupsOf: count atATimeDo: block = ( self groupsOf: count atATimeCollect: block )
  "The block takes a group as one Array, or as one argument for each element."
  groupsOf: count atATimeCollect: block = (
    | elements |
    elements := self asArray.
    ^ (Interval from: 1 to: self size // count) collect: [ :i |
      | group |
      group := elements copyFrom: i - 1 * count + 1 to: i * count.
      block numArgs > 1
        ifTrue: [ block valueWithArguments: group ]
        ifFalse: [ block value: group ] ]
  )
  running: block of: count = (
    (count between: 0 and: self size) ifFalse: [ ^ self errorIndex: count ].
    ^ self
      copyOfSize: self size - count + 1
      by: [ :i | block value: (self copyFrom: i to: i + count - 1) ]
  )
  runningAverage: count = ( ^ self running: [ :run | run average ] of: count )
  runningMax: count = ( ^ self running: [ :run | run max ] of: count )
  runningMin: count = ( ^ self running: [ :run | run min ] of: count )

  "Arrangements. The block gets the same collection each time, so it must copy what it keeps."
  allPairsDo: block = ( self do: [ :a | self do: [ :b | block value: a value: b ] ] )
  permutationsDo: block = (
    (self copyOfSize: self size by: [ :i | self at: i ]) permuteFrom: 1 do: block
  )
  permuteFrom: start do: block = (
    start to: self size do: [ :i |
      self swap: start with: i.
      start = self size
        ifTrue: [ block value: self ]
        ifFalse: [ self permuteFrom: start + 1 do: block ].
      self swap: start with: i ]
  )
  combinations = (
    ^ (Interval from: 1 to: self size) flatCollect: [ :count | self combinations: count ]
  )
  combinations: count = (
    ^ Array streamContents: [ :all |
      self combinations: count atATimeDo: [ :each | all nextPut: each copy ] ]
  )
  combinations: count atATimeDo: block = (
    self choose: count into: (Array new: count) from: 1 do: block
  )
  "Fills the last `count` places of scratch."
  choose: count into: scratch from: start do: block = (
    count = 0 ifTrue: [ ^ block value: scratch ].
    start to: self size - count + 1 do: [ :i |
      scratch atLast: count put: (self at: i).
      self choose: count - 1 into: scratch from: i + 1 do: block ]
  )
  asDigitsToPower: count do: block = ( self repeat: count into: (Array new: count) do: block )
  permutationsWithRepetitionsDo: block = ( self asDigitsToPower: self size do: block )
  repeat: count into: scratch do: block = (
    count = 0 ifTrue: [ ^ block value: scratch ].
    self do: [ :each |
      scratch atLast: count put: each.
      self repeat: count - 1 into: scratch do: block ]
  )
)
