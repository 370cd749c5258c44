"""Code as Pharo saves it, and --test.

usage: check_loading.py INTERPRETER [UNITTEST_OPTION...]
"""

import sys
import unittest

from workshop import Workshop

Workshop.interpreter = sys.argv[1]

SHAPES = {
    "package.st": "Package { #name : 'Shapes' }",
    "Circle.class.st": """\
        "
        A ""round"" shape, which sorts before its superclass.
        "
        Class {
        \t#name : #Circle,
        \t#superclass : #Shape,
        \t#traits : 'TNamed - {#greeting} @ {#label->#title}',
        \t#classTraits : 'TNamed classTrait',
        \t#instVars : [ 'radius' ],
        \t#pools : [ 'Units' ],
        \t#category : #'Shapes-Round'
        }

        { #category : #accessing }
        Circle >> radius: aNumber [
        \t"Brackets in comments ] and in literals do not end a method."
        \t<setter: #radius for: #(1 $])>
        \tradius := aNumber * Scale.
        \tMade := Made + 1
        ]

        { #category : 'what\\'s less' }
        Circle >> < other [ ^ radius < other ]
        """,
    "Shape.class.st": """\
        Class {
        \t#name : 'Shape',
        \t#superclass : 'Object',
        \t#classVars : [ 'Made' ],
        \t#classInstVars : [ 'registry' ]
        }

        { #category : 'class initialization' }
        Shape class >> initialize [
        \tMade := 0.
        \tregistry := 1 tripled doubled
        ]

        Shape class >> made [ ^ { Made. registry } ]
        Shape >> kind [ ^ 'shape é' ]
        Shape >> lines [ ^ 'a
        b' ]
        """,
    "TNamed.trait.st": """\
        Trait { #name : 'TNamed', #instVars : [ 'title' ] }
        TNamed >> title [ ^ title ifNil: [ title := self kind ] ]
        TNamed >> greeting [ ^ 'hello' ]
        TNamed >> kind [ ^ self explicitRequirement ]
        TNamed classSide >> isNamed [ ^ true ]
        """,
    "Units.class.st": """\
        Class { #name : 'Units', #superclass : 'SharedPool', #classVars : [ 'Scale' ] }
        Units class >> initialize [ Scale := 10 ]
        """,
    "Integer.extension.st": """\
        Extension { #name : 'Integer' }

        { #category : '*Shapes' }
        Integer >> tripled [ <primitive: 999 error: #code> ^ code ifNil: [ self * 3 ] ]
        Integer >> doubled [
        \t<primitive: 999 error: code>
        \t^ code ifNil: [ self * 2 ]
        ]
        """,
}
USE_OF_SHAPES = """{ (Circle new radius: 2) < 21. Shape made. Circle made. Circle new label.
    Circle new respondsTo: #greeting. Circle isNamed. Shape new lines = ('a', String cr, 'b') }"""
FROM_SHAPES = "#(true #(1 6) #(1 nil) 'shape é' false true true)"

FILE_OUT = """\
'From Pharo on 1 January 2024 at 9:00 am'!
Object subclass: #Account
\tinstanceVariableNames: 'balance'
\tclassVariableNames: 'Rate'
\tpackage: 'Bank'!
!Account commentStamp: '' prior: 0!
It's no code!! Not at all.!

!Account methodsFor: 'accessing' stamp: '1/1/2024 09:00'!
balance
\t^ balance ifNil: [ Rate ]! !

!Account methodsFor: 'printing'!
printOn: aStream
\t| text |
\ttext := 'Hi!!'.
\taStream nextPutAll: text; nextPut: $!!!
fail
\t^ self missing! !

"-- -- -- -- "!

Account class
\tinstanceVariableNames: 'count'!

!Account class methodsFor: 'initialization'!
initialize
\tcount := (count ifNil: [ 0 ]) + 1.
\tRate := count! !

Account initialize!
"""


def as_users_save(text):
    yield text.encode()
    yield text.replace("\n", "\r").encode()
    yield b"\xef\xbb\xbf" + text.rstrip().replace("\n", "\r\n").encode()


