"""Random layered programs against a model, and what layers leave in a trace.

usage: check_layers.py INTERPRETER [UNITTEST_OPTION...]
"""

import random
import sys
import unittest
from typing import NamedTuple, Optional

from process import Outcome, run
from traces import log_of, operations, operations_of_last_block, traces

INTERPRETER = sys.argv[1]
EAGER = ("sync,verify,budget=100,threshold=2,function_threshold=2,bridge_threshold=1,"
         "tier2_threshold=5")
LAYERS = ["A", "B", "C", "D"]
CLASSES = ["K0", "K1", "K2", "K3"]


class Partial(NamedTuple):
    layer: str
    role: str
    needs: Optional[str]  # The layer that its guard asks for.
    mark: int


class Model:
    """Writes a program step by step, and works out what each step prints.

    Each method adds its mark to a trail, so the trail shows which ran and in what order.
    """

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.parent = {name: self.random.choice(CLASSES[:n] or [None])
                       for n, name in enumerate(CLASSES)}
        self.bases = {}  # class -> (mark, whether it sends super)
        self.partials = {name: [] for name in CLASSES}
        self.globals = []
        self.marks = iter(range(1, 10**6))
        self.output = []

    def program(self):
        return "\n".join([
            "Root = ( | trail | note: n = ( trail := (trail ifNil: [ '' ]) + n + ' ' )",
            "  doesNotUnderstand: s arguments: a = ( self note: 0 ) show = ( trail println ) )",
            *(f"{layer} = Layer ( )" for layer in LAYERS),
            *(f"{name} = {self.parent[name] or 'Root'} ( )" for name in CLASSES),
            *(self.define() for _ in range(12)), *(self.step([], 0) for _ in range(14))])

    def step(self, scopes, depth):
        kind = self.random.choices(["send", "scope", "global", "define"],
                                   [5, 5 * (depth < 4), 1, 1])[0]
        layer = self.random.choice(LAYERS)
        if kind == "define":
            return f"system evaluate: '{self.define()}'."
        if kind == "send":
            name = self.random.choice(CLASSES)
            self.output.append("".join(f"{n} " for n in self.send(name, self.active(scopes))))
            return f"{name} new m; show."
        if kind == "global":
            was_on = layer in self.globals
            self.globals = [each for each in self.globals if each != layer] + [layer] * (not was_on)
            return f"{layer} {'deactivate' if was_on else 'activate'}."
        is_on = self.random.random() < 0.75
        body = " ".join(self.step([*scopes, (layer, is_on)], depth + 1) for _ in range(2))
        selector = "activeDuring:" if is_on else "inactiveDuring:"
        if self.random.random() < 0.2:
            return f"[ {layer} {selector} [ {body} Error signal ] ] on: Error do: [ ]."
        return f"{layer} {selector} [ {body} ]."

    def define(self):
        name, mark = self.random.choice(CLASSES), next(self.marks)
        role = self.random.choices(["base", "remove", "before", "around", "after"],
                                   [3, 0.5, 4, 4, 4])[0]
        if role == "remove":
            self.bases.pop(name, None)
            self.partials[name] = []
            return f"{name} removeSelector: #m."
        if role == "base":
            self.bases[name] = mark, self.random.random() < 0.5
            return f"{name} extend ( m = ( self note: {mark}. {'super m' * self.bases[name][1]} ) )"
        new = Partial(self.random.choice(LAYERS), role, self.random.choice([None] * 6 + LAYERS),
                      mark)
        self.partials[name] = [old for old in self.partials[name] if old[:3] != new[:3]] + [new]
        guard = f"if [ :all | all includes: {new.needs} ]" if new.needs else ""
        rest = f"proceed m. self note: {-mark}" if role == "around" else ""
        return f"{name} extend ( m = {role} {new.layer} {guard} ( self note: {mark}. {rest} ) )"

    def active(self, scopes):
        layers = self.globals
        for layer, is_on in scopes:
            layers = [each for each in layers if each != layer] + [layer] * is_on
        return layers

    def send(self, name, layers):
        if name is None:
            return [0]
        if name in self.bases:
            mark, sends_super = self.bases[name]
            trail = [mark] + (self.send(self.parent[name], layers) if sends_super else [])
        else:
            trail = self.send(self.parent[name], layers)
        for layer in layers:  # From the innermost outward.
            for partial in self.partials[name]:
                if partial.layer == layer and partial.needs in [None, *layers]:
                    trail = {"before": [partial.mark, *trail], "after": [*trail, partial.mark],
                             "around": [partial.mark, *trail, -partial.mark]}[partial.role]
        return trail


