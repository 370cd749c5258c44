"""Each limit that docs/smalltalk.md states: what is within it works, and what is past it is refused
with its cause and its place.

usage: check_limits.py INTERPRETER [UNITTEST_OPTION...]
"""

import sys
import tempfile
import unittest

from process import Outcome, run

INTERPRETER = sys.argv[1]


def each(count, form):
    return " ".join(form.format(number) for number in range(count))


def script(text):
    with tempfile.NamedTemporaryFile("w", suffix=".st") as file:
        file.write(text)
        file.flush()
        return run([INTERPRETER, file.name])


class Limits(unittest.TestCase):
    def assert_prints(self, text, output):
        self.assertEqual(script(text), Outcome(str(output).encode()))

    def assert_refused(self, text, pattern):
        outcome = script(text)
        self.assertEqual((outcome.code, outcome.stdout), (1, b""), outcome.stderr[:1000])
        self.assertRegex(outcome.stderr, pattern)
        self.assertLess(len(outcome.stderr), 1000)

    def test_nesting(self):
        for shape in [lambda n: "(" * n + "1" + ")" * n, lambda n: "[" * n + "1" + "] value" * n,
                      lambda n: "#" + "(" * n + ")" * n + " size", lambda n: "{" * n + "}" * n,
                      lambda n: "| a | " + "a := " * n + "1"]:
            with self.subTest(shape(2)):
                self.assert_prints(shape(999) + ". 1 print", 1)
                self.assert_refused(shape(1001), r"st:1:\d+: .* more than 1000 levels")

    def test_chain_of_messages(self):
        self.assert_prints(f"(0{' + 1' * 9999}) print", 9999)
        self.assert_refused(f"0{' + 1' * 10001}", r"st:1:\d+: .* more than 10000 messages")

    def test_variables(self):
        for shape in [
                lambda n: f"[ | {each(n, 'v{}')} | v{n - 1} := {n} ] value print",
                lambda n: f"{{ {each(n, '{}.')} }} size print",
                lambda n: f"A = ( {each(n, 'k: p{}')} = ( ^ p{n - 1} + 1 ) )"
                          f"(A new {each(n, 'k: {}')}) print"]:
            with self.subTest(shape(2)):
                self.assert_prints(shape(32000), 32000)
                self.assert_refused(shape(33000), r"st:1:\d+: .* more than 32000 variables")

    def test_statements_and_literals_have_no_limit(self):
        body = each(70000, "n := n + {}.5.")
        self.assert_prints(f"A = ( f = ( | n | n := 0. true ifTrue: [ {body} ]. ^ n ) )"
                           "A new f asInteger print", 70000 * 70000 // 2)
        self.assert_prints(f"#({each(70000, '{}')}) last print", 69999)

    def test_fields(self):
        most = f"A = ( | {each(4000, 'f{}')} | f = ( f3999 := 7. ^ f3999 ) )\n"
        self.assert_prints(most + "A new f print", 7)
        self.assert_refused(most + "B = A ( | g | )", r"st:2:11: .* more than 4000 fields")

    def test_fields_of_a_weak_array(self):
        self.assert_prints(f"A = WeakArray ( | {each(31, 'f{}')} | ) (A new: 2) size print", 2)
        self.assert_refused(f"A = WeakArray ( | {each(32, 'f{}')} | ) A new: 2",
                            r"^PrimitiveFailed: .* at most 31 strong ones, not 32")

    def test_classes(self):
        self.assert_refused(each(100000, "C{} = ( )") + "\nC0 = ( ) Last = ( )",
                            r"^OutOfMemory: .*st:2:10: .* more than 100000 classes")

    def test_integers(self):
        largest = "(1 << ((1 << 30) - 1))"
        self.assert_prints(f"{largest} asFloat print", "Float infinity")
        for text in "1 << (1 << 30)", f"{largest} * 2", f"{largest} + {largest}":
            with self.subTest(text):
                self.assert_refused(text, r"^OutOfMemory: .* more than 2\^30 bits")

    def test_depth(self):
        text = "A = ( f: n = ( ^ n = 0 ifTrue: [ 0 ] ifFalse: [ (self f: n - 1) + 1 ] ) )\n"
        self.assert_prints(text + "(A new f: 410000) print", 410000)
        self.assert_refused(text + "A new f: 430000", r"^StackOverflow: .*\n  A>>f: ")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
