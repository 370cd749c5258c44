"""Whatever it is given, weft-inspect answers or says in one line what is wrong."""

import copy
import json
import os
import random
import unittest

from harness import INSPECT, PLANTED, SPRIG, VERSION_1, Case, records_of, run

TEXT = VERSION_1.read_bytes()


class BadLogs(Case):
    def test_cut_off_log_opens_up_to_its_last_whole_record(self):
        second_trace = TEXT.index(b'{"event":"trace"', TEXT.index(b'{"event":"trace"') + 1)
        for tail in (b"", TEXT[second_trace:][:300], TEXT[second_trace:][:300] + b"\0" * 50):
            done = run(INSPECT, "summary", "--json", self.write("cut", TEXT[:second_trace] + tail))
            summary = json.loads(done.stdout)
            self.assertEqual(
                (len(summary["trees"]), summary["bridges"], summary["complete"]), (1, 0, False)
            )
            self.assertIn("is cut off", done.stderr)

    def test_log_from_another_editor(self):
        odd = b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n\r\n").strip()
        self.assertEqual(
            self.report("summary", self.write("odd", odd)), self.report("summary", VERSION_1)
        )

    def test_other_kinds_of_file(self):
        for content in (
            b"print 1;\n",
            b'{"event": "start"}\n',
            b"[1]\n",
            b"\x7fELF\0\xff" * 100_000,
        ):
            self.assert_refuses(
                ["summary", self.write("other", content)], "other", "not a Weft log"
            )
        self.assert_refuses(["summary", self.write("empty", b"")], "is empty")
        self.assert_refuses(["summary", "/dev/zero"], "not a Weft log")
        self.assert_refuses(["why", self.folder], self.folder, "Is a directory")
        self.assert_refuses(["diff", VERSION_1, "missing"], "missing", "No such file")

    def test_newer_format(self):
        newer = self.write("newer", TEXT.replace(b'"version":1', b'"version":2'))
        self.assert_refuses(["summary", newer], "version 2", "up to version 1")

    def test_damage_is_named_with_its_line(self):
        start = TEXT.splitlines()[0] + b"\n"
        for line, words in [
            (b"oops", "not JSON"),
            (b"{}\0{}", "not JSON"),
            (b'{"event": "\xe2\x82', "not JSON"),
            (b'{"event": "\xff"}', "not JSON"),
            (b'{"time": 0.0000000001e-2147483639}', "'time' is out of range"),
            (b'{"time": 1e308}', "'time' is out of range"),
            (b'{"event": "end", "held_back": -1e13}', "'held_back' is out of range"),
            (b'{"event": "source", "source": 4294967296}', "'source' is out of range"),
            (b'{"event": "source", "source": -1}', "'source' has the wrong type"),
            (b'{"event": "source", "source": "one"}', "'source' has the wrong type"),
            (b'{"event": "frame", "frame": 1, "caller": 1}', "frame 1"),
            (b'{"event": "counts", "trace": 9}', "trace 9"),
        ]:
            self.assert_refuses(
                ["summary", self.write("damaged", start + line + b"\n" + start)],
                "damaged:2:",
                words,
            )

    def test_limits(self):
        start, *rest = TEXT.splitlines(keepends=True)

        def with_record(value):
            return self.write("large", b"".join([start, b'{"new": %s}\n' % value, *rest]))

        usual = self.report("summary", VERSION_1)
        for within in b"[" * 1022 + b"1" + b"]" * 1022, b'"%s"' % (b"x" * 1_000_000):
            self.assertEqual(self.report("summary", with_record(within)), usual)
        self.assert_refuses(
            ["summary", with_record(b"[" * 1023 + b"1" + b"]" * 1023)], "large:2:", "1024 levels"
        )
        self.assert_refuses(["summary", with_record(b"[" * 1_000_000)], "large:2:", "1024 levels")
        self.assert_refuses(
            ["summary", with_record(b"[%s0]" % (b"0," * 16_000_000))], "large:2:", "16000000 values"
        )
        endless = self.write("endless", start)
        os.truncate(endless, 1 << 32)
        self.assert_refuses(["summary", endless], "endless:2:", "at most 256 MB")

    def test_random_damage_never_crashes(self):
        self.damage(VERSION_1, 60)

    def test_random_damage_to_the_evidence_never_crashes(self):
        self.damage(self.log_of("fresh", PLANTED, "hidden_calls")[0], 30)

    def damage(self, whole, attempts):
        records = records_of(whole)
        trace = self.report("summary", whole)["trees"][0]["trace"]
        chance = random.Random(1)
        statuses = set()
        for attempt in range(attempts):
            damaged = list(records)
            for _ in range(3):
                index = chance.randrange(1, len(records))
                part = damaged[index] = copy.deepcopy(records[index])
                while True:
                    key = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
                    if not (
                        isinstance(part[key], (dict, list)) and part[key] and chance.random() < 0.8
                    ):
                        break
                    part = part[key]
                part[key] = chance.choice(
                    {str: ["", "call", "v1:i64 = "], list: [[]], dict: [{}]}.get(
                        type(part[key]), [0, 1, 2, 4_000_000_000]
                    )
                )
            log = self.write_records("damaged", damaged)
            for command in (
                ["html", log, "-o", self.folder / "page"],
                ["show", log, trace, "--stage", "asm"],
            ):
                done = run(INSPECT, *command)
                self.assertIn(done.returncode, (0, 1), (attempt, command))
                statuses.add(done.returncode)
        self.assertEqual(statuses, {0, 1})

    def test_only_cpp_files_are_copied_into_reports(self):
        secret = self.write("secret.txt", "the secret\n" * 500)
        records = [
            {**each, "file": str(secret)} if each["event"] == "source" else each
            for each in records_of(VERSION_1)
        ]
        self.inspect("html", self.write_records("sly", records), "-o", self.folder / "page")
        self.assertNotIn("the secret", (self.folder / "page").read_text())


