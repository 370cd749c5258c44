Number extend (
  printOn: stream = ( self printOn: stream base: 10 )
  printOn: stream base: base = ( ^ self subclassResponsibility )
  asString = ( ^ self printString )
  printString: base = ( ^ self printStringBase: base )
  printStringBase: base = ( ^ String streamContents: [ :stream | self printOn: stream base: base ] )
  storeOn: stream = ( self storeOn: stream base: 10 )
  storeOn: stream base: base = ( self printOn: stream base: base )
  storeStringBase: base = ( ^ String streamContents: [ :stream | self storeOn: stream base: base ] )

  printOn: stream showingDecimalPlaces: places = (
    stream nextPutAll: (self printShowingDecimalPlaces: places)
  )
  "Goes by the exact value, and a tie goes away from zero."
  printShowingDecimalPlaces: places = (
    self isFinite ifFalse: [ ^ self printString ].
    places <= 0 ifTrue: [ ^ self rounded printString ].
    ^ (self roundedTimesTenTo: places) printStringBase: 10 pointBefore: places
  )
)

Float extend (
  printString = primitive (
    self isNaN ifTrue: [ ^ 'Float nan' ].
    ^ self > 0.0 ifTrue: [ 'Float infinity' ] ifFalse: [ 'Float infinity negated' ]
  )
  "Only base 10 gets an exponent."
  printOn: stream base: base = (
    | exact places |
    (base = 10 or: [ self = 0.0 or: [ self isFinite not ] ]) ifTrue: [
      ^ stream nextPutAll: self printString ].
    exact := (self shortestFractionInBase: base) * base.
    places := 1.
    [ exact isInteger ] whileFalse: [ exact := exact * base. places := places + 1 ].
    stream nextPutAll: (exact printStringBase: base pointBefore: places)
  )
  storeOn: stream base: base = (
    (base = 10 or: [ self isFinite not ]) ifTrue: [ ^ self printOn: stream ].
    self signBit = 1 ifTrue: [ stream nextPut: $- ].
    stream print: base; nextPut: $r.
    self abs printOn: stream base: base
  )
  "A width of 3.2 asks for three characters before the point, and two after it."
  printPaddedWith: character to: width = (
    | text point after |
    text := self printString.
    point := text indexOf: $..
    after := width isInteger ifTrue: [ 0 ] ifFalse: [ (width printString copyAfter: $.) asInteger ].
    ^ (String new: (width truncated + 1 - point max: 0) withAll: character) , text
      , (String new: (after + point - text size max: 0) withAll: character)
  )
)

