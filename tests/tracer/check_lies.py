"""The option `check` names the line of each hint that lies.

usage: check_lies.py PROGRAM
"""

import os
import subprocess
import sys
import unittest
from pathlib import Path

PROGRAM = sys.argv[1]
LINES = Path(__file__).with_name("lies.cpp").read_text().splitlines()


def place(word):
    (number,) = [n for n, line in enumerate(LINES, 1) if line.endswith(f"// {word}")]
    return f"lies.cpp:{number}"


def run(lie, options):
    return subprocess.run([PROGRAM, lie], env={**os.environ, "WEFT_JIT": f"threshold=5,{options}"},
                          capture_output=True, text=True, timeout=60)


class Lies(unittest.TestCase):
    def test_each_is_named_in_both_tiers(self):
        for lie, *words in [
            ("folded", f"{place('elidable')}: error: ", "look_up", f"{place('caller')}\n"),
            ("varying", f"{place('elidable')}: error: ", f"{place('caller')}\n"),
            ("field", f"{place('field')}: error: an immutable", f"{place('writer')}: note: "),
            ("element", f"{place('element')}: error: an immutable"),
            ("assume", f"{place('assume')}: error: the fact"),
            ("thaw", f"{place('thaw')}: error: an immutable", "weft_thaw"),
            ("side", f"{place('side')}: error: this access", "weft_stack_or_heap"),
            ("nested", f"{place('nested')}: error: the fact"),
        ]:
            for tier in ("tier=1", "sync,verify,tier2_threshold=8"):
                with self.subTest(lie=lie, tier=tier):
                    done = run(lie, f"check,{tier}")
                    self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
                    for word in [*words, "cure: "]:
                        self.assertIn(word, done.stderr)

    def test_honest_hints_pass(self):
        done = run("none", "check,sync,verify,tier2_threshold=8")
        self.assertEqual((done.returncode, done.stdout, done.stderr),
                         (0, run("none", "off").stdout, ""))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
