"""Receivers and arguments for the kernel's methods.

A sample is an expression, so that each round gets new objects. It may use `n`, the number of the
round, and `key`, a new object that the receiver and the arguments share.
"""

import re

SMALL = ["2", "n % 2 + 1"]
HUGE = ["(1 << 70) + n", "n * -1.0e30"]
NUMBERS = ["n + 6", "n * 0.75", "-3 - n", "Fraction numerator: 2 * n + 1 denominator: 2",
           "(n * 0.25) asScaledDecimal: 2", *HUGE]
TEXTS = ["'to b' + n", "'é→ ' + n", "'' + n"]
CHARACTERS = ["Character value: 97 + (n % 26)", "$0", "$→"]
VALUES = ["key", "n", "Spot new", "'to b' + n"]
SEQUENCES = ["{ 3. n. 2 }", "{ 3. key. n }", "OrderedCollection with: n + 4 with: 2 with: key",
             "Vector new append: 2; append: n; append: 9", "Interval from: n to: n + 2"]
DICTIONARIES = [f"{name} new at: key put: n; at: n put: 2; at: 'to b' + n put: 5; yourself"
                for name in ["Dictionary", "IdentityDictionary", "PluggableDictionary",
                             "OrderedDictionary", "SmallDictionary"]]
STREAMS = ["WriteStream on: String new", "WriteStream with: { key }"]
SOURCES = ["ReadStream on: n printString + '.5e1 b'", "ReadStream on: { 3. key. n. 2 }"]
PAIRS = ["key -> n", "n -> Spot new"]
GENERATOR = "Generator on: [ :out | out yield: n; yield: key; yield: 3 ]"
POINTS = ["n @ 3", "0.5 @ (n + 1)"]
RECTANGLES = ["0 @ 1 corner: n @ 9", "n @ 0.5 extent: 2 @ 3"]
DURATIONS = ["(n * 4000) seconds", "-1.5 days * n"]
INSTANTS = ["DateAndTime fromSeconds: n * 3000000 offset: 1 hour", "Date year: 2000 + n day: 60",
            "Time fromSeconds: n * 5000", "Month year: 2000 month: n % 12 + 1", "Year year: n",
            "Timespan starting: DateAndTime epoch duration: (n % 3) days"]
FUNCTIONS = ["#hash ascending", "SortFunction default", "SortFunction default reversed",
             "[ :a :b | a - b ] asSortFunction",
             "SortFunction default undefinedFirst",
             "ChainedSortFunction startWith: #odd ascending then: #abs descending"]
LINKS = ["Link new", "ValueLink value: n"]
EXCEPTIONS = ["Probe beingHandled: Note new", "Probe beingHandled: (Note new messageText: 'a' + n)"]
BLOCKS = ["[ Probe note: n ]", "[ :a | Probe note: a ]", "[ :a :b | Probe note: { a. b }. b ]",
          "[ :a | { a. Probe note: n } ]"]
WIDE_BLOCKS = ["[ :a :b :c | Probe note: { a. b. c } ]",
               "[ :a :b :c :d | Probe note: { a. b. c. d } ]"]
TESTS = ["[ :a | Probe alternate: a ]"]
ORDERS = ["[ :a :b | a >= b ]", "[ :a :b | Probe alternate: { a. b } ]"]
CONDITIONS = ["[ Probe alternate: n ]", "[ (Probe alternate: n) not ]"]
RAISING = ["[ Note signal: 'a' + n ]", "Note"]
REGEX = "'(t|[a-o]+) b(?=[0-9])' asRegex"
MATCHER = f"{REGEX} search: 'to b' + n; yourself"
REGEX_PARTS = [f"(RegexParser on: '{text}' ignoringCase: n odd) {rule}" for text, rule in [
    ("t", "atom"), ("^", "atom"), ("(t)+", "repetition"), ("to", "sequence"), ("a|t", "group")]]
