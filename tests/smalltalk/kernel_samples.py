"""Receivers and arguments for the kernel's methods.

A sample is an expression, so that each round gets new objects. It may use `n`, the number of the
round, and `key`, a new object that the receiver and the arguments share.
"""

import re

SMALL = ["2", "n % 2 + 1"]
HUGE = ["(1 << 70) + n", "n * -1.0e30"]
NUMBERS = ["n + 6", "n * 0.75", "-3 - n", *HUGE]
TEXTS = ["'to b' + n", "'é→ ' + n", "'' + n"]
CHARACTERS = ["Character value: 97 + (n % 26)", "$0", "$→"]
VALUES = ["key", "n", "Point new", "'to b' + n"]
SEQUENCES = ["{ 3. n. 2 }", "{ 3. key. n }", "OrderedCollection with: n + 4 with: 2 with: key",
             "Vector new append: 2; append: n; append: 9", "Interval from: n to: n + 2"]
STREAMS = ["WriteStream on: ''", "WriteStream with: { key }"]
PAIRS = ["key -> n", "n -> Point new"]
EXCEPTIONS = ["Probe beingHandled: Note new", "Probe beingHandled: (Note new messageText: 'a' + n)"]
BLOCKS = ["[ Probe note: n ]", "[ :a | Probe note: a ]", "[ :a :b | Probe note: { a. b }. b ]",
          "[ :a | { a. Probe note: n } ]"]
TESTS = ["[ :a | Probe alternate: a ]"]
ORDERS = ["[ :a :b | a >= b ]", "[ :a :b | Probe alternate: { a. b } ]"]
CONDITIONS = ["[ Probe alternate: n ]", "[ (Probe alternate: n) not ]"]

# A method goes to the first few of these that inherit it. Any other class is tried with `new`.
RECEIVERS = [
    "key", *NUMBERS, *TEXTS, "('x' + (n % 2)) asSymbol", "#x", "#+", *CHARACTERS,
    "n > 0", "n < 0", "nil", *SEQUENCES, "{ 'a' + n. 'b' }",
    "Set with: key with: n with: Point new", "Set with: n with: 2",
    "Dictionary new at: key put: n; at: n put: 2; at: 'to b' + n put: 5",
    "IdentityDictionary new at: key put: n; at: Point new put: 2",
    "OrderedCollection with: 5 with: n with: 2", "SortedCollection with: 5 with: n with: 2",
    "Heap with: 2 with: n", "Abstract new", "AbstractSequence new",
    "Hashtable new at: key put: n; at: n put: key",
    "HashEntry newKey: n value: 2 next: (HashEntry newKey: key value: n next: nil)",
    *PAIRS, *STREAMS, "ReadStream on: 'to b' + n", "ReadStream on: { 3. key. n. 2 }",
    *CONDITIONS, *BLOCKS, "[ Note signal: 'a' + n ]", "[ :a :b :c | Probe note: { a. b. c } ]",
    "[ :a :b :c :d | Probe note: { a. b. c. d } ]",
    *EXCEPTIONS, "ZeroDivide new dividend: n", "Probe handler", "Note, ZeroDivide",
    "Message selector: #x: arguments: { n }",
    "MessageNotUnderstood new message: n receiver: key", "Ephemeron key: 1 value: key",
    "Point methods first", "Point partialMethods first", "Object methods first",
    "system", "Launcher basicNew", "Point", "Point class", "Note", "Tracing", "Heap"]