Integer extend (
  printString = ( ^ self printStringBase: 10 )
  asString = ( ^ self printStringBase: 10 )
  printStringBase: base = primitive
  printOn: stream base: base = ( stream nextPutAll: (self printStringBase: base) )
  radix: base = ( ^ self printStringBase: base )
  printStringHex = ( ^ self printStringBase: 16 )
  asHexDigit = ( ^ '0123456789ABCDEF' at: self + 1 )
  signPrefix = ( ^ self < 0 ifTrue: [ '-' ] ifFalse: [ '' ] )
  "The last `places` digits stand after a point."
  printStringBase: base pointBefore: places = (
    | digits |
    digits := self abs printStringBase: base length: places + 1 padded: true.
    ^ self signPrefix , (digits first: digits size - places) , '.' , (digits last: places)
  )

  "With the radix"
  printStringRadix: base = (
    ^ self signPrefix , base printString , 'r' , (self abs printStringBase: base)
  )
  printOn: stream base: base showRadix: aBoolean = (
    stream nextPutAll:
      (aBoolean ifTrue: [ self printStringRadix: base ] ifFalse: [ self printStringBase: base ])
  )
  storeOn: stream base: base = ( self printOn: stream base: base showRadix: base ~= 10 )
  storeStringHex = ( ^ self printStringRadix: 16 )
  hex = ( ^ self printStringRadix: 16 )

  "Padded. The first two pad before a minus, and the others put zeros after it."
  printPaddedWith: character to: width = ( ^ self printPaddedWith: character to: width base: 10 )
  printPaddedWith: character to: width base: base = (
    | text |
    text := self printStringBase: base.
    ^ (String new: (width - text size max: 0) withAll: character) , text
  )
  printStringBase: base length: width padded: aBoolean = (
    aBoolean ifFalse: [ ^ self printPaddedWith: Character space to: width base: base ].
    ^ self < 0
      ifTrue: [ '-' , (self abs printPaddedWith: $0 to: width - 1 base: base) ]
      ifFalse: [ self printPaddedWith: $0 to: width base: base ]
  )
  printOn: stream base: base length: width padded: aBoolean = (
    stream nextPutAll: (self printStringBase: base length: width padded: aBoolean)
  )
  printOn: stream base: base nDigits: width = (
    self printOn: stream base: base length: width padded: true
  )
  printStringLength: width padded: aBoolean = (
    ^ self printStringBase: 10 length: width padded: aBoolean
  )
  printStringLength: width = ( ^ self printStringLength: width padded: false )
  printStringPadded: width = ( ^ self printStringLength: width padded: true )

  "In groups"
  asStringWithCommas = ( ^ String streamContents: [ :stream | self printWithCommasOn: stream ] )
  asStringWithCommasSigned = (
    ^ self < 0 ifTrue: [ self asStringWithCommas ] ifFalse: [ '+' , self asStringWithCommas ]
  )
  printWithCommasOn: stream = ( self printSeparatedBy: $, every: 3 signed: false on: stream )
  printSeparatedBy: character every: count signed: aBoolean on: stream = (
    self printSeparatedBy: character every: count signed: aBoolean base: 10 on: stream
  )
  printSeparatedBy: character every: count signed: aBoolean base: base on: stream = (
    | digits |
    stream nextPutAll: ((aBoolean and: [ self >= 0 ]) ifTrue: [ '+' ] ifFalse: [ self signPrefix ]).
    digits := self abs printStringBase: base.
    digits size downTo: 1 do: [ :left |
      (left \\ count = 0 and: [ left < digits size ]) ifTrue: [ stream nextPut: character ].
      stream nextPut: (digits at: digits size + 1 - left) ]
  )

  "Digits, which count from 1 at the low end"
  numberOfDigits = ( ^ self numberOfDigitsInBase: 10 )
  decimalDigitLength = ( ^ self numberOfDigitsInBase: 10 )
  numberOfDigitsInBase: base = (
    ^ self = 0 ifTrue: [ 1 ] ifFalse: [ (self abs floorLog: base) + 1 ]
  )
  digitAt: index base: base = ( ^ self // (base raisedTo: index - 1) \\ base )
  decimalDigitAt: index = ( ^ self digitAt: index base: 10 )
  digitSum = ( ^ self abs printString inject: 0 into: [ :sum :each | sum + each digitValue ] )

  "In letters"
  printStringRoman = (
    | rest |
    rest := self abs.
    ^ String streamContents: [ :stream |
      stream nextPutAll: self signPrefix.
      #(1000 900 500 400 100 90 50 40 10 9 5 4 1)
        with: #('M' 'CM' 'D' 'CD' 'C' 'XC' 'L' 'XL' 'X' 'IX' 'V' 'IV' 'I')
        do: [ :worth :letters |
          rest // worth timesRepeat: [ stream nextPutAll: letters ].
          rest := rest \\ worth ] ]
  )
  asWords = (
    self < 0 ifTrue: [ ^ 'negative ' , self abs asWords ].
    self < 20 ifTrue: [
      ^ #('zero' 'one' 'two' 'three' 'four' 'five' 'six' 'seven' 'eight' 'nine' 'ten' 'eleven'
          'twelve' 'thirteen' 'fourteen' 'fifteen' 'sixteen' 'seventeen' 'eighteen' 'nineteen')
        at: self + 1 ].
    self < 100 ifTrue: [
      ^ (#('twenty' 'thirty' 'forty' 'fifty' 'sixty' 'seventy' 'eighty' 'ninety')
          at: self // 10 - 1) , (self \\ 10 asWordsAfter: '-') ].
    self < 1000 ifTrue: [ ^ (self // 100) asWords , ' hundred' , (self \\ 100 asWordsAfter: ' ') ].
    ^ self asWordsInThousands
  )
  asWordsInThousands = (
    | names power unit |
    names := #('thousand' 'million' 'billion' 'trillion' 'quadrillion' 'quintillion' 'sextillion'
      'septillion' 'octillion' 'nonillion' 'decillion' 'undecillion' 'duodecillion' 'tredecillion'
      'quattuordecillion' 'quindecillion' 'sexdecillion' 'septendecillion' 'octodecillion'
      'novemdecillion' 'vigintillion').
    power := self floorLog: 1000.
    power > names size ifTrue: [ ^ self error: 'so large a number has no name' ].
    unit := 1000 raisedTo: power.
    ^ (self // unit) asWords , ' ' , (names at: power) , (self \\ unit asWordsAfter: ', ')
  )
  asWordsAfter: text = ( ^ self = 0 ifTrue: [ '' ] ifFalse: [ text , self asWords ] )
)
