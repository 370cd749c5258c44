"The class of `system`."
System = (
  "The program's name, then what follows it on the command line."
  arguments = primitive
  exit = ( self exit: 0 )
  exit: code = primitive
  "Reports the text with a backtrace, and unwinds the whole stack. Only the debugger makes it answer."
  abort: text = primitive
  abortAtHalt: text = primitive

  global: name = primitive
  global: name put: value = primitive
  hasGlobal: name = primitive
  removeGlobal: name = primitive
  globalNames = primitive
  "Answers nil if there is no such class."
  load: name = primitive
  resolve: name = (
    ^ (self global: name) ifNil: [
      (self load: name) ifNil: [ Error signal: 'there is no class or variable named ', name ] ]
  )
  "The text of a file, or nil."
  loadFile: path = primitive
  evaluate: text = primitive
  "As if the text stood in a .som file."
  evaluateSom: text = primitive
  "Runs a file, or loads a folder of Tonel packages."
  fileIn: path = primitive
  "Nil if the variable is not set."
  environmentAt: text = primitive

  printString: text = primitive
  printNewline = ( self printString: Character lf asString )
  errorPrint: text = primitive
  errorPrintln: text = ( self errorPrint: text; errorPrintln )
  errorPrintln = ( self errorPrint: Character lf asString )
  printStackTrace = primitive

  "Microseconds and milliseconds since the start."
  ticks = primitive
  time = ( ^ self ticks // 1000 )

  fullGC = ( self collectAll; mourn. ^ true )
  scavenge = ( self collectYoung; mourn. ^ true )
  mourn = ( self nextToMourn ifNotNil: [ :first | self mournFrom: first ] )
  "The VM also sends this between any two sends, so the handlers in force have no say in it."
  mournFrom: first = (
    | next |
    next := first.
    ExceptionHandler with: nil do: [
      [ next == nil ] whileFalse: [ next mourn. next := self nextToMourn ] ]
  )
  collectAll = primitive
  collectYoung = primitive
  nextToMourn = primitive
  "The number of collections, the milliseconds that they took, and the bytes ever allocated."
  gcStats = primitive
  totalCompilationTime = primitive
  ----
  new = ( ^ self error: 'there is only one System, which is called system' )
)

"A part of a package that cannot be loaded. The rest is."
ClassSkipped = Warning (
  ----
  unlessInitialized: class = (
    [ class initialize ] on: Error do: [ :error |
      self signal: class name asString, ' class>>initialize failed: ', error fullDescription ]
  )
)
ExtensionSkipped = Warning ( )

"Nearly every package has subclasses of these, which only Pharo's tools read."
BaselineOf = ( )
PackageManifest = ( )
