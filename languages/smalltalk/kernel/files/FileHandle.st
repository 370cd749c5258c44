"An open file, which the streams on it share. What is left open is closed when the program ends, or
 earlier if nothing reaches its handle any more."
FileHandle = (
  "The primitives take the first field for the number of the file. It is nil once that is closed."
  | number path |
  number: anInteger path: aString = ( number := anInteger. path := aString )
  path = ( ^ path )
  shallowCopy = ( ^ self )
  deepCopy = ( ^ self )

  nextByte = primitive ( ^ self errorReading )
  peekByte = primitive ( ^ self errorReading )
  nextBytes: count = primitive ( ^ self errorReading )
  nextCharacter = primitive ( ^ self errorReading )
  peekCharacter = primitive ( ^ self errorReading )
  nextLine = primitive ( ^ self errorReading )
  remainingText = primitive ( ^ self errorReading )
  "Takes a String or a Character, which it writes as UTF-8, or a ByteArray or a byte."
  write: data = primitive ( ^ self errorWriting )
  flush = primitive ( ^ self errorWriting )
  truncate: count = primitive ( ^ self errorWriting )
  position = primitive ( ^ self signal: FileException cannot: 'find the position in' )
  position: index = primitive ( ^ self signal: FileException cannot: 'move in' )
  size = primitive ( ^ self signal: FileException cannot: 'measure' )

  isClosed = ( ^ number isNil )
  "A standard stream stays open."
  close = (
    | closing |
    closing := number ifNil: [ ^ self ].
    closing <= 2 ifTrue: [ ^ self flush ].
    number := nil.
    FileHandle close: closing
  )

  errorReading = (
    DiskStore lastError == #encoding
      ifTrue: [ ^ ZnInvalidUTF8 signal: 'cannot read ', path, ': it is not valid UTF-8' ].
    ^ self signal: FileException cannot: 'read'
  )
  errorWriting = ( ^ self signal: FileWriteError cannot: 'write' )
  signal: errorClass cannot: action = (
    self isClosed ifFalse: [ ^ errorClass cannot: action path: path ].
    ^ (errorClass fileName: path) signal: 'cannot ', action, ' ', path, ': it has been closed'
  )
  ----
  "By number: the handles, weakly, and the paths of the files that are open."
  | handles paths |
  open: path forWriting: isWriting = (
    | number |
    paths ifNil: [ paths := Dictionary new. handles := WeakArray new: 64 ].
    paths size + 3 > handles size ifTrue: [ self closeUnreachable ].
    number := DiskStore open: path forWriting: isWriting.
    (number isNil and: [ DiskStore lastError == #tooManyFiles ]) ifTrue: [
      self closeUnreachable.
      number := DiskStore open: path forWriting: isWriting ].
    number ifNil: [
      ^ (DiskStore lastError == #absent
        ifTrue: [ FileDoesNotExistException ]
        ifFalse: [ FileException ]) cannot: 'open' path: path ].
    paths at: number put: path.
    ^ handles at: number put: (self basicNew number: number path: path)
  )
  close: number = (
    | path |
    path := paths removeKey: number.
    (DiskStore close: number) ifNil: [ FileWriteError cannot: 'write' path: path ]
  )
  "Then makes room for as many files again as stay open, so that collections are rare."
  closeUnreachable = (
    | larger |
    system collectAll.
    paths keys do: [ :each | (handles at: each) ifNil: [ self close: each ] ].
    larger := WeakArray new: (paths size * 2 + 64 max: handles size).
    paths keysDo: [ :each | larger at: each put: (handles at: each) ].
    handles := larger
  )
)
