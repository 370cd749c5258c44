"""The first inputs for each parser, from the repository's own files and from kept/."""

import re
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SOURCE_FOLDERS = ["benchmarks", "examples", "languages", "tests"]
USUAL_HEADING = "entry b0(va:i64, vb:i64, vp:i64, vbyte:i8, vtruth:i1, vreal:f64):\n"


def files(*patterns: str) -> Iterator[bytes]:
    for folder in SOURCE_FOLDERS:
        for pattern in patterns:
            yield from (path.read_bytes() for path in sorted((ROOT / folder).rglob(pattern)))


def traces() -> Iterator[bytes]:
    """The string literals of the tests that are written in text traces."""
    for source in files("passes_test.cpp", "heap_test.cpp", "verifier_test.cpp", "text_test.cpp"):
        joined = re.sub(r'"\s+"', "", source.decode())
        for raw, plain in re.findall(r'R"\((.*?)\)"|"([^"\n]*)"', joined, re.DOTALL):
            text = (raw or plain).replace("|", "\n").replace("\\n", "\n")
            if re.search(r"\b(finish|leave|jump)\b", text):
                yield (text if "entry" in text else USUAL_HEADING + text).encode()


def options() -> Iterator[bytes]:
    """The words in code style of the pages that list them."""
    for page in ["options.md", "heap.md"]:
        for word in re.findall(r"`([a-z_0-9]+(?:=[^`]*)?)`", (ROOT / "docs" / page).read_text()):
            yield re.sub("=(N|SIZE)$", "=65536", word).encode() + b",stats"


SEEDS = {
    "smalltalk": lambda: files("*.som", "*.st"),
    "lox": lambda: files("*.lox"),
    "python": lambda: files("programs/*.py"),
    "trace": traces,
    "options": options,
    "log": lambda: files("*.jsonl"),
    "sprig": lambda: files("*.sprig"),
}


def write_seeds(parser: str, folder: Path) -> list[Path]:
    kept = [path.read_bytes() for path in sorted((HERE / "kept" / parser).glob("*"))]
    folder.mkdir(parents=True)
    for number, seed in enumerate([*kept, *SEEDS[parser]()]):
        (folder / f"seed-{number}").write_bytes(seed)
    return sorted(folder.iterdir())
