"""Sources that are wrong, or go past a limit, get an error and never a crash.

usage: check_errors.py WEFT_PYTHON
"""

import itertools
import random
import re
import sys
import tempfile
import unittest
from pathlib import Path

from harness import run

SAMPLE = Path(__file__).resolve().parents[2] / "examples/python/programs/inventory.py"


class Errors(unittest.TestCase):
    def python(self, source, *flags):
        with tempfile.NamedTemporaryFile(suffix=".py") as file:
            file.write(source.encode())
            file.flush()
            return run([INTERPRETER, *flags, file.name])

    def assert_fails(self, source, message, *flags):
        with self.subTest(source[:60]):
            outcome = self.python(source, *flags)
            self.assertEqual(outcome.code, 1, outcome.stderr)
            self.assertIn(message, outcome.stderr)

    def test_syntax_errors_name_their_line(self):
        for source, message in [
                ("x = (1", "a bracket was never closed"), ("x = 1)", "unmatched bracket"),
                ("x = 'a", "unterminated"), ("x = '\\q'", "unknown escape"), ("x = $", "invalid"),
                ("\tx = 1", "indent with spaces"), (" x = 1", "expected an expression"),
                ("f() = 1", "cannot assign"), ("a + b = 1", "expected '='"), ("del x", "only"),
                ("x = y = 1", "expected the end"), ("1 < 2 < 3", "comparisons cannot"),
                ("break", "'break'"), ("return", "expected an"), ("import os", "expected an"),
                ("x = 1x", "a number"), (f"x = {2 ** 60}", "a number"),
                ("def f(a, a): pass", "duplicate"), ("class A: print(1)", "expected '='")]:
            self.assert_fails(f"pass\n{source}", f":2: SyntaxError: {message}")
        self.assert_fails("def f():\n  def g(): pass", ":2: SyntaxError: a function cannot")
        self.assert_fails("if x:\n    y\n  z", ":3: SyntaxError: unindent")

    def test_nesting(self):
        for source in ["(" * 9999 + "1" + ")" * 9999, "-" * 9999 + "1", "not " * 9999 + "1",
                       "".join(" " * level + "if 1:\n" for level in range(999))]:
            self.assert_fails(source, "too many levels of nesting")
        self.assertEqual(self.python("print(0" + " + 1" * 99999 + ")").stdout, b"99999\n")

    def test_limits(self):
        nest = "a = []\nb = []\nfor i in range(99999):\n  a = [a]\n  b = [b]\n"
        for source in (f"{nest}print(a)", f"{nest}a == b", f"{nest}raise Exception(a)",
                       "def g(x):\n  for y in x: yield y\nx = [1]\n"
                       "for i in range(5000): x = g(x)\nnext(x)"):
            self.assert_fails(source, "RecursionError")
        self.assert_fails("x = 2\nwhile x: x *= x", "OverflowError")
        self.assert_fails("class A: pass\nwhile A:\n  class A(A): pass", "cannot inherit")
        for source in ("x = 'a'\nwhile x: x += x", "x = [1]\nwhile x: x.append([])",
                       f"[1, 2] * {2 ** 59}", f"'ab' * {2 ** 59}",
                       "x = []\nfor i in range(99): x = [x, x]\nprint(x)"):
            self.assert_fails(source, "out of memory", "--heap=max=4M")

    def test_every_operation_on_every_kind_of_value(self):
        values = ("[None, True, 0, -1, 1e300 * 1e300, 'a', '', [1], {1: 2}, range(2), g, g(), A,"
                  " A(), Exception, KeyError(1), len, [].append, Exception.__init__, A().m]")
        binary = ("+", "-", "*", "/", "//", "%", "<", "==", "in", "is")
        functions = ("a", "print", "str", "int", "len", "range", "isinstance", "next", "a.append",
                     "a.pop", "a.get", "a.join")
        statements = [*(f"a {each} b" for each in binary), "-a", "not a", "a[b]", "a[b] = a",
                      "del a[b]", "a.x = b", "del a.x", "{a: b}", "raise a", "for x in a: pass",
                      *map("".join, itertools.product(functions, ("()", "(b)", "(a, b)")))]
        source = ("def g(): yield 1\nclass A:\n  def m(self): pass\n"
                  "for i in range(20):\n for j in range(20):\n" + "".join(
                      f"  a = {values}[i]\n  b = {values}[j]\n  try:\n   {each}\n"
                      "  except Exception as error: print(error)\n" for each in statements))
        outcome = self.python(source, "--jit=off")
        self.assertEqual((outcome.code, outcome.stderr), (0, ""))

    def test_mutated_programs_run_or_are_refused(self):
        generator = random.Random(1)
        tokens = re.findall(r"\w+|\n *|.", SAMPLE.read_text())
        for _ in range(500):
            mutant = list(tokens)
            mutant[generator.randrange(len(tokens))] = generator.choice(["", *tokens])
            source = "".join(mutant[:generator.choice([None, generator.randrange(len(tokens))])])
            self.assertIn(self.python(source).code, (0, 1), source)


if __name__ == "__main__":
    INTERPRETER = sys.argv.pop(1)
    unittest.main()
