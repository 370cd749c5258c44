"""weft-cc and weft-c++: a compiler that gives a JIT to whatever it links that has a merge point."""

import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from command_line import Argument, CommandLine, words_of
from compiling import compile_object, compiler
from installation import Failure, Installation, attempt, output_lines, run
from linking import link

TRANSLATE = "--weft-translate"
MAKE_NO_OBJECT = ("-E", "-S", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-###", "--analyze",
                  "--version", "--help", "-dumpversion", "-dumpmachine")


def leave_out_flags_of_gcc(weft: Installation, line: CommandLine) -> None:
    """A flag that gcc does not know either stays, so that a probe for it fails as it should."""
    unknown = output_lines([weft.scripts / "unknown-flags", *weft.cc, *words_of(line.options())])
    gcc = shutil.which("gcc")
    for flag in dict.fromkeys(unknown):
        if not gcc or attempt([gcc, flag, "-fsyntax-only", "-xc", "/dev/null"]).returncode == 0:
            print(f"note: Weft leaves out {flag}, which clang does not know", file=sys.stderr)
            line.remove(flag)


def makes_no_object(line: CommandLine) -> bool:
    """Such a command is clang's alone, even if only to explain what is wrong with it."""
    sources = line.sources()
    if line.has("-c"):
        is_sound = len(sources) == 1 or (len(sources) > 1 and line.output is None)
    else:
        is_sound = any(each.option in ("", "-l", "-Xlinker") for each in line.arguments)
    return (not is_sound or line.has(*MAKE_NO_OBJECT)
            or any(each.option.startswith(("-print-", "--print-")) for each in line.arguments)
            or any(str(each.language).endswith("-header") for each in sources))


def compile_for_link(weft: Installation, line: CommandLine, scratch: Path) -> None:
    """Replaces each source on the command line by its object."""
    options = line.options()
    if line.has("-MD", "-MMD"):  # The list of dependencies is that of the program.
        program = line.output or "a.out"
        if not any(each.option.startswith("-MF") for each in options):
            options.append(Argument("-MF", str(Path(program).with_suffix(".d"))))
        if not any(each.option.startswith(("-MT", "-MQ")) for each in options):
            options.append(Argument("-MQ", program))
    for index, each in enumerate(line.arguments):
        if each.language:
            made = scratch / f"{index}-{Path(str(each.value)).stem}.o"
            compile_object(weft, options, each, made, scratch)
            line.arguments[index] = Argument("", str(made))


def drive(weft: Installation, line: CommandLine, scratch: Path) -> None:
    translates_part = line.has(TRANSLATE)
    if translates_part and not line.has("-r"):
        raise Failure(f"{TRANSLATE} is only for a partial link", "add -r, or leave it out")
    line.remove(TRANSLATE)
    leave_out_flags_of_gcc(weft, line)
    if makes_no_object(line):
        is_cxx = any(str(each.language).startswith("c++") for each in line.sources())
        run([*compiler(weft, line.arguments, is_cxx), *line.output_words()])
    elif line.has("-c"):
        for source in line.sources():
            output = Path(line.output or Path(str(source.value)).stem + ".o")
            compile_object(weft, line.options(), source, output, scratch)
    else:
        compile_for_link(weft, line, scratch)
        link(weft, line, scratch, translates_part)


def main(language: str) -> None:
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:  # So that the folder is removed.
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If it is ignored, every tool seems to succeed.
    try:
        with tempfile.TemporaryDirectory(prefix="weft-") as scratch:
            drive(Installation(language), CommandLine(sys.argv[1:], language), Path(scratch))
    except subprocess.CalledProcessError as failed:
        sys.exit(max(failed.returncode, 1))
    except (Failure, OSError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: error: {error}")
