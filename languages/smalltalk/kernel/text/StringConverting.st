"Case, encodings, and Strings as names."
String extend (
  asString = ( ^ self )
  string = ( ^ self )
  asSymbol = primitive
  asWideString = ( ^ self isWideString ifTrue: [ self ] ifFalse: [ self writableCopyWide: true ] )
  asOctetString = ( ^ self copyFrom: 1 to: self size )
  asByteString = ( ^ self asOctetString )

  "Case"
  asUppercase = ( ^ self collect: [ :each | each asUppercase ] )
  asLowercase = ( ^ self collect: [ :each | each asLowercase ] )
  capitalized = (
    self isEmpty ifTrue: [ ^ self copy ].
    ^ self copy storing: self first asUppercase at: 1
  )
  uncapitalized = (
    self isEmpty ifTrue: [ ^ self copy ].
    ^ self copy storing: self first asLowercase at: 1
  )
  translateToUppercase = ( self replaceFrom: 1 to: self size with: self asUppercase startingAt: 1 )
  translateToLowercase = ( self replaceFrom: 1 to: self size with: self asLowercase startingAt: 1 )
  asCamelCase = ( ^ '' join: (self substrings collect: [ :each | each capitalized ]) )

  "Bytes. A wide character takes four, the highest first."
  asByteArray = (
    | width |
    width := self isWideString ifTrue: [ 4 ] ifFalse: [ 1 ].
    ^ ByteArray new: self byteSize streamContents: [ :stream |
      self do: [ :each | stream nextNumber: width put: each value ] ]
  )
  utf8Encoded = primitive
  "Passes over all that is not a digit of Base64, such as padding and line ends."
  base64Decoded = (
    | bits count |
    bits := count := 0.
    ^ ByteArray streamContents: [ :bytes |
      self do: [ :each |
        | index |
        index := String base64Digits indexOf: each.
        index > 0 ifTrue: [
          bits := (bits * 64 + index - 1) bitAnd: 16rFFFF.
          (count := count + 6) >= 8 ifTrue: [
            count := count - 8.
            bytes nextPut: ((bits bitShift: count negated) bitAnd: 255) ] ] ] ]
  )
  urlEncoded = (
    ^ String streamContents: [ :stream |
      self utf8Encoded do: [ :byte |
        | each |
        each := Character value: byte.
        (byte < 128 and: [ each isAlphaNumeric or: [ '-_.~' includes: each ] ])
          ifTrue: [ stream nextPut: each ]
          ifFalse: [ stream << $% << (each printStringHex padLeftTo: 2 with: $0) ] ] ]
  )
  urlDecoded = (
    | in |
    in := (self copyReplaceAll: '+' with: ' ') readStream.
    ^ (ByteArray streamContents: [ :bytes |
      in do: [ :each |
        each == $%
          ifTrue: [ bytes nextPut: in next hexDigitValue * 16 + in next hexDigitValue ]
          ifFalse: [ bytes nextPutAll: each asString utf8Encoded ] ] ]) utf8Decoded
  )

  "The stem has at least one character, if the receiver has."
  stemAndNumericSuffix = (
    | end |
    end := ((self findLast: [ :each | each isDigit not ]) max: 1) min: self size.
    ^ { self first: end. ('0', (self allButFirst: end)) asFormatKey }
  )
  numericSuffix = ( ^ self stemAndNumericSuffix last )

  "How many arguments a selector of this text takes; -1 if it cannot be one."
  numArgs = (
    self isEmpty ifTrue: [ ^ -1 ].
    (self allSatisfy: [ :each | each isSpecial ]) ifTrue: [ ^ 1 ].
    self isIdentifier ifTrue: [ ^ 0 ].
    self endsWithAColon ifFalse: [ ^ -1 ].
    self keywords do: [ :each | each allButLast isIdentifier ifFalse: [ ^ -1 ] ].
    ^ self occurrencesOf: $:
  )
  isIdentifier = (
    ^ self notEmpty and: [ self first isDigit not and: [
      self allSatisfy: [ :each | each isAlphaNumeric or: [ each == $_ ] ] ] ]
  )
  isValidSelector = ( ^ self numArgs >= 0 )
  isValidGlobalName = ( ^ self isIdentifier and: [ self first isUppercase ] )
  "Whether a Symbol of this text prints without quotes."
  isLiteralSymbol = ( ^ self numArgs >= 0 and: [ self size = 1 or: [ self first isSpecial not ] ] )
  ----
  base64Digits = ( ^ 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/' )
)

ByteArray extend (
  utf8Decoded = primitive ( ^ ZnInvalidUTF8 signal: 'these bytes are not valid UTF-8' )
  base64Encoded = (
    | in |
    in := self readStream.
    ^ String streamContents: [ :out |
      [ in atEnd ] whileFalse: [
        | group bits |
        group := in next: 3.
        bits := group asInteger bitShift: 3 - group size * 8.
        0 to: group size do: [ :i |
          out nextPut: (String base64Digits at: ((bits bitShift: i * 6 - 18) bitAnd: 63) + 1) ].
        out next: 3 - group size put: $= ] ]
  )
)

ZnCharacterEncodingError = Error ( )
ZnInvalidUTF8 = ZnCharacterEncodingError ( )