# All loops share these, so they do not get the methods of Object, which may change any receiver.
SHARED = ["system", "Transcript", "Spot", "Spot class", "Note", "Tracing", "Pile", "Row",
          "Cells", "SpotTest", "Fixture"]

# A method goes to the first few of these that inherit it. Any other class is tried with `new`.
RECEIVERS = [
    "key", *NUMBERS, *TEXTS, "('x' + (n % 2)) asSymbol", "#x", "#+", "#x:y:", *CHARACTERS,
    "n > 0", "n < 0", "nil", *SEQUENCES, "{ 'a' + n. 'b' }", "{ { n. 1 }. { 2. n } }", "{ n }",
    "{ 1.0 / n. 0 }", "1.0 / n", "Tally of: n", "Cells new: 3",
    "{ key -> n. n -> 2 }", "(n to: n + 9) asArray", "Row withAll: { 3. n. 2 }",
    "ByteArray with: n with: 97 with: 2 with: 0",
    "Set with: key with: n with: Spot new", "Set with: n with: 2", "IdentitySet with: key with: 2",
    "PluggableSet with: n with: 2", *DICTIONARIES, "Bag with: n with: 2 with: 2",
    "IdentityBag with: key with: 2", "Heap with: 5 with: n with: 2",
    "OrderedCollection with: 5 with: n with: 2", "SortedCollection with: 5 with: n with: 2",
    "LinkedList with: 5 with: n with: 2", "Stack with: 2 with: key", *LINKS,
    "Array2D new: 2 tabulate: [ :i :j | i * n + j ]", "CharacterSet newFrom: 'to b' + n",
    "(CharacterSet newFrom: 'to b' + n) complement", *FUNCTIONS,
    "Pile with: 2 with: n", "Abstract new", "AbstractSequence new",
    "Hashtable new at: key put: n; at: n put: key",
    "HashEntry newKey: n value: 2 next: (HashEntry newKey: key value: n next: nil)",
    *PAIRS, "LookupKey key: n", *STREAMS, "ReadStream on: 'to b' + n", *SOURCES,
    "ReadStream on: (ByteArray new: 20 withAll: n)", "WriteStream on: ByteArray new",
    "(ReadStream on: 'to b' + n) next; next; yourself", "ReadWriteStream with: 'to b' + n",
    "LimitedWriteStream on: String new limit: 3 limitBlock: [ Probe note: n ]",
    "Tape new items: 'to b' + n", "NumberParser on: n printString + '.5s2'",
    *POINTS, *RECTANGLES, *DURATIONS, *INSTANTS, "Random seed: n", "Delay forSeconds: 0",
    *CONDITIONS, *BLOCKS, "[ Note signal: 'a' + n ]", *WIDE_BLOCKS,
    *EXCEPTIONS, "ZeroDivide new dividend: n", "Probe handler", "Note, ZeroDivide",
    "Exception - Note", "Message selector: #x: arguments: { n }",
    "MessageSend receiver: key selector: #x: argument: n",
    "MessageSend receiver: key selector: #x:y: arguments: { n. 2 }",
    "MessageNotUnderstood new message: (Message selector: #siez) receiver: n",
    "Ephemeron key: 1 value: key", "SpotTest selector: #testPassing", "SpotTest suite",
    "Spot methods first", "Spot partialMethods first", "ProtoObject >> #class",
    MATCHER, *REGEX_PARTS, "RegexParser on: 'a{1,' + n + '}]' ignoringCase: n odd",
    "[ :x | thisContext ] value: n", "Semaphore forMutualExclusion",
    "[ Probe note: n ] newProcess priority: 50",
    "SharedQueue new nextPut: n; nextPut: key; yourself", GENERATOR,
    "Announcer new when: Announcement do: [ :a | Probe note: n ] for: key; yourself",
    "Object << #Scratch", "Object class << Scratch class", "Launcher basicNew", *SHARED]

