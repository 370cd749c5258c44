"""Finds receivers and arguments on which each method of the kernel succeeds, by trying samples."""

import itertools
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from kernel_samples import (ANYTHING, ARGUMENTS, ENDS_THE_PROCESS, HUGE, NUMBERS, RECEIVERS,
                            SIGNALLING, SPECIAL, first_match)
from kernel_source import KERNEL_CLASSES, Classes, Method, braces
from process import run

PRELUDE = (Path(__file__).parent / "kernel_prelude.st").read_text(encoding="utf-8")
MOST_RECEIVERS = 3  # For each method.
MOST_CANDIDATES = 100  # For each receiver.


class Case(NamedTuple):
    method: Method
    samples: tuple  # The receiver, then the arguments.
    is_repeatable: bool  # Whether it succeeds again on the same objects.


def signalled_by(method):
    return first_match(SIGNALLING, str(method))


def ask(interpreter, samples, question):
    blocks = braces(f"[ :n :key | {each} ]" for each in samples)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".st") as file:
        file.write(f"{PRELUDE}Probe samples: {blocks}.\n{question}")
        file.flush()
        outcome = run([interpreter, file.name])
    assert outcome.code == 0, outcome.stderr[-2000:]
    return outcome.stdout.decode().split("\f")


class Finder:
    def __init__(self, interpreter):
        self.interpreter = interpreter
        self.classes = Classes(PRELUDE)
        listing, classes = ask(interpreter, RECEIVERS, f"Probe list: {braces(KERNEL_CLASSES)}")
        # The VM says which methods there are, so one whose heading was misread is not lost.
        self.methods = [self.classes.methods[tuple(line.split("\t"))]
                        for line in listing.splitlines()]
        self.class_of = dict(zip(RECEIVERS, classes.splitlines()))

    def receivers(self, method):
        """The first, and then a choice that differs from method to method."""
        name = method.holder.removesuffix(" class")
        usual = {name: method.holder} if name != method.holder else {}
        heirs = {each: f"{each} class" for each in KERNEL_CLASSES if each != "WeakArray"}
        found = [sample for sample, cls in (self.class_of | usual | heirs).items()
                 if self.classes.lookup(cls, method.selector) == method] or [f"{name} new"]
        # Any other method might count up to a huge receiver.
        takes_huge = method.is_primitive or "other" in method.parameters
        others = [each for each in found[1:]
                  if (usual or each not in heirs) and (takes_huge or each not in HUGE)]
        return [found[0], *Random(str(method)).sample(others, len(others))]

    def arguments(self, name, receiver):
        if name != "other":
            return first_match(ARGUMENTS, name) or ANYTHING
        cls = self.class_of.get(receiver)
        alike = [sample for sample in RECEIVERS if self.class_of[sample] == cls]
        return NUMBERS if receiver in NUMBERS else alike or ANYTHING

    def candidates(self, method, receiver, is_desperate):
        choices = [self.arguments(name, receiver) + ANYTHING * is_desperate
                   for name in method.parameters]
        random = Random(f"{method} {receiver}")
        return list(dict.fromkeys((receiver, *map(random.choice, choices))
                                  for _ in range(MOST_CANDIDATES)))

    def successes(self, trials):
        """A trial is a method with candidates, of which the first that succeeds makes a case."""
        samples = list({sample: None for _, candidates in trials
                        for sample in itertools.chain(*candidates)})
        numbers = {sample: str(number) for number, sample in enumerate(samples, 1)}
        question = ""
        for method, candidates in trials:
            rows = ") (".join(" ".join(map(numbers.get, each)) for each in candidates)
            question += (f"Probe try: #{method.selector} on: #(({rows}))"
                         f" expecting: {signalled_by(method) or 'nil'}.\n")
        answers = ask(self.interpreter, samples, question)[1:]
        for (method, candidates), answer in zip(trials, answers):
            index, is_repeatable = answer.split()[:2]
            if index != "0":
                yield Case(method, candidates[int(index) - 1], is_repeatable == "true")

    def trials(self, method, is_desperate):
        if str(method) in SPECIAL:
            return [(method, [tuple(SPECIAL[str(method)])])]
        return [(method, self.candidates(method, receiver, is_desperate))
                for receiver in self.receivers(method)[:None if is_desperate else 8]]

    def cases(self, methods):
        """For each method a list, which is empty if no candidate has succeeded."""
        found = {method: [] for method in methods}
        for method in methods:
            if str(method) in ENDS_THE_PROCESS:
                found[method] = [Case(method, self.trials(method, False)[0][1][0], False)]
        for is_desperate in False, True:
            for case in self.successes([trial for method in methods if not found[method]
                                        for trial in self.trials(method, is_desperate)]):
                found[case.method].append(case)
        return {method: cases[:MOST_RECEIVERS] for method, cases in found.items()}
