"""A folder of guest files, whose programs must do the same in every mode of the JIT."""

import tempfile
import textwrap
import unittest
from pathlib import Path

from process import run

TINY = "sync,verify,budget=100,threshold=2,function_threshold=2,bridge_threshold=1"
MODES = ["--jit=off", "--jit=", f"--jit={TINY},tier=1"]


class InFolder(unittest.TestCase):
    """Each test has a folder of its own, with a blank and an accent in its name."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="weft tést ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path


class Workshop(InFolder):
    interpreter = None

    def write(self, name, text):
        return super().write(name, text if isinstance(text, bytes) else textwrap.dedent(text))

    def outcome(self, *words):
        first, *others = [run([self.interpreter, mode, *words]) for mode in MODES]
        for other in others:
            self.assertEqual(other, first)
        return first

    def value(self, text, *flags):
        """What -e prints, with the folder on the class path."""
        outcome = self.outcome("-cp", self.folder, *flags, "-e", text)
        self.assertEqual((outcome.stderr, outcome.code), ("", 0), text)
        return outcome.stdout.decode().removesuffix("\n")

    def assert_fails(self, words, *phrases):
        outcome = self.outcome(*words)
        self.assertEqual(outcome.code, 1, outcome)
        for phrase in phrases:
            self.assertIn(phrase, outcome.stderr)
