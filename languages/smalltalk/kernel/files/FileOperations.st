"What a FileReference does with the disk."
FileReference extend (
  "Testing. All but isSymlink follow links."
  status = ( ^ DiskStore statusOf: self givenName followingLinks: true )
  exists = ( ^ self status notNil )
  isDirectory = ( ^ self is: self status ofType: 4 )
  isFile = ( ^ self exists and: [ self isDirectory not ] )
  isSymlink = ( ^ self is: (DiskStore statusOf: self givenName followingLinks: false) ofType: 10 )
  is: status ofType: type = ( ^ status notNil and: [ (status first bitShift: -12) = type ] )
  isReadable = ( ^ (DiskStore allows: 4 to: self givenName) == true )
  isWritable = ( ^ (DiskStore allows: 2 to: self givenName) == true )
  isExecutable = ( ^ (DiskStore allows: 1 to: self givenName) == true )
  isHidden = ( ^ self basename beginsWith: '.' )
  size = ( ^ (self status ifNil: [ ^ self cannot: 'measure' ]) second )
  modificationTime = (
    ^ DateAndTime fromUnixTime: (self status ifNil: [ ^ self cannot: 'date' ]) third
  )
  ifExists: block = ( ^ self ifExists: block ifAbsent: [ self ] )
  ifAbsent: absent = ( ^ self ifExists: [ self ] ifAbsent: absent )
  ifExists: block ifAbsent: absent = (
    ^ (self exists ifTrue: [ block ] ifFalse: [ absent ]) cull: self
  )

  "Streams. As in Pharo, writing starts at the beginning but does not empty a file: send truncate to
   the stream for that, or setToEnd to append."
  binaryReadStream = ( ^ BinaryFileStream on: (FileHandle open: self givenName forWriting: false) )
  binaryWriteStream = ( ^ BinaryFileStream on: (FileHandle open: self givenName forWriting: true) )
  readStream = ( ^ self binaryReadStream asTextStream )
  writeStream = ( ^ self binaryWriteStream asTextStream )
  binaryReadStreamDo: block = ( ^ self close: self binaryReadStream after: block )
  binaryWriteStreamDo: block = ( ^ self close: self binaryWriteStream after: block )
  readStreamDo: block = ( ^ self close: self readStream after: block )
  writeStreamDo: block = ( ^ self close: self writeStream after: block )
  readStreamDo: block ifAbsent: absent = (
    ^ self isFile ifTrue: [ self readStreamDo: block ] ifFalse: [ absent value ]
  )
  writeStreamDo: block ifPresent: present = (
    ^ self isFile ifTrue: [ present value ] ifFalse: [ self writeStreamDo: block ]
  )
  close: stream after: block = ( ^ [ block value: stream ] ensure: [ stream close ] )
  contents = ( ^ self readStreamDo: [ :stream | stream upToEnd ] )
  binaryContents = ( ^ self binaryReadStreamDo: [ :stream | stream upToEnd ] )
  fileIn = ( system fileIn: self givenName )

  "Folders. Their entries come in the order of their names."
  childNames = (
    ^ (DiskStore namesIn: self givenName)
      ifNil: [ self cannot: 'list' ifAbsent: DirectoryDoesNotExist ]
  )
  children = ( ^ self childNames collect: [ :each | self / each ] )
  files = ( ^ self children select: [ :each | each isFile ] )
  directories = ( ^ self children select: [ :each | each isDirectory ] )
  fileNames = ( ^ self files collect: [ :each | each basename ] )
  directoryNames = ( ^ self directories collect: [ :each | each basename ] )
  hasChildren = ( ^ self isDirectory and: [ self childNames notEmpty ] )
  "The receiver and all below it, level by level. Links below it are not followed."
  allChildren = (
    | found next |
    found := OrderedCollection with: self.
    next := 0.
    [ (next := next + 1) <= found size ] whileTrue: [
      | each |
      each := found at: next.
      (each isDirectory and: [ next = 1 or: [ each isSymlink not ] ])
        ifTrue: [ found addAll: each children ] ].
    ^ found asArray
  )
  allFiles = ( ^ self allChildren select: [ :each | each isFile ] )
  allDirectories = ( ^ self allChildren select: [ :each | each isDirectory ] )
  "The patterns are those of match:, with semicolons between them."
  matchesAny: patterns = (
    ^ (patterns substrings: ';') anySatisfy: [ :each | each match: self basename ]
  )
  childrenMatching: patterns = ( ^ self children select: [ :each | each matchesAny: patterns ] )
  filesMatching: patterns = ( ^ self files select: [ :each | each matchesAny: patterns ] )
  allChildrenMatching: patterns = (
    ^ self allChildren select: [ :each | each matchesAny: patterns ]
  )

  "Creating"
  createFile = ( self writeStream close )
  ensureCreateFile = ( self parent ensureCreateDirectory. self exists ifFalse: [ self createFile ] )
  createDirectory = (
    (DiskStore makeDirectory: self givenName) ifNotNil: [ ^ self ].
    DiskStore lastError == #present
      ifFalse: [ ^ self cannot: 'create' ifAbsent: DirectoryDoesNotExist ].
    ^ self errorExists
  )
  ensureCreateDirectory = (
    self isDirectory ifTrue: [ ^ self ].
    segments size > 1 ifTrue: [ self parent ensureCreateDirectory ].
    self isDirectory ifFalse: [ self createDirectory ]
  )

  "Deleting. A link goes, and not what it points to."
  delete = (
    (DiskStore remove: self givenName) ifNotNil: [ ^ self ].
    DiskStore lastError == #absent ifTrue: [ ^ self cannot: 'delete' ].
    ^ (DiskStore lastError == #notEmpty
      ifTrue: [ DirectoryIsNotEmpty ]
      ifFalse: [ CannotDeleteFileException ]) cannot: 'delete' path: self givenName
  )
  deleteIfAbsent: absent = (
    (self exists or: [ self isSymlink ]) ifTrue: [ self delete ] ifFalse: [ absent value ]
  )
  ensureDelete = ( self deleteIfAbsent: [ ] )
  deleteAll = (
    (self isDirectory and: [ self isSymlink not ]) ifTrue: [ self deleteAllChildren ].
    self delete
  )
  deleteAllChildren = ( self children do: [ :each | each deleteAll ] )
  ensureDeleteAll = ( (self exists or: [ self isSymlink ]) ifTrue: [ self deleteAll ] )

  "Copying and moving. Neither replaces a file."
  copyTo: other = (
    | target |
    target := other asFileReference.
    self isDirectory ifTrue: [ ^ target ensureCreateDirectory ].
    target exists ifTrue: [ ^ target errorExists ].
    self binaryReadStreamDo: [ :in |
      target binaryWriteStreamDo: [ :out |
        [ in atEnd ] whileFalse: [ out nextPutAll: (in next: 65536) ] ] ]
  )
  copyAllTo: other = (
    self allChildren do: [ :each | each copyTo: other asFileReference / (each relativeTo: self) ]
  )
  "These two change the receiver, so that it still names the file."
  renameTo: name = ( self relocateTo: self parent / name )
  moveTo: other = (
    | target |
    target := other asFileReference.
    self relocateTo: (target isDirectory ifTrue: [ target / self basename ] ifFalse: [ target ])
  )
  relocateTo: target = (
    target exists ifTrue: [ ^ target errorExists ].
    (DiskStore rename: self givenName to: target givenName) ifNil: [
      DiskStore lastError == #otherDevice ifFalse: [ ^ self cannot: 'move' ].
      self copyAllTo: target; deleteAll ].
    self segments: target pathSegments isAbsolute: target isAbsolute
  )

  "Errors"
  cannot: action = ( ^ self cannot: action ifAbsent: FileDoesNotExistException )
  cannot: action ifAbsent: errorClass = (
    ^ (DiskStore lastError == #absent ifTrue: [ errorClass ] ifFalse: [ FileException ])
      cannot: action path: self givenName
  )
  errorExists = (
    ^ (self isDirectory ifTrue: [ DirectoryExists ] ifFalse: [ FileExists ])
      signal: self givenName, ' exists already' with: self
  )
)
