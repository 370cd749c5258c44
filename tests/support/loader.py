"""Has the dynamic loader look for a program's libraries where a test says."""

import re
import subprocess

LOADER = "/lib64/ld-linux-x86-64.so.2"  # The x86-64 ABI fixes this path.


def without_run_path(command, *folders):
    """Returns the command, such that what it opens later is sought in `folders` instead."""
    # The run path may also lead to libraries that the program cannot start without.
    listing = subprocess.check_output([LOADER, "--list", command[0]], text=True)
    path = [*map(str, folders), *re.findall(r"=> (.*)/", listing)]
    return [LOADER, "--inhibit-rpath", "", "--library-path", ":".join(path), *command]
