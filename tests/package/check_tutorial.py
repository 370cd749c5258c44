"""Follows docs/tutorial.md from an empty folder: saves its files, applies its diffs, and runs its
commands. So the page is the only copy of that code."""

import json
import os
import re
import unittest

from support import CHECKOUT, PackageTest, run

FILES = {"text": "squares.tally", "cpp": "main.cpp", "cmake": "CMakeLists.txt"}
ROUNDS, FEWER_ROUNDS = 20_000_000, 200_000  # The page's first steps take seconds each.


def answer(rounds):
    periods, rest = divmod(rounds, 7)
    squares = [each * each % 7 for each in range(7)]
    return periods * sum(squares) + sum(squares[:rest])


def sections():
    """The blocks under each heading, as pairs of language and text."""
    page = (CHECKOUT / "docs/tutorial.md").read_text()
    assert f"# prints {answer(ROUNDS)}\n" in page
    page = page.replace(str(ROUNDS), str(FEWER_ROUNDS))
    return [re.findall(r"^```(\w*)\n(.*?)^```$", section, re.MULTILINE | re.DOTALL)
            for section in page.split("\n## ")]


def apply_hunk(hunk, folder):
    def side(marks):
        return "".join(line[1:] for line in hunk.splitlines(keepends=True) if line[0] in marks)

    before, after = side(" -"), side(" +")
    paths = [folder / name for name in FILES.values()]
    matches = [path for path in paths for _ in range(path.read_text().count(before))]
    assert len(matches) == 1, f"this fits {len(matches)} places:\n{hunk}"
    matches[0].write_text(matches[0].read_text().replace(before, after))


class Tutorial(PackageTest):
    def follow(self, blocks):
        """Answers what the commands print."""
        printed = ""
        for language, text in blocks:
            if language in FILES:
                (self.home / FILES[language]).write_text(text)
            elif language == "diff":
                for hunk in text.split("@@\n"):
                    apply_hunk(hunk, self.home)
            elif language == "sh":
                path = f"{self.prefix / 'bin'}:{os.environ['PATH']}"
                printed += run("bash", "-ec", text, cwd=self.home, PATH=path).stdout
        return printed

    def inspect(self, command, *arguments):
        return run(self.prefix / "bin/weft-inspect", command, "weft-log.jsonl", *arguments,
                   cwd=self.home).stdout

    def test_each_step(self):
        self.install_and_move()
        self.home = self.folder / "empty"
        self.home.mkdir()
        sizes, traces = [], []
        for blocks in filter(None, sections()):
            self.assertIn(str(answer(FEWER_ROUNDS)), self.follow(blocks).splitlines())
            if any(language == "diff" for language, _ in blocks):
                tree = json.loads(self.inspect("summary", "--json"))["trees"][0]
                sizes.append(tree["operations"])
                traces.append(self.inspect("show", "hottest", "--bare"))

        _, immutable, elidable, promoted, with_table = traces
        self.assertGreater(sizes[0], sizes[1] + 50)
        self.assertGreater(sizes[1], sizes[2] + 50)
        self.assertIn(" call", immutable)
        self.assertNotIn(" call", elidable)
        self.assertRegex(elidable, r"urem v\d+, v\d+")
        self.assertRegex(promoted, r"urem v\d+, 7\b")
        searches = [line for line in with_table.splitlines()
                    if "= call " in line and "primitive=" not in line]
        self.assertEqual(len(searches), 2, with_table)


if __name__ == "__main__":
    unittest.main()
