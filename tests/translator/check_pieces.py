"""Edits the program in pieces/, and counts the pieces that the translator compiles again."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
FRAMEWORK = HERE.parents[1] / "framework"
PROGRAMS = Path(os.environ["WEFT_BUILD"]) / "bin"
CLANG = os.environ["WEFT_CLANG"]
SOURCES = ["main", "loop", "library", "oddities"]
FLAGS = ["-DSCALE=0", "-w"]
RESULTS = {"sum": 300000, "small": 10, "large": 200, "oddities": 9}


def run(folder, *command, **variables):
    done = subprocess.run(command, cwd=folder, env={**os.environ, **variables},
                          capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done


def compile_sources(folder, names, *flags):
    for name in names:
        run(folder, FRAMEWORK / "cmake/compile-bitcode", "--c", "--no-object", CLANG, "--", CLANG,
            "-I", FRAMEWORK / "include", *flags, "-c", f"{name}.c", "-o", name)


def translation(output="all.o", cache="cache", jobs=2):
    return [PROGRAMS / "weft-translate", "--count-pieces", f"--cache={cache}", f"--jobs={jobs}",
            "-o", output, *(f"{name}.bc" for name in SOURCES)]


def translate(folder, **options):
    """Returns how many pieces were compiled, and how many there are."""
    said = run(folder, *translation(**options)).stdout
    return tuple(map(int, re.fullmatch(r"compiled (\d+) of (\d+) pieces\n", said).groups()))


class Pieces(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        root = Path(tempfile.mkdtemp(prefix="weft pieces "))
        cls.addClassCleanup(shutil.rmtree, root)
        # A source's path is part of its code, so each test gets the first build in the same place.
        cls.here, cls.saved = shutil.copytree(HERE / "pieces", root / "work"), root / "saved"
        compile_sources(cls.here, SOURCES, *FLAGS)
        cls.count = translate(cls.here)[0]
        shutil.copytree(cls.here, cls.saved)

    def setUp(self):
        shutil.rmtree(self.here)
        shutil.copytree(self.saved, self.here)

    def edit(self, name, old, new):
        text = (self.here / name).read_text()
        self.assertIn(old, text)
        (self.here / name).write_text(text.replace(old, new))
        compile_sources(self.here, SOURCES if name.endswith(".h") else [name[:-2]], *FLAGS)

    def pieces(self, folder="cache"):
        return sorted((self.here / folder).iterdir())

    def assert_same(self, first, second):
        self.assertTrue(first.read_bytes() == second.read_bytes(), f"{first} is not {second}")

    def assert_runs(self, **changed):
        done = run(self.here, "./a.out", WEFT_JIT="stats,sync,budget=100,tier=1")
        self.assertEqual(done.stdout.split(), list(map(str, {**RESULTS, **changed}.values())))
        self.assertRegex(done.stderr, r"\n  entries +[1-9]")

    def assert_rebuilds(self, count, **changed):
        compiled, total = translate(self.here)
        self.assertEqual(compiled, count)
        self.assertEqual(len(self.pieces()), total)
        run(self.here, PROGRAMS / "weft-cc", "all.o")
        self.assert_runs(**changed)

    def test_no_edit(self):
        self.assertEqual(self.count, 8)
        self.assert_rebuilds(0)
        exported = run(self.here, "nm", "--extern-only", "--defined-only", "all.o").stdout
        self.assertIn(" large\n", exported)
        self.assertNotRegex(exported, "twin\\.| twin|per_thread|weft\\.")

    def test_result_depends_on_neither_cache_nor_threads(self):
        self.edit("library.c", "doubled(100)", "doubled(101)")
        self.assert_rebuilds(1, large=202)
        translate(self.here, output="afresh.o", cache="", jobs=1)
        self.assert_same(self.here / "all.o", self.here / "afresh.o")

    def test_moved_lines(self):
        self.edit("oddities.c", '#include "shared.h"', '\n\n#include "shared.h"')
        self.assert_rebuilds(0)

    def test_new_string_renames_no_other(self):
        self.edit("main.c", "  printf(", '  fputs("more", ballast ? stdout : stderr);\n  printf(')
        self.assert_rebuilds(1)

    def test_function_that_another_piece_inlines(self):
        self.edit("library.c", "return 10;", "return 11;")
        self.assert_rebuilds(2, small=11)

    def test_inline_function_of_a_header(self):
        self.edit("shared.h", "2 * number", "3 * number")
        self.assert_rebuilds(1, large=300)

    def test_constant_of_the_dispatch_loop(self):
        self.edit("shared.h", "STEP 3", "STEP 4")
        self.assert_rebuilds(2, sum=400000)  # The native loop, and the jitcodes.

    def test_hint(self):
        self.edit("loop.c", "weft_can_enter_jit(&driver);", "")
        self.assert_rebuilds(2)

    def test_deleted_function(self):
        self.edit("library.c", "__attribute__((weak)) long optional(void) { return 7; }", "")
        self.assert_rebuilds(2, oddities=8)  # Its caller has declared it by its attributes.

    def test_flags(self):
        compile_sources(self.here, ["library"], "-DSCALE=5")
        self.assert_rebuilds(1, large=205)
        self.assertNotIn(".debug", run(self.here, "readelf", "--sections", "all.o").stdout)
        compile_sources(self.here, SOURCES, *FLAGS, "-g")
        self.assert_rebuilds(self.count)
        described = run(self.here, "readelf", "--debug-dump=info", "a.out").stdout
        self.assertEqual(len(re.findall(r"DW_AT_name.*: constructed\n", described)), 1)

    def test_interrupted_build(self):
        missing, cut, spoiled = self.pieces()[:3]
        missing.rename(f"{missing}.temp-stream-1")
        cut.write_bytes(cut.read_bytes()[:100])
        spoiled.write_bytes(self.pieces()[-1].read_bytes())
        self.assert_rebuilds(3)
        self.assert_same(self.here / "all.o", self.saved / "all.o")

    def test_builds_at_once(self):
        shutil.rmtree(self.here / "cache")
        outputs = ["one.o", "two.o"]
        builds = [subprocess.Popen(translation(output), cwd=self.here, stdout=subprocess.DEVNULL)
                  for output in outputs]
        self.assertEqual([build.wait() for build in builds], [0, 0])
        for output in outputs:
            self.assert_same(self.here / output, self.saved / "all.o")

    def test_cache_that_cannot_be_written(self):
        self.assertEqual(translate(self.here, cache="main.c/cache"), (self.count, self.count))
        self.assert_same(self.here / "all.o", self.saved / "all.o")

    def test_other_linkers(self):
        for linker in filter(lambda name: shutil.which(f"ld.{name}"), ["bfd", "gold", "lld"]):
            linked = run(self.here, PROGRAMS / "weft-cc", f"-fuse-ld={linker}", "all.o")
            self.assertEqual(linked.stderr, "")
            self.assert_runs()

    def test_driver_keeps_pieces_beside_the_program(self):
        run(self.here, PROGRAMS / "weft-cc", *FLAGS, *(f"{name}.c" for name in SOURCES))
        self.assert_runs()
        self.assertEqual(len(self.pieces(".a.out.weft-pieces")), self.count)


if __name__ == "__main__":
    unittest.main()
