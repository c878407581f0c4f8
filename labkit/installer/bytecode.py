"""Compiling the packages. All of them take 10 s and 130 MB, so a learner gets only what the labs import."""

import importlib
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from labkit.installer.environment import COMPILED, WARM, Environment
from labkit.installer.packages import say, site_of

# In the order of need. JupyterLab starts meanwhile, and comes to nbgrader last.
IMPORTS = [
    *("sqlalchemy.orm", "nbconvert", "IPython", "nbgrader"),
    *("ipykernel.kernelapp", "ipykernel.debugger", "matplotlib.pyplot", "matplotlib_inline.backend_inline"),
    *("ipywidgets", "anywidget", "mpl_toolkits.mplot3d", "numpy.random", "jedi"),
    *("sklearn.linear_model", "sklearn.pipeline", "scipy.stats", "jupyterlab.labapp"),
]


@contextmanager
def warming(environment: Environment) -> Iterator[None]:
    """Import the labs' libraries on another core. That also has matplotlib list the fonts."""
    if any((environment.folder / mark).exists() for mark in (WARM, COMPILED)):
        yield
        return
    command = [str(environment.python), "-P", "-c", f"from {__name__} import warm; warm()"]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.terminate()  # the next start goes on from there


def warm() -> None:
    from labkit.common import startup

    startup.speed_up_imports()
    sys.dont_write_bytecode = False  # this is part of installing, which pip does whatever the variable says
    for name in IMPORTS:
        importlib.import_module(name)
    Path(sys.prefix, WARM).touch()


def compile_all(environment: Environment) -> None:
    """A student's process cannot save bytecode, so each would compile what it imports, on its own time."""
    mark = environment.folder / COMPILED
    if mark.exists() or not os.access(environment.folder, os.W_OK):
        return
    say("Compiling the packages, once.")
    command = [str(environment.python), "-m", "compileall", "-qq", "-j0", "-x", r"[/\\]tests[/\\]", "."]
    # Its exit status says nothing: some packages hold files that are not meant to compile.
    subprocess.run(command, cwd=site_of(environment.folder), stderr=subprocess.DEVNULL)
    with suppress(OSError):
        mark.touch()