# What a parameter may be, by its name. The first pattern that matches counts.
ARGUMENTS = {
    r"isInOrder": ORDERS,
    r"copyHash|aBoolean|isSensitive|isWholeWords|isWide|isReadOnly|has24Hours": ["n > 0", "n < 0"],
    r"\w*[tT]est": TESTS,
    r"\w*[aA]ction": ["[ :e | e return: n ]", "[ :e | e resume: key ]",
                      "[ :e | e retryUsing: [ n ] ]"],
    r"(\w+B|b)lock|body|absent|present|none|cleanUp": [*BLOCKS, *ORDERS],
    r"condition": ["[ n > 0 ]", "n > 0", *CONDITIONS],
    r"start|sourceStart|low|lowest|i|sign|bit|left|top": ["1"],
    r"index|place|end|j|count|length|size|gap|places|exponent|distance|step|increment|rows|columns"
    r"|month|days?|hours?|minutes?|seconds?|nanos": SMALL,
    r"capacity|base|width|code|hash|anInteger|byte|year|whole": ["n % 2 + 10"],
    r"limit|stop|last|high|first|right|bottom": ["n + 9"],
    r"quantum|precision|divisor|dividend|aNumber": NUMBERS,
    r"[a-f]|key|aKey|innerKey|wanted|value|element|(o|anO)bject|argument|initial|receiver"
    r"|delimiter": [*VALUES, "2", "$b"],
    r"entry|pair": PAIRS,
    r"pairs": ["{ key -> n. n -> 2 }"],
    r"cases": ["{ [ n ] -> [ 1 ]. [ key ] -> [ n ] }"],
    r"others|elements|objects|source|parts|scratch|buffer|keys|values|(c|aC)ollection|anArray":
        [*SEQUENCES, *TEXTS, "{ key. n }"],
    r"indices": ["{ n % 2 + 1. 1 }"],
    r"characters|array|delimiters": ["{ $b. Character value: 8594 + n }"],
    r"character": CHARACTERS,
    r"text|new|lastText|pattern": TEXTS,
    r"part|prefix|suffix|old|(s|lastS)eparators?": ["'to'", "' '", "'' + n", "[ Probe note: n ]"],
    r"prefixes|suffixes": ["{ 'to'. '' + n }"],
    r"stream|out": [*STREAMS, *SOURCES],
    r"selector|aSymbol": ["#x", "#x:", "#x:y:", "#x:y:z:", "#size", "#+", "#testPassing"],
    r"arguments": ["{}", "{ key }", "{ n. key }"],
    r"message|aMessage": ["Message selector: #x: arguments: { n }"],
    r"name": ["#x", "#Spot"],
    r"class": ["Spot", "Object", "OrderedCollection"],
    r"layers": ["{ Tracing }"],
    r"exception": EXCEPTIONS,
    r"\w*[eE]xceptions|anExceptionSet": ["Note", "ZeroDivide, Note"],
    r"(\w+H|h)andler": ["Probe handler"],
    r"next|anEntry": ["HashEntry newKey: key value: n next: nil"],
    r"point": POINTS,
    r"points": ["{ n @ 3. 0.5 @ 1 }"],
    r"rectangle": RECTANGLES,
    r"duration": DURATIONS,
    r"instant|date|time": INSTANTS,
    r"format": ["#(3 2 1 $- 2 1 2)"],
    r"\w*[fF]unction": FUNCTIONS,
    r"link|previous": LINKS,
    r"string": TEXTS[:2],
    r"regex": ["'t(o| )+.'"],
    r"matcher": [MATCHER],
    r"position|least|group": ["1"],
    r"rest": [BLOCKS[1]],
    r"range": ["1 to: 2"],
    r"context": ["[ thisContext ] value"],
    r"event": ["Announcement new"],
    r"generator": ["Random seed: n"],
    r"result": ["TestResult new"],
    r"copies|counts": ["IdentityDictionary new"],
}
# For a name that is not there, or when nothing of its kind will do.
ANYTHING = [*SMALL, "n * 0.75", TEXTS[0], "key", "Spot new", "n > 0", "#x", "Note", *SEQUENCES[:2],
            *BLOCKS[:3], *TESTS, *ORDERS, WIDE_BLOCKS[0], "$b", POINTS[0], DURATIONS[0],
            *INSTANTS[:2], "[ :a | n ]"]

