"Templates, padding and printing."
String extend (
  "Fills in each {1} or {name} from a sequence or a dictionary. A backslash quotes a character."
  format: values = (
    | in |
    in := self readStream.
    ^ String streamContents: [ :out |
      in do: [ :each |
        each == ${
          ifTrue: [ out nextPutAll: (values at: (in upTo: $}) asFormatKey) asString ]
          ifFalse: [
            each == $\
              ifTrue: [ in atEnd ifFalse: [ out nextPut: in next ] ]
              ifFalse: [ out nextPut: each ] ] ] ]
  )
  asFormatKey = (
    self isDigits ifFalse: [ ^ self ].
    ^ self inject: 0 into: [ :number :each | number * 10 + each digitValue ]
  )

  "<1p> prints an argument, <1s> inserts it, and <1?yes:no> chooses by it. <n> and <l> are LF, <r>
   is CR and <t> a tab. A % quotes a character."
  expandMacrosWithArguments: values = (
    | in |
    in := self readStream.
    ^ String streamContents: [ :out |
      in do: [ :each |
        each == $<
          ifTrue: [ (in upTo: $>) expandMacroWith: values on: out ]
          ifFalse: [ out nextPut: (each == $% ifTrue: [ in next ] ifFalse: [ each ]) ] ] ]
  )
  expandMacroWith: values on: stream = (
    | rest kind value |
    rest := (self trimLeft: [ :each | each isDigit ]) readStream.
    kind := (rest next ifNil: [ ^ self ]) asLowercase.
    ('nl' includes: kind) ifTrue: [ ^ stream lf ].
    kind == $r ifTrue: [ ^ stream cr ].
    kind == $t ifTrue: [ ^ stream tab ].
    ('ps?' includes: kind) ifFalse: [ ^ self ].
    value := values at: (self first: self size - rest size) asFormatKey.
    kind == $p ifTrue: [ ^ stream print: value ].
    kind == $s ifTrue: [ ^ stream nextPutAll: value ].
    value ifTrue: [ ^ stream nextPutAll: (rest upTo: $:) ].
    stream nextPutAll: (rest skipTo: $:; upToEnd)
  )
  expandMacros = ( ^ self expandMacrosWithArguments: #() )
  expandMacrosWith: a = ( ^ self expandMacrosWithArguments: { a } )
  expandMacrosWith: a with: b = ( ^ self expandMacrosWithArguments: { a. b } )
  expandMacrosWith: a with: b with: c = ( ^ self expandMacrosWithArguments: { a. b. c } )
  expandMacrosWith: a with: b with: c with: d = (
    ^ self expandMacrosWithArguments: { a. b. c. d }
  )
  asPluralBasedOn: count = (
    ^ (count isCollection ifTrue: [ count size ] ifFalse: [ count ]) = 1
      ifTrue: [ self ]
      ifFalse: [ self, 's' ]
  )
  translated = ( ^ self )

  "Fitting to a width"
  padLeftTo: count = ( ^ self padLeftTo: count with: Character space )
  padRightTo: count = ( ^ self padRightTo: count with: Character space )
  padLeftTo: count with: character = ( ^ (self paddingTo: count with: character), self )
  padRightTo: count with: character = ( ^ self asString, (self paddingTo: count with: character) )
  paddingTo: count with: character = ( ^ String new: (count - self size max: 0) withAll: character )
  truncateTo: count = ( ^ self size <= count ifTrue: [ self ] ifFalse: [ self first: count ] )
  truncateWithElipsisTo: count = (
    ^ self size <= count ifTrue: [ self ] ifFalse: [ (self copyFrom: 1 to: count - 3), '...' ]
  )
  "Leaves out the middle."
  contractTo: count = (
    | head |
    (self size <= count or: [ count < 5 ]) ifTrue: [ ^ self truncateTo: count ].
    head := count // 2 - 1.
    ^ (self first: head), '...', (self last: count - head - 3)
  )
  "Breaks lines with a CR, at a separator if there is one."
  withNoLineLongerThan: count = (
    count < 1 ifTrue: [ ^ self error: 'a line must have room for a character' ].
    ^ String streamContents: [ :stream |
      self lineIndicesDo: [ :start :end :last |
        (self copyFrom: start to: end) wrapTo: count on: stream.
        stream nextPutAll: (self copyFrom: end + 1 to: last) ] ]
  )
  wrapTo: count on: stream = (
    | start end |
    start := self skipDelimiters: Character separators startingAt: 1.
    [ self size - start >= count ] whileTrue: [
      end := start + count.
      [ end = start or: [ (self at: end) isSeparator ] ] whileFalse: [ end := end - 1 ].
      end = start ifTrue: [ end := start + count ].
      stream nextPutAll: (self copyFrom: start to: end - 1).
      start := self skipDelimiters: Character separators startingAt: end.
      start <= self size ifTrue: [ stream cr ] ].
    stream nextPutAll: (self copyFrom: start to: self size)
  )

  "Quoting"
  escapeCharacter: character = (
    ^ self copyReplaceAll: character asString with: (String with: character with: character)
  )
  unescapeCharacter: character = (
    | in |
    in := self readStream.
    ^ String streamContents: [ :out |
      [ in atEnd ] whileFalse: [ out nextPutAll: (in upTo: character); nextPutAll: (in next: 1) ] ]
  )
  asHTMLString = (
    ^ String streamContents: [ :stream | self do: [ :each | stream nextPutAll: each asHTMLString ] ]
  )

  "Printing"
  printOn: stream = ( self storeOn: stream )
  storeOn: stream = (
    stream nextPut: $'.
    stream nextPutAll: ((self includes: $') ifTrue: [ self escapeCharacter: $' ] ifFalse: [ self ]).
    stream nextPut: $'
  )
  displayString = ( ^ self asString )
  displayStringOn: stream = ( stream nextPutAll: self )
  print = ( Transcript nextPutAll: self )
)
