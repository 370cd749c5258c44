| folder file failure |
failure := [ :block | [ block value. 'no error' ] on: Error do: [ :e | e class name ] ].
file := 'a/./b/c.tar.gz' asFileReference.
{ file basename. file extension. file basenameWithoutExtension. file isAbsolute } printNl.  "expect: #('c.tar.gz' 'gz' 'c.tar' false)"
(file parent / '../d', 'txt') canonicalize printNl.  "expect: File @ a/d.txt"
(file = (FileSystem workingDirectory / 'a/b/c.tar.gz')) printNl.  "expect: true"

"Creating a folder fails if it exists, so runs at the same time each get their own."
folder := (1 to: 10000) detect: [ :i |
  (failure value: [ (FileLocator temp / ('weft-files-', i printString)) createDirectory ]) = 'no error' ].
folder := FileLocator temp / ('weft-files-', folder printString).
[
  file := folder / 'a.txt'.
  file writeStreamDo: [ :out | out << 'é→'; crlf; print: 42; lf; << 'end' ].
  { file size. file isFile. file contents lines } printNl.  "expect: #(13 true #('é→' '42' 'end'))"
  (file readStreamDo: [ :in | { in next. in peek value. in nextLine. in next: 2. in nextLine. in upTo: $d. in nextLine } ]) printNl.
  "expect: #($é 8594 '→' '42' '' 'en' nil)"
  file writeStreamDo: [ :out | out setToEnd; << '!' ].
  (file contents last: 4) printNl.  "expect: 'end!'"
  file binaryWriteStreamDo: [ :out | out truncate; nextPutAll: #[239 187 191 97]; nextPut: 10 ].
  { file contents lines. file binaryReadStreamDo: [ :in | in next: 2 ] } printNl.  "expect: #(#('a') #[239 187])"
  file binaryWriteStreamDo: [ :out | out nextPut: 255 ].
  (failure value: [ file contents ]) displayNl.  "expect: ZnInvalidUTF8"

  "Streams that are never closed lose nothing, and do not use up the descriptors."
  (folder / 'b.txt') writeStream << 'kept'.
  1 to: 300 do: [ :i | (folder / 'b.txt') readStream next ].
  (folder / 'b.txt') contents printNl.  "expect: 'kept'"

  (folder / 'c/d') ensureCreateDirectory.
  (folder / 'b.txt') copyTo: folder / 'c/d/e.txt'; renameTo: 'f.txt'.
  (folder allFiles collect: #basename) printNl.  "expect: #('a.txt' 'f.txt' 'e.txt')"
  (failure value: [ (folder / 'x') contents ]) displayNl.  "expect: FileDoesNotExistException"
  (failure value: [ (folder / 'x') children ]) displayNl.  "expect: DirectoryDoesNotExist"
  (failure value: [ (folder / 'c') delete ]) displayNl.  "expect: DirectoryIsNotEmpty"
  (failure value: [ file copyTo: folder / 'f.txt' ]) displayNl.  "expect: FileExists"
  (failure value: [ file readStream close; next ]) displayNl.  "expect: FileException"
] ensure: [ folder deleteAll ].
folder exists printNl.  "expect: false"
([ 'no/such' asFileReference contents ] on: FileException do: [ :e | e messageText ]) displayNl.  "expect: cannot open no/such: No such file or directory"
Stdio stdout << 'out'; lf.  "expect: out"
