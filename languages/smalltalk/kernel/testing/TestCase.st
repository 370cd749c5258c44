"An instance runs one method whose selector starts with 'test', between setUp and tearDown."
TestCase = TestAsserter (
  | testSelector |
  selector = ( ^ testSelector )
  setTestSelector: selector = ( testSelector := selector )
  printOn: stream = ( stream print: self class; nextPutAll: '>>'; print: testSelector )

  run = ( ^ self run: TestResult new )
  run: result = ( ^ result runCase: self )
  "Lets a failure through."
  runCase = (
    self class resources do: [ :each | each current ].
    [ self setUp; performTest ] ensure: [ self tearDown ]
  )
  debug = ( self runCase )
  performTest = ( self perform: testSelector )

  expectedFailures = ( ^ #() )
  isExpectedFailure = (
    ^ (self expectedFailures includes: testSelector) or: [
      (self class lookupSelector: testSelector) sourceCode includesSubstring: '<expectedFailure>' ]
  )
  "No test is stopped for its time."
  timeLimit: duration = ( )
  skipOnPharoCITestingEnvironment = ( )
  ----
  selector: selector = ( ^ self new setTestSelector: selector; yourself )
  run: selector = ( ^ (self selector: selector) run )
  debug: selector = ( ^ (self selector: selector) debug )
  run = ( ^ self suite run )

  isAbstract = ( ^ self == TestCase )
  testSelectors = (
    ^ (self selectors select: [ :each | (each beginsWith: 'test') and: [ each numArgs = 0 ] ])
      sorted
  )
  "As in Pharo, a class with tests of its own inherits only those of an abstract superclass."
  shouldInheritSelectors = (
    ^ self ~~ TestCase and: [ self superclass isAbstract or: [ self testSelectors isEmpty ] ]
  )
  allTestSelectors = (
    self shouldInheritSelectors ifFalse: [ ^ self testSelectors ].
    ^ (self testSelectors, self superclass allTestSelectors) asSet asArray sorted
  )
  ownTests = ( ^ self allTestSelectors collect: [ :each | self selector: each ] )
  "That of an abstract class has the tests of its subclasses."
  suite = (
    | suite |
    suite := TestSuite named: self name.
    (self isAbstract ifTrue: [ self allSubclasses ] ifFalse: [ { self } ]) do: [ :each |
      each isAbstract ifFalse: [ suite addTests: each ownTests ] ].
    ^ suite
  )
  buildSuite = ( ^ self suite )
)

TestSuite = (
  | name tests |
  initialize = ( tests := OrderedCollection new )
  name = ( ^ name )
  name: text = ( name := text )
  tests = ( ^ tests )
  addTest: test = ( tests add: test )
  addTests: others = ( tests addAll: others )
  run = ( ^ self run: TestResult new )
  run: result = (
    [ tests do: [ :each | each run: result ] ] ensure: [
      TestResource allSubclassesDo: [ :each | each reset ] ].
    ^ result
  )
  ----
  named: text = ( ^ self new name: text; yourself )
)

TestResult = (
  | passed failures errors skipped expectedDefects reports |
  initialize = (
    passed := OrderedCollection new.
    failures := OrderedCollection new.
    errors := OrderedCollection new.
    skipped := OrderedCollection new.
    expectedDefects := OrderedCollection new.
    reports := OrderedCollection new
  )
  passed = ( ^ passed )
  failures = ( ^ failures )
  errors = ( ^ errors )
  skipped = ( ^ skipped )
  expectedDefects = ( ^ expectedDefects )
  "A line for each failure and error."
  reports = ( ^ reports )
  passedCount = ( ^ passed size )
  failureCount = ( ^ failures size )
  errorCount = ( ^ errors size )
  skippedCount = ( ^ skipped size )
  runCount = ( ^ passed size + failures size + errors size + expectedDefects size )
  hasFailures = ( ^ failures notEmpty )
  hasErrors = ( ^ errors notEmpty )
  hasPassed = ( ^ failures isEmpty and: [ errors isEmpty ] )

  "An Error ends a test, and so does whatever else would end the program."
  handles: exception = (
    ^ (exception isKindOf: Error) or: [
      (exception class lookupSelector: #defaultAction) methodClass == Exception ]
  )
  runCase: test = (
    | exception |
    exception := [ test runCase. nil ] on: self do: [ :it | it ].
    (exception isKindOf: TestSkipped) ifTrue: [ skipped add: test. ^ self ].
    test isExpectedFailure ifTrue: [
      exception ifNotNil: [ expectedDefects add: test. ^ self ].
      exception := TestFailure new messageText: 'it passed, but was expected to fail'; yourself ].
    exception ifNil: [ passed add: test. ^ self ].
    ((exception isKindOf: TestFailure) ifTrue: [ failures ] ifFalse: [ errors ]) add: test.
    reports add: test printString, ': ', exception fullDescription
  )

  printOn: stream = (
    stream
      print: self runCount; nextPutAll: ' ran, ';
      print: passed size; nextPutAll: ' passed, ';
      print: skipped size; nextPutAll: ' skipped, ';
      print: expectedDefects size; nextPutAll: ' expected failures, ';
      print: failures size; nextPutAll: ' failures, ';
      print: errors size; nextPutAll: ' errors'
  )
)

"What weft-st --test runs."
TestRunner = (
  | skippedClasses |
  "Answers the test classes that the paths define."
  load: paths = (
    | newest |
    skippedClasses := 0.
    newest := (TestCase withAllSubclasses collect: [ :each | each definitionNumber ]) max.
    [ paths do: [ :each | system fileIn: each ] ]
      on: ClassSkipped
      do: [ :warning | skippedClasses := skippedClasses + 1. warning pass ].
    ^ TestCase allSubclasses select: [ :each |
      each definitionNumber > newest and: [ each isAbstract not ] ]
  )
  "Answers whether there were tests, and all were loaded and passed."
  run: paths = (
    | suite result |
    suite := TestSuite new.
    (self load: paths) do: [ :each | suite addTests: each suite tests ].
    result := suite run.
    result reports do: [ :each | each displayNl ].
    result printNl.
    suite tests isEmpty ifTrue: [ system errorPrintln: 'there is no test in ', (', ' join: paths) ].
    skippedClasses > 0 ifTrue: [
      system errorPrintln: 'classes that could not be loaded: ', skippedClasses printString ].
    ^ result hasPassed and: [ suite tests notEmpty and: [ skippedClasses = 0 ] ]
  )
  ----
  runAndExit: paths = ( system exit: (self new run: paths) not asBit )
)
