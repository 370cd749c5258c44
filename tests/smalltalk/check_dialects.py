"""A message means what the file says in which it is written: SOM's in .som, and else Pharo's.

usage: check_dialects.py INTERPRETER [UNITTEST_OPTION...]
"""

import re
import sys
import unittest
from pathlib import Path

from traces import operations, traces
from workshop import Workshop

Workshop.interpreter = sys.argv[1]
HERE = Path(__file__).resolve().parent

# An expression, and how its value prints when it stands in a .som file and in a .st file.
CLASHES = [
    ("7 / 2", "3", "(7/2)"),
    ("-7 // 2", "-3.5", "-4"),
    ("7 / 2.0", "3", "3.5"),
    ("2 raisedTo: -1", "1", "(1/2)"),
    ("1 between: 1 and: 2", "false", "true"),
    ("1 to: 3", "#(1 2 3)", "(1 to: 3)"),
    ("3 class", "Integer", "SmallInteger"),
    ("1.5 class name", "#Double", "#Float"),
    ("nil class class name", "#'Nil class'", "#'UndefinedObject class'"),
    ("Integer superclass", "Object", "Number"),
    ("'a', 'b'", "a Vector('a' 'b')", "'ab'"),
    (r"'\n' size", "1", "2"),
    ("('a' + 'b') ~= 'ab'", "true", "false"),
    ("#(1) = #(1)", "false", "true"),
    ("#(1 2) asString", "'instance of Array'", "'#(1 2)'"),
    ("'' + #(1)", "'instance of Array'", "'#(1)'"),
    ("#(1 2) indexOf: 3", "nil", "0"),
    ("(Array new: 1) at: 1 put: 5", "#(5)", "5"),
    ("Array new: 2 withAll: $.", "#(46 46)", "#($. $.)"),
    ("Set new add: 3", "a Set(3)", "3"),
    ("(Set new add: #(1); add: #(1); yourself) size", "2", "1"),
    ("[ Dictionary new at: 1 ] on: KeyNotFound do: [ :e | #error ]", "nil", "#error"),
    ("[ [ :x | x ] value. #ran ] on: Error do: [ :e | #error ]", "#ran", "#error"),
    ("7 perform: #/ withArguments: #(2)", "3", "(7/2)"),
    ("Object new respondsTo: #size", "false", "true"),
    ("Counter new count", "nil", "0"),
]
COUNTER = "Counter = ( | count | initialize = ( count := 0 ) count = ( ^ count ) )"


class Clashes(Workshop):
    def test_each_has_both_meanings(self):
        methods = "".join(f"case{n} = ( ^ {text} )\n" for n, (text, _, _) in enumerate(CLASHES))
        self.write("InSom.som", f"InSom = ( {methods} )")
        printed = self.value(f"""{COUNTER} InPharo = ( {methods} )
            0 to: {len(CLASHES) - 1} do: [ :n | {{ InSom. InPharo }} do: [ :class |
              | last |
              5 timesRepeat: [ last := class new perform: ('case', n printString) asSymbol ].
              last printNl ] ]. nil""").split("\n")
        for (text, *wanted), *got in zip(CLASHES, printed[::2], printed[1::2]):
            with self.subTest(text):
                self.assertEqual(got, wanted)
        self.assertEqual(len(printed), 2 * len(CLASHES) + 1)

    def test_samples_of_pharo(self):
        for line in (HERE / "pharo.tsv").read_text(encoding="utf-8").splitlines():
            text, wanted = line.split("\t")
            with self.subTest(text):
                if wanted == "error":
                    self.assert_fails(["-e", text])
                else:
                    self.assertEqual(self.value(text), wanted)


