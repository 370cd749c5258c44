"""How an object file carries its bitcode.

The bitcode lies in a section of its own, behind a header. A linker joins the sections of just those
objects that it takes, so its output tells which they were, whatever its rules for archives.
"""

import struct
from pathlib import Path

SECTION = ".weft.bitcode"
MAGIC = b"\x7fweft bitcode\x00\x01\xfe"
LENGTH = struct.Struct("<Q")

# An object with a merge point needs this symbol, which only the driver's own link provides.
NEEDS_DRIVER = '"this object has a merge point, and gets its JIT only if you link with weft-cc"'
NO_EXECUTABLE_STACK = '.section .note.GNU-stack,"",@progbits\n'
DRIVER_DEFINITION = f".data\n.globl {NEEDS_DRIVER}\n{NEEDS_DRIVER}: .byte 0\n{NO_EXECUTABLE_STACK}"


def has_merge_point(module: bytes) -> bool:
    return b"weft_hint_merge_point" in module  # The names of symbols are plain text in bitcode.


def write_carrier(module: bytes, folder: Path) -> Path:
    """Returns assembly for an object that holds only the bitcode. The flag R keeps a section from
    --gc-sections, and a hidden symbol must be defined even in a shared library."""
    record = folder / "record"
    record.write_bytes(MAGIC + LENGTH.pack(len(module)) + module)
    quoted = "".join(f"\\{byte:03o}" for byte in bytes(record))
    text = f'.section {SECTION},"R",@progbits\n.incbin "{quoted}"\n{NO_EXECUTABLE_STACK}'
    if has_merge_point(module):
        text += (f'.section .weft.needs_driver,"aR",@progbits\n'
                 f".hidden {NEEDS_DRIVER}\n.long {NEEDS_DRIVER} - .\n")
    carrier = folder / "carrier.s"
    carrier.write_text(text)
    return carrier


def modules_in(path: Path) -> list[bytes]:
    contents = path.read_bytes()
    modules = []
    end = 0
    while (found := contents.find(MAGIC, end)) >= 0:
        begin = found + len(MAGIC) + LENGTH.size
        end = begin + LENGTH.unpack_from(contents, found + len(MAGIC))[0]
        modules.append(contents[begin:end])
    return modules
