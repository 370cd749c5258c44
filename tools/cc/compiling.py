"""Makes an object that holds both ordinary machine code and the bitcode for the translator."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Optional

import embedded
from command_line import Argument, words_of
from installation import Failure, Installation, Word, attempt, run

# The options that write files beside the object, or that instrument it.
ONLY_FOR_MACHINE_CODE = re.compile(
    r"-M.*|-Wp,-M.*|--?save-temps.*|--?coverage|-f(profile|coverage|test-coverage|time-trace).*"
    r"|-fstack-usage|-gsplit-dwarf.*|--serialize-diagnostics|-v|-H")


def compiler(weft: Installation, options: list[Argument], is_cxx: bool) -> list[str]:
    """Clang, with the defaults that make it agree with the translated code."""
    return [*weft.cc, "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
            "-Qunused-arguments", *(["-std=gnu++20"] if is_cxx else []), *words_of(options),
            "-idirafter", str(weft.include), "-ffp-contract=off", "-fno-lto"]


def without_precompiled_header(weft: Installation, option: Argument) -> list[Argument]:
    """A precompiled header was made without the hints, so the bitcode needs its source."""
    header = option.value
    if option.option == "-include-pch":
        facts = os.fsdecode(attempt([*weft.cc, "-module-file-info", str(header)]).stdout)
        if not (found := re.search(r"^ *Input file: (.*?)(?: \[\w+\])?$", facts, re.MULTILINE)):
            raise Failure(f"cannot find the source of {header}", "turn precompiled headers off")
        header = found[1]
    elif option.option != "-include":
        return [option]
    return [Argument("-Xclang", "-include"), Argument("-Xclang", header)]


def is_position_independent(options: list[Argument]) -> bool:
    choices = [each.option.lower() for each in options
               if re.fullmatch("-f(no-)?pi[ce]", each.option, re.IGNORECASE)]
    return choices[-1:] == ["-fpic"]


def start_bitcode(weft: Installation, options: list[Argument], source: Argument,
                  text: Optional[bytes], folder: Path) -> "subprocess.Popen[bytes]":
    """Writes module.bc in `folder`. Its errors wait there, since they may repeat the others."""
    kept = [each for option in options if not ONLY_FOR_MACHINE_CODE.fullmatch(option.option)
            for each in without_precompiled_header(weft, option)]
    mode = ["--c"] if source.language == "c" else []
    mode += ["--library"] if is_position_independent(options) else []
    command: list[Word] = [
        weft.scripts / "compile-bitcode", *mode, "--no-object", weft.clang, "--", weft.clang, "-c",
        *words_of(kept), "-idirafter", weft.include, "-w", *words_of([source]),
        "-o", folder / "module"]
    (folder / "input").write_bytes(text or b"")
    with (folder / "input").open("rb") as given, (folder / "errors").open("wb") as errors:
        return subprocess.Popen(command, stdin=given, stderr=errors)


def mentions_merge_point(source: Argument) -> bool:
    path = Path(str(source.value))
    return path.is_file() and b"jit_merge_point" in path.read_bytes()


def compile_object(weft: Installation, options: list[Argument], source: Argument, output: Path,
                   scratch: Path) -> None:
    text = sys.stdin.buffer.read() if source.value == "-" else None
    # This is the compilation that the user sees: it warns, and writes the list of dependencies.
    command: list[Word] = [*compiler(weft, options, str(source.language).startswith("c++")), "-c",
                           *words_of([source]), "-o", output]
    if source.language not in ("c", "c++") or (output.exists() and not output.is_file()):
        run(command, text)
        return
    folder = Path(tempfile.mkdtemp(dir=scratch))
    bitcode = folder / "module.bc"
    with start_bitcode(weft, options, source, text, folder) as compiling:
        # A dispatch loop is slow to optimize, and only the translator's copy of it will run.
        if (mentions_merge_point(source) and compiling.wait() == 0
                and embedded.has_merge_point(bitcode.read_bytes())):
            command += ["-idirafter", Path(__file__).parent, "-include", "weft-unoptimized.h"]
        run(command, text)
        if not output.is_file():
            return
        machine_code = shutil.move(output, folder / "machine.o")  # A failure must leave no object.
    sys.stderr.buffer.write((folder / "errors").read_bytes())
    if compiling.returncode != 0:
        raise subprocess.CalledProcessError(compiling.returncode, compiling.args)
    carrier = embedded.write_carrier(bitcode.read_bytes(), folder)
    machine = [each for each in options if each.option in ("-m32", "-mx32", "-m64")]
    run([*weft.cc, *words_of(machine), "-r", "-nostdlib", machine_code, carrier, "-o", output])
