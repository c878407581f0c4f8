"""Notebook cells as Python, without a kernel."""

import ast
import linecache
import symtable
from collections.abc import Iterator
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


def parse(source: str, name: str) -> tuple[str, list[ast.stmt]]:
    """A cell's Python text and statements. Magics become calls to `Shell`."""
    try:
        tree = ast.parse(source, name)
    except SyntaxError:
        head, _, body = source.lstrip().partition("\n")
        if head.startswith(("%%time", "%%capture", "%%prun")):
            source = "\n" + body
        source = TransformerManager().transform_cell(source)
        tree = ast.parse(source, name)
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    return source, tree.body


def imports(source: str, statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Every import in a cell, also inside functions."""
    if "import " in source:
        for node in ast.walk(ast.Module(statements, [])):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield node


def names(source: str) -> tuple[set[str], set[str]]:
    """The notebook's names that a cell binds, and the others that it reads."""
    top = symtable.symtable(source, "<cell>", "exec")
    symbols = top.get_symbols()
    binds = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    reads = {symbol.get_name() for symbol in symbols}
    inner = top.get_children()
    while inner:
        table = inner.pop()
        if isinstance(table, symtable.Function):
            reads.update(table.get_globals())
        inner += table.get_children()
    return binds, reads - binds


class Shell:
    """Stands in for `get_ipython()`. Installs, shell commands and display magics do nothing."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic != "time":
            return None
        try:
            code = compile(line, "<cell>", "eval")
        except SyntaxError:
            code = compile(line, "<cell>", "exec")
        return eval(code, self.scope)

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **options: None
