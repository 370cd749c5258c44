"""Runs an interpreter, untouched by the WEFT_JIT and WEFT_HEAP of whoever runs the tests."""

import os
import subprocess
from typing import NamedTuple

IS_SANITIZED = "ASAN_OPTIONS" in os.environ or "TSAN_OPTIONS" in os.environ  # The presets set them.
TIME_LIMIT = 600 if IS_SANITIZED else 60  # Seconds. Only a hang comes near it.


class Outcome(NamedTuple):
    stdout: bytes = b""
    stderr: str = ""
    code: int = 0


def environment(weft_jit=""):
    return {**os.environ, "WEFT_JIT": weft_jit, "WEFT_HEAP": ""}


def run(command, stdin=b"", weft_jit="", stdout=subprocess.PIPE, stderr=subprocess.PIPE):
    done = subprocess.run(command, input=stdin, stdout=stdout, stderr=stderr,
                          env=environment(weft_jit), timeout=TIME_LIMIT)
    return Outcome(done.stdout or b"", (done.stderr or b"").decode(errors="replace"),
                   done.returncode)
