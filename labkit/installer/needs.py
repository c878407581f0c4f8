"""Which commands need TensorFlow."""

import re
from argparse import Namespace
from pathlib import Path

TENSORFLOW = "TensorFlow (1.3 GB, once)"
IMPORT = re.compile(rb"^\s*(import|from)\s.*\b(tensorflow|keras)\b", re.MULTILINE)


def tensorflow(args: Namespace, course: Path) -> bool:
    """Whether a command will run a lab of this course that imports it."""
    if not args.runs_lab:
        return False
    labs = [path.stem for path in course.glob("course/*.py") if IMPORT.search(path.read_bytes())]
    named = [args.lab] if "lab" in args else args.labs
    return any(Path(name).stem in (lab, *lab.split("-", 1)) for name in named or labs for lab in labs)
