"""Checks Reed's host, and that its hints have their effects.

usage: check_reed.py WEFT_REED
"""

import json
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from process import TIME_LIMIT, Outcome, environment, run

REED = sys.argv.pop()
REPEATABLE = "sync,verify,budget=100,threshold=1000,tier2_threshold=2000"


def statistic(name, source):
    stderr = run([REED, f"--jit={REPEATABLE},stats", "-e", source]).stderr
    return int(re.search(rf"^  {name} +(\d+)", stderr, re.MULTILINE)[1])


def peeled_loop(source, options=""):
    """Returns the output, and the last block of the first region that jumps to itself."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log.jsonl"
        outcome = run([REED, f"--jit={REPEATABLE}{options},log={log}", "-e", source])
        records = map(json.loads, log.read_text().splitlines())
    region = next(each for each in records if each["event"] == "compile" and each["tier"] == 2)
    text = "\n".join(line["text"] for line in region["optimized"])
    blocks = re.findall(r"^b(\d+)\(.*\n((?:(?!b\d).*\n?)*)", text, re.MULTILINE)
    return outcome.stdout, [body for label, body in blocks if f"target={label}" in body][-1]


class Hints(unittest.TestCase):
    def test_registers_are_neither_loaded_nor_tested_in_a_loop(self):
        output, loop = peeled_loop("""
            fn twice(x) { return x + x; }
            fn sum(n) { let s = 0; for i in 0..n { s = s + twice(i); } return s; }
            print(sum(10000));""")
        self.assertEqual(output, b"99990000\n")
        self.assertNotRegex(loop, r"load .*in_stack|call|leave|dispatch")

    def test_records_that_do_not_escape_are_not_made(self):
        source = """
            fn add(a, b) { return {x: a.x + b.x, y: a.y + b.y}; }
            fn walk(n) {
              let p = {x: 0, y: 0};
              for i in 0..n { p = add(p, {x: 1, y: 2}); }
              return p;
            }
            print(walk(50000));"""
        output, loop = peeled_loop(source)
        self.assertEqual(output, b"{x: 50000, y: 100000}\n")
        self.assertNotIn("reed_allocate", loop)
        self.assertIn("reed_allocate", peeled_loop(source, ",disable=virtuals")[1])

    def test_returns_to_many_sites_do_not_exit(self):
        def exits(rounds):
            return statistic("exits", f"""
                fn f(x) {{ for i in 0..2 {{ x = x + 1; }} return x; }}
                fn run() {{ let s = 0; for i in 0..{rounds} {{ {"s = f(s);" * 20} }} }}
                run();""")

        self.assertGreater(exits(3000), 0)
        self.assertLess(exits(30000), exits(3000) + 1000)


class Host(unittest.TestCase):
    def test_an_interrupt_stops_compiled_code(self):
        source = "fn f() { let i = 0; while true { i = i + 1; if i == 99999 { print(%s); } } } f();"
        with subprocess.Popen([REED, f"--jit={REPEATABLE},stats", "-e", source % "array(9999, 0)"],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              env=environment()) as process:
            process.stdout.read(1)  # So much output has overflowed the buffer.
            process.send_signal(signal.SIGINT)
            stderr = process.communicate(timeout=TIME_LIMIT)[1].decode()
        self.assertEqual(process.returncode, 1)
        self.assertRegex(stderr, r"^-e:1: interrupted\n(.*\n)*  units of tier 2 +[1-9]")

    def test_bad_arguments_are_named(self):
        for arguments, code, message in [(["--jit", "nonsense", "-e", ""], 2, "nonsense"),
                                         (["--jit"], 2, "options must follow"),
                                         (["--fast"], 2, "'--fast'"),
                                         (["missing.reed"], 1, "cannot read missing.reed")]:
            outcome = run([REED, *arguments])
            self.assertEqual(outcome.code, code)
            self.assertIn(message, outcome.stderr)

    def test_a_file_from_another_system_runs(self):
        source = '\ufeff\tprint("é");\r\nprint(1);'.encode()
        self.assertEqual(run([REED, "/dev/stdin"], source), Outcome("é\n1\n".encode()))


if __name__ == "__main__":
    unittest.main()
