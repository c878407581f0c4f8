"""Write labkit/sandbox/other_names.py: the names that a student's Python has and the grader's may lack.

    python scripts/other_pythons.py COLAB PYTHON...

COLAB is a Python with the versions of LIBRARIES that Colab has. The others are one Python of each supported
version. Those of them that have LIBRARIES, as pinned, are what Colab's are compared with.
"""

import importlib
import inspect
import json
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

TABLE = Path(__file__).resolve().parents[1] / "labkit" / "sandbox" / "other_names.py"
HEADING = '"""Names that only some Pythons have, and where. Written by scripts/other_pythons.py."""\n\n'
# What an answer could use. Modules for networks, processes and terminals do not work in the sandbox.
STANDARD = """abc array bisect builtins calendar cmath collections collections.abc contextlib copy csv
dataclasses datetime decimal enum fractions functools glob heapq inspect io itertools json logging math
numbers operator os.path pathlib pickle pprint random re statistics string sys textwrap time timeit types
typing warnings"""
LIBRARIES = """numpy numpy.lib numpy.lib.stride_tricks numpy.linalg numpy.ma numpy.polynomial
numpy.polynomial.polynomial numpy.random numpy.testing numpy.typing pandas pandas.api.types pandas.api.typing
pandas.errors matplotlib.axes matplotlib.cm matplotlib.figure matplotlib.pyplot sklearn.base sklearn.compose
sklearn.ensemble sklearn.impute sklearn.linear_model sklearn.metrics sklearn.model_selection sklearn.pipeline
sklearn.preprocessing sklearn.utils sklearn.utils.validation"""
ONLY_RAISE = ("ptp", "itemset", "newbyteorder")  # NumPy 2.1 lists them, only to say that they are gone


def names_in(modules: str) -> set[str]:
    """Each `module.name`, `package.Class.name` and `function(keyword)` of this Python's modules."""
    found = set()
    for name in modules.split():
        with suppress(ImportError):
            module = importlib.import_module(name)
            for member, value in public(module):
                found.add(f"{name}.{member}")
                found.update(keywords(f"{name}.{member}", value))
                if inspect.isclass(value):
                    found.update(attributes(value))
    return found


def attributes(kind: type) -> Iterator[str]:
    """A class's attributes and their keywords, each under the class that defines it."""
    for owner in kind.__mro__:
        package = owner.__module__.partition(".")[0]
        for name, value in public(owner):
            if name in vars(owner) and not (package == "numpy" and name in ONLY_RAISE):
                yield f"{package}.{owner.__name__}.{name}"
                yield from keywords(f"{package}.{owner.__name__}.{name}", value)


def public(owner: Any) -> Iterator[tuple[str, Any]]:
    for name in getattr(owner, "__all__", None) or dir(owner):
        with suppress(AttributeError):
            if not name.startswith("_") and not inspect.ismodule(value := getattr(owner, name)):
                yield name, value


def keywords(name: str, function: Any) -> Iterator[str]:
    with suppress(TypeError, ValueError):
        for each in inspect.signature(function).parameters.values():
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.name != "self":
                yield f"{name}({each.name})"


def ask(python: str) -> tuple[str, set[str], set[str]]:
    """A Python's version, and its standard and its libraries' names."""
    version, standard, libraries = json.loads(subprocess.check_output([python, "-P", __file__]))
    return version, set(standard), set(libraries)


def differing(theirs: set[str], others: list[set[str]]) -> set[str]:
    """The names that one of the others lacks, less those that lie within such a name."""
    found = set()
    for other in others:
        for name in theirs - other:
            holder = name.partition("(")[0] if "(" in name else name.rpartition(".")[0]
            if holder in other or holder not in theirs:
                found.add(name)
    return found


def main(colab: str, *pythons: str) -> None:
    answers = list(map(ask, pythons))
    places: dict[str, list[str]] = {}
    for version, standard, _ in answers:
        for name in differing(standard, [other for _, other, _ in answers]):
            places.setdefault(name, []).append(version)
    for name in differing(ask(colab)[2], [libraries for _, _, libraries in answers if libraries]):
        places.setdefault(name, []).append("Colab")
    lines = "".join(f"{name} {' '.join(places[name])}\n" for name in sorted(places))
    TABLE.write_text(f'{HEADING}TABLE = """\\\n{lines}"""\n')


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    else:
        warnings.simplefilter("ignore")
        own = f"{sys.version_info.major}.{sys.version_info.minor}"
        print(json.dumps([own, list(names_in(STANDARD)), list(names_in(LIBRARIES))]))
