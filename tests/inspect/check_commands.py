"""Each command, on a fresh log and on the stored one. What it reports is checked against what this
script adds up from the records itself."""

import json
import os
import pty
import re
import signal
import subprocess
import time
import unittest
from collections import Counter

from harness import HERE, HOSTILE, INSPECT, PLANTED, SPRIG, VERSION_1, Case, records_of, run

TOUR = HERE / "tour.sprig"
LOOP = "while at 9:3"
TRACE = """entry b0(v0:i64):
  v1:i64 = add 2, 3
  v2:i64 = mul v0, v0
  v3:i64 = add v0, v1
  finish v3
"""


def events(log, event):
    return [record for record in records_of(log) if record["event"] == event]


class AnyLog:
    """Tests of a log of tour.sprig, with all stages."""

    def loop(self):
        return [
            each
            for each in events(self.log, "trace")
            if each["guest"] == LOOP and "parent" not in each
        ][-1]

    def bridges(self):
        """Of the loop's one guard that fails."""
        loop = self.loop()["trace"]
        return [each["trace"] for each in events(self.log, "trace") if each.get("parent") == loop]

    def test_time_split_is_the_sum_of_the_samples(self):
        tiers = {unit["unit"]: unit["tier"] for unit in events(self.log, "compile")}
        expected = Counter()
        for record in events(self.log, "samples"):
            for sample in record["samples"]:
                key = {"compiled": f"tier{tiers.get(sample.get('unit'))}", "call": "calls"}
                expected[key.get(sample["in"], sample["in"])] += sample["us"]
        summary = self.report("summary", self.log)
        self.assertGreater(expected["tier2"], 0)
        self.assertEqual(
            {key: round(1e6 * each) for key, each in summary["split"].items() if each}, expected
        )
        self.assertEqual(round(1e6 * summary["seconds"]), sum(expected.values()))

    def test_hottest_tree(self):
        summary = self.report("summary", self.log)
        tree = summary["trees"][0]
        self.assertEqual(
            (tree["trace"], tree["guest"], tree["driver"], tree["tier"]),
            (self.loop()["trace"], LOOP, "sprig-loop", 2),
        )
        self.assertEqual((tree["bridges"], tree["discarded"]), (len(self.bridges()), False))
        self.assertEqual(len(summary["trees"]) + summary["bridges"], len(events(self.log, "trace")))
        self.assertRegex(
            self.inspect("summary", self.log), rf"\n +{tree['trace']} .*% +2 .* {LOOP}\n"
        )

    def test_redefinition_is_listed_but_not_the_teardown(self):
        self.assertGreater(len(events(self.log, "invalidate")), 1)
        [listed] = self.report("summary", self.log)["invalidations"]
        self.assertEqual((listed["cause"], listed["count"]), ("quasi_immutable", 1))
        self.assertTrue(listed["source"]["file"].endswith("examples/sprig/nodes.cpp"))

    def test_why_names_the_allocation(self):
        findings = self.report("why", self.log)["findings"]
        found = next(each for each in findings if each["kind"] == "surviving_allocation")
        self.assertEqual((found["guest"], found["related"][0]["role"]), (LOOP, "escapes"))
        costs = [each["seconds"] for each in findings]
        self.assertEqual(costs, sorted(costs, reverse=True))

    def test_show_groups_operations_and_counts_failures(self):
        loop = self.loop()
        bridges = " then ".join(map(str, self.bridges()))
        text = self.inspect("show", self.log, loop["trace"])
        self.assertIn(f"\nstep at 17:1  inlined in {LOOP}\n", text)
        self.assertRegex(text, r"\n  operators.hpp:\d+ .*\n.* = srem v\d+, 4\n")
        self.assertRegex(text, rf"guard v\d+, \w+  # failed over [\d,]+ times, bridge {bridges}\n")
        self.assertEqual(
            len(re.findall(r"^.{6} *\d+  ", text, re.MULTILINE)), len(loop["optimized"])
        )

    def test_each_stage_is_the_logged_one(self):
        loop = self.loop()
        quick, region = (
            next(
                unit
                for unit in events(self.log, "compile")
                if unit["tier"] == tier and loop["trace"] in unit["traces"]
            )
            for tier in (1, 2)
        )
        for flags, lines, sign in [
            (["--stage", "raw"], loop["raw"], "load"),
            ([], loop["optimized"], "leave"),
            (["--tier", "2"], region["optimized"], "jump"),
            (["--stage", "llvm"], region["llvm"], "br i1"),
            (["--stage", "asm"], region["asm"], "movq"),
            (["--stage", "asm", "--tier", "1"], quick["asm"], "testq|cmpq"),
        ]:
            with self.subTest(flags):
                bare = self.inspect("show", self.log, loop["trace"], "--bare", *flags)
                self.assertEqual(
                    [line.strip() for line in bare.splitlines()],
                    [line["text"].strip() for line in lines],
                )
                self.assertRegex(
                    self.inspect("show", self.log, loop["trace"], *flags),
                    rf"(?s)\.[ch]pp:\d+ .*({sign})",
                )

    def test_a_log_does_not_differ_from_itself(self):
        difference = self.report("diff", self.log, self.log)
        self.assertIn(LOOP, [each["after"]["guest"] for each in difference["trees"]])
        for each in difference["trees"] + difference["findings"]:
            self.assertEqual(each["before"], each["after"])

    def test_page_holds_the_summary(self):
        self.inspect("html", self.log, "-o", self.folder / "page.html")
        data = re.search(
            r'type="application/json">(.*)</script>', (self.folder / "page.html").read_text()
        )
        self.assertEqual(json.loads(data[1])["summary"], self.report("summary", self.log))


