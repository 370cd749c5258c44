"""However a process ends, its runtime ends cleanly and reports what the guest did."""

import os
import unittest

from guests import GUESTS, HOST, IN_LINE, SPRIG, Case, run


class Exits(Case):
    def test_awkward_ways_to_end(self):
        for way in ("static_runtime", "exit_within_compiled_code",
                    "end_thread_within_compiled_code",
                    "exit_while_another_thread_compiles", "child_process", "both_sides_of_a_fork",
                    "exit_at_once_while_compiling", "end_main_thread", "guest_in_exit_handler"):
            baffles_sanitizers = way in ("child_process", "end_main_thread")
            if baffles_sanitizers and "TSAN_OPTIONS" in os.environ:
                continue  # It allows no thread after such a fork, and has one that never ends.
            with self.subTest(way):
                # A leak checker cannot judge a forked child, or what glibc keeps for a main thread.
                variables = {"LSAN_OPTIONS": "detect_leaks=0"} if baffles_sanitizers else {}
                if way == "exit_while_another_thread_compiles" and "TSAN_OPTIONS" in os.environ:
                    # That thread still runs at the exit, and may not have joined its last job.
                    variables["TSAN_OPTIONS"] = os.getenv("TSAN_OPTIONS") + ":report_thread_leaks=0"
                done = run([HOST, way], variables=variables)
                self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "499500\n", ""))

    @unittest.skipIf("TSAN_OPTIONS" in os.environ, "it holds signals back while a trace runs")
    def test_signal_handlers(self):
        for way in ("guest_in_signal_handler", "leave_guest_from_signal_handler"):
            with self.subTest(way):
                done = run([HOST, way])
                self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "499500\n", ""))

    def test_the_end_of_a_program_is_not_an_invalidation(self):
        for guest in GUESTS:
            with self.subTest(guest.interpreter):
                self.assertRegex(run(self.command(guest), IN_LINE + ",stats").stderr,
                                 r"traces +[1-9](.|\n)*invalidations +0\n")

    def test_a_redefinition_is_one(self):
        loop = "i = 0; while i < 1000 { i = i + step(); }"
        source = f"let i = 0; fun step() {{ return 1; }} {loop} fun step() {{ return 2; }} {loop}"
        self.assertRegex(run(self.command(SPRIG, source), IN_LINE + ",stats").stderr,
                         r"invalidations +1\n")


if __name__ == "__main__":
    unittest.main()
