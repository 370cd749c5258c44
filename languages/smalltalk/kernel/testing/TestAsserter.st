"The assertions of SUnit."
TestAsserter = (
  assert: condition = ( self assert: condition description: 'assertion failed' )
  "The description may be a block, which runs only on a failure."
  assert: condition description: text = (
    condition value == true ifFalse: [ self signalFailure: text value ]
  )
  "A failure always ends the test."
  assert: condition description: text resumable: flag = ( self assert: condition description: text )
  deny: condition description: text resumable: flag = ( self deny: condition description: text )
  deny: condition = ( self deny: condition description: 'denial failed' )
  deny: condition description: text = ( self assert: condition value == false description: text )
  should: block = ( self assert: block )
  should: block description: text = ( self assert: block description: text )
  shouldnt: block = ( self deny: block )
  fail = ( self fail: 'failed' )
  fail: text = ( self signalFailure: text )
  signalFailure: text = ( TestFailure signal: text )
  skip = ( TestSkipped signal )
  skip: text = ( TestSkipped signal: text )

  "Comparing"
  assert: a equals: b = ( self expect: a = b of: a to: 'equal' other: b )
  deny: a equals: b = ( self expect: (a = b) not of: a to: 'differ from' other: b )
  assert: a identicalTo: b = ( self expect: a == b of: a to: 'be the same object as' other: b )
  deny: a identicalTo: b = ( self expect: a ~~ b of: a to: 'be another object than' other: b )
  assert: a closeTo: b = ( self expect: (a closeTo: b) of: a to: 'be close to' other: b )
  deny: a closeTo: b = ( self expect: (a closeTo: b) not of: a to: 'be far from' other: b )
  assert: a closeTo: b precision: quantum = (
    self expect: (a closeTo: b precision: quantum) of: a to: 'be close to' other: b
  )
  deny: a closeTo: b precision: quantum = (
    self expect: (a closeTo: b precision: quantum) not of: a to: 'be far from' other: b
  )
  expect: condition of: a to: text other: b = (
    self assert: condition description: [
      'expected ', (a printStringLimitedTo: 500), ' to ', text, ' ', (b printStringLimitedTo: 500) ]
  )

  "Collections"
  assertEmpty: collection = (
    self assert: collection isEmpty description: [ collection printString, ' is not empty' ]
  )
  denyEmpty: collection = (
    self deny: collection isEmpty description: [ collection printString, ' is empty' ]
  )
  assertCollection: collection equals: others = ( self assert: collection equals: others )
  denyCollection: collection equals: others = ( self deny: collection equals: others )
  assertCollection: collection hasSameElements: others = (
    self
      expect: ((collection includesAll: others) and: [ others includesAll: collection ])
      of: collection to: 'have the elements of' other: others
  )
  denyCollection: collection hasSameElements: others = (
    self
      expect: ((collection includesAll: others) and: [ others includesAll: collection ]) not
      of: collection to: 'have other elements than' other: others
  )
  assertCollection: collection includesAll: others = (
    self expect: (collection includesAll: others) of: collection to: 'have all of' other: others
  )
  assertCollection: collection includesAny: others = (
    self expect: (collection includesAny: others) of: collection to: 'have one of' other: others
  )
  denyCollection: collection includesAll: others = (
    self expect: (collection includesAll: others) not of: collection to: 'lack one of' other: others
  )
  denyCollection: collection includesAny: others = (
    self expect: (collection includesAny: others) not of: collection to: 'lack all of' other: others
  )

  "Exceptions"
  should: block raise: exceptions = (
    self should: block raise: exceptions withExceptionDo: [ :exception | ]
  )
  should: block raise: exceptions description: text = (
    self assert: (self catch: exceptions during: block) notNil description: text
  )
  should: block raise: exceptions withExceptionDo: action = (
    action value: ((self catch: exceptions during: block) ifNil: [
      ^ self fail: 'expected ', exceptions printString, ' to be signalled' ])
  )
  should: block raise: exceptions whoseDescriptionIncludes: part description: text = (
    self should: block raise: exceptions withExceptionDo: [ :exception |
      self assert: (exception description includesSubstring: part) description: text ]
  )
  should: block raise: exceptions whoseDescriptionDoesNotInclude: part description: text = (
    self should: block raise: exceptions withExceptionDo: [ :exception |
      self deny: (exception description includesSubstring: part) description: text ]
  )
  shouldnt: block raise: exceptions = (
    (self catch: exceptions during: block) ifNotNil: [ :exception |
      self fail: 'did not expect ', exception description ]
  )
  shouldnt: block raise: exceptions description: text = (
    self assert: (self catch: exceptions during: block) isNil description: text
  )
  "Answers the exception, or nil."
  catch: exceptions during: block = (
    ^ [ block value. nil ] on: exceptions do: [ :exception | exception ]
  )
  should: block notTakeMoreThan: duration = (
    self should: block notTakeMoreThanMilliseconds: duration asMilliSeconds
  )
  should: block notTakeMoreThanMilliseconds: limit = (
    | start |
    start := system time.
    block value.
    self assert: system time - start <= limit description: 'the block took too long'
  )

  setUp = ( )
  tearDown = ( )
  ----
  resources = ( ^ #() )
)

"Not an Error, so that a test's own handlers let it pass."
TestFailure = Exception (
  isResumable = ( ^ false )
)

TestSkipped = Exception ( )

"What several tests share. It is set up before the first that lists it among its resources."
TestResource = TestAsserter (
  ----
  | current |
  current = (
    current ifNil: [
      self resources do: [ :each | each current ].
      current := self new setUp; yourself ].
    ^ current
  )
  reset = ( current ifNotNil: [ [ current tearDown ] ensure: [ current := nil ] ] )
)
