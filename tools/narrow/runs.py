"""What weft-bisect and weft-reduce share: running a program under JIT options, and its outcome."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple, NoReturn, Optional

MOST_OUTPUT = 256 << 20  # Bytes. A run that writes more is taken not to end.


class Failure(Exception):
    """The command cannot do its job. The message says why."""


class Outcome(NamedTuple):
    stdout: bytes
    stderr: bytes
    status: Optional[int]  # Negative for a signal, and None if the run had to be stopped.

    def agrees_with(self, other: "Outcome") -> bool:
        """Leaves out stderr, to which the JIT itself writes."""
        return (self.stdout, self.status) == (other.stdout, other.status)

    def ending(self) -> str:
        if self.status is None:
            return "does not end"
        if self.status < 0:
            return f"dies of signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exits with {self.status}"


class Runner:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.input: Path = arguments.input
        self.time_limit: Optional[float] = arguments.timeout
        self.time_limit_when_off = self.time_limit

    def first_run(self, command: list[str], *options: str) -> Outcome:
        """A run that must end. Later ones get a time limit in proportion to it."""
        start_time = time.monotonic()
        outcome = self.run(command, *options)
        if outcome.status is None:
            raise Failure(f"{command[0]} does not end within the limits of time and output")
        if self.time_limit is None:
            taken = time.monotonic() - start_time
            # Many a cut makes an endless loop, and without the JIT nothing else takes long.
            self.time_limit, self.time_limit_when_off = 10 + 20 * taken, 1 + 10 * taken
        return outcome

    def right_outcome(self, command: list[str]) -> Outcome:
        right = self.first_run(command, "off")
        if not self.first_run(command, "off").agrees_with(right):
            raise Failure("two runs with the JIT off differ, so no run can be called wrong")
        return right

    def run(self, command: list[str], *options: str) -> Outcome:
        """`options` follow those that the user has in WEFT_JIT."""
        environment = {**os.environ, "WEFT_JIT": jit_variable(*options)}
        time_limit = self.time_limit_when_off if options == ("off",) else self.time_limit
        with (self.input.open("rb") as stdin, tempfile.TemporaryFile() as stdout,
              tempfile.TemporaryFile() as stderr):
            with subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr,
                                  env=environment, start_new_session=True) as process:
                try:
                    status = wait(process, time_limit, stdout.fileno(), stderr.fileno())
                finally:  # The command may be a script, whose children must end too.
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
            if status is None:
                return Outcome(b"", b"", None)
            stdout.seek(0)
            stderr.seek(0)
            return Outcome(stdout.read(), stderr.read(), status)


def wait(process: "subprocess.Popen[bytes]", time_limit: Optional[float],
         *outputs: int) -> Optional[int]:
    deadline = time.monotonic() + (time_limit or float("inf"))
    while (time.monotonic() < deadline
           and sum(os.fstat(output).st_size for output in outputs) < MOST_OUTPUT):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(0.05)
    return None


def jit_variable(*options: str) -> str:
    return ",".join(filter(None, [os.environ.get("WEFT_JIT"), *options]))


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(text)
    return float(text)


def argument_parser(usage: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage=f"%(prog)s {usage}", description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--input", type=Path, default=Path(os.devnull), metavar="FILE",
                        help="what each run reads on stdin")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS",
                        help="for one run; the default follows from what the first run takes")
    return parser


def parse_arguments(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[str]]:
    """Answers the command after `--` too."""
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    arguments, unknown = parser.parse_known_args(words[:split])
    if not words[split + 1:]:
        parser.error("give the command to run after --")
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return arguments, words[split + 1:]


def start(main: Callable[[], None]) -> NoReturn:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If it is ignored, every run seems to succeed.
    name = Path(sys.argv[0]).name
    try:
        main()
    except Failure as failure:
        sys.exit(f"{name}: {failure}")
    except OSError as error:
        sys.exit(f"{name}: {f'{error.filename}: ' if error.filename else ''}{error.strerror}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)
