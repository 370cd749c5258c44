"""weft-bisect and weft-reduce, on an interpreter whose hints lie.

usage: check_narrow.py FOLDER_OF_THE_COMMANDS LIAR [UNITTEST_OPTION...]
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMANDS, LIAR = Path(sys.argv[1]), sys.argv[2]
INNOCENT = "( add 30 ) print reset\n"  # One trace.


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="weft tést ")
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "program.liar"

    def call(self, name, *arguments, text=""):
        self.file.write_text(text, encoding="utf-8")
        return subprocess.run([COMMANDS / name, *arguments], capture_output=True, text=True,
                              env={**os.environ, "WEFT_JIT": "budget=100,threshold=10"})

    def assert_refused(self, done, phrase):
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(phrase, done.stderr)
        self.assertNotIn("Traceback", done.stderr)


class Bisect(Case):
    def bisect(self, text, *options):
        done = self.call("weft-bisect", *options, "--", LIAR, self.file, text=text)
        self.assertEqual(done.returncode, 0, done.stderr)
        return dict(re.findall(r"^(\w+) +(.*)", done.stdout, re.MULTILINE))

    def test_names_the_trace_the_pass_and_the_hint(self):
        report = self.bisect(INNOCENT * 10 + "( add wrap 1000 ) print\n" + INNOCENT * 9)
        self.assertIn("Line 11 of the output is '1000\\n' with the JIT", report["symptom"])
        self.assertEqual((report["trace"], report["tier"], report["pass"]),
                         ("11, at instruction 40", "1", "bounds"))
        self.assertRegex(report["check"], r"liar\.cpp:\d+: error: the fact given to assume")
        repeated = subprocess.run(report["repeat"], shell=True, capture_output=True, text=True)
        self.assertEqual(repeated.stdout.split()[10], "1000")

    def test_fault_that_needs_no_pass(self):
        report = self.bisect("( drift 50 ) print\n" + INNOCENT)
        self.assertEqual(report["trace"], "1, at instruction 0")
        self.assertRegex(report["pass"], "^none")
        self.assertNotIn("check", report)

    def test_crash(self):
        report = self.bisect(INNOCENT * 2 + "( crash 50 )")
        self.assertIn("dies of signal 6", report["symptom"])
        self.assertRegex(report["trace"], "^3, ")

    def test_endless_run(self):
        report = self.bisect("( stall 50 )", "--timeout=1")
        self.assertIn("does not end", report["symptom"])
        self.assertRegex(report["trace"], "^1, ")

    def test_refusals(self):
        for command, phrase in [([LIAR, self.file], "the same as with the JIT off"),
                                (["true"], "starts no JIT"), (["/absent"], "/absent: No such file"),
                                ([], "give the command")]:
            with self.subTest(command):
                self.assert_refused(self.call("weft-bisect", "--", *command, text=INNOCENT), phrase)


class Reduce(Case):
    def reduce(self, text, *arguments):
        done = self.call("weft-reduce", self.file, *arguments, self.file, text=text)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.file.read_text(encoding="utf-8"), text)
        return self.file.with_name("program.reduced.liar").read_text(encoding="utf-8").split()

    def test_keeps_only_what_goes_wrong(self):
        text = INNOCENT * 9 + "( print ( add add 2 ) ( reset ( add wrap 1000 ) 2 ) 3 )\n" + INNOCENT
        self.assertEqual(self.reduce(text, "--", LIAR), "( add wrap 1000 )".split())

    def test_does_not_slip_to_another_fault(self):
        text = "( drift 50 ) print\n( add crash 5000 )\n"
        self.assertEqual(self.reduce(text, "--", LIAR), "( crash 50 )".split())

    def test_test_of_the_users_own_with_a_neighbouring_file(self):
        self.file.with_name("pattern").write_text("é\n", encoding="utf-8")
        text = "a ) { b\n[ c ( d é ) ] " + "(" * 3000
        script = 'grep -q -f "$(dirname "$0")/pattern" "$0"'
        self.assertEqual(self.reduce(text, "--test", "--", "sh", "-c", script), ["é"])

    def test_refusals(self):
        for arguments, phrase in [
                (["--", LIAR, self.file], "prints the same"),
                (["--", LIAR, "other"], "not one of the words"),
                (["--", "sh", "-c", "echo $$", self.file], "two runs with the JIT off differ"),
                (["--test", "--", "false", self.file], "must exit with 0"),
                (["-o", self.file, "--", LIAR, self.file], "would replace the program"),
                (["--timeout=0", "--", LIAR, self.file], "--timeout")]:
            with self.subTest(phrase):
                self.assert_refused(self.call("weft-reduce", self.file, *arguments, text=INNOCENT),
                                    phrase)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
