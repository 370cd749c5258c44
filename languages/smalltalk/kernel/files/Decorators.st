"The wrappers with which Pharo programs turn a stream of bytes into one of text."
ZnCharacterReadStream = (
  ----
  on: stream = (
    (stream isKindOf: BinaryFileStream) ifTrue: [ ^ stream asTextStream ].
    ^ stream upToEnd utf8Decoded readStream
  )
)

"Passes what is written on to another stream."
DecoratorStream = Stream (
  | stream |
  stream: aStream = ( stream := aStream )
  wrappedStream = ( ^ stream )
  collectionSpecies = ( ^ String )
  flush = ( stream flush )
  close = ( stream close )
  closed = ( ^ stream closed )
  ----
  on: stream = ( ^ self new stream: stream; yourself )
)

"Writes text as UTF-8."
ZnCharacterWriteStream = DecoratorStream (
  nextPut: character = ( self nextPutAll: character asString. ^ character )
  nextPutAll: text = ( stream nextPutAll: (String withAll: text) utf8Encoded. ^ text )
)

"Writes each CR, LF or CRLF as the chosen line ending, at first LF."
ZnNewLineWriterStream = DecoratorStream (
  | lineEnding previous |
  initialize = ( self forLf )
  forLf = ( lineEnding := String lf )
  forCr = ( lineEnding := String cr )
  forCrLf = ( lineEnding := String crlf )
  forPlatformLineEnding = ( self forLf )
  newLine = ( previous := nil. stream nextPutAll: lineEnding )
  nextPut: character = (
    (previous == Character cr and: [ character == Character lf ]) ifFalse: [
      character isLineEnd ifTrue: [ self newLine ] ifFalse: [ stream nextPut: character ] ].
    ^ previous := character
  )
)