# The receiver and the arguments, where no rule would find them, or the method would do nothing, or
# it would harm what the other loops need.
SPECIAL = {
    "Array>>elementsExchangeIdentityWith:": ["{ key }", "{ Spot new x: n }"],
    "Array>>elementsForwardIdentityTo:": ["{ key }", "{ Spot new x: n }"],
    "Array>>elementsForwardIdentityTo:copyHash:": ["{ key }", "{ Spot new x: n }", "n > 0"],
    "Class>>removeSelector:": ["Probe classWithMethod", "#x"],
    "Class>>removeFromSystem": ["Object subclass: #Doomed"],
    "Class>>compile(Silently)?:": ["Scratch", "'x ^ ' + n"],
    "Class>>compile(Silently)?:classified:": ["Scratch", "'x ^ ' + n", "'a'"],
    "Class>>(subclass:|<<)": ["Object", "#Scratch"],
    "Class>>subclass:instanceVariableNames:": ["Object", "#Scratch", "'a b'"],
    "Class>>subclass:layout:.*": ["Object", "#Scratch", "FixedLayout", "'a'", "'A'", "''"],
    r"Class>>subclass:\w+:\w+:\w+:": ["Object", "#Scratch", "''", "'A'", "''"],
    r"Class>>subclass:\w+:\w+:\w+:\w+:": ["Object", "#Scratch", "''", "'A'", "''", "''"],
    r"Class>>(instanceVariableNames|\w+InstVarNamed|addClassVarNamed):":
        ["Object subclass: #Scratch", "'B'"],
    "Class>>slots:": ["Scratch", "{ #a }"],
    "Metaclass>>slots:": ["Scratch class", "{ #b }"],
    "Class>>allInstancesDo:": ["System", BLOCKS[1]],
    "Class>>classVarNamed:": ["Cells", "#A"],
    "Class>>classVarNamed:put:": ["Cells", "#A", "key"],
    "ClassBuilder>>define:.*": ["ClassBuilder new", "#Scratch", "Object", "1", *["{}"] * 4],
    "MetaclassBuilder>>slots:": ["Object class << Scratch class", "{ #b }"],
    "Object>>perform:(with:){4}":
        [WIDE_BLOCKS[1], "#value:value:value:value:", "n", "key", "1", "2"],
    "Object>>errorSubscriptBounds:": ["{ n }", "n + 1"],
    "MessageSend>>valueWithArguments:": ["MessageSend receiver: key selector: #x:", "{ n }"],
    "BlockClosure>>assert": ["[ n > 0 ]"],
    "BlockClosure>>assertWithDescription:": ["[ n > 0 ]", "'a'"],
    "BlockClosure>>repeatWithExit":
        ["[ :exit | (Probe alternate: n) ifTrue: [ exit value ] ]"],
    "BlockClosure>>split:indicesDo:": [TESTS[0], SEQUENCES[0], BLOCKS[2]],
    "Array2D>>adaptToCollection:andSend:": [*["Array2D identity: 2"] * 2, "#+"],
    "Array2D>>rows:columns:contents:": ["Array2D new", "1", "2", "{ n. key }"],
    "Array2D class>>rows:columns:contents:": ["Array2D", "1", "2", "{ n. key }"],
    "Dictionary>>at:at:": ["Dictionary new at: n at: key put: 2; yourself", "n", "key"],
    "Integer>>asWordsInThousands": ["n * 1001001"],
    "Integer>>reciprocalModulo:": ["n", "101"],
    "LinkedList>>add:beforeLink:": ["LinkedList with: key link", "n", "key link"],
    "LinkedList>>removeLink:": ["LinkedList with: n with: key link", "key link"],
    "NumberParser>>nextNamedFloatWithSign:": ["NumberParser on: 'Infinity'", "n % 2 * 2 - 1"],
    "NumberParser>>numberAfter:base:sign:": ["NumberParser on: '.5e2'", "'' + n", "10", "1"],
    "Point>>min:max:": ["n @ 3", "5 @ 5", "2 @ 4"],
    "Rectangle class>>merging:": ["Rectangle", "{ 0 @ 1 corner: n @ 9. 2 @ 0 corner: 3 @ n }"],
    r"ScaledDecimal>>\w+On:base:": [NUMBERS[4], STREAMS[0], "10"],
    "SequenceableCollection>>replaceFrom:to:with:": [SEQUENCES[0], "2", "3", "{ n. key }"],
    "String>>asClass": ["'Spot'"],
    "String>>copyOfSize:by:": [TEXTS[0], "2", "[ :i | Character value: n + i + 40 ]"],
    "String>>romanNumber": ["(n * 37) printStringRoman"],
    "String class>>(with:){4}": ["String", *CHARACTERS, "$b"],
    "TestAsserter>>assertEmpty:": ["SpotTest new", "{}"],
    "TestAsserter>>(deny|shouldnt):": ["SpotTest new", "[ n < 0 ]"],
    "TestAsserter>>deny:description:": ["SpotTest new", "n < 0", "'a'"],
    "TestAsserter>>deny:description:resumable:": ["SpotTest new", "n < 0", "'a'", "true"],
    "OSEnvironment class>>at:": ["OSEnvironment", "'WEFT_JIT'"],
    "RxMatcher class>>forString:ignoreCase:": ["RxMatcher", "'t+' + n", "n odd"],
    "TestAsserter>>should:raise:": ["SpotTest new", *RAISING],
    "TestAsserter>>should:raise:(description|withExceptionDo):":
        ["SpotTest new", *RAISING, BLOCKS[1]],
    "TestAsserter>>should:raise:whoseDescriptionIncludes:.*":
        ["SpotTest new", *RAISING, "'Note'", "'a'"],
    "TestAsserter>>should:raise:whoseDescriptionDoesNot.*":
        ["SpotTest new", *RAISING, "'b'", "'a'"],
    "TestResult>>runCase:": ["TestResult new", "SpotTest selector: #testFailing"],
    "Date class>>readFrom:pattern:": ["Date", "'3/4/' + n", "'d/m/y'"],
    "Date class>>readFrom:pattern:toEnd:": ["Date", "('3/04/' + n) readStream", "'d/mm/y'", "true"],
    "DateAndTime class>>readOffsetFrom:": ["DateAndTime", "('-01:3' + (n % 10)) readStream"],
    "Float class>>fromString:": ["Float", "'1.5e' + n"],
    "Integer class>>fromString:": ["Integer", "'-1' + n"],
    "Layer class>>activate": ["Probe layerThatIs: false"],
    "Layer class>>check:": ["Layer", "Tracing"],
    "Layer class>>deactivate": ["Probe layerThatIs: true"],
    "Object>>unpin": ["key pin; yourself"],
    "BlockClosure>>(fork|forkAndWait|newProcess)": ["[ n ]"],
    "BlockClosure>>forkAt:": ["[ Probe note: n ]", "50"],
    "BlockClosure>>forkAt:named:": ["[ Probe note: n ]", "50", "'a'"],
    "BlockClosure>>forkNamed:": ["[ n ]", "'a'"],
    "BlockClosure>>newProcessWith:": ["[ :a | a ]", "{ n }"],
    "Process>>priority:": ["[ n ] newProcess", "n % 70 + 10"],
    "Process class>>forBlock:priority:": ["Process", "[ n ]", "30"],
    "Processor class>>checkPriority:": ["Processor", "n % 70 + 10"],
    "Semaphore>>wait:": ["Semaphore new signal; signal", "n seconds"],
    r"Semaphore>>waitTimeout\w+s:": ["Semaphore new signal; signal", "n"],
    r"Semaphore>>waitTimeout\w+s:onCompletion:onTimeout:":
        ["Semaphore new signal", "0", "[ n ]", "[ key ]"],
    "Generator class>>on:": ["Generator", "[ :out | out yield: n ]"],
    "Generator class>>onDo:": ["Generator", "[ :each | each value: n ]"],
    "Context>>(argumentAt|tempAt):": ["[ :x | thisContext ] value: n", "1"],
    "Context>>tempAt:put:": ["[ :x | thisContext ] value: n", "1", "key"],
    "Context>>evaluate:": ["[ :x | thisContext ] value: n", "'x + 1'"],
    "Array>>moveFrom:to:by:": ["{ n. key. 3 }", "1", "2", "1"],
    "HashedCollection>>holdsEntry:hash:": ["Set with: n", "n", "n hash"],
    "Vector>>formerlyAt:since:":
        ["(Vector with: n) instVarNamed: #slidBy put: 2; yourself", "3", "0"],
    "Duration>>wait": ["n nanoSeconds"],
    "Smalltalk class>>at:put:": ["Smalltalk", "#Global", "key"],
    "Smalltalk class>>at:ifAbsentPut:": ["Smalltalk", "#Global", "[ key ]"],
    "Smalltalk class>>removeKey:": ["Smalltalk at: #Global put: n; yourself", "#Global"],
    "Smalltalk class>>removeKey:ifAbsent:": ["Smalltalk", "#Global", "[ n ]"],
    "Smalltalk class>>snapshot:andQuit:": ["Smalltalk", "false", "n < 0"],
    "Compiler>>evaluate:": ["Compiler new", "'3 + ' + n"],
    "Compiler class>>evaluate:": ["Compiler", "'3 + ' + n"],
    "System>>environmentAt:": ["system", "'WEFT_JIT'"],
    "System>>evaluate:": ["system", "'3 + ' + n"],
    "System>>fileIn:": ["system", "'script.st'"],
    "System>>global:put:": ["system", "#Global", "key"],
    "System>>initialize:": ["system", "{ 'Application'. n }"],
    "System>>loadFile:": ["system", "'script.st'"],
    "System>>mournFrom:": ["system", "(Ephemeron key: 1 value: n) onMourn: [ Probe note: n ]"],
    "System>>removeGlobal:": ["system global: #Global put: n", "#Global"],
    "TestRunner>>load:": ["TestRunner new", "{ 'script.st' }"],
    "TestRunner>>run:": ["TestRunner new", "{ 'script.st' }"],
    "TestRunner class>>runAndExit:": ["TestRunner", "{ 'script.st' }"],
}