class BadRequests(Case):
    def test_unknown_trace(self):
        self.assert_refuses(["show", VERSION_1, 999], "no trace 999")
        self.assert_refuses(["show", VERSION_1, "first"], "TRACE must be a number", "first")

    def test_stage_that_was_not_logged(self):
        records = [
            {key: each[key] for key in each if key != "raw"} for each in records_of(VERSION_1)
        ]
        self.assert_refuses(
            ["show", self.write_records("lean", records), 1, "--stage", "raw"], "log_stage=raw"
        )
        self.assert_refuses(["show", VERSION_1, 1, "--tier", 2], "never compiled at tier 2")

    def test_command_line(self):
        for arguments, words in [
            ([], "no command"),
            (["explain"], "unknown command 'explain'"),
            (["summary"], "usage: weft-inspect summary LOG"),
            (["html", VERSION_1], "-o FILE"),
            (["why", VERSION_1, "--fast"], "--fast is not a flag"),
            (["why", VERSION_1, "-xy"], "-x is not a flag"),
            (["why", VERSION_1, "--top"], "--top needs a value"),
            (["why", VERSION_1, "--top", "0"], "from 1"),
            (["why", "--top=", VERSION_1], "not ''"),
            (["why", VERSION_1, "--json=no"], "--json=no is not a flag"),
            (["show", VERSION_1, 1, "--json"], "does not take --json"),
            (["show", VERSION_1, 1, "--stage", "ir"], "unknown stage 'ir'"),
        ]:
            self.assert_refuses(arguments, words)
        self.assertIn("usage: weft-inspect", self.inspect("why", "--help"))

    def test_opt(self):
        self.assert_refuses(["opt", self.write("bad", "entry b0():\n  jiggle\n")], "bad: line 2")
        self.assert_refuses(
            ["opt", self.write("open", "entry b0(v0:i64):\n  thaw v0\n")], "terminator"
        )
        self.assert_refuses(["opt", self.write("empty", "")], "empty")
        self.assert_refuses(["opt", "-", "--passes", "fold,magic"], "unknown pass 'magic'")

    def test_opt_refuses_a_peeled_loop(self):
        peeled = self.write("peeled", "entry b0(v0:i64):\n jump target=1\nb1():\n finish v0\n")
        self.assert_refuses(["opt", peeled], "b1, finish v0", "before its label")

    def test_limits_of_opt(self):
        def nested(blocks):
            bridges = (f"branch v0, {n} target={n}\nfinish\nb{n}():\n" for n in range(1, blocks))
            return self.write("nested", f"entry b0(v0:i64):\n{''.join(bridges)}finish\n")

        self.assertEqual(self.inspect("opt", nested(2000)).count("branch"), 1999)
        self.assert_refuses(["opt", nested(2001)], "line 6001", "at most 2000 blocks")
        padded = "entry b0():\n  finish\n#".ljust(16 << 20)
        self.assertEqual(self.inspect("opt", "-", input=padded), "entry b0():\n  finish\n")
        self.assert_refuses(["opt", self.write("long", padded + " ")], "long", "at most 16 MB")

    def test_run(self):
        log = self.folder / "log"
        self.assert_refuses(["run", "--log", log, "no-such-program"], "cannot run no-such-program")
        self.assert_refuses(["run", "--log", log, "true"], "wrote no log")
        self.assertFalse(log.exists())
        self.assert_refuses(["run", "--log", "a,b", SPRIG], "comma")
        self.assert_refuses(
            ["run", "--log", self.folder / "missing" / "log", SPRIG], "cannot write"
        )

    def test_page_that_cannot_be_written(self):
        log = self.write("log.jsonl", TEXT)
        self.assert_refuses(["html", log, "-o", log], "the log itself")
        self.assertEqual(log.read_bytes(), TEXT)
        self.assert_refuses(["html", log, "-o", self.folder / "missing" / "page"], "cannot write")


if __name__ == "__main__":
    unittest.main()
