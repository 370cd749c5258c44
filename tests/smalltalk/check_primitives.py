"""Calls every primitive that the VM has with wrong types, extreme values and forwarded objects.

None may crash. Each call must have the same outcome with the JIT off and on, and the same for a
forwarder as for its target.

usage: check_primitives.py INTERPRETER [CLASS...]
"""

import itertools
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from kernel_samples import VARYING
from kernel_source import KERNEL_CLASSES, braces, send
from process import run

INTERPRETER = sys.argv[1]
PRELUDE = (Path(__file__).parent / "primitives_prelude.st").read_text(encoding="utf-8")

# Each is an expression, so that every call gets new objects.
IMMEDIATES = ["nil", "true", "false", "$a", "(Character value: 1114111)",
              *map(str, [0, 1, -1, 2, 37, 64, -64, 2**31, 2**32 + 97, 2**60 - 1, -2**60])]
PERMANENT = ["0.0", "-0.0", "1.5", "-1.0e308", "5.0e-324", "Double PositiveInfinity", "-1.0 sqrt",
             "#size", "#objectSize", "#at:", "#'→'", "system", "Point", "Point class", "Stack",
             "WeakArray", "Ephemeron", "Integer", "String", "Character", "Double", "Layer",
             "Tracing", "Object"]
METHODS = ["Point methods first", "Point partialMethods first", "Object methods first"]
OBJECTS = ["(1 << 60)", "(-1 << 63)", "(1 << 1100)", "('' + '')", "('-1' + '2')", "('é' + '→')",
           "{}", "{ 1 }", "{ $a. $→ }", "{ Tracing }", "{ Point new }", "(Array new: 300)",
           "(Stack new: 1)", "(WeakArray new: 1)", "(Ephemeron key: 1 value: 2)", "Point new",
           "[ 0 ]", "[ :a | a ]", "[ :a :b | b ]", "[ :a :b :c | c ]", "[ :a :b :c :d | d ]",
           "Point new escaped", "Point partialMethods first"]
FORWARDED = {f"(Probe forward: {each})": each for each in OBJECTS} | {
    "{ Probe forward: Point new }": "{ Point new }"}
SAMPLES = list(dict.fromkeys([*IMMEDIATES, *PERMANENT, *METHODS, *OBJECTS, *FORWARDED]))

# While one argument varies, the others are acceptable, so that its checks are reached. 1 is the
# default.
ACCEPTABLE = {
    "elementsForwardIdentityTo:copyHash:": ["{ Point new }", "true"],
    "global:put:": ["#size", "1"],
    "invokeOn:with:": ["Point new", "{}"],
    "perform:withArguments:": ["#at:", "{ 1 }"],
    "perform:withArguments:inSuperclass:": ["#objectSize", "{}", "Object"],
    "with:do:": ["{ Tracing }", "[ 0 ]"],
    "without:do:": ["{ Tracing }", "[ 0 ]"],
}
HASHING = {"hashcode", "identityHash"}
ENDING = {"exit:", "abort:"}
ENDED = "the process ends"
CONSTANT_CASES = 8  # For each primitive.
HOT = "sync,budget=100,threshold=2,function_threshold=2,bridge_threshold=2,trace_limit=300"


class Primitive(NamedTuple):
    holder: str
    selector: str
    receivers: list

    def arity(self):
        return self.selector.count(":") or int(not self.selector[0].isalpha())

    def send(self, case):
        return send(case[0], self.selector, case[1:])

    def cases(self):
        """Every sample stands in every place."""
        random = Random(self.selector)
        usual = ACCEPTABLE.get(self.selector, ["1"] * self.arity())
        cases = [(receiver, *usual) for receiver in self.receivers]
        for place, sample in itertools.product(range(self.arity()), SAMPLES):
            for receiver in random.sample(self.receivers, min(len(self.receivers), 2)):
                cases.append((receiver, *usual[:place], sample, *usual[place + 1:]))
        if self.arity() == 1 and len(self.receivers) < 30:  # It takes two extremes to overflow.
            cases += itertools.product(self.receivers, self.receivers)
        return list(dict.fromkeys([*cases, *map(followed, cases)]))


def followed(case):
    return tuple(FORWARDED.get(each, each) for each in case)


