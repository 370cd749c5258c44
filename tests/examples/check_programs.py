"""Runs every guest program of one language, the examples' own samples included.

A Sprig program says what it expects in comments:

    print 1 + 2;  // expect: 3
    print 1 / 0;  // expect error at 9: division by zero     (on this line, at column 9)

A line such as `// heap: max=1M` gives it heap options in every mode.

A Reed program has the same comments, but its errors have no column. Its heap has only `stress`.

A Smalltalk program has the same in its own comments, "expect: 3" and "heap: max=1M", and catches
its errors.

Brainfuck has no safe comments, so NAME.b has its input, output and error in NAME.in, NAME.out and
NAME.err in this folder; one that is missing stands for nothing.

Programs named hot_* and long_* fail unless compiled code runs, in every mode with the JIT on. The
latter keep running while the compiler thread works, and modes with `sync` or with --heap skip
them. Programs named big_* fill the heap, so modes with `stress` skip them.
"""

import argparse
import difflib
import re
import shlex
import subprocess
import sys
from pathlib import Path

from hot_programs import is_hot, run_hot
from process import Outcome, run

HERE = Path(__file__).resolve().parent
EXTENSIONS = {"brainfuck": ".b", "reed": ".reed", "sprig": ".sprig"}


def programs(language):
    if language == "smalltalk":
        return [*sorted((HERE.parent / "smalltalk" / "programs").iterdir()),
                *sorted((HERE.parents[1] / "languages" / "smalltalk" / "samples").iterdir())]
    folders = [HERE / language, HERE.parents[1] / "examples" / language / "programs"]
    return [path for folder in folders for path in sorted(folder.glob("*" + EXTENSIONS[language]))]


def companion(program, extension):
    path = HERE / "brainfuck" / (program.stem + extension)
    return path.read_bytes() if program.suffix == ".b" and path.exists() else b""


def expectation(program):
    output, error = companion(program, ".out"), companion(program, ".err").decode()
    if program.suffix in (".sprig", ".reed"):
        for number, line in enumerate(program.read_text(encoding="utf-8").splitlines(), 1):
            if match := re.search(r"// expect: ?(.*)", line):
                output += match[1].encode() + b"\n"
            elif match := re.search(r"// expect error(?: at |:)(\d+: .*| .*)", line):
                error = f"{number}:{match[1]}\n"
    elif program.suffix in (".st", ".som"):
        lines = re.findall(rb'"expect: (.*)"', program.read_bytes())
        output = b"".join(line + b"\n" for line in lines)
    if not output and not error:
        sys.exit(f"{program} expects nothing")
    return Outcome(output, f"{program}:{error}", 1) if error else Outcome(output)


def heap_flags(program, *options):
    text = program.read_text(encoding="utf-8", errors="replace")
    own = re.findall(r'^(?:// |")heap: ([^"\n]*)', text, re.M)
    flag = "--" if program.suffix == ".reed" else "--heap="
    return [flag + option for option in [*options, *own] if option]


def is_skipped(program, arguments):
    if program.name.startswith("long_"):
        return "sync" in arguments.options or bool(arguments.heap)
    return program.name.startswith("big_") and "stress" in arguments.heap


def as_lines(outcome):
    return [*(f"stdout: {line!r}" for line in outcome.stdout.splitlines(keepends=True)),
            *(f"stderr: {line!r}" for line in outcome.stderr.splitlines(keepends=True)),
            f"exit code: {outcome.code}"]


def outcome_of(program, command, jit_options):
    """The options are None for the plain build."""
    def run_with_input(whole_command):
        return run(whole_command, companion(program, ".in"))

    if is_hot(program) and jit_options not in (None, "off"):
        return run_hot(run_with_input, command, program, has_budget=not jit_options)
    return run_with_input([*command, program])


def passes(program, command, wanted, jit_options=None):
    try:
        got = as_lines(outcome_of(program, command, jit_options))
    except subprocess.TimeoutExpired:
        got = ["did not finish"]
    difference = list(difflib.unified_diff(as_lines(wanted), got, "wanted", "got", lineterm=""))
    if difference:
        print(f"FAILED: {shlex.join(map(str, [*command, program]))}", *difference[:40],
              sep="\n  ", flush=True)
    return not difference


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=[*EXTENSIONS, "smalltalk"])
    parser.add_argument("plain", help="the plain build")
    parser.add_argument("--against", metavar="JIT", help="compare this build with the plain one")
    parser.add_argument("--options", default="", help="for its --jit flag")
    parser.add_argument("--heap", default="", help="for the --heap flag of the build under test")
    arguments = parser.parse_args()

    results = []
    for program in programs(arguments.language):
        if is_skipped(program, arguments):
            continue
        heap = heap_flags(program, arguments.heap)
        if arguments.against:
            flag = ["--jit", arguments.options] if arguments.options else []
            wanted = outcome_of(program, [arguments.plain, *heap_flags(program)], None)
            command = [arguments.against, *flag, *heap]
            results.append(passes(program, command, wanted, arguments.options))
        else:
            results.append(passes(program, [arguments.plain, *heap], expectation(program)))
    print(f"{sum(results)} of {len(results)} programs passed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
