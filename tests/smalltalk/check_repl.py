"""The REPL, through a pseudo-terminal and through a pipe.

usage: check_repl.py INTERPRETER [UNITTEST_OPTION...]
"""

import os
import pty
import re
import select
import signal
import sys
import tempfile
import time
import unittest
from pathlib import Path

from process import TIME_LIMIT, Outcome, environment, run

INTERPRETER = sys.argv[1]
PROMPT = r"st> $"
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, home, *flags):
        self.child, self.descriptor = pty.fork()
        if self.child == 0:
            os.execve(INTERPRETER, [INTERPRETER, *flags],
                      {**environment(), "HOME": str(home), "TERM": "xterm", "LC_ALL": "C"})
        self.wait_for(PROMPT)

    def wait_for(self, pattern):
        """Answers what was shown up to the match, without escape sequences."""
        shown = b""
        while True:
            text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z@]|\r", "", shown.decode(errors="replace"))
            if re.search(pattern, text):
                return text
            if not select.select([self.descriptor], [], [], TIME_LIMIT)[0]:
                raise AssertionError(f"no {pattern!r} in {text!r}")
            shown += os.read(self.descriptor, 65536)

    def wait_until_it_reads(self):
        while ") S " not in Path(f"/proc/{self.child}/stat").read_text():
            time.sleep(0.01)

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def enter(self, keys, prompt=PROMPT):
        """Answers the lines between the input and the next prompt."""
        self.type(keys + "\n")
        return self.wait_for(r"\n(?s:.*)" + prompt).split("\n")[1:-1]

    def exit_code(self):
        status = os.waitpid(self.child, 0)[1]
        self.child = None
        return os.waitstatus_to_exitcode(status)

    def close(self):
        if self.child:
            os.kill(self.child, signal.SIGKILL)
            self.exit_code()
        os.close(self.descriptor)


