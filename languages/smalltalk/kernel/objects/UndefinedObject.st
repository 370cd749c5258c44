UndefinedObject = (
  isNil = ( ^ true )
  notNil = ( ^ false )
  isLiteral = ( ^ true )
  isEmptyOrNil = ( ^ true )

  ifNil: block = ( ^ block value )
  ifNotNil: block = ( ^ nil )
  ifNil: nilBlock ifNotNil: block = ( ^ nilBlock value )
  ifNotNil: block ifNil: nilBlock = ( ^ nilBlock value )

  asString = ( ^ 'nil' )
  printOn: stream = ( stream nextPutAll: 'nil' )
)
