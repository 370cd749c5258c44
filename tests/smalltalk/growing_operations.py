"""Programs whose time must be about linear in `n`. Each has the smaller size to try."""

WORD = "'abcdefghij'"
FILLED = "c := {} new. 1 to: n do: [ :i | c {} ]."
ORDERED = FILLED.format("OrderedCollection", "add: i")
TABLE = FILLED.format("Dictionary", "at: i put: i")
SET = FILLED.format("Set", "add: i")
TEXT = f"c := String streamContents: [ :out | n timesRepeat: [ out << {WORD}; space ] ]."

OPERATIONS = {
    # Tables
    "a key that comes and goes": (40000, "c := Dictionary new: n * 2."
                                  " 1 to: n do: [ :i | c at: i put: i ]."
                                  " n timesRepeat: [ c at: #a put: 1; removeKey: #a ]"),
    "walks of an emptied table": (20000, f"{TABLE} 2 to: n - 1 do: [ :i | c removeKey: i ]."
                                  " n timesRepeat: [ c keysDo: [ :k | k ] ]"),
    "copies of an emptied table": (20000, f"{SET} 2 to: n - 1 do: [ :i | c remove: i ]."
                                   " n timesRepeat: [ c copy ]"),
    "a Set as a work list": (50000, f"{SET} [ c isEmpty ] whileFalse: [ c remove: c anyOne ]"),
    "any value of a table": (20000, f"{TABLE} 1 to: n do: [ :i | c anyOne. c removeKey: i ]"),
    "keys with a stride": (20000, FILLED.format("Set", "add: i * 1048576")),
    "Floats as keys": (20000, FILLED.format("Set", "add: i / 1024.0")),
    "Fractions as keys": (10000, FILLED.format("Set", "add: i / (i + 1)")),
    "large Integers as keys": (10000, FILLED.format("Set", "add: (i bitShift: 100)")),
    "Points as keys": (20000, FILLED.format("Set", "add: i \\\\ 300 @ (i // 300)")),
    "Arrays as keys": (20000, FILLED.format("Set", "add: { 0. i \\\\ 300. i // 300. 0 }")),
    "Sets as keys": (5000, FILLED.format("Set", "add: (Set with: i with: i + 1)")),
    "Strings as keys": (20000, FILLED.format("Set", "add: i printString")),
    "Dates as keys": (5000, FILLED.format("Set", "add: (Date fromDays: 36500 + i)")),
    "objects as keys": (50000, FILLED.format("IdentitySet", "add: Object new")),
    "the size of a Bag": (10000, FILLED.format("Bag", "add: i; size")),
    "a Hashtable": (20000, FILLED.format("Hashtable", "at: i put: i")),
    "an ordered table": (10000, FILLED.format("OrderedDictionary", "at: i put: i")
                         + " 1 to: n do: [ :i | c removeKey: i ]"),
    "an ordered table as a stack": (10000, FILLED.format("OrderedDictionary", "at: i put: i")
                                    + " n timesRepeat: [ c removeKey: (c keyAtIndex: c size) ]"),
    # Sequences
    "a queue of one in a Vector": (300000, FILLED.format("Vector", "append: i; removeFirst")),
    "removing from an emptied Vector": (10000, FILLED.format("Vector", "append: i")
                                        + " n timesRepeat: [ c removeLast ]."
                                        " n timesRepeat: [ c append: 1; remove: 1 ]"),
    "both ends of a queue": (100000, FILLED.format("OrderedCollection", "addFirst: i; addLast: i")),
    "a long queue": (100000, f"{ORDERED} 1 to: 3 * n do: [ :i | c addFirst: i; removeLast ]"),
    "copies of an emptied queue": (10000, f"{ORDERED} c removeFirst: n - 1."
                                   " n timesRepeat: [ c copy ]"),
    "sorting in at random": (10000, FILLED.format("SortedCollection", "add: i * 7919 \\\\ 100003")),
    "sorting in, two at a time": (10000, FILLED.format("SortedCollection", "addAll: { i. i }")),
    "sorting what is sorted": (50000, f"{ORDERED} c sort; sort: [ :a :b | a >= b ]"),
    "a Heap": (30000, FILLED.format("Heap", "add: i * 7919 \\\\ 100003")
               + " n timesRepeat: [ c removeFirst ]"),
    "the size of a LinkedList": (10000, FILLED.format("LinkedList", "add: i; size")),
    "walks of a LinkedList": (10000, FILLED.format("LinkedList", "add: i")
                              + " c reverseDo: [ :e | e ]; withIndexDo: [ :e :i | e ]; reversed;"
                              " collect: [ :e | e ]; indexOf: 0; printString; hash. c = c copy"),
    "a Stack": (50000, FILLED.format("Stack", "push: i; size") + " n timesRepeat: [ c pop ]"),
    "a SharedQueue": (30000, FILLED.format("SharedQueue", "nextPut: i; size")
                      + " n timesRepeat: [ c next ]"),
    "sets of two sequences": (10000, f"{ORDERED} c intersection: c; union: c;"
                              " copyWithoutDuplicates; groupedBy: [ :e | e // 2 ]; asBag"),
    "removing all of a sequence": (10000, f"{ORDERED} c removeAll: c copy"),
    "flattening": (20000, f"{ORDERED} (c collect: [ :e | {{ e }} ]) flattened;"
                   " flatCollect: [ :e | e ]"),
    # Text
    "a stream of text": (100000, TEXT),
    "a stream of wide text": (100000, f"String streamContents: [ :out | out << '→'."
                              f" n timesRepeat: [ out << {WORD} ] ]"),
    "splitting text": (20000, f"{TEXT} c substrings; splitOn: $ ; lines; splitOn: 'j ';"
                       " findTokens: ' '"),
    "replacing text": (20000, f"{TEXT} c copyReplaceAll: 'cd' with: 'xyz'; asUppercase; reversed;"
                       " trimBoth; printString; copyWithout: $a; select: [ :e | e isVowel ]"),
    "joining text": (20000, f"{ORDERED} ', ' join: (c collect: [ :e | e printString ])"),
    "reading lines": (20000, f"{TEXT} c := (c copyReplaceAll: ' ' with: String lf) readStream."
                      " [ c atEnd ] whileFalse: [ c nextLine ]"),
    "reading up to a word": (20000, f"{TEXT} c := c readStream."
                             " [ c atEnd ] whileFalse: [ c upToAll: 'j ' ]"),
    "a search that nearly matches": (20000, "(String new: n withAll: $a) findString:"
                                     " (String new: n // 2 withAll: $a), 'b'"),
    "regular expressions": (3000, f"{TEXT} c allRegexMatches: '[c-e]+';"
                            " copyWithRegex: 'j' matchesReplacedWith: 'k'"),
    "widening many strings": (20000, "n timesRepeat: [ (String new: 3) at: 1 put: $→ ]"),
    "a large Integer as text": (20000, "(7 raisedTo: 10 * n) printString asInteger"),
    # Classes and control
    "classes that gain a field": (400, "c := (1 to: n) collect: [ :i |"
                                  " system evaluate: 'C' + i + ' = ( | a | ) C' + i + ' new' ]."
                                  " 1 to: n do: [ :i |"
                                  " system evaluate: 'C' + i + ' = ( | a b | )' ]"),
    "a field that comes and goes": (400, "c := (1 to: 100 * n) collect: [ :i | Object new ]."
                                    " 1 to: n do: [ :i | system evaluate:"
                                    " 'A = ( | ' + (i odd ifTrue: [ 'a' ] ifFalse: [ 'b' ])"
                                    " + ' | ) A new' ]"),
    "classes that change their superclass": (400, "system evaluate: 'A = ( )'. 1 to: n do: [ :i |"
                                             " system evaluate: 'C' + i + ' = ( m' + i + ' = ( ) )'"
                                             " + ' C' + i + ' = A ( m' + i + ' = ( ) )' ]"),
    "a partial method, again and again": (2000, "system evaluate: 'L = Layer ( ) A = ( m = ( ) )'."
                                          " n timesRepeat: [ system evaluate: 'A extend ("
                                          " m = before L ( ) ) L activeDuring: [ A new m ]' ]"),
    "nested handlers": (2000, "c := [ :k | k > 0 ifTrue: [ [ c value: k - 1 ] on: Error do: [ :e |"
                        " e ] ] ifFalse: [ 1 / 0 ] ]. c value: n"),
    "senders": (3000, "c := [ :k | k > 0 ifTrue: [ c value: k - 1 ]"
                " ifFalse: [ thisContext stack ] ]. c value: n"),
    "processes that wait": (2000, "c := Semaphore new. n timesRepeat: [ [ c wait ] forkAt: 50 ]."
                            " n timesRepeat: [ c signal ]"),
    "subscribers": (2000, "c := Announcer new. ((1 to: n) collect: [ :i | c when: Announcement"
                    " do: [ ] for: i ]) do: [ :e | c removeSubscription: e ]"),
}
