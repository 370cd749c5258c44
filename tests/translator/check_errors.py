"""Translates each source in errors/, and wants the error that its comment names, on that line."""

import re
import string
import subprocess
import sys
import tempfile
from pathlib import Path


def as_if_by_llvm_14(bitcode):
    """Bitcode names its producer in characters of six bits, which need not start at a byte."""
    def bits(text):
        alphabet = string.ascii_letters + string.digits + "._"
        return "".join(f"{alphabet.index(each):06b}" for each in reversed(text))

    whole = f"{int.from_bytes(bitcode, 'little'):b}"
    for version in range(19, 100):
        whole = whole.replace(bits(f"LLVM{version}."), bits("LLVM14."))
    return int(whole, 2).to_bytes(len(bitcode), "little")


def complaint(source, clang, translator, includes):
    with tempfile.TemporaryDirectory() as folder:
        bitcode, output = Path(folder, "in.bc"), Path(folder, "out.o")
        language = "--driver-mode=gcc" if source.suffix == ".c" else "-std=c++20"
        subprocess.run([clang, language, "-w", "-gline-tables-only", "-I", includes,
                        "-DWEFT_TRANSLATING", "-O2", "-Xclang", "-disable-llvm-passes",
                        "-fno-discard-value-names", "-emit-llvm",
                        "-c", source, "-o", bitcode], check=True)
        if source.stem == "other_clang":
            bitcode.write_bytes(as_if_by_llvm_14(bitcode.read_bytes()))
        result = subprocess.run([translator, "-o", output, bitcode], capture_output=True, text=True)
        return result.stderr if result.returncode == 1 and not output.exists() else "no error"


def wanted_pattern(source):
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if match := re.search(r"// error( anywhere)?: (.*)", line):
            source_line = "" if match[1] else re.escape(f"{source.name}:{number}")
            return rf"{source_line}: error: .*{re.escape(match[2])}.*\n  cure: \w"
    sys.exit(f"{source} expects nothing")


def main():
    folder = Path(__file__).with_name("errors")
    sources = sorted([*folder.glob("*.cpp"), *folder.glob("*.c")])
    failures = 0
    for source in sources:
        got = complaint(source, *sys.argv[1:])
        if not re.search(wanted_pattern(source), got):
            failures += 1
            print(f"FAILED: {source.name}: {got}")
    print(f"{len(sources) - failures} of {len(sources)} errors were reported")
    return 0 if sources and not failures else 1


if __name__ == "__main__":
    sys.exit(main())
