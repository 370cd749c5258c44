"""The forms that use the kernel's collections, strings and streams, in grammar.py's notation.

A `list` holds numbers in order, a `set` and a `map` hash their keys, and a `stream` takes text.
Whatever adds to one trims it too, so that a round's cost stays bounded. Keys are often objects
that have no hash yet. Others are Arrays and Strings, whose hashes change with their elements.

No key is a class or a Symbol: their hashes depend on when the heap has collected.
"""

KINDS = ["list", "set", "map", "key", "stream"]

LEAVES = {
    "list": ["GList"],
    "set": ["GSet"],
    "map": ["GMap"],
    "key": ["World untouched", "(World recent: 1)", "(World recent: 2)", "Item new", "<small>"],
    "stream": ["GStream"],
}

EXPRESSIONS = {
    "num": {
        "<with_key>": 6, "<new_key> identityHash": 1, "<key> hash": 0.5, "<container> size": 1,
        "(<map> at: <key> ifAbsent: [ <num> ])": 1.5,
        "(<map> removeKey: <key> ifAbsent: [ 0 ])": 0.5,
        "(<map> at: <key> ifPresent: <on_each> ifAbsent: [ <num> ])": 0.5,
        "(<list> at: <index> ifAbsent: [ <num> ])": 1.5, "<list> <summary>": 1.5,
        "(<list> indexOf: <tamed>)": 0.5, "(<list> detect: <test_each> ifNone: [ <num> ])": 0.5,
        "(<list> count: <test_each>)": 0.3, "(<text> findString: <part_of_text>)": 0.5,
        "<text> hash": 0.5, "<equatable> hash": 0.5, "<whole> tame printString asInteger": 0.3,
        "((ReadStream on: <array>) skip: <index> - 1; next)": 0.5,
        "(Hashtable new at: (World recent: 1) put: <tamed>; at: <key> put: 2;"
        " get: (World recent: 1))": 0.3,
    },
    "bool": {
        "(<table> has: <key>)": 2, "(<list> includes: <tamed>)": 0.5, "<container> isEmpty": 0.5,
        "(<array> = <array>)": 1, "(<map> = <map>)": 0.3, "(<equatable> ~= <equatable>)": 0.5,
        "(<equatable> in: [ :it | it = it copy ])": 0.5,
        "(<list> = <list>)": 0.3, "(<set> = <set>)": 0.3, "(<list> anySatisfy: <test_each>)": 0.3,
        "(<text> <text_test> <part_of_text>)": 1, "(<text> at: <index>) <character_test>": 0.5,
    },
    "text": {
        "<text> <text_function> short": 2, "<printable> printString short": 1,
        "(<text> copyReplaceAll: <part_of_text> with: 'xy') short": 0.5,
        "('-' join: (<text> splitOn: <part_of_text>)) short": 0.5, "<stream> contents short": 1,
        "((ReadStream on: <text>) <reading>) short": 1,
        "(String streamContents: [ :s | s <writing>; <writing> ]) short": 1,
    },
    "array": {"((OrderedCollection withAll: <list>), #(1 2 3 4) first: 4) asArray": 0.5,
              "<array> sorted": 0.5, "<array> reversed": 0.5},
    "any": {"<container>": 1},
    "list": {
        "(<list_class> withAll: <array>)": 4, "(<list_class> new add: <tamed>; yourself)": 2,
        "<list> copy": 1, "(<list> select: <test_each>)": 1, "(<list> collect: <on_each>)": 1,
        "(<list> reject: <test_each>)": 0.5, "<map> values asOrderedCollection": 1,
        "(1 to: <index>) asOrderedCollection": 1,
    },
    "set": {
        "Set new": 2, "(Set with: <key> with: <key>)": 3, "<set> copy": 1, "<list> asSet": 1,
        "<map> keys asSet": 1, "(<set> intersection: <set>)": 0.5,
        "(<set> difference: <set>)": 0.5, "(<set> union: <set>) trimmed": 0.5,
    },
    "map": {
        "<map_class> new": 2, "(<map_class> new at: <key> put: <tamed>; yourself)": 4,
        "<map> copy": 1, "(<map> collect: <on_each>)": 0.5, "(<map> select: <test_each>)": 0.5,
    },
    "key": {"<new_key>": 6, "(World recent: <index>)": 4, "<node>": 2, "<tamed>": 2,
            "<text> asString": 1, "<array>": 1, "(<text> at: <index>)": 0.5},
    "stream": {"(WriteStream on: '')": 2, "(WriteStream with: <text> asString copy)": 1},
}

STATEMENTS = {
    "<with_key>": 4, "<table> put: <key>": 3, "<map> at: <key> put: <tamed>; trimmed": 2,
    "<map> at: <key> ifAbsentPut: [ <tamed> ]; trimmed": 1,
    "<set> remove: <key> ifAbsent: [ 0 ]": 1,
    "<list> add: <tamed>; trimmed": 3, "<list> ifNotEmpty: [ :all | all <removal> ]": 1,
    "<list> at: <index> put: <tamed>": 0.5, "<list> sort: [ :a :b | a >= b ]": 0.5,
    "<container> do: <on_each>": 1.5, "World see: <container>": 2,
    "<stream> <writing>; trimmed": 3, "World see: <stream>": 0.5,
    "<=list> := <list>": 0.5, "<=set> := <set>": 0.5, "<=map> := <map>": 0.5,
    "<=key> := <key>": 0.5,
}

# Each has a place for the key's variable.
USES_OF_A_KEY = ["{0} identityHash", "{0} hash", "(<table> has: {0})", "(<table> put: {0}) size",
                 "(<table> put: {0}; has: {0})", "(<map> at: {0} ifAbsent: [ 0 ])"]

WORDS = {
    "container": ["<list>", "<set>", "<map>"],
    "equatable": ["<array>", "<array>", "<container>", "<text>", "(<tamed> -> <text>)"],
    "table": ["<set>", "<map>"],
    "new_key": ["World untouched", "World untouched", "World untouched", "Item new", "<node> copy",
                "(<cls> with: <small>)", "<array> copy", "[ 0 ]"],
    "list_class": ["OrderedCollection", "OrderedCollection", "Vector", "SortedCollection"],
    "map_class": ["Dictionary", "IdentityDictionary"],
    "summary": ["sum", "sum", "max", "min", "first", "last"],
    "removal": ["removeFirst", "removeLast", "remove: all last"],
    "part_of_text": ["'b'", "'ex'", "'→'", "<text>"],
    "text_test": ["beginsWith:", "endsWith:", "includesSubstring:", "<", ">="],
    "character_test": ["isLetter", "isDigit", "isVowel"],
    "text_function": ["reversed", "asUppercase", "asLowercase", "capitalized", "trimBoth"],
    "printable": ["<tamed>", "<tamed>", "<text>", "<array>", "<list>", "<set>"],
    "reading": ["next: <index>", "upTo: $c", "skip: 1; upToEnd", "next; peek; upToEnd"],
    "writing": ["nextPutAll: <text>", "print: <printable>", "nextPut: (<text> at: <index>)",
                "<< <tamed>", "space"],
}
