"""Links a program or a library, and translates it on the way if it has a merge point.

An ordinary link comes first. It fails if it takes an object with a merge point. Then a trial link
shows which objects are taken, their bitcode is translated, and the result takes their place. It
defines all their symbols, so the last link has no reason to take them from their archives again.
"""

import collections
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator, Optional

import embedded
from command_line import Argument, CommandLine, words_of
from installation import Installation, Word, attempt, output_lines, replay, run

ARCHIVE, THIN_ARCHIVE = b"!<arch>\n", b"!<thin>\n"
ELF, RELOCATABLE = b"\x7fELF", b"\x01\x00"
# Any other failure stands. A probe for a library must not succeed through the run time's libraries.
SYMBOL_OF_WEFT = re.compile(rb"link with weft-cc|\bweft(::|_)|N4weft")

# The names of strings, of tables for unwinding, and of the libraries' templates as the run time's
# own parts use them. They would be a twentieth of a small program.
NEEDLESS_SYMBOLS = ["weft.string.*", "GCC_except_table*", "!_ZN4weft*", "!_ZNK4weft*", *(
    f"_Z*4weft{len(part)}{part}*"
    for part in "baseline code events invalidation ir optimizer policy recorder runtime".split())]
KEEPS_SYMBOLS = re.compile(r"-g(?!0).*|-q|--?emit-relocs")