for name, text in [("Date", "'3 May ' + n"), ("DateAndTime", "'2024-02-29T14:05:30.' + n + 'Z'"),
                   ("Duration", "'-1:02:03:04.' + n"), ("Time", "'2:05:30.' + n + ' pm'")]:
    SPECIAL |= {f"String>>as{name}": [text], f"{name} class>>fromString:": [name, text],
                f"{name} class>>readFrom:": [name, f"({text}) readStream"]}
for selector, text, *arguments in [("lookahead:", "a)", "$="), ("testNamed:", "", "'alpha'"),
                                   ("upTo:", "ab:", "$:"), ("parenthesized", "a)"),
                                   ("parseInto:", "a|b", "RxMatcher new")]:
    SPECIAL[f"RegexParser>>{selector}"] = [f"RegexParser on: '{text}' ignoringCase: n odd",
                                           *arguments]
for kind in "variable", "variableByte", "weak":  # A class cannot change its layout.
    start = ["Object", f"#{kind.capitalize()}Scratch", "''", "'A'", "''"]
    SPECIAL |= {f"Class>>{kind}Subclass:.*package:": start,
                f"Class>>{kind}Subclass:.*category:": [*start, "''"]}

# The methods whose work is to signal. For any other, that is a failure. A pattern is for the name
# of a method, or else for its whole body.
SIGNALLING = {
    r"\^ self subclassResponsibility": "SubclassResponsibility",
    r"\^ ([A-Z]\w+) signal[^\[]*": r"\1",
    r"(\w+) class>>signal(:to:|:from:.*|From:to:|For:.*|With(Dividend)?:)": r"\1",
    r"\^ self shouldNotImplement": "ShouldNotImplement",
    r"\^ self error: [^\[]*|Vector>>error.*|NumberParser>>expected:": "Error",
    r"BlockClosure>>(repeat|whileNotNil:)": "Exhausted",
    r"BlockClosure>>value(:(value:)*)?": "ArgumentsCountMismatch",
    r"Exception( class)?>>signal(:|:withTag:)?": "Note",
    r".*>>doesNotUnderstand:.*|SOM Object>>(size|at:|at:put:)": "MessageNotUnderstood",
    r".*>>(error(Basic)?Index:|errorFrom:to:|errorSubscriptBounds:)": "SubscriptOutOfBounds",
    r".*>>(cannotPerform:arguments:|errorSize:)": "PrimitiveFailed",
    r"Object>>deprecated:(on:in:)?": "Deprecation",
    r"Collection>>errorEmpty.*": "CollectionIsEmpty",
    r"Collection>>error(NotFound|NoneSatisfies):": "NotFound",
    r"Object>>error:": "Error",
    r"RegexParser>>fail:": "RegexSyntaxError",
    r"TestAsserter>>(fail:?|signalFailure:)": "TestFailure",
    r"TestAsserter>>skip:?": "TestSkipped",
}
ENDS_THE_PROCESS = re.compile(r"(System|Smalltalk class)>>(exit.*|abort.*|quitPrimitive)"
                              r"|(Exception|Halt)>>defaultAction|TestRunner class>>runAndExit:")
