"""Flags, files, reports of errors, and sources that are too large or too odd to keep as files.

usage: check_command_line.py INTERPRETER [UNITTEST_OPTION...]
"""

import os
import subprocess
import sys
import unittest
from unittest import mock

from process import Outcome, run
from workshop import InFolder

INTERPRETER = sys.argv[1]


def evaluate(text, *flags, **how):
    return run([INTERPRETER, *flags, "-e", text], **how)


class Case(InFolder):
    def script(self, text, *flags):
        return run([INTERPRETER, *flags, self.write("main.st", text)])

    def assert_fails(self, outcome, *phrases):
        self.assertEqual((outcome.code, outcome.stdout), (1, b""), outcome.stderr)
        for phrase in phrases:
            self.assertIn(phrase, outcome.stderr)


class Processes(Case):
    def test_an_unhandled_error_ends_only_its_process(self):
        outcome = evaluate("[ [ 1 / 0 ] ensure: [ 1 printNl ] ] forkAt: 50. 2")
        self.assertEqual((outcome.code, outcome.stdout), (0, b"1\n2\n"))
        self.assertRegex(outcome.stderr,
                         r"(?s)^ZeroDivide.*\(-e:1\).*in a process, which has ended")

    def test_an_unhandled_error_in_a_generator_ends_its_reader(self):
        self.assert_fails(evaluate("(Generator on: [ :out | out yield: 1. 1 / 0 ]) next"),
                          "ZeroDivide", "Generator>>next")

    def test_a_deadlock_is_an_error(self):
        self.assert_fails(evaluate("[ Semaphore new wait ] fork. Semaphore new wait"), "Deadlock")

    def test_any_process_can_exit(self):
        self.assertEqual(evaluate("Generator on: [ :out | [ system exit: 7 ] forkAndWait ]"),
                         Outcome(b"", "", 7))

    def test_the_program_ends_with_its_main_process(self):
        self.assertEqual(evaluate("[ [ Processor yield ] repeat ] fork. Processor yield. 1"),
                         Outcome(b"1\n"))

    @unittest.skipIf("TSAN_OPTIONS" in os.environ, "it has no room for so many fibers")
    def test_100000_wait_at_once(self):
        self.assertEqual(evaluate("""| gate count | gate := Semaphore new. count := 0.
            100000 timesRepeat: [ [ gate wait. count := count + 1 ] fork ].
            Processor yield. system fullGC. gate size printNl.
            gate signalAll. Processor yield. count"""), Outcome(b"100000\n100000\n"))

    def test_a_collection_at_every_safepoint_changes_nothing(self):
        for name in "processes", "synchronizing", "generators":
            with self.subTest(name):
                path = os.path.join(os.path.dirname(__file__), "programs", f"{name}.st")
                self.assertEqual(run([INTERPRETER, "--heap=stress,verify", path]),
                                 run([INTERPRETER, path]))

    def test_too_many_processes(self):
        self.assert_fails(evaluate("[ [ ] fork ] repeat", "--heap=max=8M"), "OutOfMemory")


class Flags(Case):
    def test_help(self):
        for flags, phrase in [(["--help"], b"-cp A:B"), (["--jit", "help"], b"threshold=N"),
                              (["--heap", "help"], b"eden=SIZE")]:
            outcome = run([INTERPRETER, *flags])
            self.assertEqual(outcome.code, 0)
            self.assertIn(phrase, outcome.stdout)

    def test_version(self):
        self.assertRegex(run([INTERPRETER, "--version"]).stdout, rb"^weft-st \d+\.\d+\.\d+\n$")

    def test_text_prints_its_last_value(self):
        self.assertEqual(evaluate("1 println. 'a' + 4"), Outcome(b"1\n'a4'\n"))
        self.assertEqual(evaluate("-3 abs"), Outcome(b"3\n"))
        self.assertEqual(evaluate(""), Outcome(b"nil\n"))

    def test_bad_flags_are_named(self):
        self.assert_fails(evaluate("1", "--fast"), "--fast")
        self.assert_fails(evaluate("1", "--jit", "speed=9"), "speed")
        self.assert_fails(evaluate("1", "--heap", "max=lots"), "lots")
        self.assert_fails(run([INTERPRETER, "-cp"]), "-cp")

    def test_spellings_of_flags(self):
        for flags in (["-jit", "off"], ["-j=off"], ["--jit="], ["-heap", "eden=1M"], ["--cp=a"],
                      ["-cp", "-jit"], ["-e2"]):
            with self.subTest(flags):
                self.assertEqual(evaluate("1", *flags), Outcome(b"1\n"))
        self.assert_fails(evaluate("1", "-he"), "'-he' is ambiguous")
        self.assert_fails(evaluate("1", "-version=2"), "'-version' doesn't allow an argument")

    def test_what_follows_the_program_is_its_own(self):
        path = self.write("main.st", "system arguments allButFirst printString println")
        self.assertEqual(run([INTERPRETER, path, "--help", "é"]),
                         Outcome("#('--help' 'é')\n".encode()))

    def test_exit_code(self):
        self.assertEqual(evaluate("1 print. system exit: 7"), Outcome(b"1", "", 7))
        self.assertEqual(evaluate("system exit: 0. 1"), Outcome())

    def test_exit_code_that_does_not_fit_a_byte_is_a_failure(self):
        for code in "255", "256", "-1", "-256", "1 << 32", "1 << 64":
            with self.subTest(code):
                self.assertEqual(evaluate(f"system exit: {code}"), Outcome(code=255))

    def test_failed_write(self):
        for text in "1", "[ 1 println ] repeat":
            with open("/dev/full", "wb") as full:
                self.assert_fails(evaluate(text, stdout=full), "cannot write")


