"A regular expression, with the text and the matches of its last use. A position is the number of
 characters before it. Subexpression 1 is the whole match, and 2 the first group."
RxMatcher = (
  | pattern ranges text |
  setPattern: root groups: count = (
    pattern := root.
    ranges := (1 to: count) collect: [ :each | OrderedCollection new ]
  )
  asRegex = ( ^ self )

  "Answers where the match ends, or nil."
  match: string at: position = ( ^ self match: string at: position then: [ :end | end ] )
  match: string at: position then: rest = (
    text := string.
    ranges do: [ :each | each isEmpty ifFalse: [ each removeAll ] ].
    ^ pattern in: self at: position then: rest
  )
  search: string from: position = (
    position to: string size do: [ :start |
      (self match: string at: start) ifNotNil: [ :end | ^ end ] ].
    ^ nil
  )
  matches: string = (
    ^ (self match: string at: 0 then: [ :end | end = string size ifTrue: [ end ] ]) notNil
  )
  matchesPrefix: string = ( ^ (self match: string at: 0) notNil )
  search: string = ( ^ (self search: string from: 0) notNil )
  lastResult = ( ^ ranges first notEmpty )

  "Subexpressions"
  supportsSubexpressions = ( ^ true )
  subexpressionCount = ( ^ ranges size )
  subexpressions: index = ( ^ (ranges at: index) collect: [ :each | self textIn: each ] as: Array )
  subexpression: index = ( ^ (self subexpressions: index) ifEmpty: [ nil ] ifNotEmpty: #last )
  subBeginning: index = ( ^ (ranges at: index) collect: [ :each | each first - 1 ] )
  subEnd: index = ( ^ (ranges at: index) collect: [ :each | each stop ] )
  textIn: range = ( ^ (text copyFrom: range first to: range stop) asString )

  "All matches"
  rangesIn: string do: block = (
    | position range |
    position := 0.
    [ (self search: string from: position) notNil ] whileTrue: [
      range := ranges first first.
      position := range isEmpty ifTrue: [ range stop + 1 ] ifFalse: [ range stop ].
      block value: range ]
  )
  matchingRangesIn: string = (
    | found |
    found := OrderedCollection new.
    self rangesIn: string do: [ :range | found add: range ].
    ^ found
  )
  matchesIn: string do: block = (
    self rangesIn: string do: [ :range | block value: (self textIn: range) ]
  )
  matchesIn: string collect: block = (
    | results |
    results := OrderedCollection new.
    self matchesIn: string do: [ :each | results add: (block value: each) ].
    ^ results
  )
  matchesIn: string = ( ^ self matchesIn: string collect: [ :each | each ] )
  copy: string replacingMatchesWith: replacement = (
    ^ self copy: string translatingMatchesUsing: [ :each | replacement ]
  )
  copy: string translatingMatchesUsing: block = (
    | next |
    next := 1.
    ^ String streamContents: [ :stream |
      self rangesIn: string do: [ :range |
        stream nextPutAll: (string copyFrom: next to: range first - 1).
        stream nextPutAll: (block value: (self textIn: range)).
        next := range stop + 1 ].
      stream nextPutAll: (string copyFrom: next to: string size) ]
  )
  split: string indicesDo: block = (
    | next |
    next := 1.
    self rangesIn: string do: [ :range |
      range isEmpty ifTrue: [ ^ RegexMatchingError signal: 'the separator matches the empty text' ].
      block value: next value: range first - 1.
      next := range stop + 1 ].
    block value: next value: string size
  )

  "For the parts of the pattern"
  rangesOf: group = ( ^ ranges at: group )
  "Nil outside the text."
  characterAfter: position = (
    ^ (position >= 0 and: [ position < text size ]) ifTrue: [ text at: position + 1 ]
  )
  isWordAfter: position = (
    ^ (self characterAfter: position) ifNil: [ false ] ifNotNil: [ :it | it isAlphaNumeric ]
  )
  startsWord: i = ( ^ (self isWordAfter: i) and: [ (self isWordAfter: i - 1) not ] )
  endsWord: i = ( ^ (self isWordAfter: i - 1) and: [ (self isWordAfter: i) not ] )
  isWordBoundary: i = ( ^ (self isWordAfter: i - 1) ~= (self isWordAfter: i) )
  isNoWordBoundary: i = ( ^ (self isWordBoundary: i) not )
  startsLine: i = ( ^ self isEdgeOfLine: i beside: (self characterAfter: i - 1) )
  endsLine: i = ( ^ self isEdgeOfLine: i beside: (self characterAfter: i) )
  isEdgeOfLine: i beside: neighbour = (
    ((self characterAfter: i - 1) == Character cr and: [ (self characterAfter: i) == Character lf ])
      ifTrue: [ ^ false ].
    ^ neighbour isNil or: [ neighbour == Character cr or: [ neighbour == Character lf ] ]
  )
  ----
  forString: source = ( ^ self forString: source ignoreCase: false )
  forString: source ignoreCase: ignoresCase = (
    ^ (RegexParser on: source ignoringCase: ignoresCase) parseInto: self new
  )
)

RegexError = Error ( )
RegexSyntaxError = RegexError ( )
RegexMatchingError = RegexError ( )

String extend (
  asRegex = ( ^ RxMatcher forString: self )
  asRegexIgnoringCase = ( ^ RxMatcher forString: self ignoreCase: true )
  matchesRegex: regex = ( ^ regex asRegex matches: self )
  matchesRegexIgnoringCase: regex = ( ^ regex asRegexIgnoringCase matches: self )
  prefixMatchesRegex: regex = ( ^ regex asRegex matchesPrefix: self )
  prefixMatchesRegexIgnoringCase: regex = ( ^ regex asRegexIgnoringCase matchesPrefix: self )
  allRegexMatches: regex = ( ^ regex asRegex matchesIn: self )
  allRangesOfRegexMatches: regex = ( ^ regex asRegex matchingRangesIn: self )
  regex: regex matchesDo: block = ( regex asRegex matchesIn: self do: block )
  regex: regex matchesCollect: block = ( ^ regex asRegex matchesIn: self collect: block )
  copyWithRegex: regex matchesReplacedWith: replacement = (
    ^ regex asRegex copy: self replacingMatchesWith: replacement
  )
  copyWithRegex: regex matchesTranslatedUsing: block = (
    ^ regex asRegex copy: self translatingMatchesUsing: block
  )
)
