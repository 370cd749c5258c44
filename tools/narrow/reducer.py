"""Shrinks a guest program, in any language, for as long as it still goes wrong.

COMMAND runs the program, and FILE must be one of its words. The program goes wrong if its stdout or
its exit status with the JIT differs from that with the JIT off; each of the two runs must also end
as it did at first. Put the options under which it goes wrong into WEFT_JIT.
"""

import hashlib
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

from brackets import Group, Item, last_token, lines_of, parse, text_of
from runs import Failure, Runner, argument_parser, parse_arguments

Test = Callable[[list[str]], bool]  # Whether the program of this command still goes wrong.
LONGEST_PHRASE = 4  # Of the items that are tried as one, at any place in a line.


def differential_test(runner: Runner, command: list[str]) -> Test:
    right = runner.right_outcome(command)
    wrong = runner.run(command, "sync")
    if wrong.agrees_with(right):
        raise Failure(f"with `sync` and with the JIT off alike, the program {right.ending()} and "
                      "prints the same. Try budget=100 and lower thresholds in WEFT_JIT")

    def test(candidate: list[str]) -> bool:
        without = runner.run(candidate, "off")
        if without.status != right.status:
            return False
        with_jit = runner.run(candidate, "sync")
        return with_jit.status == wrong.status and not with_jit.agrees_with(without)
    return test


def custom_test(runner: Runner, command: list[str]) -> Test:
    outcome = runner.first_run(command)
    if outcome.status != 0:
        raise Failure(f"the test must exit with 0 for the whole file, but it {outcome.ending()}")
    return lambda candidate: runner.run(candidate).status == 0


def simpler(item: Item) -> Iterator[list[Item]]:
    """What could stand in its place."""
    space = re.sub(r"^.*\S", "", last_token(item), flags=re.DOTALL)
    if isinstance(item, Group):
        yield [item._replace(items=[])]
        yield ["1" + space]
        yield [*item.items, space or " "]
        for inner in item.items:
            if isinstance(inner, Group):
                yield [inner]
    elif re.fullmatch(r"[0-9]{2,}\s*", item):
        yield ["1" + space]
        yield [item.rstrip()[:-1] + space]


class Reduction:
    """Each step changes the tree in place, and undoes that unless `keeps` accepts the new text."""

    def __init__(self, text: str, keeps: Callable[[str], bool]) -> None:
        self.text = text
        self.keeps = keeps
        self.root: list[Item] = []
        self.tried: set[bytes] = set()

    def run(self) -> None:
        """Large cuts come first, since they make every later test cheaper."""
        before = ""
        while before != self.text:
            before = self.text
            for step in self.drop_lines, self.simplify, self.drop_phrases:
                self.root = parse(self.text)
                level = [self.root]
                while level:
                    for items in level:
                        step(items)
                    level = [item.items for items in level for item in items
                             if isinstance(item, Group)]

    def replace(self, items: list[Item], start: int, count: int, new: list[Item]) -> bool:
        old = items[start:start + count]
        items[start:start + count] = new
        text = text_of(self.root)
        digest = hashlib.sha256(text.encode(errors="surrogateescape")).digest()
        if len(text) < len(self.text) and digest not in self.tried:
            self.tried.add(digest)
            if self.keeps(text):
                self.text = text
                return True
        items[start:start + len(new)] = old
        return False

    def drop_runs(self, items: list[Item], lengths: list[int]) -> None:
        """Drops halves, then quarters and so on, of the pieces that have these lengths. It works
        from the end, because what is used is mostly defined before."""
        size = len(lengths)
        while size > 0:
            for first in reversed(range(0, len(lengths), size)):
                if self.replace(items, sum(lengths[:first]), sum(lengths[first:first + size]), []):
                    del lengths[first:first + size]
            size //= 2

    def drop_lines(self, items: list[Item]) -> None:
        self.drop_runs(items, [len(line) for line in lines_of(items)])

    def simplify(self, items: list[Item]) -> None:
        for index in reversed(range(len(items))):
            any(self.replace(items, index, 1, new) for new in simpler(items[index]))

    def drop_phrases(self, items: list[Item]) -> None:
        self.drop_runs(items, [1] * len(items))
        for start in reversed(range(len(items))):
            any(self.replace(items, start, count, [])
                for count in range(min(LONGEST_PHRASE, len(items) - start), 1, -1))


def stand_in_for(file: Path, folder: Path) -> Path:
    """A file of the same name and with the same neighbours, which the program may load."""
    for neighbour in file.absolute().parent.iterdir():
        if neighbour.name != file.name:
            (folder / neighbour.name).symlink_to(neighbour)
    return folder / file.name


def main() -> None:
    parser = argument_parser("[OPTION...] FILE -- COMMAND...", __doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="the program, which is not changed")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE",
                        help="always has the smallest program so far; the default is "
                             "NAME.reduced.EXTENSION, beside the program")
    parser.add_argument("--test", action="store_true",
                        help="COMMAND is a test of your own: it exits with 0 if the program "
                             "still goes wrong")
    arguments, words = parse_arguments(parser)
    file: Path = arguments.file
    original = file.read_bytes()
    output: Path = arguments.output or file.with_suffix(".reduced" + file.suffix)
    if output.resolve() == file.resolve():
        raise Failure("the output would replace the program")
    if not any(Path(word) == file for word in words):
        raise Failure(f"{file} is not one of the words of the command")

    with tempfile.TemporaryDirectory(prefix="weft-reduce-") as folder:
        candidate = stand_in_for(file, Path(folder))
        candidate.write_bytes(original)
        command = [str(candidate) if Path(word) == file else word for word in words]
        test = (custom_test if arguments.test else differential_test)(Runner(arguments), command)
        output.write_bytes(original)
        last_shown = time.monotonic()

        def keeps(text: str) -> bool:
            nonlocal last_shown
            if time.monotonic() > last_shown + 5:
                last_shown = time.monotonic()
                print(f"{output.stat().st_size:,} bytes after {len(reduction.tried):,} tries",
                      file=sys.stderr)
            candidate.write_bytes(text.encode(errors="surrogateescape"))
            if goes_wrong := test(command):
                output.write_bytes(text.encode(errors="surrogateescape"))
            return goes_wrong

        reduction = Reduction(original.decode(errors="surrogateescape"), keeps)
        reduction.run()
    print(f"{output}: {output.stat().st_size:,} of {len(original):,} bytes are left, "
          f"after {len(reduction.tried):,} tries")
