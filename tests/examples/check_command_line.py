"""Flags, files, streams, and sources that are too large or too odd to keep as files.

usage: check_command_line.py brainfuck|sprig plain|jit INTERPRETER [UNITTEST_OPTION...]
"""

import json
import select
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from loader import without_run_path
from process import TIME_LIMIT, Outcome, environment, run

LANGUAGE, BUILD, INTERPRETER = sys.argv[1:4]
BOM = "\ufeff"
needs_jit = unittest.skipUnless(BUILD == "jit", "the plain build has no JIT")


class AnyLanguage:
    """Each language gives NAME, MOST_MEGABYTES, and four programs: PRINTS_A, HOT, PRINTS_FOREVER
    and FAILS_AFTER_A."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="weft test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "prögram"

    def run_source(self, source, *flags, **how):
        self.path.write_bytes(source.encode())
        return run([INTERPRETER, *flags, self.path], **how)

    def assert_fails(self, outcome, *phrases):
        self.assertEqual((outcome.code, outcome.stdout), (1, b""), outcome.stderr)
        for phrase in phrases:
            self.assertIn(phrase, outcome.stderr)

    def test_help(self):
        outcome = run([INTERPRETER, "--help"])
        self.assertEqual(outcome.code, 0)
        self.assertIn(b"--jit OPTIONS", outcome.stdout)

    def test_version(self):
        outcome = run([INTERPRETER, "--version"])
        self.assertEqual(outcome.code, 0)
        self.assertRegex(outcome.stdout.decode(), rf"^{self.NAME} \d+\.\d+\.\d+\n$")

    def test_jit_help_needs_no_file(self):
        for outcome in run([INTERPRETER, "--jit", "help"]), run([INTERPRETER], weft_jit="help"):
            self.assertEqual(outcome.code, 0)
            self.assertIn(b"bridge_threshold=N", outcome.stdout)

    def test_no_file(self):
        self.assert_fails(run([INTERPRETER]), "FILE")

    def test_two_files(self):
        self.assert_fails(run([INTERPRETER, "first", "second"]), "second")

    def test_missing_file(self):
        self.assert_fails(run([INTERPRETER, self.path]), str(self.path), "No such file")

    def test_directory(self):
        self.assert_fails(run([INTERPRETER, self.folder]), str(self.folder), "Is a directory")

    def test_empty_file(self):
        self.assertEqual(self.run_source(""), Outcome())

    def test_size_limit(self):
        source = self.PRINTS_A.ljust(self.MOST_MEGABYTES << 20)
        self.assertEqual(self.run_source(source), Outcome(b"A\n"))
        self.assert_fails(self.run_source(source + " "),
                          f"more than {self.MOST_MEGABYTES} MB of {self.path}")

    def test_unknown_flag(self):
        self.assert_fails(self.run_source(self.PRINTS_A, "--fast"), "--fast")

    def test_spellings_of_flags(self):
        for flags in ["--jit="], ["--jit", ""], ["--j=off"], ["--jit", "off", "--ji", "on"], ["--"]:
            with self.subTest(flags):
                self.path.write_text(self.PRINTS_A)
                self.assertEqual(run([INTERPRETER, *flags, self.path]), Outcome(b"A\n"))
        self.assert_fails(run([INTERPRETER, "--", "--help"]), "--help", "No such file")
        self.assert_fails(run([INTERPRETER, "--help=all"]), "'--help' doesn't allow an argument")

    def test_jit_flag_without_value(self):
        self.assert_fails(run([INTERPRETER, "--jit"]), "--jit")

    def test_bad_jit_options_are_named(self):
        for options, named in [("off,speed=9", "speed"), ("threshold=many", "many"),
                               ("threshold=-1", "-1"), ("threshold", "threshold"),
                               ("tier=3", "tier"), ("disable=magic", "magic"), ("off=1", "off")]:
            with self.subTest(options):
                self.assert_fails(self.run_source(self.PRINTS_A, "--jit", options), "--jit", named)
                self.assert_fails(self.run_source(self.PRINTS_A, weft_jit=options),
                                  "WEFT_JIT", named)

    def test_every_repeated_jit_flag_counts(self):
        good, bad = ["--jit", "sync,verify"], ["--jit=speed"]
        self.assertEqual(self.run_source(self.PRINTS_A, *good, *good), Outcome(b"A\n"))
        self.assert_fails(self.run_source(self.PRINTS_A, *good, *bad), "speed")
        self.assert_fails(self.run_source(self.PRINTS_A, *bad, *good), "speed")

    def test_failed_write(self):
        for source in self.PRINTS_A, self.PRINTS_FOREVER:
            with self.subTest(source), open("/dev/full", "wb") as full:
                outcome = self.run_source(source, "--jit", "sync,threshold=2", stdout=full)
                self.assert_fails(outcome, "cannot write")

    def test_output_comes_before_the_error(self):
        outcome = self.run_source(self.FAILS_AFTER_A, stderr=subprocess.STDOUT)
        self.assertEqual(outcome.code, 1)
        self.assertTrue(outcome.stdout.startswith(f"A\n{self.path}:".encode()), outcome.stdout)

    @needs_jit
    def test_stats_go_to_stderr(self):
        outcome = self.run_source(self.HOT, "--jit", "sync,stats")
        self.assertEqual((outcome.stdout, outcome.code), (b"A\n", 0))
        self.assertIn("trace", outcome.stderr.lower())

    @needs_jit
    def test_flag_wins_over_variable(self):
        loser, winner = self.folder / "variable.jsonl", self.folder / "flag.jsonl"
        outcome = self.run_source(self.HOT, "--jit", f"log={winner}", weft_jit=f"sync,log={loser}")
        self.assertEqual(outcome, Outcome(b"A\n"))
        self.assertFalse(loser.exists())
        self.assertGreater(len([json.loads(line) for line in winner.read_bytes().splitlines()]), 1)

    @needs_jit
    def test_log_that_cannot_be_written(self):
        log = self.folder / "missing" / "log"
        self.assert_fails(self.run_source(self.PRINTS_A, "--jit", f"log={log}"), str(log))

    @needs_jit
    def test_llvm_is_loaded_only_for_hot_code(self):
        def loads_llvm(source, options):
            self.path.write_text(source)
            return b"libweft-backend" in subprocess.run(
                [INTERPRETER, self.path], env={**environment(options), "LD_DEBUG": "files"},
                capture_output=True, timeout=TIME_LIMIT, check=True).stderr

        self.assertTrue(loads_llvm(self.HOT, "sync,budget=100"))
        self.assertFalse(loads_llvm(self.HOT, "sync,budget=100,off"))
        self.assertFalse(loads_llvm(self.HOT, "sync,budget=100,tier=1"))
        self.assertFalse(loads_llvm(self.PRINTS_A, "sync"))

    @needs_jit
    def test_runs_on_when_the_back_end_cannot_be_loaded(self):
        version = subprocess.check_output([INTERPRETER, "--version"], text=True).split()[-1]
        (self.folder / f"libweft-backend-{version}.so").write_text("damaged")
        self.path.write_text(self.HOT)
        done = run(without_run_path([INTERPRETER, self.path], self.folder),
                   weft_jit="sync,budget=100")
        self.assertEqual((done.stdout, done.code), (b"A\n", 0))
        self.assertIn(str(self.folder), done.stderr)
        self.assertEqual(done.stderr.count("warning: going on without tier 2"), 1)


class Brainfuck(AnyLanguage, unittest.TestCase):
    NAME = "weft-bf"
    MOST_MEGABYTES = 64
    PRINTS_A = "+" * 65 + ".>" + "+" * 10 + "."
    HOT = "-[>-[-]<-]" + PRINTS_A
    PRINTS_FOREVER = "+[.]"
    FAILS_AFTER_A = PRINTS_A + "<<"

    def test_tape_has_its_stated_size(self):
        to_last_cell = ">" * (2**24 - 1)
        outcome = self.run_source(to_last_cell + "+.\n>")
        self.assertEqual(outcome, Outcome(
            b"\1", f"{self.path}:2:1: moved right of the tape's 16777216 cells\n", 1))

    def test_every_byte_passes_through(self):
        data = bytes(range(256))
        self.assertEqual(self.run_source(",." * 256, stdin=data), Outcome(data))

    def test_prompt_shows_before_reading(self):
        self.path.write_text(self.PRINTS_A + ",.")
        with subprocess.Popen([INTERPRETER, self.path], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, env=environment(), bufsize=0) as guest:
            self.assertTrue(select.select([guest.stdout], [], [], TIME_LIMIT)[0])
            self.assertEqual(guest.stdout.read(2), b"A\n")
            self.assertEqual(guest.communicate(b"z", TIME_LIMIT)[0], b"z")

    def test_brackets_nest_without_limit(self):
        source = "+" + "[" * 100_000 + "-" + "]" * 100_000 + self.PRINTS_A
        self.assertEqual(self.run_source(source), Outcome(b"A\n"))

    def test_places_count_characters(self):
        self.assert_fails(self.run_source(BOM + "é]"), ":1:2: unmatched ']'")
        self.assert_fails(self.run_source("+\r\n\r\n\t→["), ":3:3: unmatched '['")


class Sprig(AnyLanguage, unittest.TestCase):
    NAME = "weft-sprig"
    MOST_MEGABYTES = 16
    PRINTS_A = 'print "A";'
    HOT = "{ let i = 0; while i < 50000 { i = i + 1; } }" + PRINTS_A
    PRINTS_FOREVER = "while true { try { print 1; } catch error {} }"
    FAILS_AFTER_A = PRINTS_A + "throw 1;"

    NESTINGS = {
        "parentheses": lambda n: "print " + "(" * n + "1" + ")" * n + ";",
        "sum": lambda n: "print 1" + " + 0" * n + ";",
        "sums of sums": lambda n: "print " + "(" * 10 + "1" + (" + 0" * (n // 10) + ")") * 10 + ";",
        "conjunction": lambda n: "print 1" + " and 1" * n + ";",
        "negation": lambda n: "print " + "-" * n + "1;",
        "not": lambda n: "print " + "not " * n + "1 and 1;",
        "calls": lambda n: "fun f() { return f; } f" + "()" * n + "; print 1;",
        "arguments": lambda n: "fun f(x) { return x; } print " + "f(" * n + "1" + ")" * n + ";",
        "arrays": lambda n: "print len(" + "[" * n + "1" + "]" * n + ");",
        "indexing": lambda n: "let a = [0]; a[0] = a; print len(a" + "[0]" * n + ");",
        "blocks": lambda n: "{" * n + "print 1;" + "}" * n,
        "functions": lambda n: "fun f() {" * n + "}" * n + "print 1;",
        "else if": lambda n: "if false {} else " * n + "{ print 1; }",
    }

    def test_nesting_within_the_limit(self):
        for name, source in self.NESTINGS.items():
            with self.subTest(name):
                self.assertEqual(self.run_source(source(90)), Outcome(b"1\n"))

    def test_nesting_beyond_the_limit(self):
        for name, source in self.NESTINGS.items():
            for depth in 210, 20_000:
                with self.subTest(name, depth=depth):
                    self.assert_fails(self.run_source(source(depth)), "more than 200 levels")

    def test_deep_recursion_from_deep_nesting(self):
        source = "fun f() { return " + "-" * 190 + "f(); } f();"
        self.assert_fails(self.run_source(source), "stack overflow")

    def test_limit_on_locals(self):
        def block(count):
            return "{" + "".join(f"let v{n} = {n};" for n in range(count)) + "print v0, v31; }"

        self.assertEqual(self.run_source(block(32) * 2), Outcome(b"0 31\n" * 2))
        self.assert_fails(self.run_source(block(33)), "more than 32 locals")

    def test_limit_on_arguments(self):
        define = "fun f(" + ",".join(f"p{n}" for n in range(32)) + ") { print p31; }"
        self.assertEqual(self.run_source(define + "f(" + "0," * 31 + "7);"), Outcome(b"7\n"))
        self.assert_fails(self.run_source(define + "f(" + "0," * 32 + "7);"), "32 arguments")

    def test_heap_help_needs_no_file(self):
        outcome = run([INTERPRETER, "--heap", "help"])
        self.assertEqual(outcome.code, 0)
        self.assertIn(b"eden=SIZE", outcome.stdout)

    def test_bad_heap_option_is_named(self):
        self.assert_fails(self.run_source(self.PRINTS_A, "--heap", "max=lots"), "--heap", "lots")

    def test_uncaught_heap_limits(self):
        for source, option, message in [
                ("let a; while true { a = [a]; }", "max=1M", "out of memory"),
                ("let a; while true { try { while true { a = [a]; } } catch e { } }",
                 "max=1M,eden=64K", "out of memory"),
                ("[0; 1000000000000];", "max=1M", "out of memory"),
                ("fun f() { f(); } f();", "stack=4K", "stack overflow")]:
            with self.subTest(source):
                self.assert_fails(self.run_source(source, "--heap", option),
                                  f"{self.path}: {message}")

    def test_print_of_vast_arrays_is_cut_short(self):
        for growth in "[a]", "[a, a]":
            with self.subTest(growth):
                outcome = self.run_source(
                    f"let a; let i = 0; while i < 100000 {{ a = {growth}; i = i + 1; }} print a;")
                self.assertEqual(outcome.code, 0)
                self.assertTrue(outcome.stdout.startswith(b"[" * 1001 + b"...]"))

    def test_file_from_windows(self):
        source = BOM + '// Größe\r\nprint\t"é";\r\nprint "é", x;'
        self.assertEqual(self.run_source(source), Outcome(
            "é\n".encode(), f"{self.path}:3:12: undefined variable: x\n", 1))

    def test_file_that_ends_early(self):
        source = ('fun f(a, b) { try { let c = -g("s", [1.5e3; 2]) + a[len([b])]; }'
                  ' catch e { return; } }')
        for length in range(1, len(source)):
            with self.subTest(source[:length]):
                self.assert_fails(self.run_source(source[:length]), "syntax error")

    def test_binary_file(self):
        self.assert_fails(self.run_source("\0\1\2"), ":1:1: syntax error: unexpected byte 0")


if __name__ == "__main__":
    unittest.main(defaultTest=LANGUAGE.capitalize(), argv=[sys.argv[0], *sys.argv[4:]])
