"""Without executable memory, a thread or the back end, a program runs on after one warning."""

import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from guests import BACKGROUND, BRAINFUCK, GUESTS, IN_LINE, MOCK, SPRIG, Case, run
from loader import without_run_path


class Refusals(Case):
    def test_no_executable_memory(self):
        for guest in GUESTS:
            with self.subTest(guest.interpreter):
                done = run(self.command(guest), IN_LINE, variables={**MOCK, "GRANT_CODE": "0"})
                self.assert_runs(guest, done,
                                 "compiling nothing for now: cannot make memory executable")

    def test_executable_memory_is_withdrawn_while_code_runs(self):
        """Tier 1 asks once for many traces."""
        loops = "".join(f"fun f{n}(i) {{ while i < 99 {{ i = i + 1; }} return i; }} print f{n}(0);"
                        for n in range(2000))
        many_loops = SPRIG._replace(source=loops, output="99\n" * 2000)
        done = run(self.command(many_loops), IN_LINE + ",tier=1",
                   variables={**MOCK, "GRANT_CODE": "1"})
        self.assert_runs(many_loops, done, "compiling nothing for now")

    def test_no_executable_memory_for_tier_2(self):
        one_loop = SPRIG._replace(
            source="fun count(i) { while i < 1000 { i = i + 1; } return i; } print count(0);",
            output="1000\n")
        done = run(self.command(one_loop), IN_LINE, variables={**MOCK, "GRANT_CODE": "1"})
        self.assert_runs(one_loop, done, "going on without tier 2: Permission denied")

    def test_no_thread(self):
        for guest in GUESTS:
            with self.subTest(guest.interpreter):
                variables = {**MOCK, "GRANT_THREADS": "0"}
                self.assert_runs(guest, run(self.command(guest), BACKGROUND, variables=variables),
                                 "going on without tier 2: cannot start a thread")
                # So LLVM starts none of its own.
                self.assert_runs(guest, run(self.command(guest), IN_LINE, variables=variables))

    def test_no_back_end(self):
        for guest in GUESTS:
            with self.subTest(guest.interpreter):
                done = run(without_run_path(self.command(guest)), IN_LINE)
                self.assert_runs(guest, done, "going on without tier 2: libweft-backend")


class WritableCode(Case):
    def test_the_mock_notices_it(self):
        script = ("import ctypes as c; "
                  "c.CDLL(None).mmap(None, c.c_size_t(4096), 7, 0x22, -1, c.c_long(0))")
        done = run([sys.executable, "-c", script], variables=MOCK)
        self.assertEqual(done.returncode, -signal.SIGABRT)

    def test_none_is_asked_for(self):
        for guest in GUESTS:
            for more in "", f",gdb,log={self.folder / 'log'},log_stage=asm":
                with self.subTest(guest.interpreter, more=more):
                    done = run(self.command(guest), IN_LINE + more, variables=MOCK)
                    self.assert_runs(guest, done)

    def test_none_is_mapped_by_the_loader_either(self):
        with subprocess.Popen(self.command(BRAINFUCK, BRAINFUCK.source + ","),
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              env={**os.environ, "WEFT_JIT": IN_LINE}) as waiting:
            self.assertEqual(waiting.stdout.read(1), b"A")
            maps = Path(f"/proc/{waiting.pid}/maps").read_text()
        self.assertIn("libweft-backend", maps)
        self.assertNotRegex(maps, r" .wx. ")


if __name__ == "__main__":
    unittest.main()
