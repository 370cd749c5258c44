"Reads Pharo's syntax of regular expressions."
RegexParser = (
  | source ignoresCase groups |
  setSource: text ignoringCase: flag = (
    source := text readStream.
    ignoresCase := flag.
    groups := 0
  )
  parseInto: matcher = (
    | root |
    root := self group.
    source atEnd ifFalse: [ self fail: 'nothing opens this )' ].
    ^ matcher setPattern: root groups: groups
  )
  fail: reason = (
    RegexSyntaxError signal: reason, ', at ', source position printString, ' in ',
      source contents printString
  )
  next = ( ^ source next ifNil: [ self fail: 'the expression ends too soon' ] )
  upTo: last = (
    ^ String streamContents: [ :out |
      [ source peekFor: last ] whileFalse: [ out nextPut: self next ] ]
  )

  group = (
    | number alternatives |
    number := groups := groups + 1.
    alternatives := OrderedCollection new.
    [ alternatives add: self sequence. source peekFor: $| ] whileTrue.
    ^ RegexGroup new number: number alternatives: alternatives
  )
  sequence = (
    | parts |
    parts := OrderedCollection new.
    [ source atEnd or: [ '|)' includes: source peek ] ] whileFalse: [ parts add: self repetition ].
    ^ RegexSequence new parts: parts
  )
  repetition = (
    | part bounds |
    part := self atom.
    bounds := self bounds ifNil: [ ^ part ].
    part canBeEmpty ifTrue: [ self fail: 'what is repeated must not match the empty text' ].
    ^ RegexRepetition new body: part least: bounds first most: bounds last
  )
  bounds = (
    | numbers least most |
    (source peekFor: $*) ifTrue: [ ^ { 0. SmallInteger maxVal } ].
    (source peekFor: $+) ifTrue: [ ^ { 1. SmallInteger maxVal } ].
    (source peekFor: $?) ifTrue: [ ^ #(0 1) ].
    (source peekFor: ${) ifFalse: [ ^ nil ].
    numbers := (self upTo: $}) splitOn: $,.
    least := numbers first asUnsignedInteger ifNil: [ 0 ].
    most := numbers last asUnsignedInteger ifNil: [ SmallInteger maxVal ].
    least > most ifTrue: [ self fail: 'the lower bound is above the upper' ].
    ^ { least. most }
  )
  atom = (
    | first |
    first := self next.
    ('*+?' includes: first) ifTrue: [ self fail: 'there is nothing to repeat' ].
    first = $( ifTrue: [ ^ self parenthesized ].
    first = $[ ifTrue: [ ^ self set ].
    first = $: ifTrue: [ ^ self predicate: (self upTo: $:) ].
    first = $. ifTrue: [ ^ RegexCharacter new test: [ :each | each codePoint ~= 0 ] ].
    first = $^ ifTrue: [ ^ self condition: #startsLine: ].
    first = $$ ifTrue: [ ^ self condition: #endsLine: ].
    first = $\ ifTrue: [ ^ self escaped: self next ].
    ^ self character: [ :each | each == first ] negated: false
  )
  parenthesized = (
    | part |
    part := (source peekFor: $?) ifTrue: [ self lookahead: self next ] ifFalse: [ self group ].
    self next.
    ^ part
  )
  lookahead: sign = (
    | body |
    ('=!' includes: sign) ifFalse: [ self fail: 'only = or ! may follow (?' ].
    body := self group.
    ^ RegexCondition new test: [ :matcher :position |
      (body in: matcher at: position then: [ :end | end ]) notNil = (sign = $=) ]
  )
  condition: selector = (
    ^ RegexCondition new test: [ :matcher :position | matcher perform: selector with: position ]
  )
  escaped: letter = (
    | index |
    index := '<>bB' indexOf: letter.
    index = 0 ifTrue: [ ^ self character: (self testOfEscaped: letter) negated: false ].
    ^ self condition: (#(startsWord: endsWord: isWordBoundary: isNoWordBoundary:) at: index)
  )
  "Such as :isVowel: or :^isVowel:."
  predicate: name = (
    | selector |
    selector := (name copyWithout: $^) asSymbol.
    ^ self character: [ :each | each perform: selector ] negated: (name beginsWith: '^')
  )

  "Sets and tests of one character"
  character: test negated: isNegated = (
    ^ RegexCharacter new test: (ignoresCase
      ifTrue: [
        [ :each |
          ((test value: each asLowercase) or: [ test value: each asUppercase ]) ~= isNegated ] ]
      ifFalse: [ [ :each | (test value: each) ~= isNegated ] ])
  )
  set = (
    | isNegated tests |
    isNegated := source peekFor: $^.
    tests := OrderedCollection new.
    [ tests add: self member. source peekFor: $] ] whileFalse.
    ^ self character: [ :each | tests anySatisfy: [ :test | test value: each ] ] negated: isNegated
  )
  member = (
    | low high |
    low := self next.
    low = $\ ifTrue: [ ^ self testOfEscaped: self next ].
    (low = $[ and: [ source peekFor: $: ]) ifTrue: [
      ^ self testNamed: ((self upTo: $]) copyWithout: $:) ].
    high := low.
    (source peekFor: $-) ifTrue: [
      source peek = $] ifTrue: [ source skip: -1 ] ifFalse: [ high := self next ] ].
    low > high ifTrue: [ self fail: 'this range runs backwards' ].
    ^ [ :each | each >= low and: [ each <= high ] ]
  )
  testOfEscaped: letter = (
    | index |
    letter = $w ifTrue: [ ^ [ :each | each isAlphaNumeric or: [ each = $_ ] ] ].
    letter = $d ifTrue: [ ^ #isDigit ].
    letter = $s ifTrue: [ ^ #isSeparator ].
    ('WDS' includes: letter) ifTrue: [
      ^ (self testOfEscaped: letter asLowercase) in: [ :test |
        [ :each | (test value: each) not ] ] ].
    index := 'tnfre' indexOf: letter.
    ^ index = 0
      ifTrue: [ [ :each | each == letter ] ]
      ifFalse: [ [ :each | each codePoint = (#(9 10 12 13 27) at: index) ] ]
  )
  testNamed: name = (
    ^ { 'alnum' -> #isAlphaNumeric. 'alpha' -> #isLetter. 'digit' -> #isDigit.
        'lower' -> #isLowercase. 'upper' -> #isUppercase. 'space' -> #isSeparator.
        'cntrl' -> [ :each | each codePoint < 32 ].
        'graph' -> [ :each | each codePoint > 32 ].
        'print' -> [ :each | each codePoint >= 32 ].
        'punct' -> [ :each | '.,!?;:"''-()`' includes: each ].
        'xdigit' -> [ :each | '0123456789abcdefABCDEF' includes: each ] } asDictionary
      at: name ifAbsent: [ self fail: 'there is no class of characters named ', name ]
  )
  ----
  on: text ignoringCase: flag = ( ^ self new setSource: text ignoringCase: flag )
)
