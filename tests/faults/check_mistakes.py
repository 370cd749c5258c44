"""A use of the heap that would lose objects stops the program, with its cause and its cure."""

import os
import signal
import unittest

from guests import IN_LINE, run

MISTAKES = {
    "older_frame": "two heaps, and a Frame or a root of the older one was given",
    "older_root": "two heaps, and a Frame or a root of the older one was given",
    "older_object": "two heaps, and an object of the older one was written",
    "older_object_in_newer": "two heaps, and the newer one holds an object of the older",
    "newer_root": "two heaps, and a root of the newer one outlives it",
    "unchecked_guest_stack": "a guest stack has overflowed",
    "frames_of_fibers": "a weft::Frame has ended before one that was made later",
}


class Mistakes(unittest.TestCase):
    def test_each_is_reported(self):
        for way, message in MISTAKES.items():
            for jit in ("off", IN_LINE):
                with self.subTest(way, jit=jit):
                    done = run([os.environ["HEAP_HOST"], way], jit)
                    self.assertEqual((done.returncode, done.stdout), (-signal.SIGABRT, "begun\n"))
                    self.assertRegex(done.stderr, rf"weft: .*{message}.*\n  cure: \w")


if __name__ == "__main__":
    unittest.main()
