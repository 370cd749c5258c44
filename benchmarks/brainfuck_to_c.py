"""The yardstick for Brainfuck: a direct translation to C.

It merges runs of one instruction, as the interpreter does, and leaves the rest to the C compiler.
Unlike the interpreter, it does not check the ends of the tape.
"""

import re
import subprocess
from pathlib import Path

PROLOGUE = """#include <stdio.h>
static unsigned char tape[1 << 24];
int main(void) {
unsigned char* cell = tape;
int byte;
"""

STATEMENTS = {
    "+": "*cell += COUNT;",
    "-": "*cell -= COUNT;",
    ">": "cell += COUNT;",
    "<": "cell -= COUNT;",
    ".": "putchar_unlocked(*cell);",
    ",": "if ((byte = getchar_unlocked()) != EOF) *cell = byte;",
    "[": "while (*cell) {",
    "]": "}",
}


def translate(source: str) -> str:
    code = "".join(character for character in source if character in STATEMENTS)
    runs = re.findall(r"\++|-+|>+|<+|.", code)
    body = "".join(STATEMENTS[run[0]].replace("COUNT", str(len(run))) + "\n" for run in runs)
    return PROLOGUE + body + "}\n"


def build(program: Path, executable: Path, compiler: str, time_limit: float) -> bool:
    """False if the compiler fails or takes too long, as it may on a very large program."""
    source = translate(program.read_text(encoding="latin-1"))
    try:
        subprocess.run([compiler, "-O2", "-w", "-x", "c", "-", "-o", executable], check=True,
                       input=source.encode(), stderr=subprocess.DEVNULL, timeout=time_limit)
    except subprocess.SubprocessError:
        return False
    return True
