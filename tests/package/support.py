"""What the tests of the package share. They work in temporary folders with spaces in the names."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WEFT_BUILD"])
VERSION = os.environ["WEFT_VERSION"]
LLVM = os.environ["WEFT_LLVM"]  # Its major version.

# Those that would change what is built, or how it runs.
SETTINGS = ("CMAKE_", "WEFT_", "GIT_", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LD_LIBRARY_PATH",
            "DESTDIR")


def attempt(*command, cwd=None, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    return subprocess.run(command, cwd=cwd, env={**kept, "CXX": "g++", "CC": "gcc", **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, errors="replace")


def run(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done


def configure(source, *options):
    """Answers the build folder."""
    folder = source / "the build"
    # GNU ld lists its inputs without quoting, so in folders with spaces CMake would always link.
    run("cmake", "-S", source, "-B", folder, "-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF", *options)
    return folder


def build(folder, *options):
    return run("cmake", "--build", folder, *options).stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="weft package "))
        cls.addClassCleanup(shutil.rmtree, cls.folder)

    @classmethod
    def install_and_move(cls):
        """Sets `prefix`, and `find_weft` to the option that leads CMake there."""
        cls.prefix = cls.folder / "moved weft"
        cls.find_weft = f"-DCMAKE_PREFIX_PATH={cls.prefix}"
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        (cls.folder / "first").rename(cls.prefix)

    @classmethod
    def copy(cls, source):
        parent = Path(tempfile.mkdtemp(dir=cls.folder))
        return shutil.copytree(source, parent / source.name, ignore=shutil.ignore_patterns("build"))

    def copy_of_project(self):
        return self.copy(Path(__file__).with_name("project"))

    @classmethod
    def copy_of_c_project(cls):
        return cls.copy(Path(__file__).with_name("c_project"))

    def assert_compiles_traces(self, *command):
        """Wants both tiers to have run, which takes the back end. Answers the output."""
        done = run(*command, WEFT_JIT="stats,sync,budget=100,tier2_threshold=1000")
        for figure in "traces", "units of tier 1", "units of tier 2", "entries":
            self.assertRegex(done.stderr, rf"\n  {figure} +[1-9]")
        self.assertNotIn("warning", done.stderr)
        return done.stdout

    def assert_project_works(self, source, folder):
        """Builds the copy of project/, edits a header, builds again, and installs it."""
        def expected(step):
            total = sum(7 if each % 1000 == 999 else each * step * 3 for each in range(100000))
            return f"Weft {VERSION} says 'hello': {total}\n"

        build(folder, "--parallel", str(os.cpu_count()))
        self.assertEqual(self.assert_compiles_traces(folder / "author"), expected(1))
        self.assertEqual(run(folder / "author-plain").stdout, expected(1))
        self.assertNotRegex(build(folder), "Building|Linking")

        time.sleep(1)  # Some file systems keep whole seconds.
        header = source / "host/host.hpp"
        header.write_text(header.read_text().replace("step = 1", "step = 2"))
        build(folder, "--target", "author")
        self.assertEqual(self.assert_compiles_traces(folder / "author"), expected(2))

        installed = source.parent / "author's own"
        run("cmake", "--install", folder, "--prefix", source.parent / "first")
        (source.parent / "first").rename(installed)
        shutil.rmtree(folder)
        self.assertEqual(self.assert_compiles_traces(installed / "bin/author"), expected(2))
        return installed

    def assert_refused(self, done, *words):
        self.assertNotEqual(done.returncode, 0)
        said = re.sub(r"\s+", " ", done.stdout + done.stderr)  # CMake wraps its messages.
        for each in words:
            self.assertIn(each, said)
