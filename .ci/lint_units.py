#!/usr/bin/env python3
"""Lists the fewest files through which clang-tidy sees each C++ source of a build once.

usage: lint_units.py BUILD_FOLDER
"""

import json
import re
import sys
from pathlib import Path


def compiled_files(build: Path) -> list[Path]:
    commands = json.loads((build / "compile_commands.json").read_bytes())
    return [build / entry["file"] for entry in commands]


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
