"The compiler inlines the control messages when their arguments are literal blocks. These methods
 serve all other arguments."
Boolean = (
  ifTrue: trueBlock ifFalse: falseBlock = (
    ^ self ifTrue: [ trueBlock value ] ifFalse: [ falseBlock value ]
  )
  ifFalse: falseBlock ifTrue: trueBlock = ( ^ self ifTrue: trueBlock ifFalse: falseBlock )
  && other = ( ^ self and: [ other value ] )
  || other = ( ^ self or: [ other value ] )
  & other = ( ^ self and: [ other ] )
  | other = ( ^ self or: [ other ] )
  ==> block = ( ^ self not or: [ block value ] )
  xor: other = ( ^ self ~~ other value )
  eqv: other = ( ^ self == other )

  asBit = ( ^ self ifTrue: [ 1 ] ifFalse: [ 0 ] )
  asInteger = ( ^ self asBit )
  isBoolean = ( ^ true )
  isLiteral = ( ^ true )
  printOn: stream = ( stream nextPutAll: self asString )
)

True = Boolean (
  ifTrue: block = ( ^ block value )
  ifFalse: block = ( ^ nil )
  and: block = ( ^ block value )
  or: block = ( ^ true )
  not = ( ^ false )
  asString = ( ^ 'true' )
)

False = Boolean (
  ifTrue: block = ( ^ nil )
  ifFalse: block = ( ^ block value )
  and: block = ( ^ false )
  or: block = ( ^ block value )
  not = ( ^ true )
  asString = ( ^ 'false' )
)