class StoredLog(AnyLog, Case):
    log = VERSION_1


class FreshLog(AnyLog, Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # Findings rest on samples. A larger object and more rounds give the allocation dozens.
        longer = cls.folder / "tour.sprig"
        longer.write_text(TOUR.read_text().replace("work(60000000)", "work(200000000)")
                          .replace("= [i];", f"= [{', '.join('i' * 24)}];"))
        cls.log, _ = cls.log_of("tour", SPRIG, longer, jit="sync,budget=100,log_stage=all")

    def test_why_does_not_blame_a_tag(self):
        self.assertIn("box_integer", self.inspect("show", self.log, "hottest"))
        kinds = [each["kind"] for each in self.report("why", self.log)["findings"]]
        self.assertNotIn("surviving_box", kinds)

    def test_tracelets_are_named_and_counted(self):
        tracelets = [each for each in events(self.log, "trace") if each.get("tracelet")]
        self.assertEqual(self.report("summary", self.log)["tracelets"], len(tracelets))
        outgrown = next(each["trace"] for each in events(self.log, "discard")
                        if each["reason"] == "outgrown")
        self.assertRegex(self.inspect("show", self.log, outgrown),
                         rf"^Tracelet {outgrown} at .*, outgrown after ")
        self.assertRegex(self.inspect("show", self.log, "hottest"), rf"^Trace \d+ at {LOOP}")

    def test_diff_matches_by_position_and_not_by_number(self):
        options = "sync,budget=100,tier=1,threshold=5000,tracelet_threshold=5000"
        other, _ = self.log_of("other", SPRIG, TOUR, jit=options)
        [loop] = [
            each
            for each in self.report("diff", self.log, other)["trees"]
            if each["before"] and each["before"]["guest"] == LOOP
        ]
        self.assertNotEqual(loop["before"]["trace"], loop["after"]["trace"])
        self.assertEqual((loop["before"]["tier"], loop["after"]["tier"]), (2, 1))
        self.assertRegex(self.inspect("diff", self.log, other), rf"2 -> 1 .* {LOOP}\n")
        # Every round but those before the trace was recorded.
        self.assertAlmostEqual(loop["after"]["runs"], 60_000_000, delta=5000)

    def test_sources_of_another_checkout_are_found_here(self):
        moved = [
            {**each, "file": "/elsewhere/examples/sprig/" + each["file"].split("/")[-1]}
            if each["event"] == "source"
            else each
            for each in records_of(self.log)
        ]
        text = self.inspect("show", self.write_records("moved", moved), self.loop()["trace"])
        self.assertRegex(text, r"nodes.cpp:\d+  weft::safepoint\(\);")

    def test_raw_trace_goes_through_opt(self):
        raw = self.inspect("show", self.log, self.loop()["trace"], "--stage", "raw", "--bare")
        optimized = self.inspect("opt", "-", input=raw)
        self.assertLess(optimized.count("\n"), raw.count("\n"))
        self.assertIn("srem", optimized)


class Opt(Case):
    def test_runs_only_the_passes_named(self):
        path = self.write("trace", TRACE)
        for passes, body in [
            ("fold", ["v1:i64 = mul v0, v0", "v2:i64 = add v0, 5", "finish v2"]),
            ("dead", ["v1:i64 = add 2, 3", "v2:i64 = add v0, v1", "finish v2"]),
            ("fold,dead", ["v1:i64 = add v0, 5", "finish v1"]),
        ]:
            lines = self.inspect("opt", path, "--passes", passes).splitlines()
            self.assertEqual([line.strip() for line in lines[1:]], body)

    def test_file_from_another_editor(self):
        odd = "\ufeff# é\n" + TRACE.replace("  ", "\t").strip()
        self.assertEqual(
            self.inspect("opt", self.write("odd", odd.replace("\n", "\r\n"))),
            self.inspect("opt", self.write("trace", TRACE)),
        )


class Parse(Case):
    def test_gives_the_parts_of_each_line(self):
        text = """entry b0(v0:i64):  # A comment.

          v1:i8 = load v0 offset=8 immutable
          guard v1, 0:i8 [v2] {v2:i64 = local size=8}"""
        heading, load, guard = json.loads(self.inspect("parse", "-", input=text))["lines"]
        self.assertEqual(heading, {"label": "b0", "entry": True, "parameters": ["v0:i64"]})
        self.assertEqual(load, {"result": "v1:i8", "opcode": "load", "arguments": ["v0"],
                                "attributes": {"offset": "8", "immutable": True}, "snapshot": None})
        self.assertEqual((guard["result"], guard["arguments"]), (None, ["v1", "0:i8"]))
        self.assertEqual(guard["snapshot"]["values"], ["v2"])
        self.assertEqual(guard["snapshot"]["deferred"][0]["opcode"], "local")

    def test_names_the_line_that_does_not_parse(self):
        self.assert_refuses(["parse", self.write("bad", "finish\nfinish v0,")], "bad: line 2")


class Run(Case):
    def test_program_keeps_its_output_and_its_status(self):
        program = self.write("fails.sprig", "print 6 * 7; throw 1;")
        done = run(INSPECT, "run", "--", SPRIG, program, cwd=self.folder)
        self.assertEqual((done.returncode, done.stdout), (1, "42\n"))
        self.assertIn("0 trees and 0 bridges", done.stderr)
        self.assertTrue(self.report("summary", self.folder / "weft-log.jsonl")["complete"])

    def test_prints_summary_and_findings_and_keeps_other_options(self):
        log = self.folder / "run.jsonl"
        done = run(
            INSPECT, "run", "--log", log, "--stage", "raw", PLANTED, "residual_call", jit="tier=1"
        )
        self.assertRegex(
            done.stderr, r"(?s)Where the time went.*Planted>>run.*1\. \S*hash_in_loop stays a call"
        )
        self.assertIn("| return hash_in_loop(round, 20);", done.stderr)
        self.assertEqual(self.report("summary", log)["tier2"]["units"], 0)
        self.assertIn("raw", events(log, "trace")[0])

    def test_interrupted_loop_still_gets_its_report(self):
        log = self.folder / "endless.jsonl"
        program = self.write("endless.sprig", "while true { }")
        with subprocess.Popen(
            [INSPECT, "run", "--log", log, SPRIG, program],
            text=True,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as inspector:
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline and not (
                log.exists() and b'"compiled"' in log.read_bytes()
            ):
                time.sleep(0.02)
            os.killpg(inspector.pid, signal.SIGINT)
            report = inspector.communicate(timeout=60)[1]
        self.assertEqual(inspector.returncode, 128 + signal.SIGINT)
        self.assertRegex(report, r"(?s)is cut off.*compiled code.*while at 1:1")


class Terminal(Case):
    def on_terminal(self, *arguments, **variables):
        reader, writer = pty.openpty()
        with subprocess.Popen(
            [INSPECT, *map(str, arguments)],
            stdout=writer,
            stderr=writer,
            env={"TERM": "xterm", **variables},
        ):
            os.close(writer)
            shown = b""
            try:
                while chunk := os.read(reader, 65536):
                    shown += chunk
            except OSError:  # How a terminal says that the other end has closed.
                pass
        os.close(reader)
        return shown.decode()

    def test_colour_only_on_a_terminal(self):
        self.assertIn(f"\x1b[36m{LOOP}\x1b[0m", self.on_terminal("summary", VERSION_1))
        self.assertNotIn("\x1b", self.on_terminal("summary", VERSION_1, NO_COLOR="1"))
        self.assertNotIn("\x1b", self.inspect("summary", VERSION_1))

    def test_progress_bar_only_for_a_long_log_on_a_terminal(self):
        start, rest = VERSION_1.read_text().split("\n", 1)
        padding = json.dumps({"event": "from_a_later_release", "text": "x" * 100_000}) + "\n"
        long = self.write("long.jsonl", start + "\n" + 200 * padding + rest)
        self.assertIn(" 50% Reading", self.on_terminal("summary", long))
        self.assertNotIn("Reading", self.on_terminal("summary", VERSION_1))
        self.assertEqual(self.inspect("summary", long), self.inspect("summary", VERSION_1))

    def test_guest_names_stay_text(self):
        log, _ = self.log_of("hostile", PLANTED, "residual_call", "faulty", HOSTILE)
        self.assertEqual(self.report("summary", log)["trees"][0]["guest"], HOSTILE + " @0")
        for command in (["summary", log], ["why", log], ["show", log, 1], ["diff", log, log]):
            text = self.inspect(*command)
            self.assertIn('\\x1b[31m\\x0a\\x9b"é @0', text)
            self.assertNotRegex(text, "[\x1b\x9b]")
        self.assertTrue(self.inspect("why", log, "--json").isascii())


if __name__ == "__main__":
    unittest.main()
