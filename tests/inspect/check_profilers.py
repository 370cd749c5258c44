"""Compiled code carries guest names for perf and gdb, at both tiers."""

import subprocess
import unittest
from pathlib import Path

from harness import PLANTED, Case, records_of, run


class Profilers(Case):
    def test_perf_map_covers_each_unit(self):
        log = self.folder / "log"
        with subprocess.Popen(
            ["/bin/sh", "-c", 'echo left by another >/tmp/perf-$$.map; exec "$@"', "sh",
             PLANTED, "missing_promote", "cured", "two\nlines"],
            stdout=subprocess.DEVNULL,
            env={"WEFT_JIT": f"sync,perf_map,log={log}"},
        ) as program:
            path = Path(f"/tmp/perf-{program.pid}.map")
        self.addCleanup(path.unlink)
        units = [each for each in records_of(log) if each["event"] == "compile"]
        self.assertEqual(
            path.read_text().splitlines()[-3:],
            [
                f"{unit['address']:x} {unit['bytes']:x} jit: two?lines @0 [{name}]"
                for unit, name in zip(units, ("tracelet 1", "trace 2", "region 3"))
            ],
        )
        self.assertNotIn("left by another", path.read_text())
        self.assertTrue(all(unit["bytes"] > 0 for unit in units))

    def test_gdb_names_compiled_code_and_unwinds_through_it(self):
        for options, name in (("tier=1", "trace 1"), ("tier2_threshold=2", "region 2")):
            commands = ["break hash_in_loop", "ignore 1 200", "run", "backtrace"]
            done = run(
                "gdb",
                "-nx",
                "-batch",
                *(f"--eval-command={each}" for each in commands),
                "--args",
                PLANTED,
                "residual_call",
                jit=f"sync,budget=100,gdb,threshold=3,{options}",
            )
            self.assertRegex(
                done.stdout,
                rf"(?s)#1 [^\n]* in jit: Planted>>run @0 \[{name}\].* in main \(",
                done.stderr,
            )


if __name__ == "__main__":
    unittest.main()
