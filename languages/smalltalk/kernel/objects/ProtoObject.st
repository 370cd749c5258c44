"The least that an object needs. A proxy inherits from this, so that it understands little."
ProtoObject = nil (
  initialize = ( )
  class = primitive
  == other = primitive
  ~~ other = ( ^ (self == other) not )
  identityHash = primitive
  basicIdentityHash = ( ^ self identityHash )

  isNil = ( ^ false )
  ifNil: block = ( ^ self )
  ifNotNil: block = ( ^ block cull: self )
  ifNil: nilBlock ifNotNil: block = ( ^ block cull: self )
  ifNotNil: block ifNil: nilBlock = ( ^ block cull: self )

  doesNotUnderstand: message = ( ^ MessageNotUnderstood signal: message to: self )
  unknownGlobal: name = ( ^ system resolve: name )
  escapedBlock: block = (
    ^ BlockCannotReturn signal: 'a block cannot return from a method that has ended'
  )
  strayBlock: block = (
    ^ BlockCannotReturn signal:
      'a block cannot return from a method of another process or generator'
  )
  "Marks a place in the source, for those who search for the Symbol."
  flag: aSymbol = ( )

  become: other = ( { self } elementsExchangeIdentityWith: { other } )
  becomeForward: other = ( self becomeForward: other copyHash: true )
  becomeForward: other copyHash: copyHash = (
    { self } elementsForwardIdentityTo: { other } copyHash: copyHash
  )
)
