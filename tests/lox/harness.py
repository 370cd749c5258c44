"""Runs a Lox interpreter, and reads what a program expects of it.

Expectations are comments, in the notation of Crafting Interpreters' own tests:

    print 1 + 2;  // expect: 3
    print -nil;   // expect runtime error: Operand must be a number.
    print;        // Error at ';': Expect expression.
    // [line 7] Error at end: Expect '}' after block.

One more, such as `// heap: max=1M`, gives the program heap options in every mode.
"""

import os
import re
import subprocess
from typing import NamedTuple

TIME_LIMIT = 60  # Seconds. Only a hang comes near it.
COMPILE_ERROR, RUNTIME_ERROR = 65, 70

TINY = "budget=100,threshold=2,function_threshold=2,bridge_threshold=1,tier2_threshold=5"
EAGER = f"sync,verify,{TINY}"
TIER1 = f"{EAGER},tier=1"
TRACELETS = "sync,verify,budget=100,tracelet_threshold=1"


class Outcome(NamedTuple):
    stdout: bytes = b""
    stderr: str = ""
    code: int = 0


def run(command, **options):
    """Untouched by the WEFT_JIT and WEFT_HEAP of whoever runs the tests."""
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          env={**os.environ, "WEFT_JIT": "", "WEFT_HEAP": ""},
                          timeout=TIME_LIMIT, **options)
    return Outcome(done.stdout or b"", done.stderr.decode(errors="replace"), done.returncode)


def expectation(source):
    """Of a runtime error, just the message and the line: see `without_callers`."""
    output, errors, code = "", "", 0
    for number, line in enumerate(source.splitlines(), 1):
        if match := re.search(r"// expect: ?(.*)", line):
            output += match[1] + "\n"
        elif match := re.search(r"// expect runtime error: (.*)", line):
            errors, code = f"{match[1]}\n[line {number}]", RUNTIME_ERROR
        elif match := re.search(r"// (?:\[(?:c )?line (\d+)\] )?(Error.*)", line):
            errors, code = f"{errors}[line {match[1] or number}] {match[2]}\n", COMPILE_ERROR
    return Outcome(output.encode(), errors, code)


def without_callers(outcome):
    match = re.match(r".*\n\[line \d+\]", outcome.stderr)
    return outcome._replace(stderr=match[0]) if match and outcome.code == RUNTIME_ERROR else outcome


def heap_flags(source):
    return [f"--heap={options}" for options in re.findall(r"^// heap: (.*)", source, re.M)]
