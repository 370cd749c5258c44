"""Calls every primitive that the VM has with wrong types, extreme values and forwarded objects.

None may crash. Each call must have the same outcome with the JIT off and on, and the same for a
forwarder as for its target. The clashes are sent from a .som file. Each process works in a
temporary folder, and no sample names a path outside it.

usage: check_primitives.py INTERPRETER [CLASS...]
"""

import itertools
import sys
from random import Random
from typing import NamedTuple

from kernel_samples import VARYING
from kernel_source import DIALECTS, END, Classes, Method, braces, execute, prelude, send

INTERPRETER = sys.argv[1]
PRELUDE = prelude("primitives_prelude.st")

# Each is an expression, so that every call gets new objects.
IMMEDIATES = ["nil", "true", "false", "$a", "(Character value: 1114111)",
              *map(str, [0, 1, -1, 2, 37, 64, -64, 2**31, 2**32 + 97, 2**60 - 1, -2**60])]
PERMANENT = ["0.0", "-0.0", "1.5", "-1.0e308", "5.0e-324", "Float infinity", "Float nan", "'ab'",
             "#size", "#objectSize", "#at:", "#'→'", "system", "Spot", "Spot class", "Pack",
             "WeakArray", "Ephemeron", "Integer", "String", "Character", "Float", "Layer",
             "Tracing", "Object", "Bytes"]
METHODS = ["Spot methods first", "Spot partialMethods first", "(ProtoObject >> #class)"]
OBJECTS = ["(1 << 60)", "(-1 << 63)", "(1 << 1100)", "(Fraction numerator: -1 denominator: 3)",
           "('' + '')", "('-1' + '2')", "('é' + '→')", "(WideString new: 1)",
           "#(195 169) asByteArray", "#(255) asByteArray",
           "(Bytes basicNew: 1)", "(Cells basicNew: 1)",
           "{}", "{ 1 }", "{ $a. $→ }", "{ Tracing }", "{ Spot new }", "(Array new: 300)",
           "(Pack new: 1)", "(WeakArray new: 1)", "(Ephemeron key: 1 value: 2)", "Spot new",
           "[ 0 ]", "[ :a | a ]", "[ :a :b | b ]", "[ :a :b :c | c ]", "[ :a :b :c :d | d ]",
           "[ :a :b :c :d :e | e ]", "Spot new escaped", "Spot partialMethods first"]
FORWARDED = {f"(Probe forward: {each})": each for each in OBJECTS} | {
    "{ Probe forward: Spot new }": "{ Spot new }"}
ARGUMENTS = list(dict.fromkeys([*IMMEDIATES, *PERMANENT, *METHODS, *OBJECTS, *FORWARDED]))
# These mean nothing special to any primitive but their own.
SPECIAL_RECEIVERS = [
    "Transcript", "ClassBuilder new", "Delay new", "Time", "DiskStore", "Symbol", "WideString",
    "ByteArray", "(Random seed: 1)", "Random basicNew",
    "Processor", "Coroutine", "Coroutine forGenerator", "([ :a | thisContext ] value: 1)",
    "(Random basicNew instVarAt: 1 put: -1; instVarAt: 2 put: -1; yourself)",
    "(Probe toRead: #(195 169 13 10 97))", "(Probe toRead: #(226 134))", "(Probe toRead: #())",
    "(Probe fileWith: #(97))", "((Probe fileWith: #(97)) close; yourself)",
    *(f"(FileHandle new number: {number} path: 'data')" for number in [-1, 2**31, 2**32 + 1, 0.5])]

