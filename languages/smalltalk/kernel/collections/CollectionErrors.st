"These make their texts only when asked, since most are handled and never shown."
NotFound = Error (
  | object |
  object = ( ^ object )
  object: anObject = ( object := anObject )
  collection = ( ^ signaler )
  collection: aCollection = ( signaler := aCollection )
  messageText = ( ^ messageText ifNil: [ self standardMessageText ] )
  standardMessageText = (
    ^ object printString , ' not found'
        , (signaler ifNil: [ '' ] ifNotNil: [ ' in ' , signaler class name ])
  )
  ----
  signalFor: object = ( ^ self signalFor: object in: nil )
  signalFor: object in: collection = ( ^ self new object: object; collection: collection; signal )
)

KeyNotFound = NotFound (
  key = ( ^ object )
  key: key = ( object := key )
  standardMessageText = ( ^ 'key ' , super standardMessageText )
)

ValueNotFound = NotFound (
  value = ( ^ object )
  value: value = ( object := value )
  standardMessageText = ( ^ 'value ' , super standardMessageText )
)

CollectionIsEmpty = Error (
  collection = ( ^ signaler )
  collection: aCollection = ( signaler := aCollection )
  messageText = ( ^ messageText ifNil: [ signaler printString , ' is empty' ] )
  ----
  signalWith: collection = ( ^ self new collection: collection; signal )
)

SizeMismatch = Error (
  messageText = ( ^ messageText ifNil: [ 'the collections differ in size' ] )
)
