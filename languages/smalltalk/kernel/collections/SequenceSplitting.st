"A separator is a run of elements, a block that tests one element, or else an element itself."
SequenceableCollection extend (
  splitOn: separator = ( ^ separator split: self )
  splitOn: separator do: block = ( separator split: self do: block )
  splitOn: separator indicesDo: block = ( separator split: self indicesDo: block )
  split: source indicesDo: block = (
    | start found |
    start := 1.
    [ (found := source indexOfSubCollection: self startingAt: start) > 0 ] whileTrue: [
      block value: start value: found - 1.
      start := found + self size ].
    block value: start value: source size
  )

  "Cuts between any two neighbours of which the block is true."
  piecesCutWhere: isInOrder = (
    | pieces |
    pieces := OrderedCollection new.
    self piecesCutWhere: isInOrder do: [ :piece | pieces addLast: piece ].
    ^ pieces
  )
  piecesCutWhere: isInOrder do: block = (
    | start |
    start := 1.
    1 to: self size do: [ :i |
      (i = self size or: [ isInOrder value: (self at: i) value: (self at: i + 1) ]) ifTrue: [
        block value: (self copyFrom: start to: i).
        start := i + 1 ] ]
  )
  groupByRuns: block = (
    | runs |
    runs := self piecesCutWhere: [ :a :b | (block value: a) ~= (block value: b) ].
    ^ self isString ifTrue: [ runs asArray ] ifFalse: [ runs as: (self blankOfSize: 0) class ]
  )

  join: parts = (
    | whole |
    whole := OrderedCollection new.
    parts do: [ :each | each appendTo: whole ] separatedBy: [ whole addAll: self ].
    ^ (self blankOfSize: whole size) replaceFrom: 1 to: whole size with: whole; yourself
  )
  appendTo: collection = ( ^ collection addAll: self )
  joinUsing: separator = ( ^ separator join: self )
  joinUsing: separator last: lastSeparator = (
    self size < 2 ifTrue: [ ^ '' join: self ].
    ^ lastSeparator join: { separator join: self allButLast. self last }
  )
)

Object extend (
  split: source = (
    | parts |
    parts := OrderedCollection new.
    self split: source do: [ :part | parts addLast: part ].
    ^ parts
  )
  split: source do: block = (
    self split: source indicesDo: [ :start :end | block value: (source copyFrom: start to: end) ]
  )
  split: source indicesDo: block = ( [ :each | each = self ] split: source indicesDo: block )
  join: parts = ( ^ { self } join: parts )
  appendTo: collection = ( ^ collection add: self )
)

BlockClosure extend (
  split: source indicesDo: block = (
    | start |
    start := 1.
    1 to: source size do: [ :i |
      (self value: (source at: i)) ifTrue: [ block value: start value: i - 1. start := i + 1 ] ].
    block value: start value: source size
  )
)
