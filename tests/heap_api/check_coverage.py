"""Wants cases.cpp to call each public function of the heap, and each overload. Clang lists both.

Every public header counts as the heap's unless it is named here, so a new one cannot be missed.

usage: check_coverage.py CLANG
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "framework" / "include"
NOT_OF_THE_HEAP = {"collector.hpp", "jit.hpp", "main.hpp", "runtime.hpp", "stack.hpp"}
HEADERS = [each for each in sorted(INCLUDE.glob("weft/*.hpp")) if each.name not in NOT_OF_THE_HEAP]
FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "FunctionTemplateDecl"}
# The last two mark the definition of what has been declared before.
NEEDS_NO_CASE = {"isImplicit", "explicitlyDeleted", "previousDecl", "parentDeclContextId"}


def namespaces(clang):
    """Each node gets its `file`, which clang gives only where it changes."""
    dump = subprocess.run(
        [clang, "-std=c++20", "-I", INCLUDE, "-fsyntax-only", "-Xclang", "-ast-dump=json",
         "-Xclang", "-ast-dump-filter=weft", "-x", "c++", "-"],
        input="".join(f'#include "{each}"\n' for each in [*HEADERS, HERE / "cases.cpp"]),
        stdout=subprocess.PIPE, text=True, check=True).stdout
    roots = json.loads("[" + dump.replace("\n}\n{", "\n},{") + "]")
    file = None

    def locate(node):
        nonlocal file
        for key, value in list(node.items()):
            if key == "file":
                file = value
            elif key != "includedFrom":
                for each in value if isinstance(value, list) else [value]:
                    if isinstance(each, dict):
                        locate(each)
            if key == "loc":
                node["file"] = file

    for root in roots:
        locate(root)
    return [root for root in roots if root["kind"] == "NamespaceDecl"]


def descendants(node):
    yield node
    for each in node.get("inner", []):
        yield from descendants(each)


def constructor(cls, signature):
    """A construction names no declaration, just the class and the signature."""
    return cls.split()[-1].split("::")[-1], signature.split(" noexcept")[0]


def public_functions(scope):
    """Each is a description, and the keys by which a call may refer to it."""
    is_public = scope.get("tagUsed") != "class"
    for node in scope.get("inner", []):
        node = node["inner"][0] if node["kind"] == "FriendDecl" and "inner" in node else node
        kind, name = node["kind"], node.get("name", "")
        if kind == "AccessSpecDecl":
            is_public = node["access"] == "public"
        elif kind == "UsingShadowDecl" and node["target"]["kind"] == "FunctionDecl":
            yield node["target"]["name"], {node["target"]["id"]}
        elif (not is_public or name == "detail" or Path(node.get("file") or "") not in HEADERS
              or NEEDS_NO_CASE & node.keys()):
            continue
        elif kind == "CXXConstructorDecl":
            signature = node["type"]["qualType"]
            yield f"{name}: {signature}", {constructor(name, signature)}
        elif kind in FUNCTIONS:
            instances = [each for each in node.get("inner", []) if each["kind"] in FUNCTIONS]
            yield (f"{scope['name']}::{name}: {[*instances, node][0]['type']['qualType']}",
                   {each["id"] for each in [node, *instances]})
        elif kind in ("NamespaceDecl", "CXXRecordDecl", "ClassTemplateDecl"):
            yield from public_functions(node)


def calls(scope):
    for node in descendants(scope):
        if "ctorType" in node:
            yield constructor(node["type"]["qualType"], node["ctorType"]["qualType"])
        yield node.get("referencedMemberDecl") or node.get("referencedDecl", {}).get("id")


def main():
    roots = namespaces(sys.argv[1])
    functions = [each for root in roots if root["name"] == "weft"
                 for each in public_functions(root)]
    called = {key for root in roots if root["file"] == str(HERE / "cases.cpp")
              for key in calls(root)}
    missing = [name for name, keys in functions if not keys & called]
    for name in missing:
        print(f"FAILED: no case in cases.cpp calls {name}")
    print(f"{len(functions) - len(missing)} of {len(functions)} functions have a case")
    return 0 if functions and not missing else 1


if __name__ == "__main__":
    sys.exit(main())
