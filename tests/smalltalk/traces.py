"""Runs a Smalltalk program, and reads its traces back from the log."""

import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from process import Outcome, run
from trace_lines import kind_of, lines_of, operations_of


def log_of(interpreter, program, answer, more_options,
           thresholds="threshold=100,function_threshold=400,bridge_threshold=20"):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        options = f"sync,budget=100,{thresholds},log={log},{more_options}"
        outcome = run([interpreter, "--jit", options, "-e", program])
        assert outcome == Outcome(answer), outcome
        return [json.loads(line) for line in log.read_bytes().splitlines()]


def traces(interpreter, program, answer):
    records = log_of(interpreter, program, answer, "tier=1")
    return [record for record in records if record["event"] == "trace"]


def compiled_rounds(log):
    """By method, how many runs of its loops' traces did not end at a guard. All must be tier 1."""
    methods, anchors, roots, counts = {}, {}, set(), {}
    for line in log.read_bytes().splitlines():
        if not re.match(rb'{"event":"(anchor|trace|counts)"', line):
            continue
        head, operations_follow, _ = line.partition(b',"optimized"')  # Those are slow to parse.
        record = json.loads(head + b"}" if operations_follow else line)
        if record["event"] == "counts":
            counts[record["trace"]] = record
        elif record["event"] == "trace":
            anchors[record["trace"]] = record["anchor"]
            if "parent" not in record:
                roots.add(record["trace"])
        elif record["driver"] == "smalltalk":
            methods[record["anchor"]] = record["guest"].rpartition(" (")[0]
    rounds = Counter()
    for trace, record in counts.items():
        if method := methods.get(anchors[trace]):
            rounds[method] += (record["runs"] if trace in roots else 0) - sum(record["failures"])
    return rounds


def operations(trace):
    """How many there are of each kind."""
    return Counter(map(kind_of, operations_of(trace)))


def operations_of_last_block(region):
    """Of a simple loop that was peeled, that block is the loop proper."""
    lines = lines_of(region)
    start = max(number for number, line in enumerate(lines) if "label" in line)
    return Counter(map(kind_of, lines[start + 1:]))
