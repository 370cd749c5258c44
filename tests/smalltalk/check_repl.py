"""The REPL, through a pseudo-terminal and through a pipe.

usage: check_repl.py INTERPRETER [UNITTEST_OPTION...]
"""

import os
import pty
import re
import select
import shlex
import signal
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path

from process import TIME_LIMIT, Outcome, environment, run

INTERPRETER = os.path.abspath(sys.argv[1])
PROMPT, MORE, DEBUG, SHELL_PROMPT = r"st> $", r"  > $", r"debug> $", r"sh\$ $"
UP, DOWN, ALT_ENTER, BACKSPACE = "\x1b[A", "\x1b[B", "\x1b\r", "\x7f"
CTRL_A, CTRL_C, CTRL_D, CTRL_E, CTRL_U, CTRL_Z = "\x01", "\x03", "\x04", "\x05", "\x15", "\x1a"


class Terminal:
    def __init__(self, home, command, prompt=PROMPT):
        self.child, self.descriptor = pty.fork()
        if self.child == 0:
            os.chdir(home)
            os.execve(command[0], command, {**environment(), "HOME": str(home), "TERM": "xterm",
                                            "LC_ALL": "C", "PS1": "sh$ ", "ENV": ""})
        self.wait_for(prompt)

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

    def wait_until_a_job_has_the_terminal(self):
        while os.tcgetpgrp(self.descriptor) == self.child:
            time.sleep(0.01)

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def enter(self, keys, prompt=PROMPT):
        """Answers the lines between the input and the next prompt."""
        self.type(keys + "\n")
        return self.wait_for(r"\n(?s:.*)" + prompt).split("\n")[1:-1]

    def result(self, keys):
        """The number before the next prompt, however often the input was drawn."""
        self.type(keys + "\n")
        return self.wait_for(r"\n\d+\n" + PROMPT).split("\n")[-2]

    def offers(self, keys):
        """The words that Tab lists after these keys, which are then erased."""
        self.type(keys + "\t")
        lines = self.wait_for(r"\n(?s:.*)\nst> " + re.escape(keys) + "$").split("\n")[1:-1]
        self.enter(CTRL_U)
        return " ".join(lines).split()

    def is_raw(self):
        return termios.tcgetattr(self.descriptor)[3] & (termios.ICANON | termios.ECHO) == 0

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
        terminal = Terminal(self.home, [INTERPRETER, "--jit=sync", *flags])
        self.addCleanup(terminal.close)
        return terminal

    def test_variables_outlast_errors(self):
        self.assertEqual(self.enter("größe := 'é' + 6"), ["'é6'"])
        self.assertIn("ZeroDivide", self.enter("1 / 0")[0])
        self.assertIn("expected an expression", self.enter("1 + )")[0])
        self.assertEqual(self.enter("größe size"), ["2"])

    def test_the_debugger_looks_into_a_compiled_loop_after_ctrl_c_and_resumes_it(self):
        self.terminal.type("[ :goes | | n | n := 0. [ goes ] whileTrue: [ n := n + 1."
                           " n = 300000 ifTrue: [ 42 printNl ] ]. n min: 300000 ] value: true\n")
        self.terminal.wait_for(r"\n42\n")
        self.terminal.type(CTRL_C)
        self.assertIn(":debug looks", self.terminal.wait_for(r"Interrupted(?s:.*)" + PROMPT))
        self.assertEqual(self.enter(":debug", DEBUG)[0], "> 0 [] in top level (input:1)")
        self.assertRegex(self.enter(":stats", DEBUG)[0], r"JIT:  [1-9]\d* traces")
        self.assertEqual(self.enter("goe\t := false", DEBUG), ["false"])
        self.assertEqual(self.enter(":resume"), ["300000"])

    def test_a_halt_enters_the_debugger(self):
        shown = self.enter("[ :x | self halt ] value: 3", DEBUG)
        self.assertIn("  ->    1  [ :x | self halt ] value: 3", shown)
        self.assertEqual(self.enter("x", DEBUG), ["3"])
        self.assertEqual(self.enter(":abandon"), [])

    def test_input_goes_on_while_something_is_open(self):
        self.assertEqual(self.enter("Greeter = (", MORE), [])
        self.assertEqual(self.enter("hello = ( ^ 'a)", MORE), [])
        self.assertEqual(self.enter("b' size ) )"), ["Greeter"])
        self.assertEqual(self.enter("Greeter new hello"), ["4"])

    def test_completion(self):
        self.enter("counter := 5")
        self.assertEqual(self.enter("counte\t factori\t"), ["120"])
        self.assertEqual(self.enter("OrderedColl\t new"), ["an OrderedCollection()"])
        self.assertEqual(self.enter("Dictionary new includesK\t 1"), ["false"])
        self.assertIn("Block5", self.terminal.offers("Block"))
        self.assertEqual(self.enter("[ :argument | argum\t + 1 ] value: 1"), ["2"])
        self.assertEqual(self.enter("3 perform: #factori\t"), ["6"])

    def test_completion_follows_the_receiver(self):
        self.enter("Cat = ( zzPurr = ( ) zzEat: a zzAnd: b = ( ) ---- zzBreed = ( ) zzAll = ( ) )")
        self.enter("Kitten = Cat ( ). String extend ( zzShout = ( ) zzHush = ( ) )")
        self.enter("cat := Kitten new. #zzNoMethod")
        of_cats, of_text = ["zzEat:", "zzPurr"], ["zzHush", "zzShout"]
        for keys, words in {
            "cat zz": of_cats,
            "Cat new zz": of_cats,
            "1 + (Cat new) zzPurr; yourself. (cat) zz": of_cats,
            "cat zzEat: 'fish' zzAnd: 2; zz": of_cats,
            ":time cat zz": of_cats,
            "Kitten zz": ["zzAll", "zzBreed"],
            "cat class zz": ["zzAll", "zzBreed"],
            "'a' zz": of_text,
            "cat zzEat: 'fish' zz": ["zzAnd:", *of_text],
            "[ :cat | cat zz": ["zzAll", "zzBreed", "zzEat:", "zzHush", "zzPurr", "zzShout"],
        }.items():
            with self.subTest(keys):
                self.assertEqual(self.terminal.offers(keys), words)

    def test_completion_sees_earlier_lines(self):
        self.enter("Cat = ( zzPurr = ( ^ 7 ) ---- zzBreed = ( ) )")
        self.enter("(Cat new", MORE)
        self.assertEqual(self.enter("zz\t)"), ["7"])

    def test_completion_offers_only_what_is_understood(self):
        for receiver in "3", "'a'", "#(1)", "Set new", "Array":
            words = self.terminal.offers(receiver + " a")
            self.assertGreater(len(words), 5)
            unary = " ".join(word for word in words if re.fullmatch(r"a(?!nd$)\w+", word))
            self.assertEqual(self.enter(f"#({unary}) reject: [ :s | {receiver} respondsTo: s ]"),
                             ["#()"])

    def test_completion_of_commands_and_paths(self):
        (self.home / "my code").mkdir()
        (self.home / "my code/first.st").write_text("'one' displayNl")
        (self.home / "my code/final.st").touch()
        self.assertEqual(self.terminal.offers(":s"), [":save", ":source", ":stack", ":stats"])
        self.assertEqual(self.enter(":lo\t my\tfir\t"), ["one"])
        self.assertEqual(self.enter(":load ~/my\tfir\t"), ["one"])
        self.assertEqual(self.terminal.offers(":load my code/fi"), ["final.st", "first.st"])
        self.assertIn("Fraction>>numerator", self.enter(":source Fracti\t>>numera\t")[0])
        self.assertIn("No such file", self.enter(":load absent/x\t")[0])

    def test_pasted_tabs_stay(self):
        self.enter("('a\tb", MORE)
        self.assertEqual(self.enter("\tc' \tsize)"), ["6"])

    def test_input_goes_on_while_a_message_is_unfinished(self):
        for first, second, value in [("3 +", "4", "7"), ('3 max: "why"', "4", "4"),
                                     ("x :=", "5", "5"), ("3 + 4;", "* 2", "6"),
                                     ("true |", "false", "true")]:
            self.assertEqual(self.enter(first, MORE), [])
            self.assertEqual(self.enter(second), [value])
        for whole, value in ("| a b |", "nil"), ("#+", "#+"), ("$;", "$;"), ("#at:", "#at:"):
            self.assertEqual(self.enter(whole), [value])

    def test_a_blank_line_ends_an_unfinished_message(self):
        self.enter("3 +", MORE)
        self.assertIn("expected an expression", self.enter("")[0])

    def test_up_recalls_a_whole_input(self):
        self.enter("1000")
        self.enter("(100 +", MORE)
        self.enter("20 +", MORE)
        self.assertEqual(self.enter("3)"), ["123"])
        result = self.terminal.result
        self.assertEqual(result(UP), "123")
        self.assertEqual(result(UP * 2 + CTRL_A + "1"), "223")
        self.assertEqual(result(UP * 3 + DOWN + CTRL_E + BACKSPACE + f"-{ALT_ENTER}7 +"), "216")
        self.terminal.type(CTRL_D)
        self.assertEqual(self.terminal.exit_code(), 0)
        result = self.open().result
        self.assertEqual(result(UP), "216")
        self.assertEqual(result(UP * (4 + 3 + 3 + 1)), "1000")

    def test_up_recalls_more_than_a_screen(self):
        self.terminal.type("(0\n" + '+ 1 "a comment"\n' * 120 + ")\n")
        self.terminal.wait_for(r"\n120\n" + PROMPT)
        self.assertEqual(self.open().result(UP * 60 + CTRL_E + " + 5"), "125")

    def test_a_history_of_single_lines_opens(self):
        (self.home / ".weft_st_history").write_text("_HiStOrY_V2_\n6\\040*\\0407\n")
        self.assertEqual(self.open().enter(UP), ["42"])

    def test_output_ends_before_the_prompt(self):
        self.assertEqual(self.enter("Transcript show: 'hi'"), ["hi"])
        self.assertEqual(self.enter("Transcript show: 'hi'. nil foo")[0], "hi")

    def test_ctrl_z_and_fg(self):
        shell = Terminal(self.home, ["/bin/sh", "-i"], SHELL_PROMPT)
        self.addCleanup(shell.close)
        shell.enter(shlex.quote(INTERPRETER))
        for _ in range(2):
            shell.type("6 *")
            shell.wait_for(r"6 \*$")
            shell.type(CTRL_Z)
            shell.wait_for(SHELL_PROMPT)
            self.assertFalse(shell.is_raw())
            shell.enter("fg", r"st> 6 \*")
            self.assertTrue(shell.is_raw())
            self.assertEqual(shell.enter(" 3 factori\t"), ["36"])
        shell.enter("7 printNl. [ ] repeat", r"7\n")
        shell.type(CTRL_Z)
        shell.wait_for(SHELL_PROMPT)
        shell.enter("fg; exit", r"weft-st.*\n")
        shell.wait_until_a_job_has_the_terminal()
        shell.type(CTRL_C)
        self.assertIn("Interrupted", shell.wait_for(PROMPT))
        self.assertEqual(shell.enter("3 factori\t"), ["6"])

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

    def test_ctrl_c_ends_the_running_process_and_no_other(self):
        self.enter("gate := Semaphore new. patient := [ gate wait. 7 printNl ] forkAt: 50")
        self.terminal.type("busy := [[ 42 println. [ ] repeat ] ensure: [ 43 println ]] fork."
                           " [ Semaphore new wait ] ensure: [ 44 println ]\n")
        self.terminal.wait_for(r"\n42\n")
        self.terminal.type(CTRL_C)
        self.assertRegex(self.terminal.wait_for(PROMPT), "Interrupted")
        self.assertEqual(self.enter("busy isTerminated"), ["43", "44", "true"])
        self.assertEqual(self.enter("gate signal isEmpty"), ["7", "true"])

    def test_ctrl_c_ends_a_wait_for_a_sleeper(self):
        self.terminal.type("sleeper := [ 42 println. 1000 seconds wait ] fork."
                           " Semaphore new wait\n")
        self.terminal.wait_for(r"\n42\n")
        self.terminal.type(CTRL_C)
        self.assertIn("Interrupted", self.terminal.wait_for(PROMPT))
        self.enter("sleeper terminate")
        self.assertIn("Deadlock", self.enter("Semaphore new wait")[0])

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
        self.enter("(1 +", MORE)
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

    def test_output_and_values(self):
        for text, shown in {
            "Transcript show: 'hi'": "hi\n",
            "Transcript show: 'a'; cr; show: 'b'; cr": "a\nb\n",
            "Transcript show: 'hi'. 3": "hi\n3\n",
            "Transcript": "Transcript\n",
            "3 printNl": "3\n",
            "'a' displayNl.": "a\n",
            "3 printNl + 1": "3\n4\n",
        }.items():
            with self.subTest(text):
                self.assertEqual(run([INTERPRETER], text.encode()), Outcome(shown.encode()))
                self.assertEqual(run([INTERPRETER, "-e", text]), Outcome(shown.encode()))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
