"A Unicode code point."
Character = Magnitude (
  "Pharo's Characters inherit Object's value, but programs commonly expect the code point."
  value = primitive
  asInteger = primitive
  codePoint = ( ^ self value )
  asciiValue = ( ^ self value )
  charCode = ( ^ self value )
  asUnicode = ( ^ self value )
  asCharacter = ( ^ self )
  asString = primitive
  asSymbol = ( ^ self asString asSymbol )
  asUppercase = primitive
  asLowercase = primitive
  uppercase = ( ^ self asUppercase )
  lowercase = ( ^ self asLowercase )
  "0 to 35 for a digit or a letter of ASCII, and else -1."
  digitValue = (
    | code |
    code := self value.
    (code >= 48 and: [ code <= 57 ]) ifTrue: [ ^ code - 48 ].
    ^ (code < 128 and: [ self isLetter ]) ifTrue: [ (code bitAnd: 31) + 9 ] ifFalse: [ -1 ]
  )
  hexDigitValue = ( ^ (self digitValue between: 0 and: 15) ifTrue: [ self digitValue ] )
  asHTMLString = (
    ^ #('&lt;' '&gt;' '&amp;') at: ('<>&' indexOf: self) ifAbsent: [ self asString ]
  )
  to: other = ( ^ (self value to: other value) collect: [ :each | Character value: each ] )
  join: parts = ( ^ self asString join: parts )

  "Comparing"
  = other = ( ^ self == other )
  hash = ( ^ self value )
  < other = ( ^ self value < other asciiValue )
  <= other = ( ^ self value <= other asciiValue )
  > other = ( ^ self value > other asciiValue )
  >= other = ( ^ self value >= other asciiValue )
  sameAs: other = ( ^ self asLowercase == other asLowercase )
  "Orders a space first, then digits, then A, a, B, b and so on, and then all else."
  collationKey = (
    self value = 32 ifTrue: [ ^ 0 ].
    self digitValue < 0 ifTrue: [ ^ 100 + self value ].
    ^ self digitValue * 2 + (self isLowercase ifTrue: [ 2 ] ifFalse: [ 1 ])
  )

  "Testing"
  isCharacter = ( ^ true )
  isLiteral = ( ^ true )
  isLetter = primitive
  isDigit = primitive
  isUppercase = primitive
  isLowercase = primitive
  "A space, a tab, LF, a form feed or CR."
  isSeparator = primitive
  "A separator, or any other of Unicode's spaces."
  isWhiteSpace = primitive
  isLineEnd = ( ^ self value = 10 or: [ self value = 13 ] )
  isAlphaNumeric = ( ^ self isLetter or: [ self isDigit ] )
  tokenish = ( ^ self isAlphaNumeric or: [ self == $_ or: [ self == $: ] ] )
  isVowel = ( ^ 'aeiouAEIOU' includes: self )
  isSpecial = ( ^ Character specialCharacters includes: self )
  isOctetCharacter = ( ^ self value < 256 )
  "A Symbol such as #Lu."
  generalCategory = primitive
  isDecimalDigit = ( ^ self isDigit )
  isSpaceSeparator = ( ^ self generalCategory == #Zs )
  isControlOther = ( ^ self generalCategory == #Cc )
  isCurrencySymbol = ( ^ self generalCategory == #Sc )
  isMathSymbol = ( ^ self generalCategory == #Sm )
  isDashPunctuation = ( ^ self generalCategory == #Pd )
  isConnectorPunctuation = ( ^ self generalCategory == #Pc )
  isOtherPunctuation = ( ^ self generalCategory == #Po )
  isOpenPunctuation = ( ^ self generalCategory == #Ps )
  isClosePunctuation = ( ^ self generalCategory == #Pe )
  "As in Pharo, this is true only of brackets."
  isPunctuation = ( ^ self isOpenPunctuation or: [ self isClosePunctuation ] )

  "Printing"
  displayString = ( ^ self asString )
  printStringHex = ( ^ self value printStringBase: 16 )
  hex = ( ^ '16r', self printStringHex )
  printOn: stream = (
    self isVisible ifTrue: [ ^ stream nextPut: $$; nextPut: self ].
    stream nextPutAll: 'Character ';
      nextPutAll: (self constantName ifNil: [ 'value: ', self value printString ])
  )
  storeOn: stream = (
    (self isVisible or: [ self constantName notNil ]) ifTrue: [ ^ self printOn: stream ].
    stream nextPut: $(; print: self; nextPut: $)
  )
  isVisible = ( ^ self value > 32 and: [ self value ~= 127 ] )
  constantName = (
    ^ #(space cr lf tab null escape backspace delete newPage)
      detect: [ :each | (Character perform: each) == self ]
      ifNone: [ nil ]
  )
  ----
  value: code = primitive (
    ^ PrimitiveFailed signal: 'there is no Character of the value ', code printString
  )
  codePoint: code = ( ^ self value: code )
  digitValue: value = ( ^ self value: value + (value < 10 ifTrue: [ 48 ] ifFalse: [ 55 ]) )
  null = ( ^ self value: 0 )
  backspace = ( ^ self value: 8 )
  tab = ( ^ self value: 9 )
  lf = ( ^ self value: 10 )
  linefeed = ( ^ self lf )
  newPage = ( ^ self value: 12 )
  cr = ( ^ self value: 13 )
  escape = ( ^ self value: 27 )
  space = ( ^ self value: 32 )
  delete = ( ^ self value: 127 )
  nbsp = ( ^ self value: 160 )
  euro = ( ^ $€ )
  alphabet = ( ^ 'abcdefghijklmnopqrstuvwxyz' copy )
  separators = ( ^ String withAll: { self space. self cr. self tab. self lf. self newPage } )
  "Those of which binary selectors are made."
  specialCharacters = ( ^ '+-/\*~<>=@,%|&?!·÷±×' )
  allByteCharacters = ( ^ String withAll: (self null to: (self value: 255)) )
)
