"An activation of a method or a block; thisContext is the running one. After its end it keeps its
 receiver and its variables, and has no sender."
Context = (
  "Nil at the bottom of a process. It passes over the methods that only serve handlers."
  sender = primitive
  receiver = primitive
  "For a block, the method in which it stands. Nil in a script."
  method = primitive
  selector = ( ^ self method ifNotNil: [ :method | method selector ] )
  methodClass = ( ^ self method ifNotNil: [ :method | method methodClass ] )
  lineNumber = primitive
  isBlockContext = primitive
  isDead = primitive

  numArgs = primitive
  argumentAt: index = primitive ( ^ self errorSubscriptBounds: index )
  arguments = ( ^ (1 to: self numArgs) collect: [ :index | self argumentAt: index ] )

  "The variables that are in scope, arguments first. Of the outer ones, a block has those it uses."
  tempNames = primitive
  numTemps = ( ^ self tempNames size )
  tempAt: index = primitive ( ^ self errorSubscriptBounds: index )
  tempAt: index put: value = primitive ( ^ self errorSubscriptBounds: index )
  tempNamed: name = ( ^ self tempAt: (self indexOfTemp: name) )
  tempNamed: name put: value = ( ^ self tempAt: (self indexOfTemp: name) put: value )
  indexOfTemp: name = (
    ^ self tempNames indexOf: name asSymbol ifAbsent: [
      KeyNotFound signal: self printString, ' has no variable named ', name ]
  )
  "Runs statements that see self, its fields and these variables, and may assign to them."
  evaluate: text = primitive

  "This one and its senders, innermost first."
  stack = ( ^ self stackOfSize: SmallInteger maxVal )
  stackOfSize: limit = (
    | contexts each |
    contexts := OrderedCollection new.
    each := self.
    [ each notNil and: [ contexts size < limit ] ] whileTrue: [
      contexts add: each.
      each := each sender ].
    ^ contexts
  )
  shortStack = (
    ^ String streamContents: [ :stream |
      (self stackOfSize: 10) do: [ :each | stream print: each; lf ] ]
  )
  "Nil if the block accepts neither this one nor a sender."
  findContextSuchThat: block = (
    | each |
    each := self.
    [ each isNil or: [ block value: each ] ] whileFalse: [ each := each sender ].
    ^ each
  )
  hasSender: context = (
    ^ self ~~ context and: [ (self findContextSuchThat: [ :each | each == context ]) notNil ]
  )

  methodName = primitive
  printOn: stream = (
    self isBlockContext ifTrue: [ stream nextPutAll: '[] in ' ].
    stream nextPutAll: self methodName
  )
)

Exception extend (
  "The activation that has signalled this, while a handler runs. Otherwise nil."
  signalerContext = (
    | signal |
    signal := thisContext findContextSuchThat: [ :each |
      each receiver == self and: [ each selector == #signal ] ].
    ^ signal ifNotNil: [
      signal findContextSuchThat: [ :each |
        each receiver ~~ self and: [ each receiver ~~ self class ] ] ]
  )
)
