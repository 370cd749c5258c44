"""Wants each public name in docs/reference.md. Clang lists those of the headers.

usage: check_reference.py CLANG
"""

import json
import re
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
HEADERS = sorted(CHECKOUT.glob("framework/include/weft/*.hpp"))
SCOPES = {"NamespaceDecl", "CXXRecordDecl", "EnumDecl"}


def names_in(scope):
    is_public = scope.get("tagUsed") != "class"
    for node in scope.get("inner", []):
        kind, name = node["kind"], node.get("name", "")
        if kind == "AccessSpecDecl":
            is_public = node["access"] == "public"
        elif is_public and kind.endswith("Decl") and name != "detail" and "isImplicit" not in node:
            if "parentDeclContextId" in node:  # It defines what another scope declares.
                continue
            if kind == "ClassTemplateDecl":
                node = next(each for each in node["inner"] if each["kind"] == "CXXRecordDecl")
            if not name.startswith(("operator", "~")):
                yield from re.findall(r"\w+", name.split("<")[0].split("::")[-1])
            if node["kind"] in SCOPES:
                yield from names_in(node)


def declared_names(clang):
    dump = subprocess.run(
        [clang, "-std=c++20", "-I", CHECKOUT / "framework/include", "-fsyntax-only",
         "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=weft", "-x", "c++", "-"],
        input="".join(f'#include "{header}"\n' for header in HEADERS),
        stdout=subprocess.PIPE, text=True, check=True).stdout
    for node in json.loads("[" + dump.replace("\n}\n{", "\n},{") + "]"):
        if node["kind"] == "NamespaceDecl" and node["name"] == "weft":
            yield from names_in(node)


def matches(pattern, paths):
    return {name for path in paths for name in re.findall(pattern, path.read_text(), re.MULTILINE)}


def main():
    build_files = [CHECKOUT / "CMakeLists.txt", *CHECKOUT.glob("framework/**/CMakeLists.txt")]
    kinds = [
        set(declared_names(sys.argv[1])),
        {header.stem for header in HEADERS},
        matches(r"^#define (WEFT_\w+)", HEADERS),
        matches(r"^#define (weft_\w+|WEFT_\w+(?= ))", CHECKOUT.glob("framework/include/weft/*.h")),
        matches(r"^function\((weft_\w+)", CHECKOUT.glob("framework/cmake/*.cmake")),
        matches(r"\(Weft::(\w+) ALIAS", build_files),
        matches(r"^option\((\w+)", build_files),
    ]
    quoted = " ".join(matches(r"`([^`\n]+)`", [CHECKOUT / "docs/reference.md"]))
    public = set().union(*kinds)
    missing = public - set(re.findall(r"\w+", quoted))
    for name in sorted(missing):
        print(f"FAILED: docs/reference.md lacks {name}")
    print(f"{len(public) - len(missing)} of {len(public)} public names are in the reference")
    return 0 if all(kinds) and not missing else 1


if __name__ == "__main__":
    sys.exit(main())