class Tonel(Workshop):
    def setUp(self):
        super().setUp()
        for name, text in SHAPES.items():
            self.write(f"src/Shapes/{name}", text)
        self.source = self.folder / "src"

    def test_a_folder_loads_in_the_order_of_its_needs(self):
        self.assertEqual(self.value(USE_OF_SHAPES, "--load", self.source), FROM_SHAPES)

    def test_any_line_ends_and_a_second_load(self):
        texts = {path: path.read_text(encoding="utf-8") for path in self.source.rglob("*.st")}
        for variants in zip(*map(as_users_save, texts.values())):
            for path, variant in zip(texts, variants):
                path.write_bytes(variant)
            self.assertEqual(self.value(f"'{self.source}' asFileReference fileIn. {USE_OF_SHAPES}",
                                        "--load", self.source), FROM_SHAPES)

    def test_a_class_is_found_on_the_class_path(self):
        self.assertEqual(self.value("Units classVarNamed: #Scale", "-cp", self.source / "Shapes"),
                         "10")

    def test_source_reads_as_in_pharo(self):
        self.assertEqual(self.value("(Circle >> #<) sourceCode", "--load", self.source),
                         "'< other ^ radius < other'")

    def test_what_needs_an_absent_class_is_named_and_left_out(self):
        self.write("src/Shapes/Morph.extension.st", "Extension { #name : 'Morph' }")
        self.write("src/Shapes/View.class.st", "Class { #name : 'View', #superclass : 'Morph' }")
        outcome = self.outcome("--load", self.source, "-e", USE_OF_SHAPES)
        self.assertEqual((outcome.stdout.decode(), outcome.code), (FROM_SHAPES + "\n", 0))
        self.assertRegex(outcome.stderr, r"ExtensionSkipped: .*Morph.extension.st:1:21: .* Morph\n"
                                         r"ClassSkipped: .*View.class.st:1:39: .* Morph\n$")

    def test_so_is_what_needs_an_absent_feature(self):
        for attribute, phrase in [("#type : 'words'", "1:54: the type of"),
                                  ("#instVars : [ '#a => Slot' ]", "no special slots")]:
            self.write("src/Shapes/A.class.st",
                       f"Class {{ #name : 'A', #superclass : 'Object', {attribute} }}")
            outcome = self.outcome("--load", self.source, "-e", USE_OF_SHAPES)
            self.assertEqual((outcome.stdout.decode(), outcome.code), (FROM_SHAPES + "\n", 0))
            self.assertRegex(outcome.stderr, f"^ClassSkipped: .*A.class.st.*{phrase}.*\n$")

    def test_an_undeclared_variable_fails_only_when_it_is_assigned(self):
        self.write("src/Shapes/A.class.st", """Class { #name : 'A', #superclass : 'Object' }
            A >> good [ ^ 1 ] A >> bad [ gone := 2 ]""")
        self.assertEqual(self.value("A new good", "--load", self.source), "1")
        self.assert_fails(["--load", self.source, "-e", "A new bad"], "gone")

    def test_classes_that_need_each_other(self):
        self.write("loop/A.class.st", "Class { #name : 'A', #superclass : 'B' }")
        self.write("loop/B.class.st", "Class { #name : 'B', #superclass : 'A' }")
        report = self.outcome("--load", self.folder / "loop", "-e", "").stderr
        for name in "AB":
            self.assertIn(f"{name}.class.st:1:17: {name} would be its own superclass", report)

    def test_bad_input_is_placed(self):
        for text, phrase in [
                ("Class { #name : 'A', #superclass : 'Object' }\nA >> b [ 1 + ]",
                 ":2:14: expected"),
                ("Class { #name : 'A' }", ":1:1: this heading needs one #superclass"),
                ("Class { #name : 'A', #superclass : 'Object' }\n{ #category : 'x' }", "a method"),
                ("Class { #name : 'A', ", "before the end")]:
            with self.subTest(text):
                self.write("bad/A.class.st", text)
                self.assert_fails(["--load", self.folder / "bad", "-e", "1"], "A.class.st", phrase)
        (self.folder / "empty").mkdir()
        self.assert_fails(["--load", self.folder / "empty", "-e", "1"], "there is no .st file in")
        self.assert_fails(["--load", self.folder / "absent", "-e", "1"], "No such file")


class FileOuts(Workshop):
    def test_any_line_ends(self):
        for variant in as_users_save(FILE_OUT):
            path = self.write("Account.st", variant)
            self.assertEqual(self.value("{ Account new. Account new balance }", "--load", path),
                             "an Array(Hi!! 1)")

    def test_errors_name_the_line_of_the_file(self):
        path = self.write("Account.st", FILE_OUT)
        self.assert_fails(["--load", path, "-e", "Account new fail"], "Account.st:19)")
        self.write("Account.st", FILE_OUT.replace("^ balance", "^ ^ balance"))
        self.assert_fails([path], "Account.st:11:4: expected an expression")

    def test_a_script_may_end_in_that_character(self):
        self.assertEqual(self.value("$!"), "$!")


