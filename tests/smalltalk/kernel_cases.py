"""Finds receivers and arguments on which each method of the kernel succeeds, by trying samples."""

import functools
import itertools
import re
from random import Random
from typing import NamedTuple

from kernel_samples import (ANYTHING, ARGUMENTS, ENDS_THE_PROCESS, HUGE, NUMBERS, RECEIVERS,
                            SHARED, SIGNALLING, SPECIAL, first_match)
from kernel_source import END, Method, braces, execute, prelude

PRELUDE = prelude("kernel_prelude.st")
SCRIPT = "script.st", "3 + 4"  # For the methods that read a file.


class Case(NamedTuple):
    method: Method
    samples: tuple  # The receiver, then the arguments.
    is_repeatable: bool  # Whether it succeeds again on the same objects.


class Effort(NamedTuple):
    receivers: int
    candidates: int  # For each receiver.
    takes_anything: bool  # Whatever the name of the parameter.


@functools.cache
def signalled_by(method):
    body = " ".join(method.source.partition("= (")[2].split()[:-1])
    for text, (pattern, name) in itertools.product([str(method), body], SIGNALLING.items()):
        if match := re.fullmatch(pattern, text):
            return match.expand(name)
    return None


def ends_the_process(method):
    return bool(ENDS_THE_PROCESS.fullmatch(str(method)))


class Finder:
    """For the methods of one dialect. The samples are written in that dialect too."""

    def __init__(self, interpreter, classes, dialect):
        self.interpreter, self.classes, self.dialect = interpreter, classes, dialect
        answer = self.ask(RECEIVERS, "Probe list")
        assert answer.code == 0, answer.stderr
        self.class_of = dict(zip(RECEIVERS, answer.stdout.decode().splitlines()))
        self.heirs = {name: f"{name} class" for name in classes.kernel_names if name != "WeakArray"}
        self.instances = {}
        for sample, cls in (self.class_of | self.heirs).items():
            for ancestor in classes.ancestry(cls):
                self.instances.setdefault(ancestor, {})[sample] = cls

    def ask(self, samples, question):
        blocks = braces(f"[ :n :key | {each} ]" for each in samples)
        text = (f"Probe samples: {blocks} performer: [ :receiver :selector :arguments |"
                f" receiver perform: selector withArguments: arguments ].\n{question}")
        return execute([self.interpreter, "--heap=max=256M"], PRELUDE, SCRIPT,
                       (f"question{self.dialect}", text))

    def receivers(self, method):
        """The first, and then a choice that differs from method to method."""
        name = method.holder.removesuffix(" class")
        if name != method.holder:
            unfit = ()
        elif name in ("Object", "ProtoObject"):
            unfit = {*self.heirs, *SHARED}
        else:
            unfit = self.heirs
        found = [sample for sample, cls in self.instances.get(method.holder, {}).items()
                 if sample not in unfit
                 and self.classes.lookup(cls, method.selector, self.dialect) == method]
        first = name if name in found else next(iter(found), f"{name} new")
        # Any other method might count up to a huge receiver.
        takes_huge = method.is_primitive or "other" in method.parameters
        others = [each for each in found if each != first and (takes_huge or each not in HUGE)]
        return [first, *Random(str(method)).sample(others, len(others))]

    def arguments(self, name, receiver):
        if name != "other":
            return first_match(ARGUMENTS, name) or ANYTHING
        cls = self.class_of.get(receiver)
        alike = [sample for sample in RECEIVERS if self.class_of[sample] == cls]
        return NUMBERS if receiver in NUMBERS else alike or ANYTHING

    def candidates(self, method, receiver, effort):
        choices = [self.arguments(name, receiver) + ANYTHING * effort.takes_anything
                   for name in method.parameters]
        random = Random(f"{method} {receiver}")
        return list(dict.fromkeys((receiver, *map(random.choice, choices))
                                  for _ in range(effort.candidates if choices else 1)))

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
        outcome = self.ask(samples, question)
        answers = outcome.stdout.decode().split(END)[:-1]
        assert len(answers) == len(trials), "{} on {[0]}: {}".format(
            *trials[len(answers)], outcome.stderr[-1000:])
        for (method, candidates), answer in zip(trials, answers):
            index, is_repeatable = answer.rpartition("␟")[2].split()
            if index != "0":
                yield Case(method, candidates[int(index) - 1], is_repeatable == "true")

    def trials(self, method, effort):
        if special := first_match(SPECIAL, str(method)):
            return [(method, [tuple(special)])]
        return [(method, self.candidates(method, receiver, effort))
                for receiver in self.receivers(method)[:effort.receivers]]

    def cases(self, methods, most):
        """For each method a list, which is empty if no candidate has succeeded."""
        efforts = [Effort(2 * most, 20, False), Effort(1000, 20, False), Effort(20, 200, True)]
        found = {method: [] for method in methods}
        for method in filter(ends_the_process, methods):
            found[method] = [Case(method, self.trials(method, efforts[0])[0][1][0], False)]
        for effort in efforts:
            for case in self.successes([trial for method in methods if not found[method]
                                        for trial in self.trials(method, effort)]):
                found[case.method].append(case)
        return {method: cases[:most] for method, cases in found.items()}
