"""Takes a command line of cc apart, as far as the driver must understand it."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator, Optional

from installation import Failure

# The options whose value may be the next word, which is then no input file.
TAKE_A_VALUE = frozenset("""
    -A -B -D -F -I -L -MF -MJ -MQ -MT -T -U -Xassembler -Xclang -Xlinker -Xpreprocessor -arch
    -aux-info -dumpbase -dumpbase-ext -dumpdir -e -idirafter -imacros -imultilib -include
    -include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix
    -iwithprefixbefore -l -mllvm -o -resource-dir -rpath -target -u -x -z --config --include
    --language --output --param --serialize-diagnostics --sysroot""".split())
SHORT_NAMES = {"--output": "-o", "--language": "-x", "--include": "-include", "--compile": "-c",
               "--shared": "-shared", "--preprocess": "-E", "--assemble": "-S"}
LANGUAGES = {".c": "c", ".h": "c-header", ".s": "assembler", ".S": "assembler-with-cpp",
             ".sx": "assembler-with-cpp", ".i": "cpp-output", ".ii": "c++-cpp-output",
             **dict.fromkeys(".C .cc .cp .cpp .cxx .c++ .CPP".split(), "c++"),
             **dict.fromkeys(".H .hh .hpp .hxx".split(), "c++-header")}
DEEPEST_RESPONSE_FILE = 32


@dataclass(frozen=True)
class Argument:
    """An option with its value, or an input file, whose `option` is empty."""
    option: str
    value: Optional[str] = None
    language: Optional[str] = None  # Only a source has one.


def words_of(arguments: Iterable[Argument]) -> list[str]:
    words = []
    has_set_language = False
    for each in arguments:
        if not each.option and not each.language and has_set_language:
            words += ["-x", "none"]
        if each.language:
            has_set_language = True
            words += ["-x", each.language, str(each.value)]
        elif each.option == "-l":
            words.append(f"-l{each.value}")
        else:
            words += [each.option] if each.option else []
            words += [each.value] if each.value is not None else []
    return words


def expand_response_files(words: Iterable[str], depth: int = 0) -> Iterator[str]:
    for word in words:
        if not (word.startswith("@") and os.path.isfile(word[1:])):
            yield word
            continue
        if depth == DEEPEST_RESPONSE_FILE:
            raise Failure(f"the response file {word[1:]} includes itself", "remove that line")
        try:
            inner = shlex.split(os.fsdecode(Path(word[1:]).read_bytes()))
        except ValueError as error:
            raise Failure(f"cannot read the response file {word[1:]}: {error}",
                          "close its quotes, or put a backslash before them") from error
        yield from expand_response_files(inner, depth + 1)


def split(words: Iterable[str]) -> Iterator[Argument]:
    """Gives each thing that the driver looks for a single spelling."""
    rest = expand_response_files(words)
    for word in rest:
        name, _, joined = word.partition("=")
        if word in TAKE_A_VALUE:
            if (value := next(rest, None)) is None:
                raise Failure(f"{word} lacks its value", "put one after it")
            yield Argument(SHORT_NAMES.get(word, word), value)
        elif name in SHORT_NAMES:
            yield Argument(SHORT_NAMES[name], joined or None)
        elif word.startswith("-Wl,"):
            for each in expand_response_files(filter(None, word.split(",")[1:])):
                yield Argument("-Xlinker", each)
        elif word.startswith(("-o", "-x", "-l")):
            yield Argument(word[:2], word[2:])
        elif word.startswith("-") and word != "-":
            yield Argument(word)
        else:
            yield Argument("", word)


class CommandLine:
    """`arguments` keeps the order of all but the output, and the languages that -x has set."""

    def __init__(self, words: Iterable[str], driver_language: str) -> None:
        self.output: Optional[str] = None
        self.arguments: list[Argument] = []
        chosen = None
        for each in split(words):
            if each.option == "-o":
                self.output = each.value
            elif each.option == "-x":
                chosen = None if each.value == "none" else each.value
            elif each.option:
                self.arguments.append(each)
            else:
                usual = LANGUAGES.get(Path(str(each.value)).suffix)
                if driver_language == "c++" and usual in ("c", "c-header"):
                    usual = usual.replace("c", "c++", 1)
                self.arguments.append(Argument("", each.value, chosen or usual))

    def has(self, *options: str) -> bool:
        return any(each.option in options for each in self.arguments)

    def remove(self, *options: str) -> None:
        self.arguments = [each for each in self.arguments if each.option not in options]

    def options(self) -> list[Argument]:
        return [each for each in self.arguments if each.option]

    def sources(self) -> list[Argument]:
        return [each for each in self.arguments if each.language]

    def output_words(self) -> list[str]:
        return ["-o", self.output] if self.output is not None else []
