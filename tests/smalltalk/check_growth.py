#!/usr/bin/env python3
"""Measures how weft-st grows with its work, and fails if it grows too fast.

  redefinitions   Memory must level off while hot methods are redefined again and again.
  sources         A source that is ten times larger may take 12 times the CPU time and the memory.
  operations      Ten times the work on a collection, a text or a class may take 15 times the time.
  programs        Each of growth/*.st takes a size, and says what ten times that size may cost.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.dont_write_bytecode = True
from growing_operations import OPERATIONS  # noqa: E402

MOST_GROWTH = 12
MOST_GROWTH_OF_OPERATIONS = 15
ROUNDS = 5  # For each kind of source. The one with the median ratio counts.
MOST_LATE_GROWTH = 1.1  # Of resident memory, over the second half of the redefinitions.
# These are low, so that traces are made and thrown away all the time.
HOT = "budget=100,threshold=3,function_threshold=3,bridge_threshold=2,tier2_threshold=300"

REDEFINITIONS = """
Work = ( | base | )
Noted = Layer ( )
Noted activate.
| work sum |
work := Work new.
1 to: COUNT do: [ :round |
  system evaluate: (round % 2 = 0 ifTrue: [ 'Work extend (' ] ifFalse: [ 'Work = ( | base |' ]) + '
    step: i = ( ^ #(' + round + ') inject: i into: [ :a :b | a + b ] )
    step: i = around Noted if [ :layers | true ] ( ^ proceed step: i )
    run: n = ( base := 0. 1 to: n do: [ :i | base := base + (self step: i) ]. ^ base ) )'.
  [ :n | (work run: n) = (round * n + (n * (n + 1) // 2)) ifFalse: [ self error: 'a wrong sum' ] ]
    value: (round % 100 = 0 ifTrue: [ 2000 ] ifFalse: [ 20 ]).
  round % (COUNT // 10) = 0 ifTrue: [ (system loadFile: '/proc/self/statm') print ] ]
"""


def each(count, form):
    return "".join(form.replace("@", str(number)) for number in range(count))


METHOD = "m@: x = ( ^ x > @ ifTrue: [ 'a@' ] ifFalse: [ [ x + @ ] ] )\n"
# The size of the smaller source, and its text. Those that end in "piped" go to the REPL.
SOURCES = {
    "classes": (3000, lambda n: each(n, f"C@ = ( | a b | {METHOD})\n")),
    "subclasses": (3000, lambda n: "C = ( )" + "".join(f"C{i + 1} = C{i or ''} ( m = ( ) )\n"
                                                       for i in range(n))),
    "methods": (4000, lambda n: f"A = ( {each(n, METHOD)})"),
    "partial methods": (4000, lambda n: f"L = Layer ( ) A = ( {each(n, 'm@ = before L ( @ ) ')})"),
    "extensions": (4000, lambda n: "A = ( )" + each(n, f"A extend ( {METHOD})")),
    "a class twice": (3000, lambda n: f"A = ( {each(n, METHOD)})" * 2),
    "fields": (400, lambda n: f"A = ( | {each(n, 'f@ ')}| {each(n, 'f@ = ( ^ f@ ) ')})"),
    "statements": (10000, lambda n: "| a | " + each(n, "a := @ > 1 ifTrue: [ 'a@' ].\n")),
    "script variables": (10000, lambda n: each(n, "| v@ | v@ := @.\n")),
    "captured variables": (3000, lambda n: f"[ | {each(n, 'v@ ')}| [ {each(n, 'v@ := @. ')}] ]"),
    "a literal array": (30000, lambda n: f"#({each(n, '@ s@ ')})"),
    "a string with CRLF": (100000, lambda n: "'" + each(n, "é @\r\n") + "'"),
    "methods, piped": (4000, lambda n: f"A = (\n{each(n, METHOD)})"),
    "variables, piped": (4000, lambda n: each(n, "v@ := @\n")),
}


def check_redefinitions(interpreter, count, jit):
    done = subprocess.run([interpreter, f"--jit=stats,{jit}", "-e",
                           REDEFINITIONS.replace("COUNT", str(count))],
                          capture_output=True, text=True)
    print(done.stderr, end="")
    if done.returncode != 0:
        return False
    sizes = [int(line.split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
             for line in done.stdout.splitlines()[:10]]
    print(f"Resident MB after each tenth of {count:,} rounds:", *(f"{size:.1f}" for size in sizes))
    return sizes[-1] <= sizes[4] * MOST_LATE_GROWTH


def cost_of(interpreter, text, is_piped, runs):
    """Answers the seconds of CPU and the megabytes, as means of the runs."""
    costs = []
    with tempfile.NamedTemporaryFile(suffix=".st") as file, \
            tempfile.NamedTemporaryFile("r") as peak:
        file.write(text.encode())
        for _ in range(runs):
            file.seek(0)
            # A child of this process would start out with this one's peak of memory.
            command = ["time", "--format=%M", f"--output={peak.name}", interpreter]
            with subprocess.Popen(command + ([] if is_piped else [file.name]), stdin=file,
                                  stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit(f"{interpreter} failed")
            costs.append((usage.ru_utime + usage.ru_stime, int(Path(peak.name).read_text()) / 1024))
    return [mean(figures) for figures in zip(*costs)]


def as_sources(operations):
    def script(text):
        return lambda n: f"[ :n | | c | {text} ] value: {n}"

    return {name: (size, script(text)) for name, (size, text) in operations.items()}


def check_sources(interpreter, sources, most_growth):
    worst = 0
    width = max(map(len, sources)) + 1
    for name, (size, text_for) in sources.items():
        # The two sides take turns, and about as long. The best of a few runs would favour the
        # short side, which fits into a quiet moment of the machine.
        rounds = [[cost_of(interpreter, text_for(size * scale), name.endswith("piped"), 10 // scale)
                   for scale in (1, 10)] for _ in range(ROUNDS)]
        rounds.sort(key=lambda costs: costs[1][0] / costs[0][0])
        (time, memory), (more_time, more_memory) = rounds[ROUNDS // 2]
        print(f"{name:{width}}{time:7.3f} s ->{more_time:7.3f} s {more_time / time:5.1f}x"
              f"{memory:7.0f} MB ->{more_memory:5.0f} MB {more_memory / memory:5.1f}x", flush=True)
        worst = max(worst, more_time / time, more_memory / memory)
    return worst <= most_growth


def seconds_of(command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[1]} failed")
    return usage.ru_utime + usage.ru_stime


def check_programs(interpreter):
    holds = True
    for program in sorted((Path(__file__).parent / "growth").glob("*.st")):
        size, most = map(int, re.search(r"Size (\d+); ten times that may take (\d+)x",
                                        program.read_text()).groups())
        rounds = [[seconds_of([interpreter, program, str(size * scale)]) for scale in (1, 10)]
                  for _ in range(ROUNDS)]
        time, more_time = sorted(rounds, key=lambda times: times[1] / times[0])[ROUNDS // 2]
        print(f"{program.stem:24}{time:7.3f} s ->{more_time:7.3f} s {more_time / time:5.1f}x"
              f" of {most}x", flush=True)
        holds = holds and more_time <= most * time
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("interpreter", metavar="WEFT_ST")
    parser.add_argument("kind", choices=["redefinitions", "sources", "operations", "programs"])
    parser.add_argument("--count", type=int, default=100_000, metavar="N", help="of redefinitions")
    parser.add_argument("--jit", default=HOT, metavar="OPTIONS", help="for the redefinitions")
    arguments = parser.parse_args()
    if arguments.count < 10:
        parser.error("--count must be at least 10")
    interpreter = arguments.interpreter
    checks = {
        "redefinitions": lambda: check_redefinitions(interpreter, arguments.count, arguments.jit),
        "sources": lambda: check_sources(interpreter, SOURCES, MOST_GROWTH),
        "programs": lambda: check_programs(interpreter),
        "operations": lambda: check_sources(interpreter, as_sources(OPERATIONS),
                                            MOST_GROWTH_OF_OPERATIONS)}
    if not checks[arguments.kind]():
        sys.exit("FAILED")


if __name__ == "__main__":
    main()
