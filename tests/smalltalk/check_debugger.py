"""The REPL's debugger, through a pipe, with the JIT off, by default and with tiny thresholds.

usage: check_debugger.py INTERPRETER [UNITTEST_OPTION...]
"""

import os
import re
import subprocess
import sys
import textwrap
import unittest

from process import IS_SANITIZED, TIME_LIMIT, environment

INTERPRETER = os.path.abspath(sys.argv[1])
EAGER = "sync,verify,budget=100,threshold=2,function_threshold=2,bridge_threshold=1"
MODES = [["--jit=off"], [], [f"--jit={EAGER},tier2_threshold=5"]]
STRESS = [f"--jit={EAGER}", "--heap=stress,verify"]

ACCOUNT = """
Account = ( | total | initialize = ( total := 0 )
  add: n = ( | twice | twice := n * 2.
    n = {stop} ifTrue: [ self halt ].
    total := total + twice )
  run = ( | k | k := 1.
    1 to: 2 * {stop} do: [ :i | #(1) do: [ :one | self add: i * one * k ] ].
    ^ total ) )
"""


def session(text, flags):
    """Answers the lines of both streams, without those of backtraces, and the exit code."""
    outcome = subprocess.run([INTERPRETER, *flags], input=textwrap.dedent(text), encoding="utf-8",
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment(),
                             timeout=TIME_LIMIT, check=False)
    shown = re.sub(r" \(kernel/[^)]*\)", "", outcome.stdout).splitlines()
    return [line for line in shown if not re.match(r"  [\[A-Zt]|  \.\.\. \d{6} ", line)], \
        outcome.returncode


