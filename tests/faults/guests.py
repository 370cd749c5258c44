"""A program in each language that reaches bridges and tier 2, and ways to run it under duress."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

BIN = Path(os.environ["BIN"])
HOST = os.environ["HOST"]
MOCK = {"LD_PRELOAD": os.environ["MOCK"]}
TIME_LIMIT = 120  # Seconds. Only a hang comes near it.
MEGABYTE = 1 << 20

BACKGROUND = "budget=100,threshold=50,function_threshold=50,bridge_threshold=10,tier2_threshold=200"
IN_LINE = "sync," + BACKGROUND


class Guest(NamedTuple):
    interpreter: str
    source: str
    output: str
    endless_output: str
    endless_recursion: str = ""


BRAINFUCK = Guest("weft-bf", "-[>-[>+>+[-]<<-]<-]>>" + "+" * 64 + ".", "A", "+[.]")
SPRIG = Guest("weft-sprig", """
    fun pair(a, b) { return [a, b]; }
    let list = nil; let sum = 0; let i = 0;
    while i < 30000 { list = pair(i, list); if i % 3 == 0 { sum = sum + list[0]; } i = i + 1; }
    print sum;""", "149985000\n", "while true { print 1; }",
              "fun down(n) { return 1 + down(n + 1); } down(0);")
LOX = Guest("weft-lox", """
    class Pair { init(a, b) { this.a = a; this.b = b; } }
    var list = nil; var sum = 0;
    for (var i = 0; i < 30000; i = i + 1) { list = Pair(i, list); if (i < 999) sum = sum + list.a; }
    print sum;""", "498501\n", "while (true) print 1;",
            "fun down(n) { return 1 + down(n + 1); } down(0);")
SMALLTALK = Guest("weft-st", """
    | list sum | sum := 0.
    0 to: 29999 do: [ :i |
      list := Array with: i with: list. i % 3 = 0 ifTrue: [ sum := sum + (list at: 1) ] ].
    sum println""", "149985000\n", "[ 1 println ] repeat",
                  "| down | down := [ :n | 1 + (down value: n + 1) ]. down value: 0")
GUESTS = [BRAINFUCK, SPRIG, LOX, SMALLTALK]


def run(command, jit="", limits=None, variables=None, **streams):
    def restrict():
        for kind, value in (limits or {}).items():
            resource.setrlimit(kind, (value, value))

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.run(command, preexec_fn=restrict, text=True, timeout=TIME_LIMIT, **streams,
                          env={**os.environ, "WEFT_JIT": jit, "WEFT_HEAP": "", **(variables or {})})


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="weft-faults-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, guest, source=None):
        path = self.folder / "program.txt"
        path.write_text(source or guest.source)
        return [BIN / guest.interpreter, path]

    def assert_runs(self, guest, done, warning=None):
        """It gives its result, with just that one warning or none."""
        self.assertEqual((done.returncode, done.stdout), (0, guest.output), done.stderr)
        self.assertRegex(done.stderr, rf"\Aweft: warning: {warning}.*\n\Z" if warning else r"\A\Z")

    def assert_ends_with(self, message, done):
        self.assertTrue(0 < done.returncode < 126, (done.returncode, done.stderr))
        self.assertRegex(done.stderr, message)
