"Cutting Strings into words and lines, trimming them, and joining them."
String extend (
  "Words. None is empty."
  substrings = ( ^ self substringsBetween: [ :each | each isSeparator ] )
  substrings: separators = (
    separators isCharacter ifTrue: [ ^ self substringsBetween: [ :each | each == separators ] ].
    ^ self substringsBetween: [ :each | separators includes: each ]
  )
  substringsBetween: test = (
    | start |
    start := 1.
    ^ Array streamContents: [ :parts |
      1 to: self size + 1 do: [ :i |
        (i > self size or: [ test value: (self at: i) ]) ifTrue: [
          i > start ifTrue: [ parts nextPut: (self copyFrom: start to: i - 1) ].
          start := i + 1 ] ] ]
  )
  findTokens: delimiters = ( ^ (self substrings: delimiters) asOrderedCollection )
  findTokens: delimiters includes: text = (
    ^ (self substrings: delimiters) detect: [ :each | each includesSubstring: text ] ifNone: [ nil ]
  )
  "Those of the delimiters that are to be kept are tokens too."
  findTokens: delimiters keep: kept = (
    | tokens start end |
    tokens := OrderedCollection new.
    start := 1.
    [ start <= self size ] whileTrue: [
      end := self findDelimiters: delimiters startingAt: start.
      end > start ifTrue: [ tokens add: (self copyFrom: start to: end - 1) ].
      (end <= self size and: [ kept includes: (self at: end) ])
        ifTrue: [ tokens add: (self charAt: end) ].
      start := end + 1 ].
    ^ tokens
  )
  "Reads fields as in CSV: they may be empty or quoted, and a quote inside quotes is doubled."
  findTokens: delimiters escapedBy: quotes = (
    | tokens in token separators quoters |
    separators := (delimiters ifNil: [ '' ]) asString.
    quoters := (quotes ifNil: [ '' ]) asString.
    tokens := OrderedCollection new.
    token := String new writeStream.
    in := self readStream.
    in do: [ :each |
      (quoters includes: each)
        ifTrue: [
          [ token nextPutAll: (in upTo: each). in peekFor: each ]
            whileTrue: [ token nextPut: each ] ]
        ifFalse: [
          (separators includes: each)
            ifTrue: [ tokens add: token contents. token reset ]
            ifFalse: [ token nextPut: each ] ] ].
    (tokens isEmpty and: [ token position = 0 ]) ifFalse: [ tokens add: token contents ].
    ^ tokens
  )
  findBetweenSubstrings: delimiters = (
    | tokens start end |
    tokens := OrderedCollection new.
    start := 1.
    [ start <= self size ] whileTrue: [
      end := self findAnySubstring: delimiters startingAt: start.
      end > start ifTrue: [ tokens add: (self copyFrom: start to: end - 1) ].
      start := end + (delimiters
        detect: [ :each | each asString notEmpty and: [ self has: each asString at: end ] ]
        ifNone: [ '' ]) asString size ].
    ^ tokens
  )
  keywords = (
    | start |
    start := 1.
    ^ Array streamContents: [ :parts |
      1 to: self size do: [ :i |
        (i = self size or: [ (self at: i) == $: ]) ifTrue: [
          parts nextPut: (self copyFrom: start to: i).
          start := i + 1 ] ] ]
  )

  "Lines, which end in LF, CR or CRLF. The block gets the start of each, its end, and the end of its
   line ending."
  lineIndicesDo: block = (
    | start end next |
    start := 1.
    [ start <= self size ] whileTrue: [
      end := start.
      [ end > self size or: [ (self at: end) isLineEnd ] ] whileFalse: [ end := end + 1 ].
      next := end + 1.
      (next <= self size and: [ (self at: end) value = 13 and: [ (self at: next) value = 10 ] ])
        ifTrue: [ next := next + 1 ].
      block value: start value: end - 1 value: (next - 1 min: self size).
      start := next ]
  )
  linesDo: block = (
    self lineIndicesDo: [ :start :end :last | block value: (self copyFrom: start to: end) ]
  )
  lines = ( ^ Array streamContents: [ :lines | self linesDo: [ :each | lines nextPut: each ] ] )
  lineCount = (
    | count |
    count := 0.
    self lineIndicesDo: [ :start :end :last | count := count + 1 ].
    ^ count
  )
  lineNumber: index = ( ^ self lines at: index ifAbsent: [ nil ] )
  lineNumberCorrespondingToIndex: index = (
    | count |
    count := 0.
    self lineIndicesDo: [ :start :end :last |
      count := count + 1.
      index <= last ifTrue: [ ^ count ] ].
    ^ count
  )
  lineCorrespondingToIndex: index = (
    self lineIndicesDo: [ :start :end :last |
      index <= last ifTrue: [ ^ self copyFrom: start to: end ] ].
    ^ ''
  )
  withLineEndings: text = (
    ^ String new: self size streamContents: [ :stream |
      self lineIndicesDo: [ :start :end :last |
        stream nextPutAll: (self copyFrom: start to: end).
        last > end ifTrue: [ stream nextPutAll: text ] ] ]
  )
  withUnixLineEndings = ( ^ self withLineEndings: String lf )
  withPlatformLineEndings = ( ^ self withUnixLineEndings )
  withInternalLineEndings = ( ^ self withLineEndings: String cr )
  withInternetLineEndings = ( ^ self withLineEndings: String crlf )
  withCRs = ( ^ self copyReplaceAll: '\' with: String cr )

  "Trimming"
  trimLeft: leftTest right: rightTest = (
    | start end |
    start := 1.
    end := self size.
    [ start <= end and: [ leftTest value: (self at: start) ] ] whileTrue: [ start := start + 1 ].
    [ start <= end and: [ rightTest value: (self at: end) ] ] whileTrue: [ end := end - 1 ].
    ^ self copyFrom: start to: end
  )
  trimLeft: test = ( ^ self trimLeft: test right: [ :each | false ] )
  trimRight: test = ( ^ self trimLeft: [ :each | false ] right: test )
  trimBoth: test = ( ^ self trimLeft: test right: test )
  trimLeft = ( ^ self trimLeft: [ :each | each isSeparator ] )
  trimRight = ( ^ self trimRight: [ :each | each isSeparator ] )
  trimBoth = ( ^ self trimBoth: [ :each | each isSeparator ] )
  trim = ( ^ self trimBoth )
  trimmed = ( ^ self trimBoth )
  trimLineSpaces = ( ^ String cr join: (self lines collect: [ :each | each trimRight ]) )
  withoutTrailingNewlines = ( ^ self trimRight: [ :each | each isLineEnd ] )
  withoutLeadingDigits = ( ^ self trimLeft: [ :each | each isDigit or: [ each isSeparator ] ] )
  withoutTrailingDigits = ( ^ self trimRight: [ :each | each isDigit or: [ each isSeparator ] ] )
  withoutPeriodSuffix = ( ^ (self copyUpTo: $.) ifEmpty: [ self ] )
  withoutQuoting = (
    (self size >= 2 and: [ self first == self last and: [ '''"' includes: self first ] ])
      ifFalse: [ ^ self ].
    ^ self copyFrom: 2 to: self size - 1
  )
  "Of each run of separators, the first stays."
  withoutRepeatedSeparators = (
    | previous |
    previous := $x.
    ^ self reject: [ :each |
      | isRepeated |
      isRepeated := each isSeparator and: [ previous isSeparator ].
      previous := each.
      isRepeated ]
  )
  withBlanksCondensed = ( ^ self trimBoth withoutRepeatedSeparators )
  withSeparatorsCompacted = (
    ^ self withoutRepeatedSeparators collect: [ :each |
      each isSeparator ifTrue: [ Character space ] ifFalse: [ each ] ]
  )
  onlyLetters = ( ^ self select: [ :each | each isLetter ] )

  "Joining"
  join: parts = (
    ^ String streamContents: [ :stream | parts asStringOn: stream delimiter: self ]
  )
  surroundedBy: text = ( ^ text asString, self, text )
  surroundedBySingleQuotes = ( ^ self surroundedBy: '''' )
)

Collection extend (
  asCommaString = ( ^ ', ' join: self )
  asCommaStringAnd = (
    ^ String streamContents: [ :stream | self asStringOn: stream delimiter: ', ' last: ' and ' ]
  )
  asStringOn: stream delimiter: text = (
    self do: [ :each | stream nextPutAll: each asString ] separatedBy: [ stream nextPutAll: text ]
  )
  asStringOn: stream delimiter: text last: lastText = (
    | left |
    left := self size.
    self
      do: [ :each | stream nextPutAll: each asString. left := left - 1 ]
      separatedBy: [ stream nextPutAll: (left = 1 ifTrue: [ lastText ] ifFalse: [ text ]) ]
  )
)
