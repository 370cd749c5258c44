"""`why` ranks each planted fault first, at its marked lines, and no longer once it is cured."""

import re
import unittest
from pathlib import Path

from harness import HERE, PLANTED, SPRIG, Case, records_of

FAULTS = HERE / "faults.cpp"


def marked_lines(fault):
    lines = enumerate(FAULTS.read_text().splitlines(), 1)
    marks = ((number, re.search(rf"// {fault}: (\w+)$", text)) for number, text in lines)
    return {mark[1]: (FAULTS.name, number) for number, mark in marks if mark}


class Findings(Case):
    def check(self, fault, cause, cure, kind=None):
        kind = kind or fault
        faulty, result = self.log_of(fault, PLANTED, fault)
        first = self.report("why", faulty)["findings"][0]
        self.assertEqual(first["kind"], kind)
        places = {each["role"]: each["source"] for each in first["related"]}
        places["at"] = first["source"]
        self.assertEqual(
            {role: (Path(each["file"]).name, each["line"]) for role, each in places.items()},
            marked_lines(fault),
        )
        self.assertEqual(first["guest"], "Planted>>run @0")
        self.assertIn(cause, first["cause"])
        self.assertIn(cure, first["cure"])

        cured, cured_result = self.log_of("cured", PLANTED, fault, "cured")
        self.assertEqual(cured_result, result)
        self.assertNotIn(kind, [each["kind"] for each in self.report("why", cured)["findings"]])
        changes = self.report("diff", faulty, cured)["findings"]
        self.assertIn(
            {"before": first["title"], "after": None},
            [{side: each and each["title"] for side, each in change.items()} for change in changes],
        )

    def test_missing_immutable(self):
        self.check("missing_immutable", "changed 0 times", "weft::Immutable")

    def test_bytecode_in_vector(self):
        self.check("bytecode_in_vector", "changed 0 times", "ImmutableArray", "missing_immutable")

    def test_missing_promote(self):
        self.check("missing_promote", "changed 0 times", "weft::promote")

    def test_residual_call(self):
        self.check("residual_call", "it has a loop", "WEFT_UNROLL_SAFE")

    def test_surviving_allocation(self):
        self.check("surviving_allocation", "it is stored", "avoid the store")

    def test_unstable_promote(self):
        self.check("unstable_promote", "7 values", "Drop the promote")

    def test_rewritten_quasi_immutable(self):
        self.check("rewritten_quasi_immutable", "threw code away", "only when its value changes")

    def test_repeated_abort(self):
        self.check("repeated_abort", "assert_constant", "Promote the value")

    def test_long_trace(self):
        self.check("long_trace", "was split", "WEFT_UNROLL_SAFE")

    def test_uncompiled_loop(self):
        self.check("uncompiled_loop", "without counting", "can_enter_jit")

    def test_frequent_invalidation(self):
        self.check("frequent_invalidation", "threw code away", "Keep such objects")


NO_TRACELETS = "tracelet_threshold=1000000000"


class Settings(Case):
    """Faults of the options, on a Sprig loop that has none without them."""

    LOOP = """fun count(n) {
                let sum = 0;
                while n > 0 { if n % 2 == 0 { sum = sum + n; } n = n - 1; }
              }
              count(ROUNDS);"""

    def findings(self, rounds, options):
        program = self.write("loop.sprig", self.LOOP.replace("ROUNDS", str(rounds)))
        log, _ = self.log_of("loop", SPRIG, program, jit=f"sync,budget=100,{options}")
        return self.report("why", log)["findings"]

    def test_each_comes_first_and_goes_with_its_option(self):
        for kind, rounds, options in [
            ("jit_off", 2_000_000, "off"),
            ("uncompiled_loop", 2_000_000, f"{NO_TRACELETS},threshold=1000000000"),
            ("frequent_exit", 1_000_000, f"{NO_TRACELETS},bridge_threshold=1000000000,tier=1"),
            ("stuck_in_tracelets", 20_000_000, "threshold=1000000000"),
            ("stuck_in_tier1", 20_000_000, "tier2_threshold=1000000000"),
        ]:
            with self.subTest(kind):
                self.assertEqual(self.findings(rounds, options)[0]["kind"], kind)
                self.assertNotIn(kind, [each["kind"] for each in self.findings(rounds, "on")])

    def test_waiting_for_the_budget_is_told_from_a_high_threshold(self):
        program = self.write("loop.sprig", self.LOOP.replace("ROUNDS", "2000000"))
        log, _ = self.log_of("cold", SPRIG, program, jit=f"{NO_TRACELETS},threshold=1000000000")
        records = records_of(log)
        self.assertEqual(records[-1]["held_back"], 0)
        records[-1]["held_back"] = records[-1]["time"]
        findings = self.report("why", self.write_records("held.jsonl", records))["findings"]
        self.assertEqual(findings[0]["kind"], "held_back")
        self.assertNotIn("uncompiled_loop", [each["kind"] for each in findings])


class GuestPrograms(Case):
    def causes(self, kind, text):
        log, _ = self.log_of("guest", SPRIG, self.write("guest.sprig", text))
        return " ".join(
            each["cause"] for each in self.report("why", log)["findings"] if each["kind"] == kind
        )

    def test_recursive_call_and_returned_object(self):
        # A line's finding has the cause that drew the most samples, so all must have the same one.
        tree = """fun tree(n) {
                    if n < 1 { return [n, n]; }
                    return [tree(n - 1)[0], tree(n - 1)[1]];
                  }
                  let i = 0; while i < 200000 { tree(10); i = i + 1; }"""
        self.assertIn("it is recursive", self.causes("guest_call", tree))
        self.assertIn("returns it", self.causes("surviving_allocation", tree))

    def test_float_that_is_stored(self):
        floats = """fun fill(a, n) { while n > 0 { a[n % 8] = n * 1e300; n = n - 1; } }
                    fill([0; 8], 100000000);"""
        self.assertIn("it is stored", self.causes("surviving_box", floats))

    def test_abandoned_trace(self):
        program = self.write(
            "long.sprig",
            "fun big(x) {"
            + "x = x * 3 % 7;" * 50
            + """return x; }
            fun run(n) { while n > 0 { n = n - 1 + 0 * big(n); } } run(3000);""",
        )
        log, _ = self.log_of("long", SPRIG, program, jit="sync,trace_limit=100,threshold=10")
        [abort] = [each for each in records_of(log) if each["event"] == "abort"]
        self.assertEqual(abort["callee"], "big at 1:1")
        [listed] = self.report("summary", log)["aborts"]
        self.assertEqual((listed["cause"], listed["count"]), ("too_long", 1))
        self.assert_refuses(["show", log, abort["trace"]], "was abandoned", "trace_limit")


if __name__ == "__main__":
    unittest.main()
