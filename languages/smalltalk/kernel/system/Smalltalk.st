"The globals and the process, under Pharo's name for them."
Smalltalk = (
  ----
  globals = ( ^ self )
  image = ( ^ self )
  at: name = ( ^ self at: name ifAbsent: [ KeyNotFound signal: 'there is no global ', name ] )
  at: name ifAbsent: absent = (
    ^ (self includesKey: name) ifTrue: [ system global: name asSymbol ] ifFalse: [ absent value ]
  )
  at: name ifPresent: block = ( ^ self at: name ifPresent: block ifAbsent: [ nil ] )
  at: name ifPresent: block ifAbsent: absent = (
    ^ block cull: (self at: name ifAbsent: [ ^ absent value ])
  )
  at: name ifAbsentPut: block = ( ^ self at: name ifAbsent: [ self at: name put: block value ] )
  at: name put: value = ( system global: name asSymbol put: value. ^ value )
  includesKey: name = (
    ^ (system hasGlobal: name asSymbol) or: [ (system load: name asSymbol) notNil ]
  )
  removeKey: name = ( ^ (self at: name) in: [ :value | system removeGlobal: name asSymbol. value ] )
  removeKey: name ifAbsent: absent = (
    ^ (self includesKey: name) ifTrue: [ self removeKey: name ] ifFalse: [ absent value ]
  )
  keys = ( ^ system globalNames )
  classNamed: name = (
    ^ self at: name ifPresent: [ :value | value isBehavior ifTrue: [ value ] ]
  )
  hasClassNamed: name = ( ^ (self classNamed: name) notNil )
  allClasses = ( ^ ProtoObject withAllSubclasses reject: [ :each | each isMeta ] )
  allClassesDo: block = ( self allClasses do: block )

  os = ( ^ OSPlatform current )
  compiler = ( ^ Compiler new )
  "Without the name of the program."
  arguments = ( ^ system arguments allButFirst )
  garbageCollect = ( system fullGC )
  garbageCollectMost = ( system scavenge )
  exit: code = ( system exit: code )
  exitSuccess = ( system exit: 0 )
  exitFailure = ( system exit: 1 )
  quitPrimitive = ( self exitSuccess )
  snapshot: saves andQuit: quits = (
    saves ifTrue: [ ^ self error: 'there is no image to save' ].
    quits ifTrue: [ self exitSuccess ]
  )
  isHeadless = ( ^ true )
)

OSPlatform = (
  ----
  current = ( ^ self )
  platformName = ( ^ 'unix' )
  lineEnding = ( ^ String lf )
  isUnix = ( ^ true )
  isWindows = ( ^ false )
  isMacOSX = ( ^ false )
  environment = ( ^ OSEnvironment )
)

OSEnvironment = (
  ----
  current = ( ^ self )
  at: name = ( ^ self at: name ifAbsent: [ KeyNotFound signal: name asString, ' is not set' ] )
  at: name ifAbsent: absent = ( ^ (system environmentAt: name) ifNil: [ absent value ] )
  includesKey: name = ( ^ (system environmentAt: name) notNil )
)

Compiler = (
  evaluate: text = ( ^ system evaluate: text )
  ----
  evaluate: text = ( ^ system evaluate: text )
)

String extend (
  asClass = ( ^ Smalltalk at: self )
)
