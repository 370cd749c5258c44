"Searching in Strings, and replacing what is found. The index of what is not there is 0."
String extend (
  indexOfCharacter: character startingAt: start = primitive (
    ^ start isInteger ifTrue: [ 0 ] ifFalse: [ self errorIndex: start ]
  )
  indexOf: character = ( ^ self indexOfCharacter: character startingAt: 1 )
  indexOf: character startingAt: start = ( ^ self indexOfCharacter: character startingAt: start )
  indexOf: character startingAt: start ifAbsent: absent = (
    | index |
    index := self indexOfCharacter: character startingAt: start.
    ^ index = 0 ifTrue: [ absent value ] ifFalse: [ index ]
  )
  includes: character = ( ^ (self indexOfCharacter: character startingAt: 1) > 0 )
  indexOfFirstUppercaseCharacter = ( ^ self findFirst: [ :each | each isUppercase ] )
  lastSpacePosition = ( ^ self findLast: [ :each | each isSeparator ] )

  "Substrings. An empty one is not found, though every String includes it."
  findString: text startingAt: start = primitive (
    start isInteger ifFalse: [ ^ self errorIndex: start ].
    start > self size ifTrue: [ ^ 0 ].
    text isCollection ifFalse: [ ^ self error: 'cannot search for the text ', text printString ].
    ^ self findString: (String withAll: text) startingAt: (start max: 1)
  )
  findString: text = ( ^ self findString: text startingAt: 1 )
  findString: text startingAt: start caseSensitive: isSensitive = (
    isSensitive ifTrue: [ ^ self findString: text startingAt: start ].
    text isEmpty ifTrue: [ ^ 0 ].
    (start max: 1) to: self size - text size + 1 do: [ :i |
      (self hasInAnyCase: text at: i) ifTrue: [ ^ i ] ].
    ^ 0
  )
  findLastOccurrenceOfString: text startingAt: start = (
    text isEmpty ifTrue: [ ^ 0 ].
    self size - text size + 1 downTo: start do: [ :i | (self has: text at: i) ifTrue: [ ^ i ] ].
    ^ 0
  )
  indexOfSubCollection: text = ( ^ self findString: text startingAt: 1 )
  indexOfSubCollection: text startingAt: start = ( ^ self findString: text startingAt: start )
  indexOfSubCollection: text startingAt: start ifAbsent: absent = (
    | index |
    index := self findString: text startingAt: start.
    ^ index = 0 ifTrue: [ absent value ] ifFalse: [ index ]
  )
  allRangesOfSubstring: text = (
    | index |
    index := 1.
    ^ Array streamContents: [ :ranges |
      [ (index := self findString: text startingAt: index) > 0 ] whileTrue: [
        ranges nextPut: (index to: index + text size - 1).
        index := index + text size ] ]
  )
  includesSubstring: text = ( ^ text isEmpty or: [ (self findString: text startingAt: 1) > 0 ] )
  includesSubstring: text caseSensitive: isSensitive = (
    ^ (self findString: text startingAt: 1 caseSensitive: isSensitive) > 0
  )
  includesSubstring: text at: start = ( ^ self has: text at: start )
  has: text at: start = (
    (start < 1 or: [ start + text size - 1 > self size ]) ifTrue: [ ^ false ].
    1 to: text size do: [ :i | (text at: i) == (self at: start + i - 1) ifFalse: [ ^ false ] ].
    ^ true
  )
  hasInAnyCase: text at: start = (
    (start < 1 or: [ start + text size - 1 > self size ]) ifTrue: [ ^ false ].
    1 to: text size do: [ :i |
      ((text at: i) sameAs: (self at: start + i - 1)) ifFalse: [ ^ false ] ].
    ^ true
  )
  beginsWith: prefix = ( ^ self has: prefix at: 1 )
  endsWith: suffix = ( ^ self has: suffix at: self size - suffix size + 1 )
  beginsWith: prefix caseSensitive: isSensitive = (
    ^ isSensitive ifTrue: [ self beginsWith: prefix ] ifFalse: [ self hasInAnyCase: prefix at: 1 ]
  )
  endsWith: suffix caseSensitive: isSensitive = (
    isSensitive ifTrue: [ ^ self endsWith: suffix ].
    ^ self hasInAnyCase: suffix at: self size - suffix size + 1
  )
  charactersExactlyMatching: text = (
    | count |
    count := self size min: text size.
    1 to: count do: [ :i | (self at: i) == (text at: i) ifFalse: [ ^ i - 1 ] ].
    ^ count
  )

  "These three answer one past the end if they find nothing."
  findDelimiters: delimiters startingAt: start = (
    start to: self size do: [ :i | (delimiters includes: (self at: i)) ifTrue: [ ^ i ] ].
    ^ self size + 1
  )
  skipDelimiters: delimiters startingAt: start = (
    start to: self size do: [ :i | (delimiters includes: (self at: i)) ifFalse: [ ^ i ] ].
    ^ self size + 1
  )
  findAnySubstring: others startingAt: start = (
    start to: self size do: [ :i |
      (others anySatisfy: [ :each | each asString notEmpty and: [ self has: each asString at: i ] ])
        ifTrue: [ ^ i ] ].
    ^ self size + 1
  )
  "The index of the bracket that closes the one at start."
  findClosing: character startingAt: start = (
    | depth |
    depth := 1.
    start + 1 to: self size do: [ :i |
      (self at: i) == character
        ifTrue: [ (depth := depth - 1) = 0 ifTrue: [ ^ i ] ]
        ifFalse: [ (self at: i) == (self at: start) ifTrue: [ depth := depth + 1 ] ] ].
    ^ 0
  )

  "The receiver is a pattern in which * is any text and # any character; case is ignored.
   After a mismatch only the latest * needs to take one more character, so there is no recursion."
  match: text = (
    | here there star afterStar |
    here := there := 1.
    [ there <= text size ] whileTrue: [
      | wanted |
      wanted := self at: here ifAbsent: [ nil ].
      wanted == $*
        ifTrue: [ star := here := here + 1. afterStar := there ]
        ifFalse: [
          (wanted notNil and: [ wanted == $# or: [ wanted sameAs: (text at: there) ] ])
            ifTrue: [ here := here + 1. there := there + 1 ]
            ifFalse: [
              star ifNil: [ ^ false ].
              here := star.
              there := afterStar := afterStar + 1 ] ] ].
    ^ (self skipDelimiters: '*' startingAt: here) > self size
  )

  "Replacing"
  copyReplaceAll: old with: new = ( ^ self copyReplaceAll: old with: new asTokens: false )
  copyReplaceTokens: old with: new = ( ^ self copyReplaceAll: old with: new asTokens: true )
  copyReplaceAll: old with: new asTokens: isWholeWords = (
    | start index |
    start := index := 1.
    ^ String new: self size streamContents: [ :stream |
      [ (index := self findString: old startingAt: index) > 0 ] whileTrue: [
        (isWholeWords not or: [ self isWordFrom: index to: index + old size - 1 ])
          ifTrue: [
            stream nextPutAll: (self copyFrom: start to: index - 1); nextPutAll: new.
            start := index := index + old size ]
          ifFalse: [ index := index + 1 ] ].
      stream nextPutAll: (self copyFrom: start to: self size) ]
  )
  isWordFrom: start to: end = (
    (start > 1 and: [ (self at: start - 1) isAlphaNumeric ]) ifTrue: [ ^ false ].
    ^ end = self size or: [ (self at: end + 1) isAlphaNumeric not ]
  )
  copyUpToSubstring: text = (
    | index |
    text isEmpty ifTrue: [ ^ String new ].
    index := self findString: text.
    ^ index = 0 ifTrue: [ self ] ifFalse: [ self copyFrom: 1 to: index - 1 ]
  )
  withoutPrefix: prefix = (
    ^ (self beginsWith: prefix) ifTrue: [ self allButFirst: prefix size ] ifFalse: [ self ]
  )
  withoutSuffix: suffix = (
    ^ (self endsWith: suffix) ifTrue: [ self allButLast: suffix size ] ifFalse: [ self ]
  )
)