# While one argument varies, the others are acceptable, so that its checks are reached. 1 is the
# default.
ACCEPTABLE = {
    "moveFrom:to:by:": ["1", "1", "0"],
    "allows:to:": ["1", "'ab'"],
    "classVarNamed:": ["#A"],
    "classVarNamed:put:": ["#A", "1"],
    "close:": ["(DiskStore open: 'data' forWriting: true)"],
    "compile:": ["'y ^ y'"],
    "define:under:elements:fields:classFields:variables:pools:":
        ["#Scratch", "Object", "1", "{}", "{}", "{}", "{}"],
    "elementsForwardIdentityTo:copyHash:": ["{ Spot new }", "true"],
    "fileIn:": ["'script.st'"],
    "findString:startingAt:": ["('-1' + '2')", "1"],
    "fromString:base:": ["('-1' + '2')", "2"],
    "global:put:": ["#size", "1"],
    "indexOfCharacter:startingAt:": ["$a", "1"],
    "invokeOn:with:": ["Spot new", "{}"],
    "open:forWriting:": ["'ab'", "true"],
    "perform:withArguments:": ["#at:", "{ 1 }"],
    "perform:withArguments:inSuperclass:": ["#objectSize", "{}", "Object"],
    "remove:": ["Probe newFolder"],
    "rename:to:": ["Probe newFolder", "'moved'"],
    "replaceFrom:to:with:startingAt:": ["1", "2", "('-1' + '2')", "1"],
    "resume:": ["(Generator basicNew instVarNamed: #block put: [ :a | a ]; yourself)"],
    "statusOf:followingLinks:": ["'script.st'", "true"],
    "storing:at:": ["$a", "1"],
    "storingAll:at:": ["'ab'", "1"],
    "transferTo:": ["nil"],
    "with:do:": ["{ Tracing }", "[ 0 ]"],
    "without:do:": ["{ Tracing }", "[ 0 ]"],
    "String>>at:put:": ["1", "$a"],
}
SAMPLES = list(dict.fromkeys([*ARGUMENTS, *SPECIAL_RECEIVERS,
                              *itertools.chain(*ACCEPTABLE.values())]))
assert not any("/" in each or ".." in each for each in SAMPLES), "it could name any file"
# The kernel must keep its methods, so these go only to the classes of the prelude.
ONLY_OWN_CLASSES = {"removeSelector:", "compile:"}
OWN_CLASSES = ["Spot", "Spot class", "Pack", "Tracing"]
# These hash their objects, or depend on the calls before them.
UNLIKE_FOR_FORWARDERS = {"hashcode", "identityHash", "open:forWriting:", "makeDirectory:",
                         "remove:", "rename:to:", "removeSelector:"}
ALWAYS_FAILING = {"SOM Object>>size", "SOM Object>>at:", "SOM Object>>at:put:",
                  "Coroutine class>>suspend"}  # The main stack has no resumer.
ENDING = {"exit:", "abort:", "abortAtHalt:"}
ENDED = "the process ends"
CONSTANT_CASES = 8  # For each primitive.
HOT = "sync,budget=100,threshold=2,function_threshold=2,bridge_threshold=2,trace_limit=300"


class Primitive(NamedTuple):
    method: Method
    receivers: list
    is_overridden: bool  # By these receivers, which still reach it as a send to super would.

    @property
    def selector(self):
        return self.method.selector

    def send(self, case):
        if not self.is_overridden:
            return send(case[0], self.selector, case[1:])
        return send(case[0], "perform:withArguments:inSuperclass:",
                    [f"#{self.selector}", braces(case[1:]), self.method.holder])

    def cases(self):
        """Every sample stands in every place."""
        random = Random(self.selector)
        arity = len(self.method.parameters)
        usual = ACCEPTABLE.get(str(self.method)) or ACCEPTABLE.get(self.selector, ["1"] * arity)
        cases = [(receiver, *usual) for receiver in self.receivers]
        for place, sample in itertools.product(range(arity), ARGUMENTS):
            for receiver in random.sample(self.receivers, min(len(self.receivers), 2)):
                cases.append((receiver, *usual[:place], sample, *usual[place + 1:]))
        if arity == 1 and len(self.receivers) < 30:  # It takes two extremes to overflow.
            cases += itertools.product(self.receivers, self.receivers)
        return list(dict.fromkeys([*cases, *map(followed, cases)]))


def followed(case):
    return tuple(FORWARDED.get(each, each) for each in case)


