"""`why` ranks each planted fault first, at its marked lines, and no longer once it is cured."""

import json
import os
import re
import signal
import unittest
from pathlib import Path

from harness import HERE, INSPECT, PLANTED, SPRIG, VERSION_1, Case, records_of, run
from made_up_log import MadeUpLog

IS_SANITIZED = "ASAN_OPTIONS" in os.environ
NO_TRACELETS = "tracelet_threshold=1000000000"


def marked_lines(fault):
    return {
        mark[1]: (name, number)
        for name in ("faults.cpp", "pitfalls.cpp")
        for number, text in enumerate((HERE / name).read_text().splitlines(), 1)
        if (mark := re.search(rf"// {fault}: (\w+)$", text))
    }


def places_of(finding):
    places = {each["role"]: each["source"] for each in finding["related"]}
    places["at"] = finding["source"]
    return {role: (Path(each["file"]).name, each["line"]) for role, each in places.items()}


class Planted(Case):
    def findings(self, log):
        """Checks what holds for all advice: it adds up, and speaks of the author's code alone."""
        report = self.report("why", log)
        parts = [each["seconds"] for each in report["findings"]]
        parts += [report[key] for key in ("small_findings", "nothing_to_mend", "log")]
        self.assertAlmostEqual(sum(parts), self.report("summary", log)["seconds"], places=6)
        for finding in report["findings"]:
            self.assertNotRegex(json.dumps(finding), r"include/|weft\.[a-z]|detail::|__cxa|_M_")
        return report["findings"]

    def check(self, fault, cause, cure, kind=None):
        kind = kind or fault
        faulty, result = self.log_of(fault, PLANTED, fault)
        findings = self.findings(faulty)
        if IS_SANITIZED:  # The JIT and throws are then slower but traces are not, so ranks change.
            findings.sort(key=lambda each: each["kind"] != kind)
        first = findings[0]
        self.assertEqual(first["kind"], kind)
        self.assertEqual(places_of(first), marked_lines(fault))
        self.assertEqual(first["guest"], "Planted>>run @0")
        self.assertIn(cause, first["cause"])
        self.assertIn(cure, first["cure"])

        cured, cured_result = self.log_of("cured", PLANTED, fault, "cured")
        self.assertEqual(cured_result, result)
        self.assertNotIn(kind, [each["kind"] for each in self.findings(cured)])
        changes = self.report("diff", faulty, cured)["findings"]
        self.assertIn(
            {"before": first["title"], "after": None},
            [{side: each and each["title"] for side, each in change.items()} for change in changes],
        )
        return first


class Findings(Planted):
    def test_missing_immutable(self):
        self.check("missing_immutable", "changed 0 times",
                   "`code.selector` reads a weft::Immutable")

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


