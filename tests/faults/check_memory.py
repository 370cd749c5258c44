"""Under any limit on memory, a program gives its result or says what it lacks."""

import re
import unittest
from collections import Counter
from resource import RLIMIT_AS, RLIMIT_DATA, RLIMIT_STACK

from guests import (BACKGROUND, BRAINFUCK, GUESTS, HOST, IN_LINE, LOX, MEGABYTE, MOCK, SMALLTALK,
                    SPRIG, Case, run)

SHORTAGE = r"(?i)out ?of ?memory|cannot allocate memory"
WARNING = r"(going on without tier 2|compiling nothing for now)"
FOUR_GIGABYTES = 4_000_000 * 1024


def geometric(first, last, factor):
    while first < last:
        yield int(first)
        first *= factor


DEEP_SEARCH = """
Graph = ( | next seen |
  size: n = (
    next := (1 to: n) collect: [ :i |
      i < n ifTrue: [ { i + 1. (i quo: 2) + 1 } ] ifFalse: [ #() ] ] )
  visit: v = ( | count |
    seen at: v put: true. count := 1.
    (next at: v) do: [ :w | (seen at: w) ifNil: [ count := count + (self visit: w) ] ].
    ^ count )
  search = ( seen := Array new: next size. ^ self visit: 1 ) )
| graph |
graph := Graph new size: 100000.
3 timesRepeat: [ graph search ].
graph search println.
(system loadFile: '/proc/self/status') print
"""


class Memory(Case):
    def fate(self, guest, done):
        if done.returncode != 0:
            self.assert_ends_with(SHORTAGE, done)
            return "ended"
        self.assert_runs(guest, done, WARNING if done.stderr else None)
        return "warned" if done.stderr else "ran"

    def test_4_gigabytes_are_enough_for_both_tiers(self):
        for guest in GUESTS:
            for kind in RLIMIT_DATA, RLIMIT_AS:
                with self.subTest(guest.interpreter, kind=kind):
                    done = run(self.command(guest), IN_LINE + ",stats", {kind: FOUR_GIGABYTES})
                    self.assertEqual((done.returncode, done.stdout), (0, guest.output), done.stderr)
                    self.assertRegex(done.stderr, r"\AJIT statistics(.|\n)*tier 2 +[1-9]")

    def test_4_gigabytes_hold_a_large_heap(self):
        source = "((1 to: 500) collect: [ :i | Array new: 100000 ]) size println"
        for kind in RLIMIT_DATA, RLIMIT_AS:
            done = run(self.command(SMALLTALK, source), limits={kind: FOUR_GIGABYTES})
            self.assertEqual((done.returncode, done.stdout), (0, "500\n"), done.stderr)

    def test_4_gigabytes_hold_the_stack_for_a_deep_syntax_tree(self):
        for guest in SPRIG, LOX:
            with self.subTest(guest.interpreter):
                command = self.command(guest, f"print {'- ' * 150} 1;")
                done = run(command, limits={RLIMIT_DATA: FOUR_GIGABYTES})
                self.assertEqual((done.returncode, done.stdout), (0, "1\n"), done.stderr)

    def test_endless_recursion_on_stacks_that_have_shrunk(self):
        for guest in SPRIG, LOX, SMALLTALK:
            for megabytes in 60, 200, 600:
                with self.subTest(guest.interpreter, megabytes=megabytes):
                    done = run(self.command(guest, guest.endless_recursion), IN_LINE,
                               {RLIMIT_DATA: megabytes * MEGABYTE})
                    self.assert_ends_with("(?i)stack ?overflow", done)

    def test_tight_limits(self):
        fates = Counter()
        for guest in GUESTS:
            for kind, least in (RLIMIT_DATA, 2), (RLIMIT_AS, 24):  # Below, libraries do not load.
                for step, limit in enumerate(geometric(least * MEGABYTE, 1500 * MEGABYTE, 1.25)):
                    with self.subTest(guest.interpreter, kind=kind, limit=limit):
                        jit = IN_LINE if step % 2 else BACKGROUND
                        fates[self.fate(guest, run(self.command(guest), jit, {kind: limit}))] += 1
        self.assertEqual(set(fates), {"ended", "warned", "ran"})

    def test_a_guest_that_grows_without_end(self):
        for guest, source in [
                (SPRIG, "let list = nil; while true { list = [list, 1, 2, 3, 4, 5, 6, 7]; }"),
                (SMALLTALK, "| a | [ a := (Array new: 50) at: 1 put: a; yourself ] repeat")]:
            for limits in {RLIMIT_DATA: 600 * MEGABYTE}, {RLIMIT_AS: 1000 * MEGABYTE}:
                with self.subTest(guest.interpreter, limits=limits):
                    self.assert_ends_with(SHORTAGE, run(self.command(guest, source), "", limits))

    def test_integers_that_grow_without_end(self):
        source = "| a | (a := 3) print. [[ a := a * a ] repeat ] on: OutOfMemory do: [ 4 print ]"
        done = run(self.command(SMALLTALK, source), "off", {RLIMIT_DATA: 300 * MEGABYTE})
        self.assertEqual((done.returncode, done.stdout), (0, "34"), done.stderr)

    def test_malloc_fails_from_some_moment_on(self):
        places = set()
        for guest in GUESTS:
            # Among the first few is glibc's for a thread's destructors, and it aborts without it.
            for granted in geometric(8, 100_000, 1.4):
                with self.subTest(guest.interpreter, granted=granted):
                    done = run(self.command(guest), IN_LINE,
                               variables={**MOCK, "GRANT_MALLOC": str(granted)})
                    self.fate(guest, done)
                    places.update(re.findall(r"out of memory (in .*)", done.stderr))
        self.assertLessEqual({"in the JIT", "in tier 2"}, places)

    def test_a_small_native_stack(self):
        done = run(self.command(BRAINFUCK), BACKGROUND, {RLIMIT_STACK: 128 * 1024})
        self.assert_runs(BRAINFUCK, done)

    def test_deep_recursion_takes_under_twice_the_memory_of_the_interpreter(self):
        def peak(jit):
            done = run(self.command(SMALLTALK, DEEP_SEARCH), jit + ",stats")
            result, status = done.stdout.split("\n", 1)
            self.assertEqual(result, "100000")
            self.assertRegex(done.stderr, r"exits +0\n" if jit == "off" else r"exits +[1-9]")
            return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

        interpreted = peak("off")
        no_bridges = "tracelet_threshold=1000000000,bridge_threshold=1000000000,tier=1"
        for jit in ("on", IN_LINE, no_bridges):
            with self.subTest(jit):
                self.assertLess(peak(jit), 2 * interpreted)

    def test_no_room_for_the_runtime_that_a_thread_gets_by_itself(self):
        done = run([HOST, "no_room_for_a_runtime"], "threshold=2")
        self.assertEqual((done.returncode, done.stdout), (0, "499500\n"))
        self.assertRegex(done.stderr,
                         r"\Aweft: warning: compiling nothing for now: memory is short\n\Z")

    def test_a_new_that_the_optimizer_has_delayed(self):
        done = run([HOST, "fill_memory"])
        self.assert_ends_with("out of memory at a 'new' in compiled code", done)
        self.assertEqual(done.stdout, "499500\n")


if __name__ == "__main__":
    unittest.main()