# What a parameter may be, by its name. The first pattern that matches counts.
ARGUMENTS = {
    r"isInOrder": ORDERS,
    r"test|is[A-Z]\w*": TESTS,
    r"action": ["[ :e | e return: n ]", "[ :e | e resume: key ]", "[ :e | e retryUsing: [ n ] ]"],
    r"(\w+B|b)lock|body|absent|none|cleanUp": [*BLOCKS, *ORDERS],
    r"condition": ["[ n > 0 ]", "n > 0"],
    r"copyHash|aBoolean": ["n > 0", "n < 0"],
    r"start|sourceStart|low|i": ["1"],
    r"index|place|end|j|count|length|gap|levels|places|exponent|distance|step|increment": SMALL,
    r"capacity|base|width|code|hash|anInteger": ["n % 2 + 10"],
    r"limit|stop|last|high|first": ["n + 9"],
    r"quantum|divisor|dividend|aNumber": NUMBERS,
    r"[abcd]|key|aKey|wanted|value|element|(o|anO)bject|argument|initial|receiver|delimiter":
        [*VALUES, "2", "$b"],
    r"entry|pair": PAIRS,
    r"pairs": ["{ key -> n. n -> 2 }"],
    r"others|elements|objects|source|parts|scratch|(c|aC)ollection|anArray": [*SEQUENCES, *TEXTS],
    r"characters|array": ["{ $a. Character value: 8594 + n }"],
    r"character": CHARACTERS,
    r"text|new": TEXTS,
    r"part|prefix|suffix|old|separators?": ["'to'", "' '", "'' + n", "[ Probe note: n ]"],
    r"stream": STREAMS,
    r"selector|aSymbol": ["#x", "#x:", "#x:y:", "#x:y:z:", "#size"],
    r"arguments": ["{}", "{ key }", "{ n. key }"],
    r"message|aMessage": ["Message selector: #x: arguments: { n }"],
    r"name": ["#x", "#Point"],
    r"class": ["Point", "Object"],
    r"layers": ["{ Tracing }"],
    r"exception": EXCEPTIONS,
    r"exceptions|anExceptionSet": ["Note", "ZeroDivide, Note"],
    r"(\w+H|h)andler": ["Probe handler"],
    r"next|anEntry": ["HashEntry newKey: key value: n next: nil"],
}
# For a name that is not there, or when nothing of its kind will do.
ANYTHING = [*SMALL, "n * 0.75", TEXTS[0], "key", "Point new", "n > 0", "#x", "Note", *SEQUENCES[:2],
            *BLOCKS[:3], *TESTS, *ORDERS]

# The receiver and the arguments, where no rule would find them or the method would do nothing.
SPECIAL = {
    "Array>>elementsExchangeIdentityWith:": ["{ key }", "{ Point new x: n }"],
    "Array>>elementsForwardIdentityTo:": ["{ key }", "{ Point new x: n }"],
    "Array>>elementsForwardIdentityTo:copyHash:": ["{ key }", "{ Point new x: n }", "n > 0"],
    "Class>>removeSelector:": ["Probe classWithMethod", "#x"],
    "Double class>>fromString:": ["Double", "'1.5e' + n"],
    "Integer class>>fromString:": ["Integer", "'-1' + n"],
    "Layer class>>activate": ["Probe layerThatIs: false"],
    "Layer class>>check:": ["Layer", "Tracing"],
    "Layer class>>deactivate": ["Probe layerThatIs: true"],
    "ProtoObject>>unpin": ["key pin; yourself"],
    "System>>evaluate:": ["system", "'3 + ' + n"],
    "System>>global:put:": ["system", "#Global", "key"],
    "System>>initialize:": ["system", "{ 'Application'. n }"],
    "System>>loadFile:": ["system", "system arguments first"],
    "System>>mournFrom:": ["system", "(Ephemeron key: 1 value: n) onMourn: [ Probe note: n ]"],
}

# The methods whose work is to signal. For any other, that is a failure.
SIGNALLING = {
    r"Vector>>errorIndex:": "Error",
    r".*>>error(Index:|From:to:)": "SubscriptOutOfBounds",
    r".*>>(error(?!Print).*|halt|subclassResponsibility|escapedBlock:|restart)": "Error",
    r"Collection>>do:|SequenceableCollection>>size|String>>at:put:": "Error",
    r"Block>>value|System class>>new": "Error",
    r"Block>>repeat": "Exhausted",
    r"Exception( class)?>>signal:?": "Note",
    r".*>>(primitiveFailed:with:|cannotDivide:by:)": "PrimitiveFailed",
    r".*>>doesNotUnderstand:arguments:|MessageNotUnderstood class>>signal:to:":
        "MessageNotUnderstood",
    r"ZeroDivide class>>signalWithDividend:": "ZeroDivide",
}
ENDS_THE_PROCESS = {"System>>exit", "System>>exit:", "System>>abort:", "Exception>>defaultAction"}
# The results of these selectors differ from run to run, so only their classes are compared.
VARYING = {"ticks", "time", "timeToRun", "gcStats", "totalCompilationTime", "address", "atRandom",
           "allInstances"}


def first_match(table, text):
    return next((value for pattern, value in table.items() if re.fullmatch(pattern, text)), None)