class Pitfalls(Planted):
    def test_guest_calls_behind_a_loop(self):
        self.check("hidden_calls", "`count` is a constant", "call_each WEFT_UNROLL_SAFE",
                   "residual_call")

    def test_guest_calls_that_nothing_counts(self):
        self.check("uncounted_calls", "without counting", "guest_call", "uncompiled_loop")
        [first, *_] = self.report("summary", self.folder / "uncounted_calls.jsonl")["interpreted"]
        self.assertEqual((first["guest"], first["reason"]), ("Planted>>run @0", "uncounted"))

    def test_returns_to_many_call_sites(self):
        findings = self.findings(self.log_of("sites", PLANTED, "return_sites")[0])
        [found] = [each for each in findings if each["kind"] == "varying_greens"]
        self.assertEqual(places_of(found), marked_lines("return_sites"))
        self.assertNotRegex(json.dumps(findings), "eden|safepoint|Drop the promote")

    def test_throw_from_a_function_that_stays_a_call(self):
        self.check("slow_throw", "thrown in planted::check_digits", "WEFT_UNROLL_SAFE")

    def test_catch_that_the_library_has_to_match(self):
        self.check("slow_catch", "virtual base", "by value", "slow_throw")

    def test_values_that_only_seem_immutable_are_promoted(self):
        for fault in ("volatile_flag", "call_counter"):
            with self.subTest(fault):
                findings = self.findings(self.log_of(fault, PLANTED, fault)[0])
                self.assertEqual(findings[0]["kind"], "missing_promote")
                self.assertNotRegex(json.dumps(findings), "Immutable|freeze|the mark")

    def test_code_in_memory_that_is_written(self):
        found = self.check("emulated_memory", "is not immutable", "weft_quasi_freeze",
                           "missing_immutable")
        self.assertNotIn("ImmutableArray", found["cure"])

    def test_shared_object(self):
        self.check("shared_object", "`std::make_shared`", "avoid the store", "surviving_allocation")

    def test_frame_of_variable_size(self):
        self.check("variable_frame", "size changed 0 times", "weft::promote", "residual_call")

    def test_attributes_in_a_hash_table(self):
        found = self.check("attribute_table", "ends by what it finds", "shapes", "residual_call")
        self.assertNotIn("WEFT_UNROLL_SAFE", found["cure"])

    def test_store_that_makes_the_trace_forget(self):
        self.check("forgetful_store", "is to a `char`", "char8_t")

    @unittest.skipIf(IS_SANITIZED, "malloc is the sanitizer's")
    def test_own_collector_and_malloc_are_named_in_traces_and_in_the_interpreter(self):
        for jit in ("sync", f"{NO_TRACELETS},threshold=1000000000,function_threshold=1000000000"):
            with self.subTest(jit):
                log, _ = self.log_of("own", PLANTED, "own_collector", jit=jit)
                kinds = {each["kind"]: each for each in self.findings(log)}
                self.assertIn("malloc", kinds["malloc"]["cause"])
                natives = {each["name"]: each for each in self.report("summary", log)["natives"]}
                self.assertEqual(natives["free"]["caller"], "planted::sweep")
                self.assertEqual(places_of(kinds["own_collector"]), marked_lines("own_collector"))

    @unittest.skipIf(IS_SANITIZED, "the sanitizer takes the signal")
    def test_crash(self):
        log = self.folder / "crash.jsonl"
        done = run(INSPECT, "run", "--log", log, PLANTED, "crash")
        self.assertEqual(done.returncode, 128 + signal.SIGSEGV)
        self.assertRegex(done.stderr, r"(?s)1\. The program crashed.*signal 11")
        bare = self.write_records("bare.jsonl", records_of(log)[:-1])
        for each, kind in (log, "crashed"), (bare, "cut_off"):
            report = json.loads(run(INSPECT, "why", "--json", each).stdout)
            self.assertEqual(report["findings"][0]["kind"], kind)

    def test_log_of_the_first_release_adds_up(self):
        self.assertTrue(self.findings(VERSION_1))


class NativeStacks(Case):
    def booked_to(self, *callees):
        """The name that gets the time of a stack, innermost first, below the author's function."""
        log = MadeUpLog()
        stack = [
            log.define("native", name=name, module="libc.so.6" if name == "free" else "vm")
            for name in callees
        ]
        stack.append(log.define("native", name="store", file=str(HERE / "faults.cpp"), line=20))
        log.run(1, "interpreter", anchor=0, stack=stack)
        [native] = self.report("summary", self.write_records("stack.jsonl", log.ended()))["natives"]
        return native["name"]

    def test_all_that_the_run_time_calls_for_itself_has_one_name(self):
        discarding = ["weft::code::Cache::discard", "weft::runtime::Engine::discard", "weft_thaw"]
        for callees in ([], ["std::_Rb_tree::_M_erase"], ["free", "std::_Rb_tree::_M_erase"]):
            self.assertEqual(self.booked_to(*callees, *discarding), "Weft's run time")

    def test_residual_calls_keep_their_names(self):
        resuming = ["weft::blackhole::Machine::run", "weft::runtime::Engine::resume", "weft_enter"]
        self.assertEqual(self.booked_to("free", *resuming), "free")
        self.assertEqual(self.booked_to("free"), "free")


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

    def test_counting_is_not_taken_for_entries_into_code_that_does_not_exist(self):
        findings = self.findings(5_000_000, f"{NO_TRACELETS},threshold=1000000000")
        self.assertEqual(findings[0]["kind"], "uncompiled_loop")
        self.assertNotIn("frequent_entry", [each["kind"] for each in findings])

    def test_counting_is_not_taken_for_a_few_entries(self):
        text = "fun one() { return 1; }" + "one();" * 100 + self.LOOP.replace("ROUNDS", "5000000")
        options = f"sync,budget=100,{NO_TRACELETS},threshold=1000000000,function_threshold=5"
        log, _ = self.log_of("few", SPRIG, self.write("few.sprig", text), jit=options)
        self.assertGreater(self.report("summary", log)["entries"], 0)
        self.assertNotIn("frequent_entry",
                         [each["kind"] for each in self.report("why", log)["findings"]])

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