class RandomPrograms(unittest.TestCase):
    def check(self, seeds, options):
        for seed in seeds:
            model = Model(seed)
            program = model.program()
            wanted = Outcome("".join(line + "\n" for line in [*model.output, "nil"]).encode())
            with self.subTest(seed=seed):
                self.assertEqual(run([INTERPRETER, "--jit", options, "-e", program + " nil"]),
                                 wanted, program)

    def test_interpreted(self):
        self.check(range(60), "off")

    def test_compiled(self):
        self.check(range(60, 64), EAGER)


class Traces(unittest.TestCase):
    PROGRAM = """
        A = Layer ( )
        B = Layer ( )
        Counter = (
          | n |
          step = ( n := n + 1 )
          step = around A ( ^ proceed step )
          step = before B if [ :layers | layers includes: A ] ( )
          step = after B ( )
          run = ( n := 0. 1 to: 5000 do: [ :i | %s ]. ^ n ) )
        %s"""

    def loop_operations(self, statement, main="Counter new run"):
        """For each trace of the loop, how many operations of each kind it has."""
        return [operations(trace)
                for trace in traces(INTERPRETER, self.PROGRAM % (statement, main), b"5000\n")
                if "Counter>>run" in trace["guest"] and "parent" not in trace]

    def test_activation_and_dispatch_leave_no_call_and_no_allocation(self):
        for statement in "A activeDuring: [ self step ]", "Layer with: { A. B } do: [ self step ]":
            with self.subTest(statement):
                loop, = self.loop_operations(statement)
                self.assertEqual((loop["call"], loop["allocate_small"]), (0, 0), loop)

    def test_the_counts_notice_calls_and_allocations(self):
        loop, = self.loop_operations("A activeDuring: [ self step ]",
                                     "Layer useHints: false. Counter new run")
        self.assertGreaterEqual(loop["call"], 2)
        loop, = self.loop_operations("self step. #(0) at: 1 put: Object new")
        self.assertEqual(loop["allocate_small"], 1, loop)

    def test_code_does_not_depend_on_layers_that_refine_nothing_in_it(self):
        def log_with(main):
            others = "".join(f"L{n} = Layer ( ) " for n in range(16))
            runs = f"A activeDuring: [ Counter new run. {main} Counter new run ]"
            return log_of(INTERPRETER, others + self.PROGRAM % ("self step", runs), b"5000\n",
                          "tier=1")

        def count(records):
            return sum(record["event"] in ("trace", "discard") for record in records)

        switches = "".join(f"L{n} activate. Counter new run. " for n in range(8))
        scopes = "".join(f"L{n} activeDuring: [ Counter new run ]. " for n in range(8, 16))
        self.assertEqual(count(log_with(switches + scopes)),
                         count(log_with("Counter new run. " * 16)))

    def test_nine_layers_add_nothing_to_a_loop(self):
        def loop(prefix, selector):
            layers = [f"L{n}" for n in range(9)]
            records = log_of(INTERPRETER, "\n".join([
                "Counter = ( | n | layered = ( n := n + 1 )",
                f"  plain = ( {'n := n + 1. ' * 10} )",
                f"  run = ( n := 0. 1 to: 500 do: [ :i | self {selector} ]. ^ n ) )",
                *(f"{layer} = Layer ( ) Counter extend ( layered = around {layer} "
                  "( n := n + 1. ^ proceed layered ) )" for layer in layers),
                f"{prefix} {{ {'. '.join(layers)} }} do: [ Counter new run ]"]),
                b"5000\n", "tier2_threshold=100,function_threshold=100000")
            region, = [record for record in records
                       if record["event"] == "compile" and record["tier"] == 2]
            body = operations_of_last_block(region)
            self.assertEqual(body["jump"], 1)
            return body

        self.assertEqual(loop("Layer with:", "layered") - loop("Layer without:", "plain"), {})

    def test_code_for_many_compositions_is_bounded(self):
        def count_traces(rounds):
            return len(traces(INTERPRETER, f"""
                | layers subsets counter |
                Counter = ( | n | step = ( n := (n ifNil: [ 0 ]) + 1 ) n = ( ^ n ) )
                layers := (1 to: 6) collect: [ :i | system evaluate:
                  'L' + i + ' = Layer ( ) Counter extend ( step = before L' + i + ' ( ) ) L' + i ].
                subsets := (0 to: 63) collect: [ :bits |
                  (layers select: [ :each | (bits >> ((layers indexOf: each) - 1)) odd ]) asArray ].
                counter := Counter new.
                1 to: {rounds} do: [ :i |
                  Layer with: (subsets at: i % 64 + 1) do: [ counter step ] ].
                counter n""", b"%d\n" % rounds))

        self.assertEqual(count_traces(400_000), count_traces(1_600_000))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
