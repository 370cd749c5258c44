"""Writes a log record by record, for shapes and times that no quick run gives every time."""

from collections import Counter

from harness import HERE


class MadeUpLog:
    """Each method that defines something returns its number."""

    def __init__(self):
        self.records = []
        self.counts = Counter()
        self.time = 0
        self.add("start", format="weft-log", version=1, program="vm", tier=2)

    def add(self, event, **fields):
        self.records.append({"event": event, **fields, "time": self.time})

    def define(self, event, key=None, **fields):
        key = key or event
        self.counts[key] += 1
        self.add(event, **{key: self.counts[key]}, **fields)
        return self.counts[key]

    def source(self, line, file=HERE / "faults.cpp"):
        return self.define("source", file=str(file), line=line)

    def frame(self, guest, caller=0, **more):
        return self.define("frame", **{"guest": guest, "entered": guest, "caller": caller, **more})

    def trace(self, guest, lines, **more):
        """It is compiled at tier 1, as the unit `self.counts["unit"]`. A line is its fields."""
        if "anchor" not in more:
            more["anchor"] = self.define("anchor", driver="vm", guest=guest)
        heading = {"text": "entry b0(v0:i64):"}
        trace = self.define("trace", guest=guest, optimized=[heading, *lines], **more)
        self.define("compile", "unit", tier=1, traces=[trace])
        return trace

    def region(self, trace, operations):
        """It has two headings."""
        line = {"text": "v1:i64 = add v0, 1", "trace": trace, "line": 1}
        lines = [{"text": "entry b0(v0:i64):"}, {"text": "b1(v2:i64):"}] + [line] * operations
        return self.define("compile", "unit", tier=2, traces=[trace], optimized=lines)

    def run(self, seconds, activity, **fields):
        """The thread does one thing without a pause, in samples of 10 ms."""
        samples = []
        for _ in range(round(100 * seconds)):
            self.time += 0.01
            samples.append({"us": 10_000, "in": activity, **fields, "time": self.time})
        self.add("samples", samples=samples)

    def ended(self):
        self.add("end")
        return self.records


def addition(**fields):
    return {"text": "v1:i64 = add v0, 1", **fields}


def guard(**fields):
    return {"text": "guard v0, 1 [v0]", "guard": "condition", **fields}
