"A part of a regular expression. Each answers `in: matcher at: position then: rest`: it calls the
 block with each position at which it can end, best first, until that answers something other than
 nil. So backtracking is only returning."
RegexPart = (
  canBeEmpty = ( ^ true )
  "Matches from `least` to `most` times, as often as it can."
  in: matcher at: position least: least most: most then: rest = (
    ^ (most > 0 ifTrue: [
        self in: matcher at: position then: [ :end |
          self in: matcher at: end least: least - 1 most: most - 1 then: rest ] ])
      ifNil: [ least <= 0 ifTrue: [ rest value: position ] ]
  )
)

"One character that passes a test."
RegexCharacter = RegexPart (
  | test |
  test: block = ( test := block )
  canBeEmpty = ( ^ false )
  accepts: character = ( ^ character notNil and: [ test value: character ] )
  in: matcher at: position then: rest = (
    ^ (self accepts: (matcher characterAfter: position)) ifTrue: [ rest value: position + 1 ]
  )
  "A loop, so that a long run takes no stack."
  in: matcher at: position least: least most: most then: rest = (
    | count |
    count := 0.
    [ count < most and: [ self accepts: (matcher characterAfter: position + count) ] ]
      whileTrue: [ count := count + 1 ].
    count to: least by: -1 do: [ :taken | (rest value: position + taken) ifNotNil: [ :it | ^ it ] ].
    ^ nil
  )
)

"Takes no text. Its block is given the matcher and the position."
RegexCondition = RegexPart (
  | test |
  test: block = ( test := block )
  in: matcher at: position then: rest = (
    ^ (test value: matcher value: position) ifTrue: [ rest value: position ]
  )
)

RegexSequence = RegexPart (
  | parts |
  parts: others = ( parts := others )
  canBeEmpty = ( ^ parts allSatisfy: [ :each | each canBeEmpty ] )
  in: matcher at: position then: rest = ( ^ self from: 1 in: matcher at: position then: rest )
  from: index in: matcher at: position then: rest = (
    index > parts size ifTrue: [ ^ rest value: position ].
    ^ (parts at: index) in: matcher at: position then: [ :end |
      self from: index + 1 in: matcher at: end then: rest ]
  )
)

RegexRepetition = RegexPart (
  | body least most |
  body: part least: low most: high = ( body := part. least := low. most := high )
  canBeEmpty = ( ^ least = 0 )
  in: matcher at: position then: rest = (
    ^ body in: matcher at: position least: least most: most then: rest
  )
)

"Alternatives, whose match is noted as a subexpression."
RegexGroup = RegexPart (
  | number alternatives |
  number: index alternatives: parts = ( number := index. alternatives := parts )
  canBeEmpty = ( ^ alternatives anySatisfy: [ :each | each canBeEmpty ] )
  in: matcher at: position then: rest = (
    | ranges |
    ranges := matcher rangesOf: number.
    alternatives do: [ :each |
      (each in: matcher at: position then: [ :end |
        ranges addLast: (position + 1 to: end).
        (rest value: end) ifNil: [ ranges removeLast. nil ] ]) ifNotNil: [ :it | ^ it ] ].
    ^ nil
  )
)