class Scripts(Workshop):
    def test_a_first_line_for_the_shell(self):
        path = self.write("tool", "#!/usr/bin/env weft-st\nSmalltalk arguments printNl.\nnil foo")
        outcome = self.outcome(path, "a")
        self.assertEqual(outcome.stdout, b"#('a')\n")
        self.assertIn("tool:3)", outcome.stderr)

    def test_a_slip_gets_the_nearest_selector(self):
        for text, hint in [("3 factorail", "#factorial"), ("#(1) isempty", "#isEmpty"),
                           ("#(1) colect: [ :x | x ]", "#collect:"),
                           ("A = ( balance = ( ) ) A new balanse", "#balance")]:
            self.assert_fails(["-e", text], f"; did you mean {hint}?")
        self.assertNotIn("did you mean", self.outcome("-e", "3 xylophone").stderr)

    def test_nothing_is_silently_ignored(self):
        for text, phrase in [
                ("3 + “4”", "1:5: unexpected character U+201C"),
                ("L = Layer ( ) A = ( f = around L ( ^ proceed ) )", "1:38: proceed must be sent"),
                ("A = ( ) B = A ( | x | ) A = ( | x | )", "the subclass B has a field 'x'"),
                ("Object subclass: #A instanceVariableNames: 'x x'", "'x' is declared twice"),
                ("Object subclass: #'a b'", "'a b' cannot be the name"),
                ("Integer addInstVarNamed: 'x'", "a class of the kernel"),
                ("A = ByteArray ( | x | )", "a class of bytes cannot have fields"),
                ("Undeclared := 3", "'Undeclared' is not a declared variable"),
                ("#[1 256]", "1:5: expected an integer from 0 to 255"),
                ("Object compile: 'a: 1'", "expected a parameter"),
                ("[ :a :b | a ] value: 1", "takes 2 arguments, not 1")]:
            with self.subTest(text):
                self.assert_fails(["-e", text], phrase)


class Tests(Workshop):
    def test_all_pass(self):
        self.write("lib/Adder.st",
                   "Adder = ( sum = ( ^ 3 ) ) Other = TestCase ( testNo = ( 1 / 0 ) )")
        self.write("tests/deep/AdderTest.st", """
            Base = TestCase ( testInherited = ( self assert: Adder new sum equals: 3 )
              ---- isAbstract = ( ^ self == Base ) )
            Clock = TestResource ( setUp = ( 'up' displayNl ) tearDown = ( 'down' displayNl ) )
            AdderTest = Base (
              testRaises = ( self should: [ 1 / 0 ] raise: ZeroDivide. Notification signal )
              testSkipped = ( self skip. 1 / 0 )
              testKnownFault = ( <expectedFailure> self fail )
              test: argument = ( 1 / 0 )
              ---- resources = ( ^ { Clock } ) )""")
        outcome = self.outcome("--load", self.folder / "lib", "--test", self.folder / "tests")
        self.assertEqual(outcome, (
            b"up\ndown\n3 ran, 2 passed, 1 skipped, 1 expected failures, 0 failures, 0 errors\n",
            "", 0))

    def test_each_fault_is_reported_and_the_rest_run(self):
        first = self.write("a.st", """Odd = Exception ( )
            A = TestCase ( | log |
              setUp = ( log := 'torn down' )  tearDown = ( log displayNl )
              testEqual = ( [ self assert: 1 + 1 equals: 3 ] on: Error do: [ :e | ] )
              testOdd = ( Odd signal: 'unhandled' ) )""")
        second = self.write("b.st", """B = TestCase (
              testDeep = ( self testDeep )
              testNotBoolean = ( self assert: nil )
              testPasses = ( self deny: false )
              testQuiet = ( self should: [ 1 ] raise: Error ) )""")
        outcome = self.outcome("--test", first, second)
        self.assertEqual(outcome.stdout.decode().splitlines(), [
            "torn down", "torn down",
            "A>>#testEqual: TestFailure: expected 2 to equal 3",
            "A>>#testOdd: Odd: unhandled",
            "B>>#testDeep: StackOverflow: the recursion is too deep",
            "B>>#testNotBoolean: TestFailure: assertion failed",
            "B>>#testQuiet: TestFailure: expected Error to be signalled",
            "6 ran, 1 passed, 0 skipped, 0 expected failures, 3 failures, 2 errors"])
        self.assertEqual(outcome.code, 1)

    def test_no_test_is_no_success(self):
        self.assert_fails(["--test", self.write("a.st", "A = ( )")], "there is no test in")

    def test_nor_is_a_class_that_does_not_load(self):
        self.write("t/A.class.st",
                   "Class { #name : 'A', #superclass : 'TestCase' } A >> testIt [ ]")
        self.write("t/B.class.st", "Class { #name : 'B', #superclass : 'Absent' }")
        self.assert_fails(["--test", self.folder / "t"], "could not be loaded: 1")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
