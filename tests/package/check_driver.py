"""Uses weft-cc and weft.pc from an installed Weft, as Make, Meson and configure scripts do."""

import os
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from support import BUILD, LLVM, PackageTest, attempt, run

SUM = "300000\n"
CURE = "link with weft-cc"


class Driver(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.install_and_move()
        cls.driver = cls.prefix / "bin/weft-cc"
        cls.built = cls.copy_of_c_project()
        run("make", f"CC={shlex.quote(str(cls.driver))}", cwd=cls.built)

    def setUp(self):
        self.here = shutil.copytree(self.built, Path(tempfile.mkdtemp(dir=self.folder)) / "work")

    def cc(self, words, driver=None):
        return run(driver or self.driver, *words.split(), cwd=self.here)

    def attempt_cc(self, words, driver=None):
        return attempt(driver or self.driver, *words.split(), cwd=self.here)

    def write(self, name, text):
        (self.here / name).write_text(text + "\n")

    def assert_has_jit(self, name="a.out"):
        self.assertEqual(self.assert_compiles_traces(self.here / name), SUM)

    def sections_of(self, name):
        return run("readelf", "--sections", "--wide", self.here / name).stdout

    def test_make(self):
        self.assert_has_jit("counter")
        self.assertIn("vm.o: vm.c vm.h", (self.here / "vm.d").read_text())

    def test_from_the_build_tree_in_one_command(self):
        self.cc("-MMD -o counter2 main.c vm.c step.c", BUILD / "bin/weft-cc")
        self.assert_has_jit("counter2")
        self.assertIn("counter2:", (self.here / "counter2.d").read_text())

    def test_meson(self):
        options = {"cwd": self.here, "CC": shlex.quote(str(self.driver))}
        run("meson", "setup", "build", **options)
        run("meson", "compile", "-C", "build", **options)
        self.assert_has_jit("build/counter")

    def test_cxx(self):
        shutil.copy(self.prefix / "share/doc/weft/examples/starter/main.cpp", self.here)
        self.cc("main.cpp", self.prefix / "bin/weft-c++")
        self.assertEqual(self.assert_compiles_traces(self.here / "a.out"), "5000000050000000\n")

    def test_only_needed_members_are_taken(self):
        self.write("unused.c", "int missing(void); int main(void) { return missing(); }")
        self.cc("-c unused.c")
        run("ar", "rcsT", "libthin.a", "unused.o", "vm.o", "step.o", cwd=self.here)
        for linker in "bfd", "gold":
            self.cc(f"-fuse-ld={linker} -s -Wl,--gc-sections main.o -L . -lthin")
            self.assert_has_jit()

    def test_whole_archive(self):
        """Each member's constructor runs once, whether it is translated or is gcc's."""
        for compiler, name in (self.driver, "one"), ("gcc", "two"):
            self.write("hello.c", '#include <stdio.h>\n__attribute__((constructor)) '
                                  f'static void hello(void) {{ puts("{name}"); }}')
            self.cc("-c hello.c", compiler)
            run("ar", "q", "libvm.a", "hello.o", cwd=self.here)
        self.cc("main.o -L. -Wl,--whole-archive -lvm -Wl,--no-whole-archive")
        self.assertEqual(self.assert_compiles_traces(self.here / "a.out"), f"one\ntwo\n{SUM}")

    def test_shared_library(self):
        self.cc("-shared -fPIC vm.c step.c -o libshared.so")
        self.cc("main.o -L. -lshared -Wl,-rpath,$ORIGIN", "gcc")
        self.assert_has_jit()

    def test_exports_for_modules(self):
        self.assertIn(" vm_run\n", run("nm", "--dynamic", self.here / "counter").stdout)

    def test_translated_object_for_any_linker(self):
        self.cc("-r --weft-translate vm.o step.o -o translated.o")
        flags = run("pkg-config", "--cflags", "--libs", "weft",
                    PKG_CONFIG_PATH=str(self.prefix / "lib/pkgconfig")).stdout
        run("gcc", "main.c", "translated.o", *shlex.split(flags), cwd=self.here)
        self.assert_has_jit()
        self.cc("main.o translated.o")
        self.assert_has_jit()

    def test_other_linkers_name_the_cure(self):
        for words in "main.o libvm.a", "main.o vm.o step.o -Wl,--gc-sections", "-shared vm.o":
            self.assert_refused(self.attempt_cc(words, "gcc"), CURE)

    def test_program_without_a_merge_point_is_ordinary(self):
        self.write("tool.c", "long next(long); int main(void) { return next(-3); }")
        for words in "tool.c libvm.a", "-static tool.c libvm.a":
            self.cc(words)
            run(self.here / "a.out")
            self.assertNotIn("weft", self.sections_of("a.out"))
            self.assertNotIn("stdc++", run("readelf", "--dynamic", self.here / "a.out").stdout)
        self.cc("tool.c libvm.a", "gcc")

    def test_assembly_and_response_files(self):
        self.cc("-S step.c")
        (self.here / "step.s").rename(self.here / "the step.S")
        self.write("inner", "'the step.S' -o \"from files\"")
        self.write("outer", "main.o vm.o\n@inner")
        self.cc("@outer")
        self.assert_has_jit("from files")

    def test_precompiled_header(self):
        self.write("all.h", "#include <weft/jit.h>")
        # The clang of conda-forge adds flags for the linker, and so would link without -c.
        self.cc("-c " * ("CONDA_PREFIX" in os.environ) + "all.h -o all.h.pch")
        for words in "-include all.h", "-include-pch all.h.pch":
            self.cc(f"{words} vm.c main.o step.o")
            self.assert_has_jit()

    def test_queries(self):
        self.assertIn(f"clang version {LLVM}", self.cc("--version").stdout)
        self.assertIn(f"clang version {LLVM}", self.cc("-v").stderr)
        self.assertIn("x86_64", self.cc("-dumpmachine").stdout)
        self.assertIn("GNU ld", self.cc("-Wl,--version").stdout)
        self.assertIn("weft_driver", self.cc("-E vm.c").stdout)
        self.assertEqual(self.cc("-MM step.c").stdout.split(), ["step.o:", "step.c", "vm.h"])

    def test_flags_of_gcc(self):
        done = self.cc("-fipa-pta -Werror -Wlogical-op -c vm.c")
        self.assertIn("leaves out -fipa-pta", done.stderr)
        self.assert_refused(self.attempt_cc("-fno-such-flag -c vm.c"), "-fno-such-flag")

    def test_failures(self):
        self.write("broken.c", "int main(void) { return }")
        self.assert_refused(self.attempt_cc("-c broken.c"), "broken.c:1")
        self.assert_refused(self.attempt_cc("main.o"), "undefined reference to `vm_run'")
        self.assert_refused(self.attempt_cc("main.o vm.o vm.o step.o"), "multiple definition")
        self.write("probe.c", "char cbrt(void); int main(void) { return cbrt(); }")
        self.assert_refused(self.attempt_cc("-fno-builtin probe.c"), "reference to `cbrt'")
        self.assert_refused(self.attempt_cc("-c absent.c"), "absent.c")
        self.assert_refused(self.attempt_cc(""), "no input files")
        self.assert_refused(self.attempt_cc("vm.c -o"), "-o lacks its value")
        self.assertFalse({"broken.o", "a.out"} & {path.name for path in self.here.iterdir()})
        self.assert_refused(attempt(self.driver, "--version", WEFT_CLANG="/no/clang"),
                            f"needs clang {LLVM}", f"cure: apt-get install clang-{LLVM}")

    def test_an_error_counts_although_sigchld_is_ignored(self):
        self.write("broken.c", "int broken(")
        self.assert_refused(attempt("env", "--ignore-signal=CHLD", self.driver, "-fsyntax-only",
                                    self.here / "broken.c"), "broken.c:1")

    def test_types_are_in_the_bitcode_whether_or_not_the_project_asks(self):
        for flags, is_added in ("-g0", True), ("-g1", True), ("-g", False):
            self.cc(f"{flags} -c vm.c")
            contents = (self.here / "vm.o").read_bytes()
            self.assertEqual(b"weft-types-only" in contents, is_added)
            self.assertIn(b"never_inline", contents)


if __name__ == "__main__":
    unittest.main()
