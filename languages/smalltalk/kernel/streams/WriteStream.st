"Writes over its collection from the start. When that is full, or is a String that is read-only or
 too narrow, it goes on in a copy."
WriteStream = PositionableStream (
  | writeLimit |
  on: elements = ( collection := elements. position := readLimit := 0. writeLimit := elements size )
  on: elements from: start to: end = (
    collection := elements.
    position := start - 1 max: 0.
    readLimit := writeLimit := end min: elements size
  )
  with: elements = ( self on: elements. position := readLimit := writeLimit )
  contents = ( self size. ^ collection copyFrom: 1 to: position )
  "Writing moves only the position, so whatever moves it back first has the read limit catch up."
  size = ( ^ readLimit := readLimit max: position )
  position: index = ( self size. super position: index )
  reset = ( self size. position := 0 )
  setToEnd = ( position := self size )
  resetToStart = ( position := readLimit := 0 )
  next = ( ^ self error: 'a WriteStream cannot be read: ask for its contents' )

  nextPut: object = (
    position < writeLimit ifFalse: [ self growTo: position + 1 ].
    collection := collection storing: object at: position + 1.
    position := position + 1.
    ^ object
  )
  nextPutAll: others = (
    | end |
    (others isString ifTrue: [ collection isString ] ifFalse: [ others class == collection class ])
      ifFalse: [ ^ super nextPutAll: others ].
    end := position + others size.
    end > writeLimit ifTrue: [ self growTo: end ].
    collection := collection storingAll: others at: position + 1.
    position := end.
    ^ others
  )
  growTo: count = (
    collection := collection grownBy: ((count - collection size max: collection size) max: 16).
    writeLimit := collection size
  )
  << object = (
    object class == collection class
      ifTrue: [ self nextPutAll: object ]
      ifFalse: [ object putOn: self ]
  )

  "What has been written"
  peekLast = ( ^ position > 0 ifTrue: [ collection at: position ] )
  endsWith: others = (
    | offset |
    offset := position - others size.
    offset < 0 ifTrue: [ ^ false ].
    others size downTo: 1 do: [ :i |
      (collection at: offset + i) = (others at: i) ifFalse: [ ^ false ] ].
    ^ true
  )
  ensureEndsWith: object = (
    (position = 0 or: [ self peekLast = object ]) ifFalse: [ self nextPut: object ]
  )
  ensureCr = ( self ensureEndsWith: Character cr )
  ensureASpace = ( self peekLast == Character space ifFalse: [ self space ] )
  ensureNoSpace = ( [ self peekLast == Character space ] whileTrue: [ self skip: -1 ] )
  ----
  with: elements = ( ^ self basicNew with: elements )
  with: elements from: start to: end = ( ^ self with: (elements copyFrom: start to: end) )
)

ReadWriteStream = WriteStream (
  contents = ( ^ collection copyFrom: 1 to: self size )
  next = ( ^ position < readLimit ifTrue: [ collection at: (position := position + 1) ] )
  readStream = ( ^ self )
)

"Takes elements up to a limit, and runs a block for any write that goes past that."
LimitedWriteStream = WriteStream (
  | limit limitBlock |
  limit = ( ^ limit ifNil: [ 1000 ] )
  limit: count = (
    limit := count.
    position > limit ifTrue: [ position := limit. limitBlock value ]
  )
  limitBlock = ( ^ limitBlock )
  limitBlock: block = ( limitBlock := block )
  setLimit: count limitBlock: block = ( self limitBlock: block; limit: count )
  nextPut: object = (
    position < self limit ifTrue: [ super nextPut: object ] ifFalse: [ limitBlock value ].
    ^ object
  )
  nextPutAll: others = (
    position + others size <= self limit ifTrue: [ ^ super nextPutAll: others ].
    super nextPutAll: (others asArray first: (self limit - position max: 0)).
    limitBlock value.
    ^ others
  )
  ----
  on: elements limit: count = ( ^ (self on: elements) limit: count; yourself )
  on: elements limit: count limitBlock: block = (
    ^ (self on: elements) setLimit: count limitBlock: block; yourself
  )
)

SequenceableCollection extend (
  writeStream = ( ^ WriteStream on: self )
  writeStreamDo: block = ( ^ block value: self writeStream )

  "What a WriteStream asks of its collection. It goes on with the answer, which for a String may be
   a copy."
  storing: object at: index = ( self at: index put: object )
  storingAll: others at: index = (
    self replaceFrom: index to: index + others size - 1 with: others startingAt: 1
  )
  ----
  streamSpecies = ( ^ self )
  streamContents: block = ( ^ self new: 32 streamContents: block )
  new: count streamContents: block = (
    | stream |
    stream := WriteStream on: (self streamSpecies new: count).
    block value: stream.
    ^ stream contents
  )
  streamContents: block limitedTo: count = (
    | stream |
    stream := LimitedWriteStream on: self streamSpecies new limit: count.
    stream limitBlock: [ ^ stream contents ].
    block value: stream.
    ^ stream contents
  )
)
