"""Has a project fetch Weft from a git URL, and compile it with g++."""

import json
import shlex
import shutil
import unittest

from support import CHECKOUT, VERSION, PackageTest, build, configure, files_in, run


class Fetched(PackageTest):
    @classmethod
    def setUpClass(cls):
        """Makes a repository of the files as they are now, committed or not."""
        super().setUpClass()
        repository = cls.folder / "weft repository"
        shutil.copytree(CHECKOUT, repository, symlinks=True, ignore=cls.not_sources)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=",
               "-c", "commit.gpgSign=false"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-verify", "--message=Weft")
        cls.fetch_weft = f"-DWEFT_URL={repository.as_uri()}"

    @staticmethod
    def not_sources(folder, names):
        return names if "CMakeCache.txt" in names and folder != str(CHECKOUT) else [".git"]

    def test_project_with_ninja(self):
        # Compiling the framework is most of this test's time, and optimizing would double it.
        source = self.copy_of_project()
        folder = configure(source, "-GNinja", self.fetch_weft, "-DCMAKE_BUILD_TYPE=Debug",
                           "-DCMAKE_CXX_FLAGS_DEBUG=")
        installed = self.assert_project_works(source, folder)
        self.assertEqual(files_in(installed),
                         {"bin/author", f"lib/weft/libweft-backend-{VERSION}.so"})

    def test_each_keeps_its_own_settings(self):
        source = self.copy_of_project()
        folder = configure(source, self.fetch_weft, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        commands = json.loads((folder / "compile_commands.json").read_text())
        flags = {entry["file"]: shlex.split(entry["command"]) for entry in commands}

        runtime = [each for file, each in flags.items() if "/weft-runtime.dir/" in file]
        self.assertTrue(runtime)
        for each in runtime:
            self.assertIn("-O2", each)
        for file in "main.cpp", "host/host.cpp":  # A unity build would list neither.
            own = set(flags[str(source / file)])
            self.assertFalse(own & {"-O2", "-DNDEBUG", "-w", "-Wextra", "-Wshadow"})
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (folder / "CMakeCache.txt").read_text())

    def test_project_without_cxx(self):
        folder = configure(self.copy_of_c_project(), "-GNinja", self.fetch_weft)
        build(folder, "--target", "STATIC-host-plain")
        self.assertEqual(run(folder / "STATIC-host-plain").stdout, "300000\n")


if __name__ == "__main__":
    unittest.main()
