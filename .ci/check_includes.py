#!/usr/bin/env python3
"""Checks that each folder of framework/ includes only the folders that it is allowed to.

usage: check_includes.py FILE...   (paths from the project's root)
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FRAMEWORK = Path("framework")

# Any folder may include itself, the public headers and support/. These are the other edges. But
# for the seam of target/, each leads to a folder that stands earlier, so there is no cycle.
EDGES = {
    "include": "",
    "target": "target/x86_64",  # For what must be inline.
    "support": "target llvm",
    "assumptions": "",
    "heap": "",
    "policy": "",
    "options": "policy",
    "ir": "target",
    "jitcode": "ir",
    "optimizer": "ir",
    "backend": "ir target llvm",
    "baseline": "ir backend target",
    "target/x86_64": "target ir backend baseline assumptions llvm",
    "translator": "ir jitcode target llvm",
    "invalidation": "ir",
    "code": "policy options ir jitcode optimizer backend baseline invalidation",
    "blackhole": "ir jitcode code",
    "recorder": "policy ir jitcode optimizer invalidation code blackhole",
    "events": "policy options ir jitcode target backend invalidation code recorder",
    "runtime": "policy options ir jitcode invalidation code blackhole recorder events",
}


def folder_at(path: Path) -> str:
    """Takes a path from framework/. The code for one processor counts as a folder of its own."""
    is_for_processor = path.parts[0] == "target" and len(path.parts) > 2
    return "/".join(path.parts[:2 if is_for_processor else 1])


def folder_of(header: str) -> str | None:
    """None for a header from outside of the framework."""
    for folder in FRAMEWORK, FRAMEWORK / "include":
        path = (folder / header).resolve()
        if path.is_file() and path.is_relative_to(FRAMEWORK.resolve()):
            return folder_at(path.relative_to(FRAMEWORK.resolve()))
    return "llvm" if header.startswith("llvm") else None


def faults_in(path: Path) -> Iterator[str]:
    own = folder_at(path.relative_to(FRAMEWORK))
    if own not in EDGES:
        yield f"{path}: {__file__} does not list {own}/"
        return
    allowed = {own, "include", *EDGES[own].split()} | ({"support"} if own != "include" else set())
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not (match := re.match(r'\s*#\s*include\s*(["<])(.*?)[">]', line)):
            continue
        quote, header = match.groups()
        folder = folder_of(header)
        if folder is None and (quote == '"' or ".." in header):
            yield f"{path}:{number}: {header} is not a path within framework/"
        elif folder is not None and folder not in allowed:
            yield f"{path}:{number}: {own}/ may not include {folder}/"


def main() -> None:
    faults = [fault for name in sys.argv[1:] for fault in faults_in(Path(name))]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