def execute(text, jit):
    samples = braces(f"[ {each} ]" for each in SAMPLES)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".st") as file:
        file.write(f"{PRELUDE}Probe samples: {samples}.\n{text}")
        file.flush()
        outcome = run([INTERPRETER, "--heap=max=64M", f"--jit={jit}", file.name])
    return (outcome.stdout.decode().replace(file.name, ""), outcome.stderr.replace(file.name, ""),
            outcome.code)


def list_primitives():
    listing, errors, _ = execute(f"Probe list: {braces(KERNEL_CLASSES)}", "off")
    assert not errors, errors
    for line in listing.splitlines():
        holder, selector, indices = line.split("\t")
        assert indices, f"no sample can receive {holder}>>{selector}"
        yield Primitive(holder, selector, [SAMPLES[int(index) - 1] for index in indices.split()])


def program(calls):
    """One site meets all the cases of a primitive as variables. A constant case has a site of its
    own, where the optimizer knows the values."""
    text = ""
    for (primitive, is_constant), group in itertools.groupby(calls, lambda call: call[:2]):
        cases = [case for _, _, case in group]
        text += f"Probe showsValues: {str(primitive.selector not in VARYING).lower()}.\n"
        if is_constant:
            text += "".join(f"Probe repeat: [ {primitive.send(case)} ].\n" for case in cases)
            continue
        site = primitive.send([f"case at: {place + 1}" for place in range(len(cases[0]))])
        indices = (" ".join(str(SAMPLES.index(each) + 1) for each in case) for case in cases)
        text += f"Probe cases: #(({') ('.join(indices)})) site: [ :case | {site} ].\n"
    return text


def outcomes_of(calls, jit):
    """A call may end the process. Then another goes on with the next."""
    outcomes = []
    while len(outcomes) < len(calls):
        output, errors, code = execute(program(calls[len(outcomes):]), jit)
        *finished, rest = output.split("\f")
        outcomes += finished
        if len(outcomes) < len(calls):
            outcomes.append(f"{ENDED} with {code}: {rest}" + errors.partition("\n")[0])
    return outcomes


def faults_among(primitives):
    calls = []
    for primitive in primitives:
        cases = primitive.cases()
        chosen = Random(primitive.selector).sample(cases, min(len(cases), CONSTANT_CASES))
        calls += [(primitive, False, case) for case in cases]
        calls += [(primitive, True, case) for case in chosen]
    # LLVM has its own ideas of extreme numbers, but is too slow for all else.
    tier = "tier2_threshold=300" if primitives[0].holder in ("Number", "Integer") else "tier=1"
    cold, hot = outcomes_of(calls, "off"), outcomes_of(calls, f"{HOT},{tier}")
    print(f"{primitives[0].holder}: {len(primitives)} primitives, {len(calls)} cases", flush=True)

    by_text = {primitive.send(case): outcome for (primitive, _, case), outcome in zip(calls, cold)}
    for (primitive, _, case), wanted, got in zip(calls, cold, hot):
        text, plain_text = primitive.send(case), primitive.send(followed(case))
        may_end = primitive.selector in ENDING and not wanted.startswith(f"{ENDED} with -")
        if got != wanted or (wanted.startswith(ENDED) and not may_end):
            yield f"{text}\n  JIT off: {wanted!r}\n  JIT on:  {got!r}"
        elif primitive.selector not in HASHING and by_text[text] != by_text[plain_text]:
            yield f"{text}\n  gives {by_text[text]!r}\n  and not {by_text[plain_text]!r}"
    for primitive in primitives:
        if all(outcome.startswith("error: ")
               for call, outcome in zip(calls, cold) if call[0] is primitive):
            yield f"no call of {primitive.selector} succeeds; add to SAMPLES or ACCEPTABLE"


def main():
    faults = []
    groups = [list(group) for holder, group in
              itertools.groupby(list_primitives(), lambda primitive: primitive.holder)
              if holder in (sys.argv[2:] or [holder])]
    for primitives in groups:
        faults += faults_among(primitives)
    for fault in faults[:30]:
        print(f"FAILED: {fault}")
    print(f"{sum(map(len, groups))} primitives, {len(faults)} faults")
    return 0 if groups and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
