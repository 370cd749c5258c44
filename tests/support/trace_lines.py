"""The lines of a logged trace, taken apart by `weft-inspect parse`, so that no test needs to know
their syntax. CMake names that program in the environment."""

import json
import os
import subprocess


def lines_of(record):
    """The optimized lines of a trace or a region. A heading has a "label" and no "opcode"."""
    text = "\n".join(line["text"] for line in record["optimized"])
    parsed = subprocess.check_output([os.environ["INSPECT"], "parse", "-"], input=text.encode())
    return json.loads(parsed)["lines"]


def operations_of(record):
    return [line for line in lines_of(record) if "opcode" in line]


def kind_of(operation):
    """Its opcode, or the name of the primitive that it calls. Tagging and the like are written as
    such calls, though they take only an instruction or two."""
    return operation["attributes"].get("primitive", operation["opcode"])