class Files(Case):
    def test_classes_come_from_the_programs_folder_and_the_class_path(self):
        main = self.write("app/Main.som", "Main = Base ( run: all = ( self show: all ) )")
        self.write("app/Vector.som", "Vector = ( ---- name = ( ^ 'own' ) )")
        self.write("lib/Base.som", "Base = ( show: a = ( (a first + a last + Vector) println ) )")
        self.write("lib/Vector.som", "not read")
        self.write("lib/Integer.som", "not read")
        outcome = run([INTERPRETER, "-cp", f"missing:{self.folder / 'lib'}", main, "-"])
        self.assertEqual(outcome, Outcome(b"Main-own\n"))

    def test_bare_class_name(self):
        self.write("Main.som", "Main = ( run = ( 1 println ) )")
        self.assertEqual(run([INTERPRETER, "-cp", self.folder, "Main"]), Outcome(b"1\n"))

    def test_extension_in_capitals(self):
        path = self.write("Main.SOM", "Main = ( run = ( 1 println ) )")
        self.assertEqual(run([INTERPRETER, path]), Outcome(b"1\n"))

    def test_missing_file(self):
        for path in self.folder / "a.st", self.folder / "A.som", "Absent.som":
            self.assert_fails(run([INTERPRETER, path]), str(path), "No such file")

    def test_directory(self):
        self.assert_fails(run([INTERPRETER, self.folder]), str(self.folder), "Is a directory")

    def test_empty_file(self):
        self.assertEqual(self.script(""), Outcome())

    def test_file_with_the_wrong_class(self):
        self.assert_fails(run([INTERPRETER, self.write("A.som", "B = ( )")]),
                          "A.som:1:1: this file must define the class A")

    def test_classes_that_are_each_others_superclass(self):
        self.write("B.som", "B = A ( )")
        self.assert_fails(run([INTERPRETER, self.write("A.som", "A = B ( )")]),
                          "A would be its own superclass")

    def test_unknown_superclass(self):
        self.assert_fails(run([INTERPRETER, self.write("A.som", "A = Gone ( )")]),
                          "A.som:1:5: there is no class named Gone")

    def test_file_from_windows_in_any_locale(self):
        source = "\ufeffGröße = (\r\n\trun = ( 'é\r\n' size print.\t'→' println )\r\n)"
        for locale in "C", "de_DE.ISO-8859-1":
            with mock.patch.dict(os.environ, LC_ALL=locale):
                self.assertEqual(run([INTERPRETER, self.write("Größe.som", source)]),
                                 Outcome("2→\n".encode()))

    def test_invalid_utf8(self):
        self.assert_fails(self.script(b"1.\n'caf\xe9'"), "main.st:2:5: invalid UTF-8")


