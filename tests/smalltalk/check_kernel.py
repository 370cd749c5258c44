"""Sends every method of the kernel twice in a compiled loop, and compares with the plain build.

The receivers and arguments are new in each round: made in the trace, or made before the loop and
never touched. A method fails if no sample makes it succeed, or if no round of one of its loops
stays in compiled code from start to end.

By default a method gets one loop. With --all it gets up to three receivers, and both kinds of loop.
The clashes are sent from a .som file. No method may name a selector or a class that is absent.

usage: check_kernel.py PLAIN_INTERPRETER INTERPRETER [--all] [--jit=MORE] [--heap=LIST] [CLASS...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from kernel_cases import PRELUDE, SCRIPT, Case, Finder, ends_the_process, signalled_by
from kernel_names import faults_of_names
from kernel_samples import INNER, LEFT_OUT, VARYING
from kernel_source import DIALECTS, END, Classes, braces, execute, send
from traces import compiled_rounds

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
        make = "key := Spot new. " + "".join(
            f"{variable} := {sample}. " for variable, sample in zip(variables, samples))
        fetch = "".join(f"{variable} := (made at: n) at: {place}. "
                        for place, variable in enumerate(variables, 1))
        call = send(variables[0], method.selector, variables[1:])
        if ends_the_process(method):
            call = f"n = rounds ifTrue: [ {call} ]"
        elif signalled := signalled_by(method):
            call = f"[ {call} ] on: {signalled} do: [ :e | e ]"
        elif VARYING.fullmatch(str(method)):
            call = f"({call}) class"
        before = "" if self.makes_its_objects else (
            f"made := (1 to: rounds) collect: [ :n | {temporaries} {make}{braces(variables)} ].")
        return f"""{name} = ( run: rounds = ( | made | {before}
            1 to: rounds do: [ :n | {temporaries} {make if self.makes_its_objects else fetch}
              first := {call}. {"" if is_repeatable else make} second := {call}.
              Probe keep: {braces(["first", "second", *variables])} round: n ] ) )\n"""


def loops_of(cases):
    """A case that cannot be repeated needs new objects between its two sends."""
    def kinds(number, case):
        if not case.is_repeatable:
            return [True]
        if OPTIONS.all and number == 0:
            return [True, False]
        return [(number + len(case.method.selector)) % 2 == 0]

    return [Loop(case, kind) for number, case in enumerate(cases) for kind in kinds(number, case)]


def outputs(command, program):
    """One for each loop that was reached. The last says how the process ended."""
    outcome = execute(command, PRELUDE, SCRIPT, program, stderr=subprocess.STDOUT)
    text = outcome.stdout.decode(errors="replace")
    return f"{text}{outcome.stderr} exit code {outcome.code}".split(END)


def first_difference(wanted, got):
    start = max(len(os.path.commonprefix([wanted, got])) - 60, 0)
    return f"\n  plain: {wanted[start:start + 200]!r}\n  JIT:   {got[start:start + 200]!r}"


def faults_among(loops, rounds=ROUNDS):
    program = f"loops{loops[0].case.method.dialect}", "".join(
        f"{loop.definition(f'Loop{number}')}Probe run: Loop{number} rounds: {rounds[0]}.\n"
        for number, loop in enumerate(loops))
    plain = outputs([OPTIONS.plain], program)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        jit = outputs([OPTIONS.interpreter, f"--jit={HOT},log={log},{OPTIONS.jit}",
                       f"--heap={OPTIONS.heap}"], program)
        compiled = compiled_rounds(log)

    cold = []
    for number, (loop, wanted, got) in enumerate(zip(loops, plain, jit)):
        has_ended = number == len(plain) - 1
        if got != wanted:
            yield f"{loop}{first_difference(wanted, got)}"
        elif "␟unexpected " in wanted or has_ended != ends_the_process(loop.case.method):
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
    classes = Classes(OPTIONS.plain, PRELUDE)
    faults = faults_of_names(classes)
    for dialect in DIALECTS:
        methods = [method for method in classes.kernel_methods() if method.dialect == dialect
                   and not any(each.fullmatch(f"{method.file} {method}")
                               for each in (LEFT_OUT, INNER))
                   and (method.holder.split()[0] in OPTIONS.classes or not OPTIONS.classes)]
        found = Finder(OPTIONS.plain, classes, dialect).cases(methods, 3 if OPTIONS.all else 1)
        faults += [f"no send of {method} succeeds; add to kernel_samples.py"
                   for method, cases in found.items() if not cases]
        loops = [loop for cases in found.values() for loop in loops_of(cases)]
        loops.sort(key=lambda loop: ends_the_process(loop.case.method))
        for start in range(0, len(loops), LOOPS_IN_A_PROCESS):
            faults += faults_among(loops[start:start + LOOPS_IN_A_PROCESS])
        print(f"{dialect}: {len(methods)} methods, {len(loops)} loops", flush=True)
        if not loops and not OPTIONS.classes:
            faults.append(f"no method was sent from a {dialect} file")
    for fault in faults[:400]:
        print(f"FAILED: {fault}")
    return 1 if faults else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("plain")
    parser.add_argument("interpreter")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--jit", default="")
    parser.add_argument("--heap", default="")
    parser.add_argument("classes", nargs="*")
    OPTIONS = parser.parse_intermixed_args()
    sys.exit(main())
