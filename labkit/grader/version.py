"""Which grader this is. A result that another one gave is made again."""

import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from labkit.common import files, made_by
from labkit.grader.verdicts import Result

# What has each submission examined, and the two programs in which a student's code runs.
WORKERS = ("labkit.grader.pools", "labkit.sandbox.zygote", "labkit.sandbox.prepare")


@cache
def of_code() -> str:
    """Return a fingerprint of the code and data that can change a verdict."""
    return files.fingerprint(covered_files())


def covered_files() -> list[Path]:
    return made_by.code_and_data(WORKERS, skipping=made_by.NOT_IN_A_RESULT)


def with_libraries() -> str:
    """A word for the code, and one for each installed package."""
    installed = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    return " ".join(files.digest(part.encode())[:8] for part in [of_code() + sys.version, *installed])


def still_holds(result: Result, then: str, now: str) -> bool:
    """A package that is only added, as TensorFlow is, concerns only the work that lacked it.

    Running the rest again could put an answer that uses chance on hold.
    """
    if then == now:
        return True
    lacked = filter(None, (verdict.missing_module for verdict in result.exercises.values()))
    return set(then.split()) <= set(now.split()) and not any(map(find_spec, lacked))
