"""Finds the trace, the tier and the optimizer pass that make a Weft program go wrong.

A run is wrong if its stdout or its exit status differs from that of a run with the JIT off. Put the
options under which it goes wrong into WEFT_JIT.
"""

import itertools
import json
import re
import shlex
import tempfile
from pathlib import Path
from typing import Any, Iterable

from runs import Failure, Outcome, Runner, argument_parser, jit_variable, parse_arguments


def disabling(passes: Iterable[str]) -> list[str]:
    return [f"disable={name}" for name in passes]


def show(label: str, text: str) -> None:
    print(f"{label:10}" + text.rstrip().replace("\n", "\n" + " " * 10), flush=True)


def difference(right: Outcome, wrong: Outcome) -> str:
    if wrong.status != right.status:
        return f"With the JIT it {wrong.ending()}; without, it {right.ending()}."
    pairs = itertools.zip_longest(right.stdout.splitlines(True), wrong.stdout.splitlines(True))
    number, pair = next((i, pair) for i, pair in enumerate(pairs, 1) if pair[0] != pair[1])
    wanted, got = ("missing" if line is None else repr(line.decode(errors="replace")[:200])
                   for line in pair)
    return f"Line {number} of the output is {got} with the JIT, and {wanted} without."


class Bisection:
    def __init__(self, runner: Runner, command: list[str]) -> None:
        self.runner = runner
        self.command = command
        self.right = runner.right_outcome(command)
        self.passes = self.list_passes()

    def list_passes(self) -> list[str]:
        listing = self.runner.run(self.command, "help").stdout.decode(errors="replace")
        if match := re.search(r"^Passes: (.*)", listing, re.MULTILINE):
            return match[1].split(", ")
        raise Failure(f"the command starts no JIT of Weft's. It {self.right.ending()}\n"
                      f"{self.right.stderr.decode(errors='replace')[-1000:]}".rstrip())

    def run(self, *options: str) -> Outcome:
        return self.runner.run(self.command, "sync", *options)

    def is_wrong(self, *options: str) -> bool:
        return not self.run(*options).agrees_with(self.right)

    def first_wrong_trace(self) -> int:
        """A number whose trace turns a right run into a wrong one."""
        right, wrong = 0, 1
        while not self.is_wrong(f"last_trace={wrong}"):
            right, wrong = wrong, 2 * wrong
            if wrong > 1 << 24:
                raise Failure("the program goes wrong in some runs only, even with `sync`")
        while right + 1 < wrong:
            middle = (right + wrong) // 2
            if self.is_wrong(f"last_trace={middle}"):
                wrong = middle
            else:
                right = middle
        return wrong

    def place_of(self, trace: int) -> str:
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder) / "log.jsonl"
            self.run(f"last_trace={trace}", f"log={log}")
            text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        # A crash may have cut off the last record.
        records: list[dict[str, Any]] = [json.loads(line) for line in text.split("\n")[:-1]]
        for record in records:
            if record["event"] in ("trace", "abort") and record["trace"] == trace:
                bridge = f"a bridge of trace {record['parent']}, " if "parent" in record else ""
                return f"{bridge}at {record['guest']}"
        return "which is not in the log: the run ended while it was recorded"

    def needed_passes(self, options: list[str]) -> list[str]:
        """Disables every pass that the fault can do without, and answers the rest."""
        if self.is_wrong(*options, *disabling(self.passes)):
            return []
        spared: list[str] = []
        for name in self.passes:
            if self.is_wrong(*options, *disabling([*spared, name])):
                spared.append(name)
        return [name for name in self.passes if name not in spared]

    def complaint(self, options: list[str], checker: str) -> str:
        """What the option `checker` adds to stderr, if it ends the run."""
        outcome = self.run(*options, checker)
        known = {*self.right.stderr.splitlines(), *self.run(*options).stderr.splitlines()}
        lines = [line for line in outcome.stderr.splitlines() if line not in known]
        return b"\n".join(lines[:12]).decode(errors="replace") if outcome.status != 0 else ""


def main() -> None:
    arguments, command = parse_arguments(argument_parser("[OPTION...] -- COMMAND...", __doc__))
    bisection = Bisection(Runner(arguments), command)
    outcome = bisection.run()
    if outcome.agrees_with(bisection.right):
        raise Failure("with `sync`, the result is the same as with the JIT off. "
                      "Try budget=100 and lower thresholds in WEFT_JIT")
    show("symptom", difference(bisection.right, outcome))

    trace = bisection.first_wrong_trace()
    options = [f"last_trace={trace}"]
    show("trace", f"{trace}, {bisection.place_of(trace)}")

    if bisection.is_wrong(*options, "tier=1"):
        options.append("tier=1")
        show("tier", "1")
    else:
        show("tier", "2; tier 1 alone is right")

    needed = bisection.needed_passes(options)
    show("pass", ", ".join(needed) or "none: it goes wrong without the optimizer too")
    for checker in "check", "verify":
        if complaint := bisection.complaint(options, checker):
            show(checker, complaint)

    variable = shlex.quote(jit_variable("sync", *options))
    show("repeat", f"WEFT_JIT={variable} {shlex.join(command)}")
