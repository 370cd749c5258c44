"""There is one policy: `sync` repeats its decisions, and an option sets only its own number.

usage: check_policy.py INTERPRETER [UNITTEST_OPTION...]
"""

import re
import sys
import unittest
from pathlib import Path

from process import run

INTERPRETER = sys.argv[1]
PROGRAMS = Path(__file__).resolve().parents[2] / "benchmarks" / "programs" / "smalltalk"


def counts(program, options):
    outcome = run([INTERPRETER, f"--jit=sync,stats,{options}", PROGRAMS / program])
    return {name: int(count)
            for name, count in re.findall(r"^  (\w.*?)  +(\d+)", outcome.stderr, re.MULTILINE)}


class Policy(unittest.TestCase):
    def test_an_option_at_its_default_changes_no_decision(self):
        for program in "handlers.st", "pipeline.st":
            usual = counts(program, "tier2_threshold=20000")  # On one core it has another default.
            self.assertGreater(usual["units of tier 2"], 0)
            for option in "tracelet_threshold=400", "threshold=15000", "budget=7":
                with self.subTest(program=program, option=option):
                    self.assertEqual(counts(program, f"tier2_threshold=20000,{option}"), usual)

    def test_the_budget_holds_with_sync_and_with_low_thresholds(self):
        eager = "tier=1,threshold=5,function_threshold=5,bridge_threshold=5"
        # Meanwhile the interpreter runs, and calls the code that there is.
        self.assertGreater(counts("balanced.st", eager)["entries"],
                           2 * counts("balanced.st", f"{eager},budget=100")["entries"])

    def test_tune_names_what_is_wrong(self):
        for setting, named in [("speed:9", "unknown parameter 'speed'"), ("patience", "'patience'"),
                               ("patience:0", "'0'"), ("tier:3", "from 1 to 2")]:
            outcome = run([INTERPRETER, f"--jit=tune={setting}", "-e", "1"])
            self.assertIn(named, outcome.stderr)
            self.assertNotEqual(outcome.code, 0)

    def test_no_tuning_changes_a_result(self):
        listing = run([INTERPRETER, "--jit=tune=help"]).stdout.decode()
        names = re.findall(r"^(\w+):\d+$", listing, re.MULTILINE)
        self.assertGreater(len(names), 50)
        program = """Main = ( f: n = ( ^ n % 3 = 0 ifTrue: [ n ] ifFalse: [ 1 ] ) )
            | s | s := 0. 1 to: 30000 do: [ :i | s := s + (Main new f: i) ]. s"""
        for name in names:
            for value in 1, {"tier": 2, "budget": 100, "trace_limit": 100000}.get(name, 10**9):
                with self.subTest(name=name, value=value):
                    options = f"--jit=sync,budget=100,tier2_threshold=5000,tune={name}:{value}"
                    outcome = run([INTERPRETER, options, "-e", program])
                    self.assertEqual((outcome.stdout, outcome.stderr), (b"150035000\n", ""))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
