"""`why` ranks each planted fault first, at its marked lines, and no longer once it is cured."""

import re
import unittest
from pathlib import Path

from harness import HERE, PLANTED, Case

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
        self.assertEqual({role: (Path(each["file"]).name, each["line"])
                          for role, each in places.items()}, marked_lines(fault))
        self.assertEqual(first["guest"], "Planted>>run @0")
        self.assertIn(cause, first["cause"])
        self.assertIn(cure, first["cure"])

        cured, cured_result = self.log_of("cured", PLANTED, fault, "cured")
        self.assertEqual(cured_result, result)
        self.assertNotIn(kind, [each["kind"] for each in self.report("why", cured)["findings"]])
        changes = self.report("diff", faulty, cured)["findings"]
        self.assertIn({"before": first["title"], "after": None},
                      [{side: each and each["title"] for side, each in change.items()}
                       for change in changes])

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

    def test_jit_off(self):
        log, _ = self.log_of("off", PLANTED, "residual_call", jit="off")
        self.assertEqual([each["kind"] for each in self.report("why", log)["findings"]],
                         ["jit_off"])


if __name__ == "__main__":
    unittest.main()
