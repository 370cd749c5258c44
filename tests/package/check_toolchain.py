"""How Weft chooses its toolchain, probes it, and does without one."""

import os
import shutil
import unittest

from support import BUILD, CHECKOUT, PackageTest, attempt, build, configure, run

CLANG = os.environ["WEFT_CLANG"]


class Toolchain(PackageTest):
    def fake_toolchain(self, name, version, has_llvm=True):
        """Answers the folder of its programs."""
        prefix = self.folder / name / f"llvm {version}"
        (prefix / "bin").mkdir(parents=True)
        clang = prefix / f"bin/clang++-{version}"
        clang.write_text(f"#!/bin/sh\necho 'clang version {version}.1.0'\n")
        clang.chmod(0o755)
        if has_llvm:
            package = prefix / "lib/cmake/llvm"
            package.mkdir(parents=True)
            (package / "LLVMConfig.cmake").touch()
            (package / "LLVMConfigVersion.cmake").write_text(f"set(PACKAGE_VERSION {version}.1.0)")
        return prefix / "bin"

    def choose(self, *folders, options=()):
        script = self.folder / "choose.cmake"
        script.write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            set(CMAKE_IGNORE_PATH {' '.join(f'/usr/lib/llvm-{each}/bin' for each in range(19, 23))})
            include([[{CHECKOUT}/framework/cmake/WeftLLVM.cmake]])
            _weft_compile_with_clang()
            message("chose ${{WEFT_CLANG}}")""")
        return attempt(shutil.which("cmake"), *options, "-P", script, CONDA_PREFIX="",
                       PATH=":".join(map(str, folders)))

    def test_the_newest_known_version_that_is_complete_is_chosen(self):
        old, new = (self.fake_toolchain("several", version) for version in (19, 21))
        others = [self.fake_toolchain("several", 22, has_llvm=False),
                  self.fake_toolchain("several", 23)]
        self.assertEqual(self.choose(old, new, *others).stderr, f"chose {new}/clang++-21\n")
        for option in f"-DLLVM_DIR={old}/../lib/cmake/llvm", f"-DWEFT_CLANG={old}/clang++-19":
            self.assertEqual(self.choose(old, new, options=[option]).stderr,
                             f"chose {old}/clang++-19\n")

    def test_an_unknown_version_is_refused_by_name(self):
        for version in 14, 23:
            folder = self.fake_toolchain("unknown", version)
            for options in [f"-DLLVM_DIR={folder}/../lib/cmake/llvm"], []:
                self.assert_refused(self.choose(folder, options=options), "LLVM and clang 19 to 22",
                                    f"has {version}.1.0" if options else "found none",
                                    "cure: apt-get install clang-22")

    def probe(self, *flags):
        clang = self.folder / "changed clang"
        clang.write_text(f'#!/bin/sh\nexec "{CLANG}" "$@" {" ".join(flags)}\n')
        clang.chmod(0o755)
        context = (BUILD / "CMakeCache.txt").read_text().split("BOOST_CONTEXT_LIBRARY:FILEPATH=")[1]
        framework = CHECKOUT / "framework"
        return attempt("cmake", f"-DCLANG={clang}", f"-DFOLDER={self.folder / 'probes'}",
                       f"-DSTAMP={self.folder / 'stamp'}", "-DCAN_RUN=1",
                       f"-DMACHINE_PROBE={framework / 'target/x86_64/conventions_probe.cpp'}",
                       f"-DBOOST_CONTEXT={context.splitlines()[0]}",
                       "-P", framework / "assumptions/check.cmake")

    def test_a_broken_assumption_stops_the_build_by_name(self):
        self.assert_refused(self.probe("-Dpreserve_none=preserve_most", "-fno-strict-aliasing"),
                            "preserve_none has the registers", "tree of aliases has its usual root")
        self.assertFalse((self.folder / "stamp").exists())

    def test_a_processor_without_a_jit_gets_the_plain_build(self):
        source = self.copy(CHECKOUT / "examples/starter")
        listing = source / "CMakeLists.txt"
        listing.write_text(listing.read_text().replace(
            "find_package(Weft REQUIRED)", f"add_subdirectory([[{CHECKOUT}]] weft)"))
        folder = source / "build"
        done = run("cmake", "-S", source, "-B", folder, "-GNinja", "-DCMAKE_SYSTEM_NAME=Linux",
                   "-DCMAKE_SYSTEM_PROCESSOR=riscv64", "-DCMAKE_BUILD_TYPE=Debug",
                   "-DCMAKE_CXX_FLAGS_DEBUG=", "-DLLVM_DIR=/nowhere")
        self.assertIn("has not been ported to the processor 'riscv64'", done.stderr)
        build(folder, "--target", "weft-starter")
        self.assertEqual(run(folder / "weft-starter").stdout, "5000000050000000\n")

    def test_coverage_is_for_the_plain_build_and_breaks_nothing(self):
        self.install_and_move()
        source = self.copy(CHECKOUT / "examples/starter")
        flags = "--coverage -fprofile-instr-generate -fcoverage-mapping -pg"
        folder = configure(source, "-GNinja", self.find_weft, f"-DCMAKE_CXX_COMPILER={CLANG}",
                           f"-DCMAKE_CXX_FLAGS={flags}")
        self.assertIn("Weft leaves out --coverage", build(folder, "--target", "weft-starter"))
        os.chdir(folder)  # The profilers write there.
        self.addCleanup(os.chdir, CHECKOUT)
        self.assertEqual(self.assert_compiles_traces(folder / "weft-starter"), "5000000050000000\n")

    def test_the_installed_run_time_needs_and_defines_nothing_of_fmt(self):
        symbols = run("nm", "--demangle", *BUILD.glob("framework/**/libweft-*.a")).stdout
        self.assertIn(" weft_fmt::", symbols)
        self.assertNotRegex(symbols, r"\bfmt::")


if __name__ == "__main__":
    unittest.main()
