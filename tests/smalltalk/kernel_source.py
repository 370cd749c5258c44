"""The classes and methods that Smalltalk source defines, and the text of a send."""

import re
from pathlib import Path
from typing import NamedTuple

KERNEL = Path(__file__).resolve().parents[2] / "languages" / "smalltalk" / "kernel"
KERNEL_CLASSES = [path.stem for path in sorted(KERNEL.glob("*.som"))]

# A definition starts in the first column, and its methods are indented by two.
DEFINITION = re.compile(r"^(\w+) = (\w*) ?\((.*?)(?=^\w|\Z)", re.M | re.S)
HEADING = re.compile(r'^  ((?:\w+: \w+\s+)+|[^\w\s"]+ \w+ |\w+ )=\s+(primitive)?', re.M)


class Method(NamedTuple):
    holder: str  # Such as "Array", or "Array class".
    selector: str
    parameters: tuple
    is_primitive: bool

    def __str__(self):
        return f"{self.holder}>>{self.selector}"


class Classes:
    def __init__(self, *more_sources):
        self.superclass = {"nil class": "Class"}
        self.methods = {}  # By holder and selector.
        sources = [(KERNEL / f"{name}.som").read_text(encoding="utf-8") for name in KERNEL_CLASSES]
        for source in [*sources, *more_sources]:
            for name, parent, body in DEFINITION.findall(source):
                for side, text in zip(["", " class"], [*body.split("  ----"), ""]):
                    self.superclass[name + side] = (parent or "Object") + side
                    for heading, primitive in HEADING.findall(text):
                        words = heading.split()
                        method = Method(name + side, "".join(words[::2]), tuple(words[1::2]),
                                        bool(primitive))
                        self.methods[method.holder, method.selector] = method

    def lookup(self, cls, selector):
        while cls in self.superclass and (cls, selector) not in self.methods:
            cls = self.superclass[cls]
        return self.methods.get((cls, selector))


def send(receiver, selector, arguments):
    words = re.findall(r"\w+:", selector) or [selector]
    parts = [f"{word} ({argument})" for word, argument in zip(words, arguments)] or words
    return " ".join([f"({receiver})", *parts])


def braces(expressions):
    return "{ " + ". ".join(expressions) + " }"