class SyntaxErrors(Case):
    def test_report(self):
        outcome = self.script("1 println.\r\n\t'é' + ) 2\r\n")
        self.assertEqual(outcome, Outcome(b"", f"{self.folder}/main.st:2:8: expected an expression"
                                               "\n\t'é' + ) 2\n\t      ^\n", 1))

    def test_causes(self):
        for text, message in [
                ("'abc", "1:1: this string is never closed"),
                ('1 "abc', "1:3: this comment is never closed"),
                ("#(2r102)", "1:7: '2' is not a digit in radix 2"),
                ("16r + 1", "1:4: expected a digit in radix 16"),
                ("37r1", "1:1: a radix must be from 2 to 36"),
                ("1e99999999999", "1:2: the exponent of this number must be from"),
                ("1 ` 2", "1:3: unexpected character U+0060"),
                ("x := 1", "1:1: 'x' is not a declared variable"),
                ("[ :a :a | ]", "1:7: 'a' is declared twice"),
                ("| self |", "1:3: 'self' cannot be a variable")]:
            with self.subTest(text):
                self.assert_fails(evaluate(text), message)

    def test_what_only_som_refuses(self):
        for text, message in [
                (r"'a\q'", "2:3: unknown escape"),
                ("#(1.5s2)", "2:6: this number cannot be a scaled decimal"),
                ("#(1d3)", "2:4: an exponent starts with 'e'"),
                ("1 ? 2", "2:3: unexpected character")]:
            with self.subTest(text):
                path = self.write("A.som", f"A = ( run = (\n{text} ) )")
                self.assert_fails(run([INTERPRETER, path]), message)

    def test_text_that_ends_early(self):
        text = "A = ( | a | b: c = ( ^ [ :d | { #(1 $e) . 'f' } ] g; h ) ---- )"
        for length in range(5, len(text), 3):
            with self.subTest(text[:length]):
                self.assert_fails(evaluate(text[:length]), "-e:1:")


class UnhandledErrors(Case):
    def test_backtrace(self):
        outcome = self.script("A = (\n  run = ( [\n    1 & nil ] value ) )\nA new run")
        self.assertEqual(outcome.stderr.replace(f"{self.folder}/", ""), (
            "PrimitiveFailed: Integer>>& failed for an argument of class UndefinedObject\n"
            "  [] in A>>run (main.st:3)\n  A>>run (main.st:3)\n  top level (main.st:4)\n"))
        self.assertEqual(outcome.code, 1)

    def test_arithmetic_with_what_is_no_number_names_the_operator(self):
        self.assert_fails(evaluate("1 + nil"), "so it cannot be the argument of #+\n")

    def test_backtrace_names_layers(self):
        outcome = evaluate("L = Layer ( ) A = ( f = before L ( 1 + nil ) ) L activate. A new f")
        self.assert_fails(outcome, "\n  A>>f before L (-e:1)\n  top level")

    def test_output_and_ensure_blocks_come_first(self):
        outcome = evaluate("1 print. [ nil foo ] ensure: [ 2 print ]", stderr=subprocess.STDOUT)
        self.assertRegex(outcome.stdout, b"^12MessageNotUnderstood: nil does not understand #foo")

    def test_warning_goes_on(self):
        self.assertEqual(evaluate("Warning signal: 'hm'. 1"), Outcome(b"1\n", "Warning: hm\n"))

    def test_long_backtrace_shows_its_ends(self):
        outcome = evaluate("A = ( f = ( self f ) ) A new f")
        self.assert_fails(outcome, "StackOverflow")
        self.assertRegex(outcome.stderr, r"(  A>>f .*\n){12}  \.\.\. \d{6} more \.\.\.\n"
                                         r"(  A>>f .*\n){11}  top level \(-e:1\)\n$")

    def test_overflow_in_the_handler_of_an_overflow(self):
        self.assert_fails(
            evaluate("A = ( f = ( self f ) ) [ A new f ] on: StackOverflow do: [ A new f ]"),
            "StackOverflow: its handler recursed too")

    def test_endless_allocation(self):
        self.assert_fails(evaluate("| a | [ a := { a } ] repeat", "--heap=max=4M"), "OutOfMemory")

    def test_handlers_that_leak_are_ended(self):
        outcome = evaluate("| a | 1 print. [ [ [ a := { a. Array new: 200 } ] repeat ]"
                           " on: OutOfMemory do: [ :e | nil ] ] repeat", "--heap=max=4M,eden=64K")
        self.assertEqual((outcome.code, outcome.stdout), (1, b"1"))
        self.assertRegex(outcome.stderr, r"^OutOfMemory: .* no room for a handler\n")

    def test_stack_trace_on_request(self):
        outcome = evaluate("A = ( f = ( system printStackTrace. ^ 5 ) ) A new f")
        self.assertEqual(outcome, Outcome(b"Stack trace:\n  A>>f (-e:1)\n  top level (-e:1)\n5\n"))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
