#!/usr/bin/env python3
"""Checks that each folder of framework/ includes only the folders that it is allowed to.

usage: check_includes.py FILE...   (paths from the project's root)
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FRAMEWORK = Path("framework")

# Any folder may include itself, the public headers and support/. These are the other edges. Each
# leads to a folder that stands earlier, so there is no cycle.
EDGES = {
    "include": "",
    "support": "",
    "heap": "",
    "policy": "",
    "options": "policy",
    "ir": "",
    "jitcode": "ir",
    "optimizer": "ir",
    "target": "ir",
    "backend": "ir target llvm",
    "baseline": "ir backend target",
    "translator": "ir jitcode target llvm",
    "invalidation": "ir",
    "code": "policy options ir jitcode optimizer backend baseline invalidation",
    "blackhole": "ir jitcode code",
    "recorder": "policy ir jitcode optimizer invalidation code blackhole",
    "events": "policy options ir jitcode target backend invalidation code recorder",
    "runtime": "policy options ir jitcode invalidation code blackhole recorder events",
}


def folder_of(header: str) -> str | None:
    """None for a header from outside of the framework."""
    for folder in FRAMEWORK, FRAMEWORK / "include":
        path = (folder / header).resolve()
        if path.is_file() and path.is_relative_to(FRAMEWORK.resolve()):
            return path.relative_to(FRAMEWORK.resolve()).parts[0]
    return "llvm" if header.startswith("llvm") else None


def faults_in(path: Path) -> Iterator[str]:
    own = path.relative_to(FRAMEWORK).parts[0]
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
