"""The classes and methods that a running Smalltalk has, and programs in either dialect."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from process import Outcome, run

HERE = Path(__file__).resolve().parent
PHARO, SOM = DIALECTS = ".st", ".som"
END = "␞"  # Ends each part of a program's output. No sample holds it.
HEADING = re.compile(r"((?:\w+:\s+\w+\s+)+|[^\w\s]+ \w+ |\w+ )=\s*(primitive)?")

# No class lists its clashes, but reading its methods makes Symbols of all their selectors.
LISTING = """
| sides symbols |
sides := ProtoObject withAllSubclasses.
sides do: [ :side | side methods ].
symbols := ByteSymbol allInstances.
sides do: [ :side |
  | methods |
  methods := side methods, (symbols flatCollect: [ :each | Clashes of: side at: each ]).
  { side name. side superclass. side definitionNumber = 0 }
    do: [ :each | each asString print. '␝' print ].
  methods do: [ :each | (each sourceName, ' ', each sourceCode, '␝') print ].
  '␜' print ]
"""
CLASHES = """Clashes = (
  ----
  of: side at: selector = (
    | method |
    method := side ownMethodAt: selector.
    ^ (method notNil and: [ method sourceName = 'kernel/clashes.som' ])
      ifTrue: [ { method } ]
      ifFalse: [ #() ]
  )
)"""


class Method(NamedTuple):
    holder: str  # Such as "Array", or "Array class".
    selector: str
    parameters: tuple
    is_primitive: bool
    file: str
    source: str

    @property
    def dialect(self):
        """That of the sends which find it."""
        return SOM if self.file == "kernel/clashes.som" else PHARO

    def __str__(self):
        return f"{'SOM ' * (self.dialect == SOM)}{self.holder}>>{self.selector}"


def execute(command, *files, **options):
    """Loads the files, each a name and a text, in an empty working directory that is then removed.
    A process that hangs gives what it has printed."""
    home = os.getcwd()
    command = [os.path.abspath(command[0]), *command[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            for name, text in files:
                Path(name).write_text(text, encoding="utf-8")
            return run([*command, *(f"--load={name}" for name, _ in files), "-e", "system exit"],
                       **options)
        except subprocess.TimeoutExpired as hang:
            return Outcome(hang.stdout or b"", "it hangs", -1)
        finally:
            os.chdir(home)


def prelude(name):
    return name, (HERE / name).read_text(encoding="utf-8")


class Classes:
    """Those of the kernel, and those that `files` define."""

    def __init__(self, interpreter, *files):
        outcome = execute([interpreter], *files, ("clashes.som", CLASHES), ("list.st", LISTING))
        assert outcome.code == 0, outcome.stderr
        self.superclass = {}
        self.kernel_names = []
        self.methods = {}  # By holder, selector and dialect.
        for side in outcome.stdout.decode().split("␜")[:-1]:
            holder, self.superclass[holder], is_kernel, *methods, _ = side.split("␝")
            if is_kernel == "true" and " " not in holder:
                self.kernel_names.append(holder)
            for file, source in sorted(text.split(" ", 1) for text in methods):
                heading, primitive = HEADING.match(source).groups()
                words = heading.split()
                method = Method(holder, "".join(words[::2]), tuple(words[1::2]), bool(primitive),
                                file, source)
                self.methods[holder, method.selector, method.dialect] = method

    def kernel_methods(self):
        return [method for method in self.methods.values() if method.file.startswith("kernel/")]

    def ancestry(self, cls):
        while cls in self.superclass:
            yield cls
            cls = self.superclass[cls]

    def lookup(self, cls, selector, dialect):
        for holder in self.ancestry(cls):
            for meaning in dialect, PHARO:
                if method := self.methods.get((holder, selector, meaning)):
                    return method
        return None


def send(receiver, selector, arguments):
    words = re.findall(r"\w+:", selector) or [selector]
    parts = [f"{word} ({argument})" for word, argument in zip(words, arguments)] or words
    return " ".join([f"({receiver})", *parts])


def braces(expressions):
    return "{ " + ". ".join(expressions) + " }"
