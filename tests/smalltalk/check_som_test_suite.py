"""Runs SOM's own TestSuite in each mode, with and without SOM's classes on the class path.

usage: check_som_test_suite.py INTERPRETER SOM_CHECKOUT
"""

import re
import subprocess
import sys
from pathlib import Path

TINY = "budget=100,threshold=2,function_threshold=2,bridge_threshold=1,tier2_threshold=5"
MODES = [["--jit=off"], [], [f"--jit=sync,verify,{TINY}"], [f"--jit={TINY}"],
         ["--heap=eden=16K,verify"]]


def passes(command):
    done = subprocess.run(command, capture_output=True, text=True)
    figures = [int(figure) for figure in re.findall(r": +(\d+)$", done.stdout, re.M)]
    total, unsupported, successful = figures[-4:-1] if len(figures) >= 4 else (0, 0, 0)
    print(f"{successful} of {total}, {unsupported} unsupported:", *command[1:], flush=True)
    if done.returncode == 0 and total == successful > 0 and unsupported == 0:
        return True
    print(done.stdout, done.stderr)
    return False


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    interpreter, checkout = sys.argv[1], Path(sys.argv[2])
    harness = checkout / "TestSuite" / "TestHarness.som"
    results = [passes([interpreter, *mode, *class_path, harness])
               for mode in MODES for class_path in ([], ["-cp", checkout / "Smalltalk"])]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
