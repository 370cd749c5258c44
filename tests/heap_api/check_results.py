"""Compares the loop of each case with the plain build. One fails too if no round ran compiled.

usage: check_results.py PLAIN_PROGRAM PROGRAM
"""

import subprocess
import sys

from process import environment

PLAIN, PROGRAM = sys.argv[1:3]
HOT = "sync,verify,budget=100,threshold=2,bridge_threshold=1"
# The options of the JIT and of the heap, and which of the loops run. Tier 2 is slow to compile.
MODES = [
    (f"{HOT},tier=1", "eden=1M", []),
    (f"{HOT},tier=1,check", "eden=16K,verify", []),
    (f"{HOT},tier=1,fail_guards=300", "eden=16K", []),
    ("sync,verify,budget=100,tracelet_threshold=1,tier=1", "eden=16K", []),
    (f"{HOT},tier2_threshold=8", "eden=16K", ["4", "0"]),
]


def loops(program, jit, heap, selection):
    """By name, the digest and the number of compiled rounds; and how the process ended."""
    done = subprocess.run([program, *selection], capture_output=True, text=True, errors="replace",
                          env={**environment(jit), "WEFT_HEAP": heap})
    rows = {name: (digest, int(compiled))
            for name, digest, compiled in map(str.split, done.stdout.splitlines())}
    if done.returncode != 0 or not rows:
        return rows, [f"{program} ends with {done.returncode} after"
                      f" {[None, *rows][-1]}: {done.stderr[:1000]}"]
    return rows, []


def faults_in(mode, wanted):
    got, faults = loops(PROGRAM, *mode)
    for name, (digest, compiled) in got.items():
        if digest != wanted[name][0]:
            faults.append(f"{name} differs from the plain build")
        elif compiled < 1:
            faults.append(f"{name} had no round in compiled code")
    print(f"WEFT_JIT={mode[0]} WEFT_HEAP={mode[1]}: {len(got)} loops, {len(faults)} faults")
    return faults


def main():
    wanted, faults = loops(PLAIN, "", "", [])
    faults_by_mode = [faults] if faults else (faults_in(mode, wanted) for mode in MODES)
    has_failed = False
    for faults in faults_by_mode:
        for fault in faults:
            has_failed = True
            print(f"FAILED: {fault}")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
