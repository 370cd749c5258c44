"""Flags, odd sources, limits and failures of the surroundings.

usage: check_command_line.py WEFT_LOX
"""

import os
import sys
import tempfile
import unittest
from pathlib import Path

from harness import COMPILE_ERROR, RUNTIME_ERROR, Outcome, run

USAGE_ERROR, IO_ERROR = 64, 74
MAX_NESTING = 500
# Each makes a source that nests `n` times and prints 1, or a value that stands for it.
NESTINGS = {
    "parentheses": lambda n: f"print {'(' * n}1{')' * n};",
    "blocks": lambda n: f"{'{' * n}print 1;{'}' * n}",
    "signs": lambda n: f"print {'--' * (n // 2)}1;",
    "products": lambda n: f"print 1{' * 1' * n};",
    "assignments": lambda n: f"var a; print {'a = ' * n}1;",
    "else ifs": lambda n: f"{'if (false) {} else ' * n}print 1;",
    "loops": lambda n: f"var go = true; {'while (go) ' * n}go = false; print 1;",
    "functions": lambda n: f"{'fun f() {' * n}{'}' * n} print 1;",
    "classes": lambda n: f"{'class C { m() {' * n}{'}}' * n} print 1;",
    "calls": lambda n: f"fun f() {{ return f; }} f{'()' * n}; print 1;",
}


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "a program.lox"

    def lox(self, source, *flags, **options):
        self.file.write_bytes(source if isinstance(source, bytes) else source.encode())
        return run([INTERPRETER, *flags, self.file], **options)

    def assert_fails(self, outcome, code, message):
        self.assertEqual(outcome.code, code, outcome.stderr)
        self.assertIn(message, outcome.stderr)

    def test_flags_that_need_no_file(self):
        for flag, text in [("--help", b"usage: weft-lox"), ("--version", b"weft-lox 0."),
                           ("--jit=help", b"threshold"), ("--heap=help", b"eden")]:
            outcome = run([INTERPRETER, flag])
            self.assertEqual(outcome.code, 0)
            self.assertIn(text, outcome.stdout)

    def test_wrong_command_lines(self):
        self.assert_fails(run([INTERPRETER]), USAGE_ERROR, "no FILE")
        self.assert_fails(self.lox("", "other.lox"), USAGE_ERROR, "one FILE")
        for flag in ("--colour", "--jit=colour", "--heap=colour"):
            self.assert_fails(self.lox("", flag), USAGE_ERROR, "colour")

    def test_statistics(self):
        self.assert_fails(self.lox("", "--jit=stats"), 0, "traces")
        self.assert_fails(self.lox("", "--heap=stats"), 0, "scavenges")

    def test_unreadable_files(self):
        self.assert_fails(run([INTERPRETER, self.file]), IO_ERROR,
                          f"cannot read {self.file}: No such file")
        self.assert_fails(run([INTERPRETER, self.file.parent]), IO_ERROR, "Is a directory")

    def test_size_limit(self):
        source = b"print 1; //".ljust(64 << 20)
        self.assertEqual(self.lox(source), Outcome(b"1\n"))
        self.assert_fails(self.lox(source + b" "), IO_ERROR, f"more than 64 MB of {self.file}")

    def test_closed_output(self):
        for source in ("print 1;", "while (true) print 1;"):
            self.assert_fails(self.lox(source, preexec_fn=lambda: os.close(1)), IO_ERROR,
                              "cannot write the output")

    def test_encodings(self):
        self.assertEqual(self.lox(b""), Outcome())
        self.assertEqual(self.lox(b"\xef\xbb\xbfprint\t1; // No newline."), Outcome(b"1\n"))
        self.assertEqual(self.lox('print "h\u00e9" + "\u2603"; // \u00fc'),
                         Outcome("h\u00e9\u2603\n".encode()))
        self.assertEqual(self.lox(b'print "a\0\xff"; print "a\0" == "a";'),
                         Outcome(b"a\0\xff\nfalse\n"))
        self.assertEqual(self.lox(b'print "a\r\nb"; // c\r\nprint x;\r\n'),
                         Outcome(b"a\nb\n", "Undefined variable 'x'.\n[line 3] in script\n",
                                 RUNTIME_ERROR))

    def test_stray_characters(self):
        for source in (b"\nprint 1\0;", "\nvar caf\u00e9;", b"\n\xff\xfe"):
            self.assertEqual(self.lox(source),
                             Outcome(b"", "[line 2] Error: Unexpected character.\n", COMPILE_ERROR))
        self.assert_fails(self.lox('print "a\n'), COMPILE_ERROR, "Error: Unterminated string.")

    def test_errors_are_brief(self):
        self.assertEqual(self.lox('var "two\nlines";').stderr,
                         "[line 2] Error at '\"two...': Expect variable name.\n")
        lines = self.lox("print;\n" * 1000).stderr.splitlines()
        self.assertEqual((len(lines), lines[-1]), (51, "Too many errors."))

    def test_every_prefix_of_a_program_runs_or_is_refused(self):
        source = ('class A{} class B<A{m(a,b){for(var i=0;i<1;i=i+1)if(!a or-b)'
                  'return super.m(this.x="s",(1.5));else while(a){}}}')
        for length in range(len(source) + 1):
            self.assertIn(self.lox(source[:length]).code, (0, COMPILE_ERROR), source[:length])

    def test_nesting(self):
        for name, make in NESTINGS.items():
            with self.subTest(name):
                self.assertEqual(self.lox(make(MAX_NESTING - 6)), Outcome(b"1\n"))
                self.assert_fails(self.lox(make(100_000)), COMPILE_ERROR,
                                  f"Can't nest more than {MAX_NESTING} levels.")

    def test_chains_within_chains_add_up(self):
        source = f"print {'(' * 100}1{(' + 1' * 100 + ')') * 100};"
        self.assert_fails(self.lox(source), COMPILE_ERROR, "Can't nest")

    def test_argument_limit(self):
        def source(count):
            names = ", ".join(f"a{n}" for n in range(count))
            values = ", ".join(map(str, range(count)))
            return f"fun f({names}) {{ return a254; }}\nprint f({values});"

        self.assertEqual(self.lox(source(255)), Outcome(b"254\n"))
        self.assert_fails(self.lox(source(256)), COMPILE_ERROR, "more than 255 parameters")
        self.assert_fails(self.lox(source(256)), COMPILE_ERROR, "more than 255 arguments")

    def test_locals_captures_fields_and_methods_have_no_limit(self):
        numbers = range(1000)
        source = ("{" + "".join(f"var v{n} = {n};" for n in numbers)
                  + "class C {" + "".join(f"m{n}() {{ return this.f{n}; }}" for n in numbers)
                  + "init() {" + "".join(f"this.f{n} = v{n};" for n in numbers) + "}}"
                  + "var c = C(); var sum = 0;"
                  + "".join(f"sum = sum + c.m{n}();" for n in numbers) + "print sum; }")
        self.assertEqual(self.lox(source), Outcome(b"499500\n"))

    def test_runtime_errors(self):
        for source, message in {
            "-nil;": "Operand must be a number.",
            '1 < "a";': "Operands must be numbers.",
            '"a" + 1;': "Operands must be two numbers or two strings.",
            "x = 1;": "Undefined variable 'x'.",
            "1();": "Can only call functions and classes.",
            "clock(1);": "Expected 0 arguments but got 1.",
            "class A {} A(1, 2);": "Expected 0 arguments but got 2.",
            "class A { m(a) {} } A().m();": "Expected 1 arguments but got 0.",
            "class A {} A().x;": "Undefined property 'x'.",
            "class A {} A.x;": "Only instances have properties.",
            "nil.x = 1;": "Only instances have fields.",
            "class A < clock {}": "Superclass must be a class.",
        }.items():
            self.assertEqual(self.lox(source),
                             Outcome(b"", f"{message}\n[line 1] in script\n", RUNTIME_ERROR))

    def test_backtrace(self):
        source = "fun inner() { -nil; }\nclass A { outer() { inner(); } }\nA().outer();"
        self.assertEqual(self.lox(source).stderr.splitlines()[1:],
                         ["[line 1] in inner()", "[line 2] in outer()", "[line 3] in script"])

    def test_stack_overflow_from_a_deep_node(self):
        calls = ["[line 1] in f()"] * 10
        # AddressSanitizer has larger frames, and lets a throw unwind at most 64 MB of them.
        depth = 15 if "ASAN_OPTIONS" in os.environ else 20
        for flag in ("--jit=off", "--jit=tier=1"):
            outcome = self.lox(f"fun f() {{ {'while (true) ' * depth}f(); }}\nf();", flag)
            self.assertEqual(outcome.code, RUNTIME_ERROR)
            self.assertEqual(outcome.stderr.splitlines(), [
                "Stack overflow.", *calls, "... 9980 more", *calls, "[line 2] in script"])


if __name__ == "__main__":
    INTERPRETER = sys.argv.pop(1)
    unittest.main()
