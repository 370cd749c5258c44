"Unicode text with constant-time indexing. A ByteString holds characters up to 255, and a WideString
 any. Literals and Symbols are read-only."
String = ArrayedCollection (
  size = primitive
  length = primitive
  at: index = primitive ( ^ self errorIndex: index )
  "A String of one character."
  charAt: index = primitive ( ^ self errorIndex: index )
  basicSize = ( ^ self size )
  basicAt: index = ( ^ (self at: index) value )
  basicAt: index put: value = ( self at: index put: (Character value: value). ^ value )
  byteAt: index = ( ^ self basicAt: index )
  byteAt: index put: value = ( ^ self basicAt: index put: value )
  byteSize = ( ^ self isWideString ifTrue: [ self size * 4 ] ifFalse: [ self size ] )
  species = ( ^ self isWideString ifTrue: [ WideString ] ifFalse: [ ByteString ] )

  "Changing. Only these two widen a String in place. That takes a become, which slows the whole VM
   from then on, so all else goes through storing:at: and storingAll:at:."
  at: index put: character = primitive (
    self at: index.
    self checkCharacter: character.
    self isReadOnlyObject ifTrue: [ ^ self errorReadOnly ].
    self becomeForward: (self storing: character at: index).
    ^ character
  )
  replaceFrom: start to: end with: others startingAt: index = primitive (
    | text |
    end < start ifTrue: [ ^ self ].
    self at: start; at: end.
    self isReadOnlyObject ifTrue: [ ^ self errorReadOnly ].
    text := String withAll: (others copyFrom: index to: index + end - start).
    (text isWideString and: [ self isByteString ])
      ifTrue: [ self becomeForward: (self storingAll: text at: start) ]
      ifFalse: [ self storingAll: text at: start ]
  )
  "These answer the receiver if it can take the characters, and else a copy that has them."
  storing: character at: index = primitive (
    self at: index.
    self checkCharacter: character.
    ^ (self writableCopyWide: character value > 255) storing: character at: index
  )
  storingAll: text at: index = primitive (
    text isString ifFalse: [ ^ self storingAll: (String withAll: text) at: index ].
    text isEmpty ifTrue: [ ^ self ].
    self at: index; at: index + text size - 1.
    ^ (self writableCopyWide: text isWideString) storingAll: text at: index
  )
  writableCopyWide: isWide = (
    ^ ((isWide ifTrue: [ WideString ] ifFalse: [ self species ]) basicNew: self size)
      storingAll: self at: 1
  )

  isReadOnlyObject = primitive
  "Answers whether it was read-only before."
  setIsReadOnlyObject: isReadOnly = primitive
  beReadOnlyObject = ( ^ self setIsReadOnlyObject: true )
  beWritableObject = ( ^ self setIsReadOnlyObject: false )

  "Copying"
  shallowCopy = primitive
  copy = ( ^ self shallowCopy )
  deepCopy = ( ^ self shallowCopy )
  copyFrom: start to: end = primitive (
    start = (end + 1) ifTrue: [ ^ String new ].
    ^ self errorFrom: start to: end
  )
  primSubstringFrom: start to: end = primitive ( ^ self errorFrom: start to: end )
  "As in SOM, the range must not be empty."
  substringFrom: start to: end = (
    start > end ifTrue: [ ^ self errorFrom: start to: end ].
    ^ self primSubstringFrom: start to: end
  )
  , others = primitive (
    others isCollection ifFalse: [
      ^ self error: 'cannot append ', others printString, ' to a String: send it asString first' ].
    ^ self, (String withAll: others)
  )
  concatenate: text = primitive
  + other = ( ^ self concatenate: other asString )
  copyWith: character = ( ^ self asString, (String with: character) )
  copyWithFirst: character = ( ^ (String with: character), self )
  copyReplaceFrom: start to: end with: others = (
    ^ (self copyFrom: 1 to: start - 1), others, (self copyFrom: end + 1 to: self size)
  )
  repeat: count = (
    count < 0 ifTrue: [ ^ self error: 'a String cannot be repeated ', count printString, ' times' ].
    ^ String new: self size * count streamContents: [ :stream |
      self isEmpty ifFalse: [ 1 to: count do: [ :i | stream nextPutAll: self ] ] ]
  )

  "Enumerating"
  collect: block = (
    | result |
    result := String basicNew: self size.
    1 to: self size do: [ :i | result := result storing: (block value: (self at: i)) at: i ].
    ^ result
  )
  select: test = (
    | chosen count |
    chosen := self species basicNew: self size.
    count := 0.
    1 to: self size do: [ :i |
      | each |
      each := self at: i.
      (test value: each) ifTrue: [ chosen := chosen storing: each at: (count := count + 1) ] ].
    ^ chosen copyFrom: 1 to: count
  )

  "Comparing. The order is that of code points, and a Symbol equals a String of its text."
  = other = primitive ( ^ false )
  hash = primitive
  hashcode = primitive
  threeWayCompareTo: text = primitive (
    ^ self error: 'cannot compare a String with ', text printString
  )
  < text = ( ^ (self threeWayCompareTo: text) < 0 )
  > text = ( ^ (self threeWayCompareTo: text) > 0 )
  <= text = ( ^ (self threeWayCompareTo: text) <= 0 )
  >= text = ( ^ (self threeWayCompareTo: text) >= 0 )
  max: text = ( ^ self < text ifTrue: [ text ] ifFalse: [ self ] )
  min: text = ( ^ text < self ifTrue: [ text ] ifFalse: [ self ] )
  "These answer 1, 2 or 3 for before, equal and after."
  compare: text = ( ^ self compare: text caseSensitive: false )
  compare: text caseSensitive: isSensitive = (
    isSensitive ifFalse: [ ^ (self asLowercase threeWayCompareTo: text asLowercase) + 2 ].
    1 to: (self size min: text size) do: [ :i |
      (self at: i) == (text at: i) ifFalse: [
        ^ ((self at: i) collationKey - (text at: i) collationKey) sign + 2 ] ].
    ^ (self size - text size) sign + 2
  )
  sameAs: text = ( ^ (self compare: text) = 2 )
  caseInsensitiveLessOrEqual: text = ( ^ (self compare: text) <= 2 )
  caseSensitiveLessOrEqual: text = ( ^ (self compare: text caseSensitive: true) <= 2 )

  "Testing"
  isString = ( ^ true )
  isLiteral = ( ^ true )
  isByteString = ( ^ self isWideString not )
  isWideString = ( ^ false )
  isOctetString = ( ^ self isByteString or: [ self allSatisfy: [ :each | each value < 256 ] ] )
  isAsciiString = ( ^ self allSatisfy: [ :each | each value < 128 ] )
  isAllDigits = ( ^ self isDigits )
  isAllAlphaNumerics = ( ^ self allSatisfy: [ :each | each isAlphaNumeric ] )
  isAllSeparators = ( ^ self allSatisfy: [ :each | each isSeparator ] )
  startsWithDigit = ( ^ self notEmpty and: [ self first isDigit ] )
  endsWithDigit = ( ^ self notEmpty and: [ self last isDigit ] )
  endsWithAColon = ( ^ self notEmpty and: [ self last == $: ] )
  "SOM's three tests, which are false of an empty String."
  isWhiteSpace = (
    1 to: self size do: [ :i | (self at: i) isWhiteSpace ifFalse: [ ^ false ] ].
    ^ self size > 0
  )
  isLetters = (
    1 to: self size do: [ :i | (self at: i) isLetter ifFalse: [ ^ false ] ].
    ^ self size > 0
  )
  isDigits = (
    1 to: self size do: [ :i | (self at: i) isDigit ifFalse: [ ^ false ] ].
    ^ self size > 0
  )

  "Errors"
  checkCharacter: object = (
    object isCharacter ifFalse: [ self errorNotCharacter: object ]
  )
  errorNotCharacter: object = (
    ^ self error: 'a String holds only Characters, not ', object printString
  )
  errorReadOnly = (
    ^ ModificationForbidden signal: (self contractTo: 40) printString,
      ' is read-only, as every literal and Symbol is: change a copy of the String'
  )
  errorFrom: start to: end = (
    start isInteger ifFalse: [ ^ self errorIndex: start ].
    end isInteger ifFalse: [ ^ self errorIndex: end ].
    ^ SubscriptOutOfBounds signal: 'the range from ', start printString, ' to ', end printString,
      ' is outside this String of size ', self size printString
  )
  ----
  basicNew: size = primitive (
    ^ PrimitiveFailed signal: 'a String cannot have the size ', size printString
  )
  new = ( ^ self new: 0 )
  new: size = ( ^ self basicNew: size )
  new: size withAll: character = (
    | result |
    result := self basicNew: size.
    1 to: size do: [ :i | result := result storing: character at: i ].
    ^ result
  )
  withAll: characters = (
    characters isString ifTrue: [ ^ characters copyFrom: 1 to: characters size ].
    ^ self fromCharacters: characters asArray
  )
  fromCharacters: array = primitive (
    array isCollection ifFalse: [ ^ self primitiveFailed: #fromCharacters: with: array ].
    array do: [ :each | '' checkCharacter: each ].
    ^ self fromCharacters: (Array withAll: array)
  )
  newFrom: characters = ( ^ self withAll: characters )
  fromString: text = ( ^ self withAll: text )
  fromByteArray: bytes = ( ^ bytes asString )
  with: a = ( ^ self new: 1 withAll: a )
  with: a with: b = ( ^ self withAll: { a. b } )
  with: a with: b with: c = ( ^ self withAll: { a. b. c } )
  with: a with: b with: c with: d = ( ^ self withAll: { a. b. c. d } )
  value: code = ( ^ self with: (Character value: code) )
  empty = ( ^ '' )
  cr = ( ^ self with: Character cr )
  lf = ( ^ self with: Character lf )
  crlf = ( ^ self with: Character cr with: Character lf )
  tab = ( ^ self with: Character tab )
  space = ( ^ self with: Character space )
  "The set has an entry for each code below 256, which is 0 for those that are not in it."
  findFirstInString: text inSet: set startingAt: start = (
    start to: text size do: [ :i |
      (set at: (text at: i) codePoint + 1 ifAbsent: [ 0 ]) = 0 ifFalse: [ ^ i ] ].
    ^ 0
  )
  "Reads a quoted String, as printString writes it."
  readFrom: source = (
    | stream |
    stream := source readStream.
    stream skipTo: $'.
    ^ self streamContents: [ :out |
      [ out nextPutAll: (stream upTo: $'). stream peekFor: $' ] whileTrue: [ out nextPut: $' ] ]
  )
)

ByteString = String ( )

WideString = String (
  isWideString = ( ^ true )
  ----
  basicNew: size = primitive ( ^ super basicNew: size )
  from: text = ( ^ text asWideString )
  withAll: characters = ( ^ (super withAll: characters) asWideString )
)
