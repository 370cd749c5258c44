#!/usr/bin/env python3
"""Lists the fewest files through which clang-tidy sees each C++ source of a build once.

usage: lint_units.py BUILD_FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def compiled_files(build: Path) -> list[Path]:
    """Those with a compile command first, then those that are compiled for the translator."""
    native = json.loads((build / "compile_commands.json").read_bytes())
    rules = json.loads(subprocess.check_output(["ninja", "-C", build, "-t", "compdb"]))
    translated = [rule for rule in rules if rule["output"].endswith(".bc")]
    return [build / entry["file"] for entry in native + translated]


def sources_in(unit: Path) -> set[str]:
    if unit.suffix != ".cxx":
        return {str(unit)}
    return set(re.findall(r'^#include "(.*)"$', unit.read_text(), re.MULTILINE))


def main() -> None:
    seen: set[str] = set()
    for unit in compiled_files(Path(sys.argv[1]).resolve()):
        sources = sources_in(unit)
        if not sources <= seen:
            seen |= sources
            print(unit)


if __name__ == "__main__":
    main()