def run_probe(text, dialect, jit):
    samples = braces(f"[ {each} ]" for each in SAMPLES)
    outcome = execute([INTERPRETER, "--heap=max=64M", f"--jit={jit}"], PRELUDE, ("script.st", "3"),
                      (f"calls{dialect}", f"Probe samples: {samples}.\n{text}"))
    return outcome.stdout.decode(errors="replace"), outcome.stderr, outcome.code


def list_primitives(classes, dialect):
    listing, errors, _ = run_probe("Probe list", dialect, "off")
    assert not errors, errors
    class_of = dict(zip([*ARGUMENTS, *SPECIAL_RECEIVERS], listing.splitlines()))
    for method in classes.kernel_methods():
        if not method.is_primitive or method.dialect != dialect:
            continue
        heirs = OWN_CLASSES if method.selector in ONLY_OWN_CLASSES else [
            sample for sample, cls in class_of.items() if method.holder in classes.ancestry(cls)
            and not (sample in SPECIAL_RECEIVERS and method.holder in ("Object", "ProtoObject"))]
        direct = [sample for sample in heirs
                  if classes.lookup(class_of[sample], method.selector, dialect) == method]
        assert direct, f"no sample can receive {method}"
        yield Primitive(method, direct, False)
        if others := [sample for sample in heirs if sample not in direct]:
            yield Primitive(method, others, True)


def program(calls):
    """One site meets all the cases of a primitive as variables. A constant case has a site of its
    own, where the optimizer knows the values."""
    text = ""
    for (primitive, is_constant), group in itertools.groupby(calls, lambda call: call[:2]):
        cases = [case for _, _, case in group]
        varies = VARYING.fullmatch(str(primitive.method))
        text += f"Probe showsValues: {'false' if varies else 'true'}.\n"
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
        output, errors, code = run_probe(program(calls[len(outcomes):]),
                                         calls[0][0].method.dialect, jit)
        *finished, rest = output.split(END)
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
    holder, dialect = primitives[0].method.holder, primitives[0].method.dialect
    tier = "tier2_threshold=300" if holder in ("Number", "Integer", "Float") else "tier=1"
    cold, hot = outcomes_of(calls, "off"), outcomes_of(calls, f"{HOT},{tier}")
    print(f"{holder} from {dialect}: {len(calls)} cases", flush=True)

    by_text = {primitive.send(case): outcome for (primitive, _, case), outcome in zip(calls, cold)}
    for (primitive, _, case), wanted, got in zip(calls, cold, hot):
        text, plain_text = primitive.send(case), primitive.send(followed(case))
        may_end = primitive.selector in ENDING and not wanted.startswith(f"{ENDED} with -")
        if got != wanted or (wanted.startswith(ENDED) and not may_end):
            yield f"{text}\n  JIT off: {wanted!r}\n  JIT on:  {got!r}"
        elif by_text[text] != by_text[plain_text] and (
                primitive.selector not in UNLIKE_FOR_FORWARDERS):
            yield f"{text}\n  gives {by_text[text]!r}\n  and not {by_text[plain_text]!r}"
    for primitive in primitives:
        if primitive.is_overridden or str(primitive.method) in ALWAYS_FAILING:
            continue
        if all(outcome.startswith("error: ")
               for call, outcome in zip(calls, cold) if call[0] is primitive):
            yield f"no call of {primitive.method} succeeds; add to the samples or to ACCEPTABLE"


def main():
    faults = []
    classes = Classes(INTERPRETER, PRELUDE)
    groups = [list(group) for dialect in DIALECTS for holder, group in
              itertools.groupby(list_primitives(classes, dialect), lambda each: each.method.holder)
              if holder in (sys.argv[2:] or [holder])]
    for primitives in groups:
        faults += faults_among(primitives)
    for fault in faults[:30]:
        print(f"FAILED: {fault}")
    methods = {primitive.method for primitive in itertools.chain(*groups)}
    print(f"{len(methods)} primitives, {len(faults)} faults")
    return 0 if groups and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
