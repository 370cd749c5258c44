"The system's calls on paths, which are Strings. Each answers nil if the system refuses."
DiskStore = (
  ----
  "Answers the number of the open file."
  open: path forWriting: isWriting = primitive ( ^ nil )
  close: number = primitive ( ^ nil )
  "An Array of the mode bits, the size, and the time of the last change in Unix seconds."
  statusOf: path followingLinks: isFollowing = primitive ( ^ nil )
  "The access is 4 to read, 2 to write and 1 to execute."
  allows: access to: path = primitive ( ^ nil )
  namesIn: path = primitive ( ^ nil )
  makeDirectory: path = primitive ( ^ nil )
  remove: path = primitive ( ^ nil )
  rename: path to: newPath = primitive ( ^ nil )
  workingDirectory = primitive (
    ^ FileException signal: 'there is no working directory: ', self lastErrorText
  )

  "Why the last call was refused: #absent, #present, #notEmpty, #tooManyFiles, #encoding,
   #otherDevice or #other, and then in the system's words."
  lastError = primitive
  lastErrorText = primitive
  cannot: action path: path = ( ^ 'cannot ', action, ' ', path, ': ', self lastErrorText )
)

FileException = Error (
  | fileName |
  fileName = ( ^ fileName )
  fileName: path = ( fileName := path )
  isResumable = ( ^ true )
  ----
  fileName: path = ( ^ self new fileName: path; yourself )
  signalWith: file = (
    ^ (self fileName: file asFileReference fullName) signal: file asFileReference fullName
  )
  "Reports the system's last refusal."
  cannot: action path: path = (
    ^ (self fileName: path) signal: (DiskStore cannot: action path: path)
  )
)
FileDoesNotExistException = FileException ( )
FileAlreadyExistsException = FileException ( )
CannotDeleteFileException = FileException ( )
FileWriteError = FileException ( )

FileSystemError = Error (
  | reference |
  reference = ( ^ reference )
  reference: file = ( reference := file )
  isResumable = ( ^ true )
  ----
  signalWith: file = ( ^ self signal: file printString with: file )
  signal: text with: file = ( ^ self new reference: file; signal: text )
  cannot: action path: path = (
    ^ self signal: (DiskStore cannot: action path: path) with: path asFileReference
  )
)
DirectoryDoesNotExist = FileSystemError ( )
DirectoryExists = FileSystemError ( )
DirectoryIsNotEmpty = FileSystemError ( )
FileExists = FileSystemError ( )
