"""Times whole processes side by side, and checks that they print the same."""

import os
import resource
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

Command = Sequence[Union[str, Path]]


def processor_seconds() -> float:
    """What all the threads of all the processes that have been waited for have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Failure(Exception):
    """A run that gives no time worth comparing."""

    def __init__(self, variant: str, problem: str) -> None:
        super().__init__(f"{variant} {problem}")
        self.variant = variant


@dataclass(frozen=True)
class Stopwatch:
    repeats: int
    time_limit: float

    def compare(self, variants: Mapping[str, Command],
                stdin: Optional[Path] = None) -> dict[str, float]:
        """Each variant's best time in seconds: other load on a machine only ever adds time.

        The variants take turns, so that a slow spell falls on all of them.
        """
        times: dict[str, list[float]] = {name: [] for name in variants}
        first_output = None
        for _ in range(self.repeats):
            for name, command in variants.items():
                seconds, output = self._run(name, command, stdin)
                if first_output is None:
                    first_output = output
                elif output != first_output:
                    raise Failure(name, f"printed something other than {next(iter(variants))}")
                times[name].append(seconds)
        return {name: min(seconds) for name, seconds in times.items()}

    def _run(self, name: str, command: Command, stdin: Optional[Path]) -> tuple[float, bytes]:
        environment = {key: value for key, value in os.environ.items() if key != "WEFT_JIT"}
        with open(stdin or os.devnull, "rb") as source:
            start = time.perf_counter()
            with subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE, env=environment) as process:
                try:
                    output, errors = process.communicate(timeout=self.time_limit)
                except subprocess.TimeoutExpired:
                    process.kill()
                    raise Failure(name, f"took over {self.time_limit:g} s") from None
                seconds = time.perf_counter() - start
        if process.returncode != 0:
            message = errors.decode(errors="replace").strip()
            raise Failure(name, f"ended with code {process.returncode}: {message}")
        return seconds, output
