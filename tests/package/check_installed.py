"""Installs Weft, moves it, and uses it as an author does."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from support import (BUILD, CHECKOUT, LLVM, VERSION, PackageTest, attempt, build, configure,
                     files_in, run)

COUNT = "| sum | sum := 0. 1 to: 100000 do: [ :i | sum := sum + i ]. sum"


class Installed(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.install_and_move()

    def assert_programs_work(self, prefix):
        self.assertEqual(self.assert_compiles_traces(prefix / "bin/weft-st", "-e", COUNT),
                         "5000050000\n")
        report = run(prefix / "bin/weft-inspect", "run", "--", prefix / "bin/weft-st", "-e", COUNT,
                     cwd=self.folder, WEFT_JIT="sync")
        self.assertRegex(report.stderr, r"What the JIT did\n  [1-9]\d* trees? and")
        self.assertIn("the same as with the JIT off", attempt(
            prefix / "bin/weft-bisect", "--", prefix / "bin/weft-st", "-e", COUNT).stderr)
        self.assertIn("Shrinks a guest program", run(prefix / "bin/weft-reduce", "--help").stdout)

    def test_programs(self):
        self.assert_programs_work(self.prefix)

    def test_nothing_leads_back_to_the_checkout(self):
        texts = [path.read_text() for path in (self.prefix / "lib/cmake/Weft").iterdir()]
        binaries = [self.prefix / "bin/weft-st", self.prefix / "bin/weft-inspect",
                    *self.prefix.glob("lib/weft/*.so"), self.prefix / "lib/weft/weft-translate"]
        texts += [run("readelf", "--dynamic", path).stdout for path in binaries]
        environment = os.environ.get("CONDA_PREFIX")  # It may lie within the checkout.
        for text in texts:
            text = text.replace(environment, "") if environment else text
            for folder in CHECKOUT, BUILD, self.folder / "first":
                self.assertNotIn(f"{folder}/", text)

    def test_deb_and_tarball(self):
        packages = self.folder / "packages"
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", packages)
        [deb], [tarball] = packages.glob("*.deb"), packages.glob("*.tar.gz")
        run("dpkg-deb", "--extract", deb, packages / "deb")
        run("tar", "-xf", tarball, cwd=packages)
        for prefix in packages / "deb/usr", packages / tarball.name.removesuffix(".tar.gz"):
            self.assertEqual(files_in(prefix), files_in(self.prefix))
            self.assert_programs_work(prefix)
        depends = run("dpkg-deb", "--field", deb, "Depends").stdout
        for package in f"clang-{LLVM}", f"libllvm{LLVM}", "libboost-dev", "libgmp10":
            self.assertIn(package, depends)

    def test_project_with_make(self):
        source = self.copy_of_project()
        self.assert_project_works(source, configure(source, "-GUnix Makefiles", self.find_weft))

    def build_example(self, name, *targets):
        source = self.copy(self.prefix / "share/doc/weft/examples" / name)
        folder = configure(source, "-GNinja", "-DCMAKE_UNITY_BUILD=ON", self.find_weft)
        build(folder, "--target", *targets)
        return folder

    def test_starter(self):
        program = self.build_example("starter", "weft-starter") / "weft-starter"
        self.assertEqual(self.assert_compiles_traces(program), "5000000050000000\n")

    def test_links_once_where_the_linker_lists_its_inputs(self):
        with tempfile.TemporaryDirectory() as without_spaces:
            prefix, folder = Path(without_spaces, "weft"), Path(without_spaces, "build")
            prefix.symlink_to(self.prefix)
            run("cmake", "-GNinja", "-S", prefix / "share/doc/weft/examples/starter", "-B", folder,
                f"-DCMAKE_PREFIX_PATH={prefix}")
            self.assertIn("Linking", build(folder, "--target", "weft-starter"))
            self.assertNotIn("Linking", build(folder, "--target", "weft-starter"))

    def test_brainfuck(self):
        program = self.build_example("brainfuck", "weft-bf") / "weft-bf"
        guest = CHECKOUT / "benchmarks/programs/loops.b"
        self.assertEqual(self.assert_compiles_traces(program, guest),
                         run(BUILD / "bin/weft-bf", guest).stdout)
        self.assertEqual(run(program, "--version").stdout, f"weft-bf {VERSION}\n")

    def test_larger_examples(self):
        """Translating these again would take minutes. The plain build shows that none is missing
        a file, a header or a library."""
        names = {path.parent.name for path in CHECKOUT.glob("examples/*/CMakeLists.txt")}
        for name in sorted(names - {"starter", "brainfuck"}):
            with self.subTest(name):
                program = self.build_example(name, f"weft-{name}-plain") / f"weft-{name}-plain"
                self.assertEqual(run(program, "--version").stdout, f"weft-{name} {VERSION}\n")

    # ---- Bad input ----

    def configure_starter(self, *options):
        source = self.copy(CHECKOUT / "examples/starter")
        return attempt("cmake", "-S", source, "-B", source / "build", self.find_weft, *options)

    def test_no_clang(self):
        # The generator's tools are named, since no search for a program can succeed.
        tools = [f"-DCMAKE_MAKE_PROGRAM={shutil.which('make')}",
                 f"-DCMAKE_CXX_COMPILER={shutil.which('g++')}"]
        done = self.configure_starter(*tools, f"-DCMAKE_FIND_ROOT_PATH={self.folder}",
                                      "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY")
        self.assert_refused(done, f"needs clang {LLVM}", "found none",
                            f"cure: apt-get install clang-{LLVM}")

    def test_wrong_clang(self):
        clang = self.folder / "clang++"
        clang.write_text("#!/bin/sh\necho 'Debian clang version 14.0.6'\n")
        clang.chmod(0o755)
        self.assert_refused(self.configure_starter(f"-DWEFT_CLANG={clang}"),
                            f"needs clang {LLVM}", "is not that",
                            f"cure: apt-get install clang-{LLVM}")

    def test_clang_is_gone_after_configuring(self):
        clang = self.folder / "passing clang++"
        clang.symlink_to(os.environ["WEFT_CLANG"])
        folder = configure(self.copy(CHECKOUT / "examples/starter"), self.find_weft,
                           f"-DWEFT_CLANG={clang}")
        clang.unlink()
        self.assert_refused(attempt("cmake", "--build", folder, "--target", "weft-starter"),
                            "is gone", "cure: install it again")

    def test_no_merge_point(self):
        source = self.copy(CHECKOUT / "examples/starter")
        (source / "main.cpp").write_text("int main() {}\n")
        folder = configure(source, "-GNinja", self.find_weft)
        for _ in range(2):  # A failed translation must not count as done.
            self.assert_refused(attempt("cmake", "--build", folder, "--target", "weft-starter"),
                                "has a jit_merge_point", "cure: put one")
        self.assertFalse((folder / "weft-starter").exists())


if __name__ == "__main__":
    unittest.main()
