"""Sends every method of the kernel twice in a compiled loop, and compares with the plain build.

The receivers and arguments are new in each round: made in the trace, or made before the loop and
never touched. A method fails if no sample makes it succeed, or if no round of one of its loops
stays in compiled code from start to end.

usage: check_kernel.py PLAIN_INTERPRETER INTERPRETER [CLASS...]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from kernel_cases import PRELUDE, Case, Finder, signalled_by
from kernel_samples import ENDS_THE_PROCESS, VARYING
from kernel_source import braces, send
from process import run
from traces import compiled_rounds

PLAIN, INTERPRETER = sys.argv[1:3]
HOT = "sync,budget=100,tier=1,threshold=2,function_threshold=200,bridge_threshold=2"
LOOPS_IN_A_PROCESS = 250
# The way through a hash table differs from round to round, so its bridges may need more rounds.
ROUNDS = [8, 80]


class Loop(NamedTuple):
    case: Case
    makes_its_objects: bool

    def __str__(self):
        method, (receiver, *arguments), _ = self.case
        return (f"{method}, as {send(receiver, method.selector, arguments)},"
                f" on objects made {'in' if self.makes_its_objects else 'before'} the loop")

    def definition(self, name):
        method, samples, is_repeatable = self.case
        variables = [f"v{place}" for place in range(len(samples))]
        temporaries = f"| key first second {' '.join(variables)} |"
        make = "key := Point new. " + "".join(
            f"{variable} := {sample}. " for variable, sample in zip(variables, samples))
        fetch = "".join(f"{variable} := (made at: n) at: {place}. "
                        for place, variable in enumerate(variables, 1))
        call = send(variables[0], method.selector, variables[1:])
        if str(method) in ENDS_THE_PROCESS:
            call = f"n = rounds ifTrue: [ {call} ]"
        elif signalled := signalled_by(method):
            call = f"[ {call} ] on: {signalled} do: [ :e | e ]"
        elif method.selector in VARYING:
            call = f"({call}) class"
        before = "" if self.makes_its_objects else (
            f"made := (1 to: rounds) collect: [ :n | {temporaries} {make}{braces(variables)} ].")
        return f"""{name} = ( run: rounds = ( | made | {before}
            1 to: rounds do: [ :n | {temporaries} {make if self.makes_its_objects else fetch}
              first := {call}. {"" if is_repeatable else make} second := {call}.
              Probe keep: {braces(["first", "second", *variables])} round: n ] ) )\n"""


def loops_of(cases):
    """A case that cannot be repeated needs new objects between its two sends."""
    return [Loop(case, makes_its_objects) for number, case in enumerate(cases)
            for makes_its_objects in ([True] if not case.is_repeatable else
                                      [True, False] if number == 0 else [number % 2 == 0])]


def outputs(command):
    """One for each loop that was reached. The last says how the process ended."""
    outcome = run(command, stderr=subprocess.STDOUT)
    return f"{outcome.stdout.decode(errors='replace')}exit code {outcome.code}".split("\f")


def first_difference(wanted, got):
    start = max(len(os.path.commonprefix([wanted, got])) - 60, 0)
    return f"\n  plain: {wanted[start:start + 200]!r}\n  JIT:   {got[start:start + 200]!r}"


def faults_among(loops, rounds=ROUNDS):
    with tempfile.TemporaryDirectory() as folder:
        program, log = Path(folder) / "loops.st", Path(folder) / "log"
        program.write_text(PRELUDE + "".join(
            f"{loop.definition(f'Loop{number}')}Probe run: Loop{number} rounds: {rounds[0]}.\n"
            for number, loop in enumerate(loops)), encoding="utf-8")
        plain = outputs([PLAIN, program])
        jit = outputs([INTERPRETER, f"--jit={HOT},log={log}", program])
        compiled = compiled_rounds(log)

    cold = []
    for number, (loop, wanted, got) in enumerate(zip(loops, plain, jit)):
        has_ended = number == len(plain) - 1
        if got != wanted:
            yield f"{loop}{first_difference(wanted, got)}"
        elif "\nunexpected " in wanted or has_ended != (str(loop.case.method) in ENDS_THE_PROCESS):
            yield f"{loop}\n  goes wrong in the plain build: {wanted[:200]!r}"
        elif compiled[f"Loop{number}>>run:"] < 1:
            cold.append(loop)
    if cold and rounds[1:]:
        yield from faults_among(cold, rounds[1:])
    elif cold:
        yield from (f"{loop}\n  no round stayed in compiled code" for loop in cold)
    if unreached := loops[min(len(plain), len(jit)):]:
        yield from faults_among(unreached, rounds)
    elif plain[len(loops):] != jit[len(loops):]:
        yield f"after the last loop{first_difference(plain[-1], jit[-1])}"


def main():
    finder = Finder(PLAIN)
    found = finder.cases([method for method in finder.methods
                          if method.holder.split()[0] in sys.argv[3:] or not sys.argv[3:]])
    faults = [f"no send of {method} succeeds; add to kernel_samples.py"
              for method, cases in found.items() if not cases]
    loops = [loop for cases in found.values() for loop in loops_of(cases)]
    loops.sort(key=lambda loop: str(loop.case.method) in ENDS_THE_PROCESS)
    for start in range(0, len(loops), LOOPS_IN_A_PROCESS):
        faults += faults_among(loops[start:start + LOOPS_IN_A_PROCESS])
    for fault in faults[:40]:
        print(f"FAILED: {fault}")
    print(f"{len(found)} methods, {len(loops)} loops, {len(faults)} faults")
    return 0 if loops and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
