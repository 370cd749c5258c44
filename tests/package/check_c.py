"""Builds C sources with weft_add_interpreter, in projects whose own compiler is gcc."""

import unittest

from support import PackageTest, attempt, build, configure, run

SUM = "300000\n"


class ProjectInC(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.install_and_move()

    def test_program_and_libraries_without_cxx_or_boost(self):
        source = self.copy_of_c_project()
        folder = configure(source, "-GUnix Makefiles", self.find_weft,
                           "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON")
        build(folder)
        for name in "counter", "STATIC-host", "SHARED-host":
            self.assertEqual(self.assert_compiles_traces(folder / name), SUM)
            self.assertEqual(run(folder / f"{name}-plain").stdout, SUM)
            self.assertNotIn("stdc++", run("ldd", folder / f"{name}-plain").stdout)

        (self.prefix / "lib/weft/weft-translate").touch()
        self.assertIn("Linking C static library libSTATIC-vm.a",
                      build(folder, "--target", "STATIC-vm"))

        run("cmake", "--install", folder, "--prefix", source / "installed")
        for name in "STATIC-host", "SHARED-host":
            self.assertEqual(self.assert_compiles_traces(source / "installed/bin" / name), SUM)

    def test_source_that_only_gcc_accepts(self):
        nested = "long outer(void) { long inner(void) { return 1; } return inner(); }\n"
        source = self.copy_of_c_project()
        folder = configure(source, "-GNinja", self.find_weft)
        with (source / "step.c").open("a") as file:
            file.write(nested)
        self.assertIn("Weft does not trace it", build(folder, "--target", "counter"))
        self.assertEqual(self.assert_compiles_traces(folder / "counter"), SUM)

        with (source / "vm.c").open("a") as file:  # Its hints must not vanish.
            file.write(nested.replace("outer", "other"))
        self.assert_refused(attempt("cmake", "--build", folder, "--target", "counter"),
                            "vm.c", "function definition is not allowed here")

    def test_two_kinds_at_once(self):
        source = self.copy_of_c_project()
        with (source / "CMakeLists.txt").open("a") as file:
            file.write("weft_add_interpreter(both STATIC SHARED SOURCES vm.c)\n")
        self.assert_refused(attempt("cmake", "-S", source, "-B", source / "build", self.find_weft),
                            "usage: weft_add_interpreter(NAME [STATIC|SHARED|MODULE]")


if __name__ == "__main__":
    unittest.main()
