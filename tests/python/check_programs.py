"""Runs programs in each mode, and wants the output and the traceback that CPython gives.

With the JIT on, hot_* fail unless compiled code runs.

usage: check_programs.py WEFT_PYTHON
"""

import shlex
import sys
from pathlib import Path

from harness import EAGER, TIER1, TINY, TRACELETS, run
from hot_programs import is_hot, run_hot

HERE = Path(__file__).resolve().parent
PROGRAMS = [*sorted(HERE.glob("programs/*.py")),
            *sorted(HERE.parents[1].glob("examples/python/programs/*.py"))]
MODES = {
    "plain": [],
    "plain_stress": ["--heap=stress,verify,eden=16K"],
    "off": ["--jit=off"],
    "default": [],
    "background": [f"--jit={TINY}"],
    "eager": [f"--jit={EAGER}", "--heap=eden=16K,verify"],
    "failing_guards": [f"--jit={TIER1},fail_guards=7"],
    "tracelets": [f"--jit={TRACELETS}", "--heap=eden=16K"],
    "checked_hints": [f"--jit={TIER1},check"],
    "short_traces": [f"--jit={TIER1},trace_limit=30"],
    "stress": [f"--jit={TIER1}", "--heap=stress,verify,eden=16K"],
}


def oracle(program):
    """CPython's traceback also quotes the source, further indented."""
    outcome = run([sys.executable, program])
    lines = outcome.stderr.splitlines(keepends=True)
    return outcome._replace(stderr="".join(each for each in lines if not each.startswith("    ")))


def passes(program, wanted, mode):
    command = [sys.argv[1] + ("-plain" if mode.startswith("plain") else ""), *MODES[mode]]
    if is_hot(program) and not mode.startswith(("plain", "off")):
        got = run_hot(run, command, program, has_budget=mode == "default")
    else:
        got = run([*command, program])
    if got != wanted:
        print(f"FAILED: {shlex.join([*command, str(program)])}", f"wanted {wanted}",
              f"got    {got}", sep="\n  ", flush=True)
    return got == wanted


def main():
    wanted = {program: oracle(program) for program in PROGRAMS}
    failed = False
    for mode in MODES:
        results = [passes(program, wanted[program], mode) for program in PROGRAMS]
        print(f"{mode}: {sum(results)} of {len(results)} programs passed", flush=True)
        failed |= not results or not all(results)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
