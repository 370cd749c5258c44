"""The benchmarks that were written as for Pharo print what stands beside them, in each mode.

usage: check_everyday_programs.py INTERPRETER
"""

import re
import sys
from pathlib import Path

from process import run

PROGRAMS = Path(__file__).resolve().parents[2] / "benchmarks" / "programs" / "smalltalk"
MODES = ["off", "", "sync,budget=100,threshold=2,function_threshold=2,bridge_threshold=50,tier=1"]

expectations = sorted(PROGRAMS.glob("*.out"))
assert expectations, f"there is no .out file in {PROGRAMS}"
for expectation in expectations:
    for mode in MODES:
        outcome = run([sys.argv[1], f"--jit={mode},stats", expectation.with_suffix(".st")])
        case = f"{expectation.stem} with --jit={mode}"
        assert (outcome.stdout, outcome.code) == (expectation.read_bytes(), 0), (case, outcome)
        has_compiled = bool(re.search(r"units of tier 1 +[1-9]", outcome.stderr))
        assert has_compiled == (mode != "off"), (case, outcome.stderr)
