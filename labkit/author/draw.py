"""Drawing a class's hidden cases, in a process of its own: a lab's code may import and leave anything."""

import json
import os
import sys
from pathlib import Path

from labkit.common import startup
from labkit.common.errors import LabsError


def main() -> None:
    """Takes a lab's source and records as arguments, and its seed from the environment. Prints JSON."""
    startup.speed_up_imports()
    from lab_utils.checking import records
    from labkit.author import source
    from labkit.author.record import draw_lab

    with os.fdopen(os.dup(1), "w") as reply:
        os.dup2(2, 1)  # a library may print past sys.stdout
        try:
            text, known = source.read_as_written(Path(sys.argv[1])), records.read(Path(sys.argv[2]))
            drawn = draw_lab(text, known, os.environ["LABS_SEED"])
            json.dump({"cases": {name: cases.pack() for name, cases in drawn.items()}}, reply)
        except LabsError as error:
            json.dump({"error": str(error)}, reply)
    os._exit(0)  # unloading TensorFlow takes a second that nobody needs
