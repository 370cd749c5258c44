CompiledMethod = (
  signature = primitive
  holder = primitive
  invokeOn: receiver with: arguments = primitive
  selector = ( ^ self signature )
  methodClass = ( ^ self holder )
  numArgs = ( ^ self selector numArgs )
  valueWithReceiver: receiver arguments: arguments = ( ^ self invokeOn: receiver with: arguments )

  sourceCode = primitive
  "The path of its file, or what else its text was."
  sourceName = primitive
  isFromKernel = primitive
  "Nil unless this is a partial method."
  layer = primitive
  isCompiledMethod = ( ^ true )

  = other = primitive ( ^ false )
  hash = ( ^ self selector hash )
  asString = primitive
  printOn: stream = (
    self layer ifNotNil: [ ^ stream nextPutAll: self asString ].
    stream print: self holder; nextPutAll: '>>'; print: self selector
  )
)

"A method that is written in C++."
Primitive = CompiledMethod ( )

"The methods of a class."
Class extend (
  methods = primitive
  partialMethods = primitive
  selectors = primitive
  allSelectors = (
    ^ self withAllSuperclasses flatCollect: [ :each | each selectors ] as: Set
  )
  allSelectorsBelow: top = (
    ^ self allSelectors select: [ :each |
      (self lookupSelector: each) methodClass inheritsFrom: top ]
  )
  methodsDo: block = ( self methods do: block )
  selectorsDo: block = ( self selectors do: block )
  "A copy. Change the methods by compile: and removeSelector:."
  methodDict = (
    | table |
    table := Dictionary new.
    self methods do: [ :each | table at: each selector put: each ].
    ^ table
  )
  methodDictionary = ( ^ self methodDict )

  "Nil if there is none."
  ownMethodAt: selector = primitive
  compiledMethodAt: selector ifAbsent: absent = (
    ^ (self ownMethodAt: selector) ifNil: [ absent value ]
  )
  compiledMethodAt: selector = (
    ^ self compiledMethodAt: selector ifAbsent: [
      KeyNotFound signal: self name asString, ' does not define ', selector printString ]
  )
  >> selector = ( ^ self compiledMethodAt: selector )
  sourceCodeAt: selector = ( ^ (self >> selector) sourceCode )
  includesSelector: selector = ( ^ (self ownMethodAt: selector) notNil )
  hasMethod: selector = ( ^ self selectors includes: selector )

  whichClassIncludesSelector: selector = (
    ^ self withAllSuperclasses detect: [ :each | each includesSelector: selector ] ifNone: [ nil ]
  )
  lookupSelector: selector = (
    ^ (self whichClassIncludesSelector: selector) ifNotNil: [ :class | class >> selector ]
  )
  canUnderstand: selector = ( ^ (self whichClassIncludesSelector: selector) notNil )

  "Takes a method as Pharo writes it, or as a class definition does. Answers its selector."
  compile: text = primitive
  compile: text classified: protocol = ( ^ self compile: text )
  compileSilently: text = ( ^ self compile: text )
  compileSilently: text classified: protocol = ( ^ self compile: text )
  removeSelector: selector = primitive

  printMethods = (
    { self. self class } do: [ :side |
      side methods do: [ :method | method asString displayNl ].
      side partialMethods do: [ :method | method asString displayNl ] ]
  )
)