class OnATerminal(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="weft tést ")
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        self.terminal = self.open()
        self.enter = self.terminal.enter

    def open(self, *flags):
        terminal = Terminal(self.home, "--jit=sync", *flags)
        self.addCleanup(terminal.close)
        return terminal

    def test_variables_outlast_errors(self):
        self.assertEqual(self.enter("größe := 'é' + 6"), ["'é6'"])
        self.assertIn("ZeroDivide", self.enter("1 / 0")[0])
        self.assertIn("expected an expression", self.enter("1 + )")[0])
        self.assertEqual(self.enter("größe size"), ["2"])

    def test_input_goes_on_while_something_is_open(self):
        self.assertEqual(self.enter("Greeter = (", "  > $"), [])
        self.assertEqual(self.enter("hello = ( ^ 'a)", "  > $"), [])
        self.assertEqual(self.enter("b' size ) )"), ["Greeter"])
        self.assertEqual(self.enter("Greeter new hello"), ["4"])

    def test_completion(self):
        self.enter("counter := 5")
        self.assertEqual(self.enter("counte\t factori\t"), ["120"])
        self.assertEqual(self.enter("OrderedColl\t new"), ["an OrderedCollection()"])
        self.assertEqual(self.enter("Dictionary new includesK\t 1"), ["false"])
        self.terminal.type("Block\t")
        self.assertIn("Block1  Block2", self.terminal.wait_for("Block5"))

    def test_history_outlasts_the_session(self):
        self.enter("'é' size + 41")
        self.terminal.type(CTRL_D)
        self.assertEqual(self.terminal.exit_code(), 0)
        self.assertEqual(self.open().enter(UP), ["42"])

    def test_ctrl_c_stops_a_compiled_loop(self):
        self.enter("n := 0")
        self.terminal.type("[[ true ] whileTrue: [ n := n + 1. n = 200000 ifTrue: [ 42 println ]]]"
                           " on: Error do: [ 7 ]\n")
        self.terminal.wait_for(r"\n42\n")
        self.terminal.type(CTRL_C)
        self.assertIn("Interrupted", self.terminal.wait_for(PROMPT))
        self.assertEqual(self.enter("n >= 200000"), ["true"])
        self.assertIn("ZeroDivide", self.enter("1 / 0")[0])
        self.assertRegex(self.enter(":stats")[0], r"^JIT: +[1-9]\d* traces")

    def test_ctrl_c_undoes_activations(self):
        self.enter("A = Layer ( )")
        self.terminal.type("A activeDuring: [ A isActive println. [ ] repeat ]\n")
        self.terminal.wait_for(r"\ntrue\n")
        self.terminal.type(CTRL_C)
        self.terminal.wait_for(PROMPT)
        self.assertEqual(self.enter("A isActive"), ["false"])

    def test_ctrl_c_stops_handlers_that_leak(self):
        terminal = self.open("--heap=max=128M")
        terminal.enter("leak := nil")
        terminal.type("[[[ leak := { leak. Array new: 200 } ] repeat ]"
                      " on: OutOfMemory do: [ 42 println ]] repeat\n")
        terminal.wait_for(r"\n42\n")
        terminal.type(CTRL_C)
        self.assertIn("Interrupted", terminal.wait_for(PROMPT))
        self.assertEqual(terminal.enter("leak size"), ["2"])

    def test_ctrl_c_in_a_sort_loses_no_element(self):
        self.enter("Slow = Array ( at: i put: n = ( super at: i put: n. (i = 2 and: [ Slow waits ])"
                   " ifTrue: [ 42 println. [ ] repeat ] ) ---- | armed | arm = ( armed := true )"
                   " waits = ( ^ armed == true and: [ armed := false. true ] ) )")
        self.enter("numbers := Slow withAll: #(4 3 2 1). Slow arm")
        self.terminal.type("numbers sort\n")
        self.terminal.wait_for(r"\n42\n")
        self.terminal.type(CTRL_C)
        self.terminal.wait_for(PROMPT)
        self.assertEqual(self.enter("numbers"), ["a Slow(1 2 3 4)"])

    def test_ctrl_c_drops_the_input(self):
        self.enter("(1 +", "  > $")
        self.terminal.wait_until_it_reads()
        self.terminal.type(CTRL_C)
        self.terminal.wait_for(PROMPT)
        self.assertEqual(self.enter("2"), ["2"])

    def test_commands(self):
        path = self.home / "Cat.som"
        path.write_text("Cat = ( purr = ( ) ---- named: name = ( ) )")
        self.assertIn(":load FILE", "".join(self.enter(":help")))
        self.assertEqual(self.enter(f":load {path}"), [])
        self.assertEqual(self.enter(":methods Cat"), ["Cat>>purr", "Cat class>>named:"])
        self.assertRegex("|".join(self.enter(":time 6 * 7")), r"^42\|[\d.]+ ms$")
        self.assertIn("No such file", self.enter(":load absent.st")[0])
        self.assertIn("no command :dance", self.enter(":dance")[0])
        self.terminal.type(":quit\n")
        self.assertEqual(self.terminal.exit_code(), 0)


class ThroughAPipe(unittest.TestCase):
    def test_no_prompts(self):
        self.assertEqual(run([INTERPRETER], b"\xef\xbb\xbfa := (3 +\r\n4)\r\n\r\na * 2"),
                         Outcome(b"7\n14\n"))

    def test_goes_on_after_an_error(self):
        outcome = run([INTERPRETER], b"nil foo\n5\n(6")
        self.assertEqual((outcome.stdout, outcome.code), (b"5\n", 1))
        self.assertRegex(outcome.stderr, r"(?s)#foo.*expected '\)'")

    def test_goes_on_after_the_heap_is_exhausted(self):
        leak = b"[[[ a := { a } ] repeat ] on: OutOfMemory do: [ 0 ]] repeat\n"
        for times in 1, 4:
            outcome = run([INTERPRETER, "--heap=max=4M,eden=256K"],
                          b"a := 1\n" + leak * times + b"a := 2\n(Array new: 400000) size\n")
            self.assertEqual((outcome.stdout, outcome.code), (b"1\n2\n400000\n", 1))
            self.assertEqual(outcome.stderr.count("no room for a handler"), times)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
