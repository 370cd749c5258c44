"Is ordered by its key."
LookupKey = Magnitude (
  | key |
  key = ( ^ key )
  key: anObject = ( key := anObject )
  < other = ( ^ key < other key )
  = other = ( ^ self species == other species and: [ key = other key ] )
  hash = ( ^ key hash )
  printOn: stream = ( stream print: key )
  ----
  key: key = ( ^ self basicNew key: key )
)

"What key -> value makes. SOM calls it Pair."
Association = LookupKey (
  | value |
  value = ( ^ value )
  value: anObject = ( value := anObject )
  key: aKey value: anObject = ( key := aKey. value := anObject )
  isAssociation = ( ^ true )
  = other = ( ^ super = other and: [ value = other value ] )

  isSelfEvaluating = (
    ^ self class == Association and: [ key isSelfEvaluating and: [ value isSelfEvaluating ] ]
  )
  printOn: stream = ( stream print: key; nextPutAll: '->'; print: value )
  storeOn: stream = (
    stream nextPut: $(.
    key storeOn: stream.
    stream nextPutAll: '->'.
    (value isNumber and: [ value negative ]) ifTrue: [ stream space ].
    value storeOn: stream.
    stream nextPut: $)
  )
  ----
  key: key value: value = ( ^ self basicNew key: key value: value )
  withKey: key andValue: value = ( ^ self basicNew key: key; value: value; yourself )
)

Object extend ( isAssociation = ( ^ false ) )
