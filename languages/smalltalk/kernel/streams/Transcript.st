"The class of Transcript, which is the standard output. It writes each CR or CRLF as one LF, so that
 Pharo's lines come out right on a terminal."
NonInteractiveTranscript = Stream (
  write: text = primitive (
    text isCollection ifFalse: [ ^ '' errorNotCharacter: text ].
    self write: (String withAll: text)
  )
  nextPut: character = ( self write: character. ^ character )
  nextPutAll: text = ( self write: text. ^ text )
  collectionSpecies = ( ^ String )
  flush = ( Stdio stdout flush )
  endEntry = ( self flush )
  newLine = ( self cr )
  "A terminal keeps what it has shown, and needs no opening."
  clear = ( )
  open = ( )

  show: object = ( self write: object asString )
  showCr: object = ( self show: object; cr )
  crShow: object = ( self cr; show: object )
  printOn: stream = ( stream nextPutAll: 'Transcript' )
)

Object extend (
  trace = ( self trace: self )
  trace: object = ( Transcript show: object )
  traceCr = ( self traceCr: self )
  traceCr: object = ( Transcript showCr: object )
  crTrace = ( self crTrace: self )
  crTrace: object = ( Transcript crShow: object )
  logCr = ( self traceCr )
  logCr: object = ( self traceCr: object )
  crLog = ( self crTrace )
  crLog: object = ( self crTrace: object )
)
