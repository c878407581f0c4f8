"""Finding which of our own files some code needs, without running it."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

TOP = Path(__file__).parents[2]  # the folder that holds both packages
# Read as text, because parsing every file would slow each command.
STATEMENT = re.compile(r"(?:from [\w.]+ )?import (?:\([^)]*\)|.*)")
OUR_MODULE = re.compile(r"(?P<module>lab(?:_utils|kit)(?:\.\w+)*)(?: import (?P<names>\([^)]*\)|.*))?")


def reached_from(codes: Iterable[str], skipping: Collection[str] = ()) -> set[Path]:
    """Return our files that these texts import, directly or not, and from inside a function too.

    A module or package in `skipping` is left out, and so is whatever only it imports.
    """
    modules = our_modules(skipping)
    reached = set()
    unread = list(codes)
    while unread:
        for name in _mentioned_in(unread.pop()):
            if name in modules:
                path = modules.pop(name)
                reached.add(path)
                unread.append(path.read_text(encoding="utf-8"))
    return reached


def our_modules(skipping: Collection[str] = ()) -> dict[str, Path]:
    """Return the file of each module of lab_utils and labkit, by its dotted name."""
    skipped = tuple(f"{name}." for name in skipping)
    modules = {}
    for top_package in ("lab_utils", "labkit"):
        for folder, _, file_names in os.walk(TOP / top_package):
            package = ".".join(Path(folder).relative_to(TOP).parts)
            for file_name in file_names:
                name = f"{package}.{file_name.removesuffix('.py')}".removesuffix(".__init__")
                is_module = file_name.endswith(".py") and not file_name.startswith(".")
                if is_module and not f"{name}.".startswith(skipped):
                    modules[name] = Path(folder, file_name)
    return modules


def _mentioned_in(code: str) -> Iterator[str]:
    """Yield each dotted name that may be a module which the code loads, and the packages above it."""
    statements = "\n".join(STATEMENT.findall(code))
    for mention in OUR_MODULE.finditer(statements):
        parts = mention["module"].split(".")
        for depth in range(1, len(parts) + 1):
            yield ".".join(parts[:depth])
        for name in re.findall(r"\w+", mention["names"] or ""):
            yield f"{mention['module']}.{name}"
