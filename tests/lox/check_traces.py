"""What the JIT does with Lox programs, and what is left in their traces.

usage: check_traces.py WEFT_LOX
"""

import json
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from harness import expectation, run
from trace_lines import kind_of, operations_of

PROGRAMS = Path(__file__).resolve().parent / "programs"
# A loop gets hot before the functions that it calls.
OPTIONS = "sync,verify,budget=100,threshold=20,function_threshold=500,bridge_threshold=10"
VECTOR = """class Vector {
  init(x, y) { this.x = x; this.y = y; }
  plus(other) { return Vector(this.x + other.x, this.y + other.y); }
}"""


def log_of(source, output, options):
    with tempfile.TemporaryDirectory() as folder:
        program, log = Path(folder) / "program.lox", Path(folder) / "log.jsonl"
        program.write_text(source)
        outcome = run([INTERPRETER, f"--jit={OPTIONS},{options},log={log}", program])
        if outcome != (output, "", 0):
            raise AssertionError(outcome)
        return [json.loads(line) for line in log.read_text().splitlines()]


def events(log, name):
    return [record for record in log if record["event"] == name]


def kind_with_area(operation):
    """An access to an object counts by the area that it touches, as in load_slot."""
    area = operation["attributes"].get("alias")
    if kind_of(operation) == operation["opcode"] and area in ("slot", "element", "shape"):
        return f"{operation['opcode']}_{area}"
    return kind_of(operation)


class Traces(unittest.TestCase):
    def loop(self, setup, body, total):
        """Counts the operations in the trace of a loop of 100 rounds, which adds to `sum`."""
        source = (f"{setup}\n{{ var sum = 0;"
                  f"for (var i = 0; i < 100; i = i + 1) {{ {body} }} print sum; }}")
        log = log_of(source, f"{total}\n".encode(), "tier=1")
        self.assertEqual(events(log, "abort"), [])
        return Counter(map(kind_with_area, operations_of(events(log, "trace")[0])))

    def assert_counts(self, found, **wanted):
        wanted = {"call": 0, "call_portal": 0, "allocate_small": 0, **wanted}
        self.assertEqual({kind: found[kind] for kind in wanted}, wanted, found)

    def test_the_tree_vanishes(self):
        self.assert_counts(self.loop("", "sum = sum + i * 2;", 9900), fadd=2, fmul=1, flt=1)

    def test_a_global_function_is_inlined_with_no_guard(self):
        direct = self.loop("", "sum = sum + i * 2;", 9900)
        setup = "var two = 2; fun double(x) { return x * two; }"
        once = self.loop(setup, "sum = sum + double(i);", 9900)
        often = self.loop(setup, "sum = sum + double(double(double(i)));", 39600)
        self.assert_counts(once, fmul=1, load_shape=0, class_index=0)
        self.assertEqual(once["guard"], often["guard"])
        self.assertLessEqual(once["guard"], direct["guard"] + 2)  # The depth, and the frames' room.

    def test_temporary_instances_are_not_made(self):
        found = self.loop(VECTOR, "var v = Vector(i, 1).plus(Vector(1, i)); sum = sum + v.y;", 5050)
        self.assert_counts(found, load_slot=0, class_index=0)

    def test_closures_cells_and_bound_methods_are_not_made(self):
        body = """var n = i; fun bump() { n = n + 1; } bump();
                  var plus = Vector(n, 0).plus; sum = sum + plus(Vector(0, 0)).x;"""
        self.assert_counts(self.loop(VECTOR, body, 5050), load_element=0)

    def test_one_shape_guard_serves_fields_and_methods(self):
        body = "sum = sum + v.x + v.plus(v).y;"
        found = self.loop(f"{VECTOR} var v = Vector(1, 2);", body, 500)
        self.assert_counts(found, unbox_integer=1, load_slot=3)  # The shape, x and y.

    def test_super_calls_fold(self):
        setup = """class A { one() { return 1; } }
                   class B < A { one() { return super.one(); } }"""
        self.assert_counts(self.loop(setup, "sum = sum + B().one();", 100), class_index=0)

    def test_a_class_learns_the_fields_that_others_add(self):
        body = "var bag = Bag(); bag.a = i; bag.b = 1; sum = sum + bag.a + bag.b;"
        self.assert_counts(self.loop("class Bag {}", body, 5050), load_slot=0)

    def test_an_escaping_instance_is_one_object(self):
        found = self.loop(f"{VECTOR} var last;", "last = Vector(i, i); sum = sum + last.x;", 4950)
        self.assert_counts(found, allocate_small=1, write_barrier=1)

    def test_comparing_constant_strings_folds(self):
        found = self.loop('var word = "a" + "b";', 'if (word == "ab") sum = sum + 1;', 100)
        self.assert_counts(found, fadd=2)


class Events(unittest.TestCase):
    """The hot programs reach what they were written for."""

    def log(self, name, options="tier=1"):
        source = (PROGRAMS / f"{name}.lox").read_text()
        return log_of(source, expectation(source).stdout, options)

    def rewrites(self, log):
        """Not the program's end, which invalidates all that is left."""
        last_trace = events(log, "trace")[-1]
        return len(events(log[:log.index(last_trace)], "invalidate"))

    def test_bridges_reach_tier_2(self):
        log = self.log("hot_branches", "tier2_threshold=50")
        self.assertTrue(any("parent" in trace for trace in events(log, "trace")))
        self.assertTrue(any(unit["tier"] == 2 and len(unit["traces"]) > 1
                            for unit in events(log, "compile")))

    def test_many_shapes_end_in_a_bridge_for_any(self):
        traces = events(self.log("hot_shapes"), "trace")
        self.assertTrue(any("any_value" in trace for trace in traces))

    def test_a_declaration_invalidates_but_an_assignment_does_not(self):
        self.assertEqual(self.rewrites(self.log("hot_redefinition")), 2)
        self.assertEqual(self.rewrites(self.log("hot_branches")), 0)

    def test_a_growing_class_invalidates(self):
        self.assertGreater(self.rewrites(self.log("hot_growing_class")), 0)

    def test_classes_of_one_declaration_share_their_traces(self):
        self.assertLess(len(events(self.log("hot_class_factory"), "trace")), 12)


if __name__ == "__main__":
    INTERPRETER = sys.argv.pop(1)
    unittest.main()