class Together(Workshop):
    def setUp(self):
        super().setUp()
        self.write("Som.som", """Som = ( ----
            divide: a by: b = ( ^ a / b )  text: a = ( ^ a asString )  make: a = ( ^ a new )
            put: a = ( ^ a at: 1 put: 5 )  unknown: a = ( ^ a dance: 1 )
            evaluate = ( ^ system evaluate: '7 / 2' )  block = ( ^ [ 7 / 2 ] ) )""")

    def test_a_method_of_a_program_is_reached_from_both(self):
        self.assertEqual(self.value("""Money = ( / n = ( ^ #shared ) asString = ( ^ 'money' ) )
            { Money new / 2. Som divide: Money new by: 2. Som text: Money new }"""),
                         "#(#shared #shared 'money')")

    def test_so_is_one_that_replaces_the_kernels(self):
        self.assertEqual(self.value("""| all | all := OrderedCollection new.
            1 to: 12 do: [ :i |
              i = 10 ifTrue: [ Integer compile: '/ n ^ #new' ].
              all add: { Som divide: 7 by: 2. 7 / 2 } ].
            { all first. all last }"""), "{{3. (7/2)}. #(#new #new)}")

    def test_the_kernels_classes_are_initialized_from_both(self):
        self.assertEqual(self.value("""| classes |
            classes := Object allSubclasses select: [ :each | each includesSelector: #initialize ].
            classes do: [ :each | each compile: 'initialize Notification signal' ].
            { classes includes: Random. classes reject: [ :each |
              [ Som make: each. false ] on: Notification do: [ true ] ] } collect: #printString"""),
                         "#('true' 'an OrderedCollection()')")

    def test_a_removed_method_is_gone_from_both(self):
        self.assertEqual(self.value("""Class removeSelector: #asString. Som text: Integer"""),
                         "'instance of Integer class'")

    def test_a_layer_refines_both_and_proceeds_to_the_meaning_of_the_send(self):
        self.assertEqual(self.value("""Boxed = Layer ( )
            Integer extend ( / n = around Boxed ( ^ { proceed / n } ) )
            Boxed activeDuring: [ { 7 / 2. Som divide: 7 by: 2 } ]"""), "{{(7/2)}. #(3)}")

    def test_super_has_the_meaning_of_its_own_file(self):
        self.write("Old.som", "Old = Array ( at: i put: x = ( ^ super at: i put: x + 1 ) )")
        self.assertEqual(self.value("""New = Array ( at: i put: x = ( ^ super at: i put: x + 1 ) )
            { (Old new: 1) at: 1 put: 5. Som put: (New new: 1) }"""), "an Array(an Old(6) 6)")

    def test_a_block_keeps_its_meaning_and_evaluated_text_is_pharo(self):
        self.assertEqual(self.value("{ Som block value. Som evaluate }"), "{3. (7/2)}")

    def test_either_hook_hears_of_a_message_from_either_file(self):
        self.write("Old.som", "Old = ( doesNotUnderstand: s arguments: a = ( ^ s ) )")
        self.assertEqual(self.value("""New = ProtoObject ( doesNotUnderstand: m = ( ^ m selector ) )
            Root = nil ( doesNotUnderstand: m = ( ^ m arguments ) )
            { Old new dance: 1. Som unknown: New new. New new size. Root basicNew dance: 2 }"""),
                         "#(#dance: #dance: #size #(2))")

    def test_what_is_an_error_only_in_pharo(self):
        self.write("Base.som", "Base = ( | x | )")
        for text, phrase in [("Sub = Base ( | x | run = ( ^ 1 ) )", "'x' is inherited from Base"),
                             ("Sub = ( run = ( ^ self f: 0 ) f: a = ( a := 1. ^ a ) )", "argument"),
                             ("Sub = ( run = ( ^ [ :a | a := 1 ] value: 0 ) )", "argument"),
                             ("Sub = ( run = ( | a a | ^ 1 ) )", "'a' is declared twice")]:
            with self.subTest(text):
                self.write("Sub.som", text)
                self.assertEqual(self.value("Sub new run"), "1")
                self.assert_fails(["-cp", self.folder, "-e", text], phrase)


class Cost(Workshop):
    def test_a_clash_leaves_the_same_trace_in_both_dialects(self):
        loop = """= ( run = ( | a | a := Array new: 1.
                    1 to: 5000 do: [ :i | a at: 1 put: i. self ~= nil ]. ^ 0 ) )"""
        path = self.write("InSom.som", f"InSom {loop}")
        program = f"""InPharo {loop}
                      system fileIn: '{path}'. InSom new run + InPharo new run"""
        som, pharo = [operations(trace) for trace in traces(self.interpreter, program, b"0\n")
                      if ">>run" in trace["guest"]]
        self.assertEqual(som, pharo)
        self.assertEqual(som["call"], 0)


class Kernel(Workshop):
    def test_it_names_only_classes_that_it_has(self):
        kernel = HERE.parents[1] / "languages" / "smalltalk" / "kernel"
        texts = [path.read_text(encoding="utf-8") for path in kernel.rglob("*.s[ot]*")]
        not_code = r"""\$.|"[^"]*"|'[^']*'|#\([^()]*\)|#\w+|\w+ = \("""
        names = set(re.findall(r"\b[A-Z]\w*\b(?!:)", re.sub(not_code, " ", "\n".join(texts))))
        self.assertIn("OrderedCollection", names)
        self.assertEqual(self.value(f"#({' '.join(names)}) reject: [ :each |"
                                    " Smalltalk includesKey: each ]"), "#()")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
