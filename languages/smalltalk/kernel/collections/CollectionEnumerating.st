Collection extend (
  valuesDo: block = ( self do: block )
  associationsDo: block = ( self do: block )
  do: block separatedBy: separatorBlock = (
    | isFirst |
    isFirst := true.
    self do: [ :each |
      isFirst ifTrue: [ isFirst := false ] ifFalse: [ separatorBlock value ].
      block value: each ]
  )
  do: block without: object = ( self do: [ :each | object = each ifFalse: [ block value: each ] ] )
  withIndexDo: block = (
    | index |
    index := 0.
    self do: [ :each | block value: each value: (index := index + 1) ]
  )
  doWithIndex: block = ( self withIndexDo: block )

  "Searching"
  anySatisfy: test = (
    self do: [ :each | (test value: each) ifTrue: [ ^ true ] ].
    ^ false
  )
  allSatisfy: test = (
    self do: [ :each | (test value: each) ifFalse: [ ^ false ] ].
    ^ true
  )
  noneSatisfy: test = ( ^ (self anySatisfy: test) not )
  detect: test = ( ^ self detect: test ifNone: [ self errorNoneSatisfies: test ] )
  detect: test ifNone: none = (
    self do: [ :each | (test value: each) ifTrue: [ ^ each ] ].
    ^ none value
  )
  detect: test ifFound: block = ( self detect: test ifFound: block ifNone: [ nil ] )
  detect: test ifFound: block ifNone: none = (
    ^ block cull: (self detect: test ifNone: [ ^ none value ])
  )
  errorNoneSatisfies: test = (
    ^ NotFound new object: test; collection: self; signal: 'no element satisfies the block'
  )
  detectMax: block = ( ^ self detectBest: block by: [ :a :b | a > b ] )
  detectMin: block = ( ^ self detectBest: block by: [ :a :b | a < b ] )
  "The first element whose score no other beats, or nil if there is none."
  detectBest: block by: isInOrder = (
    | best bestScore |
    self do: [ :each |
      | score |
      score := block value: each.
      (bestScore isNil or: [ isInOrder value: score value: bestScore ])
        ifTrue: [ best := each. bestScore := score ] ].
    ^ best
  )

  "Folding"
  inject: initial into: block = (
    | result |
    result := initial.
    self do: [ :each | result := block value: result value: each ].
    ^ result
  )
  "Like inject:into:, with the first element for a start."
  injectFirstInto: block = (
    | result isFirst |
    isFirst := true.
    self do: [ :each |
      result := isFirst ifTrue: [ each ] ifFalse: [ block value: result value: each ].
      isFirst := false ].
    ^ isFirst ifTrue: [ self errorEmptyCollection ] ifFalse: [ result ]
  )
  reduce: block = ( ^ self emptyCheck asArray reduceLeft: block )
  fold: block = ( ^ self reduce: block )
  count: test = (
    | count |
    count := 0.
    self do: [ :each | (test value: each) ifTrue: [ count := count + 1 ] ].
    ^ count
  )

  "Making other collections"
  collect: block = ( ^ self collect: block into: self copyEmpty )
  collect: block as: class = ( ^ class newFrom: (self asNewArray collect: block) )
  collect: block into: collection = ( ^ collection fillFrom: self with: block )
  fillFrom: others with: block = ( others do: [ :each | self add: (block value: each) ] )
  select: test = (
    | chosen |
    chosen := self copyEmpty.
    self do: [ :each | (test value: each) ifTrue: [ chosen add: each ] ].
    ^ chosen
  )
  reject: test = ( ^ self select: [ :each | (test value: each) not ] )
  select: test thenCollect: block = ( ^ (self select: test) collect: block )
  reject: test thenCollect: block = ( ^ (self reject: test) collect: block )
  collect: block thenSelect: test = ( ^ (self collect: block) select: test )
  collect: block thenReject: test = ( ^ (self collect: block) reject: test )
  select: test thenDo: block = (
    self do: [ :each | (test value: each) ifTrue: [ block value: each ] ]
  )
  reject: test thenDo: block = (
    self do: [ :each | (test value: each) ifFalse: [ block value: each ] ]
  )
  collect: block thenDo: nextBlock = ( self do: [ :each | nextBlock value: (block value: each) ] )

  flatCollect: block = ( ^ self flatCollect: block as: self species )
  flatCollect: block as: class = (
    | results |
    results := OrderedCollection new.
    self do: [ :each | results addAll: (block value: each) ].
    ^ class == OrderedCollection ifTrue: [ results ] ifFalse: [ class withAll: results ]
  )
  flatCollectAsSet: block = ( ^ self flatCollect: block as: Set )
  gather: block = ( ^ self flatCollect: block )
  flattened = ( ^ Array streamContents: [ :stream | self flattenOn: stream ] )
  flattenOn: stream = ( self do: [ :each | each flattenOn: stream ] )

  groupedBy: block = (
    | groups |
    groups := OrderedDictionary new.
    self do: [ :each |
      (groups at: (block value: each) ifAbsentPut: [ OrderedCollection new ]) add: each ].
    groups associationsDo: [ :group | group value: (self copyHolding: group value) ].
    ^ groups
  )
  groupedBy: block having: test = ( ^ (self groupedBy: block) select: test )
)

Object extend ( flattenOn: stream = ( stream nextPut: self ) )
String extend ( flattenOn: stream = ( stream nextPut: self ) )
