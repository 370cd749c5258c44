"There is one Symbol for each text."
Symbol = String (
  = other = primitive ( ^ false )
  isSymbol = ( ^ true )
  asSymbol = ( ^ self )
  asString = ( ^ self primSubstringFrom: 1 to: self size )
  shallowCopy = ( ^ self )
  setIsReadOnlyObject: isReadOnly = (
    ^ isReadOnly or: [ self error: 'a Symbol cannot be made writable' ]
  )

  , others = ( ^ (self asString, others) asSymbol )
  concatenate: text = ( ^ (super concatenate: text) asSymbol )
  capitalized = ( ^ self asString capitalized asSymbol )
  uncapitalized = ( ^ self asString uncapitalized asSymbol )
  sorted = ( ^ self asArray sorted )
  sorted: isInOrder = ( ^ self asArray sorted: isInOrder )

  "A selector can stand for a block."
  value: receiver = ( ^ receiver perform: self )
  cull: receiver = ( ^ receiver perform: self )
  value: receiver value: argument = ( ^ receiver perform: self with: argument )

  "Selectors"
  precedence = (
    self isEmpty ifTrue: [ ^ 0 ].
    (self first isLetter or: [ self first == $_ ])
      ifTrue: [ ^ self endsWithAColon ifTrue: [ 3 ] ifFalse: [ 1 ] ].
    ^ (self allSatisfy: [ :each | each isSpecial ]) ifTrue: [ 2 ] ifFalse: [ 0 ]
  )
  isUnary = ( ^ self precedence = 1 )
  isBinary = ( ^ self precedence = 2 )
  isInfix = ( ^ self isBinary )
  isKeyword = ( ^ self precedence = 3 )
  asAccessor = ( ^ (self withoutSuffix: ':') asSymbol )
  asMutator = ( ^ self endsWithAColon ifTrue: [ self ] ifFalse: [ self, ':' ] )

  "Printing"
  storeOn: stream = (
    stream nextPut: $#.
    self isLiteralSymbol ifTrue: [ stream nextPutAll: self ] ifFalse: [ super storeOn: stream ]
  )
  print = ( Transcript nextPut: $#; nextPutAll: self )
  ----
  basicNew: size = ( ^ self error: 'a Symbol is made by sending asSymbol to a String' )
  new = ( ^ #'' )
  intern: text = ( ^ text asSymbol )
  "Answers nil, rather than make a new Symbol."
  findInterned: text = primitive
  hasInterned: text = ( ^ (self findInterned: text) notNil )
  withAll: characters = ( ^ (String withAll: characters) asSymbol )
  new: size withAll: character = ( ^ (String new: size withAll: character) asSymbol )
  new: size streamContents: block = ( ^ (String new: size streamContents: block) asSymbol )
  streamSpecies = ( ^ String )
)

ByteSymbol = Symbol ( )

WideSymbol = Symbol (
  isWideString = ( ^ true )
)
