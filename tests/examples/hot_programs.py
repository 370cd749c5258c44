"""Runs a program that is there to test compiled code, and tells whether any ran.

With default options, the JIT may spend only a share of the time that has passed, so a fast machine
could end a short program before anything is traced. The program's text therefore comes through a
pipe, after a wait that fills the JIT's account. What is traced first then depends on counts alone.
"""

import os
import re
import tempfile
import threading
import time
from pathlib import Path

WAIT = 0.15  # Seconds. The default share of that pays for a trace of the greatest length.
STATISTICS = re.compile(r"^JIT statistics\n(?:  .*\n)*", re.MULTILINE)
COMPLAINT = "no compiled code ran\n"


def is_hot(program):
    return program.name.startswith(("hot_", "long_"))


def feed_late(pipe, text):
    with open(pipe, "wb") as end:  # This returns once the interpreter, with its JIT, is reading.
        time.sleep(WAIT)
        end.write(text)


def run_late(run, command, program):
    with tempfile.TemporaryDirectory() as folder:
        pipe = Path(folder) / program.name
        os.mkfifo(pipe)
        threading.Thread(target=feed_late, args=[pipe, program.read_bytes()], daemon=True).start()
        outcome = run([*command, pipe])
    return outcome._replace(stderr=outcome.stderr.replace(str(pipe), str(program)))


def has_run_compiled_code(statistics):
    """A recording counts as an entry too, even one that is abandoned."""
    def total(row):
        return sum(map(int, re.findall(rf"^  {row} +(\d+)", statistics, re.MULTILINE)))

    return total("exits") > 0 or total("entries") > total(r"(?:traces|tracelets|aborts: \w+)")


def run_hot(run, command, program, has_budget):
    """As `run([*command, program])`, but stderr starts with a complaint if all was interpreted."""
    options = command[command.index("--jit") + 1] + "," if "--jit" in command else ""
    command = [*command, f"--jit={options}stats"]
    outcome = run_late(run, command, program) if has_budget else run([*command, program])
    complaint = "" if has_run_compiled_code(outcome.stderr) else COMPLAINT
    return outcome._replace(stderr=complaint + STATISTICS.sub("", outcome.stderr))
