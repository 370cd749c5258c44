"""Each style of interpreter gives the right sum in every mode, and its traces hold no more than
they must.

usage: check_styles.py INTERPRETER PLAIN_INTERPRETER [UNITTEST_OPTION...]
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from trace_lines import kind_of, operations_of

INTERPRETER, PLAIN = sys.argv[1:3]
ROUNDS = 3000
SUM = sum(i * 3 if i % 4 == 0 else -(i + 1) for i in range(ROUNDS))
TINY = "budget=100,threshold=3,bridge_threshold=2,tier2_threshold=16"
MODES = ["off", "on", TINY, f"sync,verify,{TINY}", f"sync,fail_guards=5,{TINY}", f"check,{TINY}",
         "sync,verify,budget=100,tracelet_threshold=1"]

# For one round of the guest's loop, which has about 20 instructions or nodes.
MOST_LOADS = {"vector_stack": 8, "variant_values": 60, "shared_objects": 30, "nan_boxing": 6,
              "computed_goto": 6, "handler_table": 10, "tail_calls": 10}


def run(program, style, options):
    return subprocess.run([program, style, str(ROUNDS)], env={**os.environ, "WEFT_JIT": options},
                          capture_output=True, text=True, timeout=120)


def first_trace(style):
    """How many operations of each kind it has. A primitive counts by its name."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        run(INTERPRETER, style, f"sync,threshold=100,log={log}").check_returncode()
        records = map(json.loads, log.read_bytes().splitlines())
        trace = next(each for each in records if each["event"] == "trace")
    return Counter(map(kind_of, operations_of(trace)))


class Results(unittest.TestCase):
    def test_the_sum_is_right(self):
        for style in MOST_LOADS:
            for program, options in [(PLAIN, ""), *((INTERPRETER, mode) for mode in MODES)]:
                with self.subTest(style=style, options=options):
                    done = run(program, style, options)
                    self.assertEqual((done.stdout, done.stderr), (f"{SUM}\n", ""))


class Traces(unittest.TestCase):
    def test_decoding_folds_and_no_call_is_left(self):
        for style, most in MOST_LOADS.items():
            with self.subTest(style):
                trace = first_trace(style)
                self.assertEqual((trace["leave"], trace["call"]), (1, 0), trace)
                self.assertLessEqual(trace["load"], most, trace)

    def test_only_the_objects_that_variables_keep_are_made(self):
        trace = first_trace("shared_objects")
        self.assertEqual((trace["operator_new"], trace["weft_take_reference"]), (2, 0), trace)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
