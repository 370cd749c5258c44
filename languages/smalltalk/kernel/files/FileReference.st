"The name of a file or a folder, which need not exist. This part only computes with names."
FileReference = (
  "The parts between the slashes, of which none is empty or a dot."
  | segments isAbsolute |
  segments: names isAbsolute: aBoolean = ( segments := names. isAbsolute := aBoolean )
  withSegments: names = ( ^ self class basicNew segments: names isAbsolute: isAbsolute )
  pathSegments = ( ^ segments copy )
  isAbsolute = ( ^ isAbsolute )
  isRelative = ( ^ isAbsolute not )
  isRoot = ( ^ isAbsolute and: [ segments isEmpty ] )
  asFileReference = ( ^ self )
  resolve = ( ^ self )
  "There are no Paths apart from references."
  path = ( ^ self )
  asAbsolute = ( ^ isAbsolute ifTrue: [ self ] ifFalse: [ FileSystem workingDirectory / self ] )

  "Its path as it was given, and from the root."
  givenName = (
    isAbsolute ifTrue: [ ^ '/', ('/' join: segments) ].
    ^ segments isEmpty ifTrue: [ '.' ] ifFalse: [ '/' join: segments ]
  )
  fullName = ( ^ self asAbsolute givenName )
  pathString = ( ^ self fullName )
  printOn: stream = ( stream nextPutAll: 'File @ '; nextPutAll: self givenName )
  displayString = ( ^ self givenName )

  "Parts of the name"
  basename = ( ^ segments isEmpty ifTrue: [ self givenName ] ifFalse: [ segments last ] )
  basenameWithoutExtension = ( ^ self basename copyUpToLast: $. )
  base = ( ^ self basenameWithoutExtension )
  extension = ( ^ self basename copyAfterLast: $. )
  extensions = ( ^ (self basename splitOn: $.) allButFirst )

  "Other references"
  / name = (
    | other |
    other := name asFileReference.
    other isAbsolute ifTrue: [ ^ other ].
    ^ self withSegments: segments, other pathSegments
  )
  resolve: name = ( ^ self / name )
  parent = (
    self isRoot ifTrue: [ ^ self ].
    (segments isEmpty or: [ segments last = '..' ]) ifTrue: [ ^ self / '..' ].
    ^ self withSegments: segments allButLast
  )
  , extension = ( ^ self parent / (self basename asString, '.', extension) )
  withoutExtension = ( ^ self parent / self basenameWithoutExtension )
  withExtension: extension = ( ^ self withoutExtension, extension )
  "Takes out each .. with the name before it."
  canonicalize = (
    | names |
    names := OrderedCollection new.
    segments do: [ :each |
      (each = '..' and: [ names notEmpty and: [ names last ~= '..' ] ])
        ifTrue: [ names removeLast ]
        ifFalse: [ (each = '..' and: [ isAbsolute ]) ifFalse: [ names add: each ] ] ].
    ^ self withSegments: names asArray
  )
  relativeTo: folder = (
    | mine theirs shared |
    mine := self canonicalSegments.
    theirs := folder asFileReference canonicalSegments.
    shared := 0.
    [ shared < mine size and: [ (mine at: shared + 1) = (theirs at: shared + 1 ifAbsent: [ ]) ] ]
      whileTrue: [ shared := shared + 1 ].
    ^ self class basicNew
      segments: (Array new: theirs size - shared withAll: '..'), (mine allButFirst: shared)
      isAbsolute: false
  )

  "Comparing"
  canonicalSegments = ( ^ self asAbsolute canonicalize pathSegments )
  = other = (
    ^ self class == other class and: [ self canonicalSegments = other canonicalSegments ]
  )
  hash = ( ^ self canonicalSegments hash )
  <= other = ( ^ self fullName <= other fullName )
  isChildOf: folder = ( ^ self parent = folder )
  isContainedBy: folder = ( ^ self canonicalSegments beginsWith: folder canonicalSegments )
  ----
  fromString: path = (
    ^ self basicNew
      segments: ((path substrings: '/') reject: [ :each | each = '.' ])
      isAbsolute: (path beginsWith: '/')
  )
)

"There is only the disk, so the class stands for it."
FileSystem = (
  ----
  disk = ( ^ self )
  root = ( ^ '/' asFileReference )
  workingDirectory = ( ^ DiskStore workingDirectory asFileReference )
  referenceTo: path = ( ^ path asFileReference )
  / name = ( ^ self root / name )
)

FileLocator = (
  ----
  root = ( ^ FileSystem root )
  workingDirectory = ( ^ FileSystem workingDirectory )
  cwd = ( ^ self workingDirectory )
  home = ( ^ self from: 'HOME' or: '/' )
  temp = ( ^ self from: 'TMPDIR' or: '/tmp' )
  from: variable or: default = (
    ^ (((system environmentAt: variable) ifNil: [ '' ]) ifEmpty: [ default ]) asFileReference
  )
)

String extend (
  asFileReference = ( ^ FileReference fromString: self )
)