# The results of these differ from run to run, so only their classes are compared.
VARYING = re.compile(r""".*>>(ticks|time|\w+ToRun:?|\w+ClockValue|\w+Since:|gcStats|address
    |totalCompilationTime|workingDirectory|all(Sub)?Instances|unixMicroseconds|primUTCMicrosecondsClock)
    |.*[ ]class>>(now|nowUTC|current|today|tomorrow|yesterday|totalSeconds)
    |DateAndTime[ ]class>>(midnight|noon)|Time>>asDate.*|SOM[ ]Integer>>atRandom""", re.X)
# These would make the receiver differ from run to run, or act outside the process.
LEFT_OUT = re.compile(r"kernel/files/.*|.* Random>>(initialize|useClockBasedSeed)"
                      r"|.* Random class>>new")
# These work only within a process, a generator or the scheduler's lock. The methods that are tested
# here reach them, and so does programs/hot_processes.st.
INNER = re.compile(r""".*[ ](Coroutine([ ]class)?|ProcessTimer|HandlerLink)>>.*
    |.*[ ]ProcessList>>(add\w+:|join:to:)|.*[ ]Semaphore>>(acquireBy:|giveSignal)
    |.*[ ]Process>>(setBlock:priority:|run|exitNow|leave|enter|linkInto:.*)
    |.*[ ]Process>>(state|timer|grant|\w+Link):
    |.*[ ]Processor[ ]class>>(?!\w+Priority:?$|\w+Process$|yield$).*
    |.*[ ]Generator>>(setBlock:|yield:|value:|nextPut:|run)
    |.*[ ]ExceptionHandler[ ]class>>innermost:""", re.X)


def first_match(table, text):
    return next((value for pattern, value in table.items() if re.fullmatch(pattern, text)), None)
