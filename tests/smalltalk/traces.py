"""Runs a Smalltalk program, and reads its traces back from the log."""

import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from process import Outcome, run


def traces(interpreter, program, answer):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        options = f"sync,tier=1,threshold=100,bridge_threshold=20,log={log}"
        outcome = run([interpreter, "--jit", options, "-e", program])
        assert outcome == Outcome(answer), outcome
        records = [json.loads(line) for line in log.read_bytes().splitlines()]
    return [record for record in records if record["event"] == "trace"]


def operations(trace):
    """How many there are of each kind."""
    return Counter(kind_of(line["text"]) for line in trace["optimized"])


def kind_of(operation):
    """Tagging and the like are written as calls of primitives, and take an instruction or two."""
    if primitive := re.search(r"primitive=(\w+)", operation):
        return primitive[1]
    return re.match(r"(?:\S+ = )?(\w+)", operation)[1]