def start_of(path: Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    with path.open("rb") as file:
        return file.read(18)


def is_object_with_bitcode(path: Path) -> bool:
    start = start_of(path)
    return start.startswith(ELF) and start.endswith(RELOCATABLE) and bool(embedded.modules_in(path))


def members_of(archive: Path, scratch: Path) -> Iterator[Path]:
    names = output_lines(["ar", "t", archive])
    if start_of(archive).startswith(THIN_ARCHIVE):
        yield from map(Path, names)
        return
    seen: collections.Counter[str] = collections.Counter()
    for name in names:  # Two members may have one name.
        seen[name] += 1
        folder = Path(tempfile.mkdtemp(dir=scratch))
        run(["ar", "xN", f"--output={folder}", str(seen[name]), archive, name])
        yield folder / name


def file_named_by(argument: Argument, trace: str) -> Optional[Path]:
    """`trace` is the linker's list of its inputs, which tells where it has found a library."""
    value = str(argument.value)
    if argument.option == "-l" or (argument.option == "-Xlinker" and value.startswith("-l")):
        library = value if argument.option == "-l" else value[2:]
        name = library[1:] if library.startswith(":") else f"lib{library}.a"
        found = re.search(rf"^\(?((?:.*/)?{re.escape(name)})(?:[()]|$)", trace, re.MULTILINE)
        return Path(found[1]) if found else None
    return Path(value) if argument.option in ("", "-Xlinker") else None


def untranslated(arguments: list[Argument], trace: str, scratch: Path) -> Iterator[Argument]:
    """Leaves out the objects with bitcode that the linker would take without being asked."""
    takes_all: list[bool] = [False]
    for each in arguments:
        if each.option == "-Xlinker":
            flag = str(each.value).lstrip("-")
            if flag in ("whole-archive", "no-whole-archive"):
                takes_all[-1] = flag == "whole-archive"
            elif flag == "push-state":
                takes_all.append(takes_all[-1])
            elif flag == "pop-state":
                takes_all.pop()
        path = file_named_by(each, trace)
        if path and takes_all[-1] and start_of(path).startswith((ARCHIVE, THIN_ARCHIVE)):
            yield from (Argument("", str(member)) for member in members_of(path, scratch)
                        if not is_object_with_bitcode(member))
        elif not (path and is_object_with_bitcode(path)):
            yield each


class Link:
    def __init__(self, weft: Installation, line: CommandLine, scratch: Path) -> None:
        self.weft = weft
        self.line = line
        self.scratch = scratch
        self.output = Path(line.output or "a.out")
        self.is_partial = line.has("-r")
        self.has_runtime = False
        self.runtime = [] if self.is_partial else weft.runtime

    def command(self, arguments: list[Argument], output: Path, *more: Word) -> list[Word]:
        """The arguments go into a file, since they may have come in one for being too many."""
        listed = self.scratch / "arguments"
        quoted = ('"' + re.sub(r'(["\\])', r"\\\1", word) + '"' for word in words_of(arguments))
        listed.write_bytes(os.fsencode("\n".join(quoted)))
        return [*self.weft.cc, "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
                "-Qunused-arguments", f"@{listed}", "-fno-lto", *more, "-o", output]

    def shrinking_flags(self) -> list[str]:
        """Only for GNU's linker. Gold cannot pack relocations, and lld would collect the sections
        that a program reaches by __start_NAME. Nor can glibc before 2.36 load packed ones."""
        asked = self.command(self.line.options(), self.scratch / "probe", "-Wl,--version")
        if not attempt(asked).stdout.startswith(b"GNU ld"):
            return []
        glibc = tuple(map(int, re.findall(r"\d+", os.confstr("CS_GNU_LIBC_VERSION") or "")))
        return ["--gc-sections", *(["-z", "pack-relative-relocs"] if glibc >= (2, 36) else [])]

    def link_as_usual(self) -> "subprocess.CompletedProcess[bytes]":
        return attempt(self.command(self.line.arguments, self.output))

    def link_with_runtime(self) -> None:
        definition, trial = self.scratch / "definition.s", self.scratch / "trial"
        definition.write_text(embedded.DRIVER_DEFINITION)
        # Unoptimized code may need symbols that the translated code does not. The last link tells.
        tried = attempt(self.command(self.line.arguments, trial, definition, *self.runtime,
                                     "-Wl,--trace,--unresolved-symbols=ignore-all"))
        if tried.returncode != 0:
            tried.stdout = b""
            replay(tried)

        arguments = self.line.arguments
        modules = embedded.modules_in(trial)
        if any(map(embedded.has_merge_point, modules)):
            # It comes first, so that its copies of inline functions win.
            arguments = [Argument("", str(self.translate(modules))),
                         *untranslated(arguments, os.fsdecode(tried.stdout), self.scratch)]
        if not self.is_partial:  # These come first, so that the user's flags overrule them.
            arguments = [Argument("-Xlinker", each) for each in self.shrinking_flags()] + arguments
            self.has_runtime = True
        run(self.command(arguments, self.output, *self.runtime))

    def translate(self, modules: list[bytes]) -> Path:
        paths = [self.scratch / f"{number}.bc" for number in range(len(modules))]
        for path, module in zip(paths, modules):
            path.write_bytes(module)
        translated = self.scratch / "translated.o"
        is_library = self.is_partial or self.line.has("-shared")
        options = ["--library"] if is_library else []
        if self.output.is_file() or not self.output.exists():  # It may be /dev/null.
            options.append(f"--cache={self.output.parent / f'.{self.output.name}.weft-pieces'}")
        run([self.weft.translator, *options, "-o", translated, *paths])
        return translated

    def remove_ballast(self) -> None:
        if not self.output.is_file():
            return
        removals = [f"--remove-section={embedded.SECTION}"] * bool(embedded.modules_in(self.output))
        flags = words_of(self.line.options())
        if self.has_runtime and not any(map(KEEPS_SYMBOLS.fullmatch, flags)):
            removals += ["--wildcard", *(f"--strip-symbol={each}" for each in NEEDLESS_SYMBOLS)]
        if removals:
            run(["objcopy", *removals, self.output])


def link(weft: Installation, line: CommandLine, scratch: Path, translates_part: bool) -> None:
    job = Link(weft, line, scratch)
    if translates_part:
        job.link_with_runtime()
    elif (usual := job.link_as_usual()).returncode != 0 and SYMBOL_OF_WEFT.search(usual.stderr):
        job.link_with_runtime()
    else:
        replay(usual)
    if translates_part or not job.is_partial:
        job.remove_ballast()
