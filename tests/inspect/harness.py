"""What the tests of weft-inspect share. CMake names the programs in the environment."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

INSPECT, PLANTED, SPRIG = (os.environ[name] for name in ("INSPECT", "PLANTED", "SPRIG"))
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# A log of the first release. Never write it anew: every later release must open it as it is.
VERSION_1 = HERE / "version1.jsonl"
HOSTILE = '</script><img src=x onerror="document.title=1">\x1b[31m\n\u009b"é'


def run(*command, jit="", **more):
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env={**os.environ, "WEFT_JIT": jit, "WEFT_HEAP": ""},
        **{"cwd": ROOT, **more},
    )


def records_of(log):
    return [json.loads(line) for line in log.read_bytes().splitlines()]


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    @classmethod
    def log_of(cls, name, *command, jit="sync,budget=100"):
        """Answers the log, and what the program printed."""
        log = cls.folder / f"{name}.jsonl"
        done = run(*command, jit=f"{jit},log={log}")
        assert (done.returncode, done.stderr) == (0, ""), done
        return log, done.stdout

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_records(self, name, records):
        return self.write(name, "".join(json.dumps(each) + "\n" for each in records))

    def inspect(self, *arguments, **more):
        done = run(INSPECT, *arguments, **more)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def report(self, *arguments):
        return json.loads(self.inspect(*arguments, "--json"))

    def assert_refuses(self, arguments, *words):
        done = run(INSPECT, *arguments)
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        for word in words:
            self.assertIn(str(word), done.stderr)
