"""Where the parts of Weft are, and how the driver runs a tool."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Optional, Sequence, Union

Word = Union[str, Path]


class Failure(Exception):
    """An error of the driver's own, with its cure."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}\n  cure: {cure}")


def run(command: Sequence[Word], source: Optional[bytes] = None) -> None:
    """The tool explains its own failure, which becomes the driver's."""
    subprocess.run(command, input=source, check=True)


def attempt(command: Sequence[Word]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)


def output_lines(command: Sequence[Word]) -> list[str]:
    return os.fsdecode(subprocess.check_output(command)).splitlines()


def replay(done: "subprocess.CompletedProcess[bytes]") -> None:
    """Makes an attempt count, as if it had been run."""
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    done.check_returncode()


def find_clang(built_with: str, version: str) -> str:
    chosen = os.environ.get("WEFT_CLANG")
    for name in [chosen] if chosen else [built_with, f"clang-{version}"]:
        if found := shutil.which(name):
            return found
    raise Failure(f"Weft needs clang {version}, and {chosen or built_with} is not there",
                  f"apt-get install clang-{version}, or set WEFT_CLANG to its path")


class Installation:
    def __init__(self, language: str) -> None:
        here = Path(__file__).resolve().parent
        prefix = here.parents[2]
        paths: dict[str, str] = json.loads((here / "installation.json").read_text())
        self.language = language
        self.clang = find_clang(paths["clang"], paths["clang_version"])
        self.cc = [self.clang, "--driver-mode=" + ("gcc" if language == "c" else "g++")]
        self.include = prefix / paths["include"]
        self.scripts = prefix / paths["scripts"]
        self.translator = prefix / paths["translator"]
        self.runtime = [
            f"-L{prefix / 'lib/weft'}", "-lweft", f"-Wl,{paths['linker_flags']}",
            "-Xlinker", "-rpath", "-Xlinker", f"$ORIGIN/../lib/weft:{prefix / paths['backend']}"]
