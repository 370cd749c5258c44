#!/usr/bin/env python3
"""Runs Lox programs in each mode, and checks them against their comments.

The programs are those of tests/lox/programs and examples/lox/programs, or with --book the tests of
a checkout of github.com/munificent/craftinginterpreters. Modes that collect often skip big_*, and
only those in which tier 2 has its own thread run long_*. With the JIT on, hot_* and long_* fail
unless compiled code runs.
"""

import argparse
import shlex
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))

from harness import (EAGER, TIER1, TINY, TRACELETS, expectation, heap_flags, run,  # noqa: E402
                     without_callers)
from hot_programs import is_hot, run_hot  # noqa: E402

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "examples" / "lox" / "programs"
# They test the book's own limits and its unfinished interpreters, or expect nothing.
UNFIT_FOLDERS = {"benchmark", "limit", "scanning", "expressions"}
MODES = {
    "plain": [],
    "plain_stress": ["--heap=stress"],
    "off": ["--jit=off"],
    "default": [],
    "background": [f"--jit={TINY}"],
    "eager": [f"--jit={EAGER}"],
    "failing_guards": [f"--jit={TIER1},fail_guards=7"],
    "tracelets": [f"--jit={TRACELETS}", "--heap=eden=16K,restless"],
    "all_tiers": [f"--jit={TRACELETS},threshold=8,function_threshold=8,bridge_threshold=4,"
                  "tier2_threshold=50"],
    "checked_hints": [f"--jit={TIER1},check"],
    "short_traces": [f"--jit={TIER1},trace_limit=30"],
    "small_nursery": ["--jit=sync,verify,threshold=30,function_threshold=30,bridge_threshold=10,"
                      "budget=100,tier2_threshold=100", "--heap=eden=16K,verify,restless"],
    "stress": [f"--jit={TIER1}", "--heap=stress"],
    "verified_stress": [f"--jit={EAGER}", "--heap=stress,verify"],
}


def programs(book):
    if book:
        return [path for path in sorted((book / "test").rglob("*.lox"))
                if path.parent.name not in UNFIT_FOLDERS]
    return [*sorted((HERE / "programs").glob("*.lox")), *sorted(SAMPLES.glob("*.lox"))]


def is_skipped(program, mode):
    if program.name.startswith("long_"):
        return mode not in ("default", "background")
    if (is_hot(program) or program.parent == SAMPLES) and mode == "verified_stress":
        return True  # It takes half a millisecond for each call and each round.
    return program.name.startswith("big_") and mode.endswith(("stress", "nursery"))


def passes(program, build, mode):
    source = program.read_text(encoding="utf-8")
    command = [build, *MODES[mode], *heap_flags(source)]
    wanted = expectation(source)
    if is_hot(program) and not mode.startswith(("plain", "off")):
        got = run_hot(run, command, program, has_budget=mode == "default")
    else:
        got = run([*command, program])
    if without_callers(got) != wanted:
        print(f"FAILED: {shlex.join([*command, str(program)])}", f"wanted {wanted}",
              f"got    {got}", sep="\n  ", flush=True)
    return without_callers(got) == wanted


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("interpreter", help="weft-lox; weft-lox-plain must be beside it")
    parser.add_argument("--book", type=Path, metavar="CHECKOUT")
    parser.add_argument("--mode", action="append", choices=MODES, help="the default is all")
    arguments = parser.parse_args()

    failed = False
    for mode in arguments.mode or MODES:
        build = arguments.interpreter + ("-plain" if mode.startswith("plain") else "")
        results = [passes(program, build, mode)
                   for program in programs(arguments.book) if not is_skipped(program, mode)]
        print(f"{mode}: {sum(results)} of {len(results)} programs passed", flush=True)
        failed |= not results or not all(results)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