class Debugger(unittest.TestCase):
    def check(self, text, lines, exit_code=0, modes=(*MODES, STRESS)):
        for flags in modes:
            with self.subTest(flags=flags):
                self.assertEqual(session(text, flags), (lines, exit_code))

    def test_a_halt_in_inlined_code_shows_and_changes_its_variables(self):
        for stop, modes in [(60000, MODES), (30, [STRESS])]:
            before = stop * (stop - 1)
            self.check(ACCOUNT.format(stop=stop) + textwrap.dedent("""
                Account new run
                :stack
                :vars
                twice := 1
                :frame 4
                k := 0. i
                :resume
                """), [
                "Account", "Halt: halted",
                "  0 Object>>halt", "> 1 Account>>add: (input:3)",
                "  2 [] in Account>>run (input:6)", "  3 Array>>do:", "  4 Account>>run (input:6)",
                "  5 top level (input:1)",
                "self: an Account", f"n: {stop}", f"twice: {2 * stop}", f"total: {before}", "1",
                "> 4 Account>>run (input:6)", "        5  run = ( | k | k := 1.",
                f"  ->    6      1 to: 2 * {stop} do:"
                " [ :i | #(1) do: [ :one | self add: i * one * k ] ].",
                "        7      ^ total )", str(stop), str(before + 1)], modes=modes)

    def test_that_code_was_compiled(self):
        lines, _ = session(ACCOUNT.format(stop=60000) + "Account new run\n:stats\n",
                           ["--jit=sync,budget=100"])
        self.assertRegex("\n".join(lines), r"JIT:  [1-9]\d* traces")

    def test_an_error_is_resumed_with_a_value(self):
        self.check("""
            [ :x | x + (1 / 0) + nil foo ] value: 30
            :resume x // 3
            :resume 2
            """, ["ZeroDivide: division by zero",
                  "MessageNotUnderstood: nil does not understand #foo", "42"])

    def test_statements_abandon_an_error_but_questions_do_not(self):
        self.check("""
            x := 1
            [ [ :x | x foo ] value: 2 ] ensure: [ 'unwound' displayNl ]
            :source Object>>yourself
            x
            :up
            """, ["1", "MessageNotUnderstood: SmallInteger does not understand #foo",
                  '"Object>>yourself"', "yourself = ( ^ self )", "unwound", "1",
                  ":up must follow an error, a halt or Ctrl-C; nothing has stopped"], 1)

    def test_what_is_evaluated_is_apart_from_the_guest_that_waits(self):
        self.check("""
            [ [ :x | self halt. x ] value: 5 ] on: Error do: [ 'caught' ]
            x / 0
            self halt
            1 +* )
            kept := x + 1
            :resume
            kept
            """, ["Halt: halted", "ZeroDivide: division by zero", "Halt: halted",
                  "input:1:6: expected an expression", "1 +* )", "     ^", "6", "5", "6"], 1)

    def test_an_evaluation_may_return_into_the_guest_or_exit(self):
        self.check("""
            A = ( f = ( | out | out := [ :x | ^ x ]. self halt. ^ 0 ) )
            A new f + 1
            out value: 6
            A new f
            system exit: 3
            1
            """, ["A", "Halt: halted", "7", "Halt: halted"], 3)

    def test_a_method_that_is_defined_in_the_debugger_is_used_after_it(self):
        self.check("""
            (1 to: 3) collect: [ :each | each twice ]
            :debug
            Integer extend ( twice = ( ^ self * 2 ) )
            :resume each twice
            """, ["MessageNotUnderstood: SmallInteger does not understand #twice",
                  "> 0 [] in top level (input:1)",
                  "  ->    1  (1 to: 3) collect: [ :each | each twice ]", "Integer", "#(2 4 6)"])

    def test_a_value_that_cannot_be_printed_hides_no_other(self):
        self.check("""
            A = ( | a | printOn: out = ( a foo ) f: n = ( self halt ) )
            A new f: 4
            :vars
            :abandon
            """, ["A", "Halt: halted", "self: (cannot be printed: MessageNotUnderstood: nil"
                  " does not understand #foo)", "n: 4", "a: nil"], 1)

    def test_processes_and_deadlocks(self):
        self.check("""
            [ | step | step := 1. self halt. step printNl ] fork. Processor yield. #done
            step := 2
            :resume
            gate := Semaphore new
            gate wait. #passed
            :resume gate signal
            [ nil foo ] fork. Processor yield. #alive
            """, ["Halt: halted", "2", "2", "#done", "a Semaphore",
                  "Deadlock: this wait would never end: no other process can run", "#passed",
                  "MessageNotUnderstood: nil does not understand #foo",
                  "  in a process, which has ended", "#alive"])

    def test_a_statement_that_yields_keeps_the_prompt(self):
        self.check("""
            [ 1 halt. 2 printNl ] fork. Processor yield. 3 halt. 6
            Processor yield. 1 milliSeconds wait. 77
            :resume
            Processor yield. 78
            :resume
            """, ["Halt: halted", "77", "2", "Halt: halted", "78", "6"])

    def test_what_cannot_go_on_stays_in_the_debugger(self):
        self.check("""
            [ :x | [ nil ] whileTrue: [ x ] ] value: 4
            :resume false
            x
            :abandon
            """, ["Error: the condition of a loop is neither true nor false",
                  "Error: the program cannot go on from here", "4"], 1)

    def test_contexts_reach_the_guest_that_waits(self):
        self.check("""
            [ 1 / 0 ] on: Error do: [ :error | error halt ]
            { error signalerContext. thisContext tempNames } printString displayNl
            :abandon
            """, ["Halt: halted", "an Array(Integer>>/ #(#error))"], 1)

    @unittest.skipIf(IS_SANITIZED, "a sanitizer warns of a throw from so deep a stack")
    def test_an_overflow(self):
        self.check("""
            A = ( f: n = ( ^ (self f: n + 1) + 1 ) )
            A new f: 1
            :frame 999999999
            :frame 1st
            :frame 400000
            n > 19000 and: [ n < 20001 ]
            :abandon
            """, ["A", "StackOverflow: the recursion is too deep",
                  "the activations are numbered from 0 to 419999", ":frame takes a number, not 1st",
                  "> 400000 A>>f: (input:1)", "  ->    1  f: n = ( ^ (self f: n + 1) + 1 )",
                  "true"], 1, MODES[:2])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
