"""What a student's process does: run their cells, then observe their answers on the inputs it is sent.

It reads JSON lines and writes JSON lines. It says where it is before each step, so that the supervisor
knows what to leave out of the next try if this one is stopped. The supervisor trusts none of it.
"""

import ast
import base64
import builtins
import io
import json
import os
import sys
import tempfile
import types
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any, BinaryIO, NoReturn

from lab_utils.checking.observe import Excerpt, describe, observe
from labkit.sandbox import cells, limits


class Child:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO, scratch: str) -> None:
        self.incoming, self.outgoing, self.scratch = incoming, outgoing, scratch
        # A real __main__, because dataclasses and pickle look a class's module up.
        main = types.ModuleType("__main__")
        self._replaced_main, sys.modules["__main__"] = sys.modules["__main__"], main
        self.scope = vars(main)
        self.scope.update(get_ipython=lambda: cells.Shell(self.scope), display=print)
        self.at_check: dict[str, dict[str, Any]] = {}
        self.at_end: dict[str, Any] = {}
        self.skip: set[str] = set()

    def serve(self) -> NoReturn:
        os.chdir(self.scratch)
        os.environ.update(HOME=self.scratch, TMPDIR=self.scratch)
        tempfile.tempdir = self.scratch
        sys.stdin = io.StringIO()
        builtins.input = lambda *_: self.stop("input")  # at once: a bare `except` would swallow an error
        self.send(pid=os.getpid())
        for line in self.incoming:
            request = json.loads(line)
            if "cells" in request:
                self.skip = set(request["skip"])
                self.run_cells(request["cells"], request["definitions_only"])
            for check in request["checks"]:
                self.run_check(**check)
            self.send(end=True)
        os._exit(0)

    def send(self, **event: Any) -> None:
        self.outgoing.write(json.dumps(event).encode() + b"\n")
        self.outgoing.flush()

    def stop(self, reason: str) -> NoReturn:
        self.send(stop=reason)
        os._exit(0)

    def begin(self, step: str) -> bool:
        """Announce a step, unless an earlier try was stopped in it."""
        if step not in self.skip:
            self.send(at=step)
        return step not in self.skip

    def finish(self, *errors: str) -> None:
        # A step that used a resource up would fail the steps after it, so the process starts again.
        for reason in filter(None, map(limits.behind, errors)):
            self.stop(reason)
        if limits.overfull(self.scratch):
            self.stop("disk")

    def run_cells(self, program: list[dict[str, Any]], definitions_only: bool) -> None:
        parsed: dict[int, list[ast.stmt]] = {}
        bound: set[str] = set()
        wanted: set[str] = set()
        for index, cell in enumerate(program):
            if "source" in cell and not cell.get("optional") and self.begin(f"parse {index}"):
                try:
                    source, parsed[index] = cells.parse(cell["source"], f"<cell {index}>")
                    binds, reads = (cell["binds"], cell["reads"]) if "binds" in cell else cells.names(source)
                except (SyntaxError, ValueError, RecursionError, RuntimeError) as error:
                    self.send(cell=index, error=describe(error))
                    continue
                bound.update(binds)
                wanted.update(reads)
                if "binds" not in cell:
                    self.import_early(index, source, parsed[index])
        # A display cell runs only if the student's code uses something that nothing else makes.
        for index, cell in reversed(list(enumerate(program))):
            if cell.get("optional") and (wanted - bound).intersection(cell["binds"]):
                parsed[index] = cells.parse(cell["source"], f"<cell {index}>")[1]
                self.import_early(index, cell["source"], parsed[index])
                wanted.update(cell["reads"])

        for index, cell in enumerate(program):
            if "check" in cell:
                self.at_check[cell["check"]] = dict(self.scope)
            elif index in parsed:
                self.run_cell(index, parsed[index], definitions_only)
        self.at_end = dict(self.scope)

    def import_early(self, index: int, source: str, statements: list[ast.stmt]) -> None:
        """Load the libraries that a cell uses, on a clock of their own."""
        nodes = list(cells.imports(source, statements))
        if nodes and self.begin(f"import {index}"):
            for node in nodes:
                with suppress(Exception):
                    exec(compile(ast.Module([node], []), "<import>", "exec"), {})

    def run_cell(self, index: int, statements: list[ast.stmt], definitions_only: bool) -> None:
        """Run one statement at a time, so that a failing line does not take the answer below it along."""
        printed, errors, name = Excerpt(limits.CELL_TEXT), [], f"<cell {index}>"
        with redirect_stdout(printed), redirect_stderr(printed):
            for number, statement in enumerate(statements):
                if definitions_only and not isinstance(statement, cells.DEFINITIONS):
                    continue
                if not self.begin(f"cell {index} {number}"):
                    continue
                try:
                    if statement is statements[-1] and isinstance(statement, ast.Expr):
                        value = eval(compile(ast.Expression(statement.value), name, "eval"), self.scope)
                        print("" if value is None else f"{value!r}\n", end="")
                    else:
                        exec(compile(ast.Module([statement], []), name, "exec"), self.scope)
                except BaseException as error:
                    errors.append(describe(error))
                self.finish(*errors[-1:])
        pictures = self.take_figures(index)
        if printed.getvalue() or errors or pictures:
            self.send(
                cell=index, text=printed.getvalue(), error=errors[0] if errors else "", pictures=pictures
            )

    def take_figures(self, index: int) -> list[str]:
        pyplot, pictures = sys.modules.get("matplotlib.pyplot"), []
        if pyplot and pyplot.get_fignums():
            if self.begin(f"draw {index}"):
                for number in pyplot.get_fignums()[:4]:
                    with suppress(Exception):
                        pyplot.figure(number).savefig(png := io.BytesIO(), format="png", dpi=80)
                        pictures.append(base64.b64encode(png.getvalue()).decode())
            pyplot.close("all")
        return pictures

    def run_check(self, step: str, name: str, inputs: list[dict[str, Any]], probe: str | None) -> None:
        self.send(at=step)
        # Names mean what they meant at the check; a helper that was only defined later counts too.
        self.scope.update(self.at_end | self.at_check[name])
        if name in self.scope:
            outcomes = observe(self.scope[name], inputs, probe)
        else:
            outcomes = [{"error": f"NameError: no cell that ran defines {name}"} for _ in inputs]
        self.finish(*(outcome.get("error", "") for outcome in outcomes))
        self.send(check=step, outcomes=outcomes)


def preload(statements: list[str]) -> None:
    """Run the lab's own imports. One that fails here fails again in its cell, where it is reported."""
    scope: dict[str, Any] = {}
    for statement in statements:
        with suppress(Exception):
            exec(statement, scope)


def silence() -> None:
    """Point the standard streams at nothing, so that no library writes into a channel or a terminal."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


if __name__ == "__main__":  # an unconfined process, on any system
    channel = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    silence()
    preload(json.loads(sys.argv[2]))
    Child(*channel, sys.argv[1]).serve()
