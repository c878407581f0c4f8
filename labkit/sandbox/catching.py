"""Hearing of every error in a student's code, even of one that the code catches itself.

Tracing would show them all, but it halves Python's speed. So the body of each `try` and `with` is put inside
a `try` of ours, which tells of an error and raises it again. That costs nothing until there is one.
"""

import ast
import builtins
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from typing import Any, TypeVar

from IPython.core import interactiveshell

from lab_utils.checking import observe
from labkit.sandbox.shell import shell

Node = TypeVar("Node", bound=ast.AST)
TELL = "__labs_tell__"
LONGEST_CHAIN = 10


def listen(note: Callable[[BaseException, bool], None], readable: Callable[[str], str], scratch: str) -> None:
    """Have `note` called with each error, and whether the student's code caught it.

    Code that does not come straight from a cell, such as a module in `scratch`, passes through `readable`.
    """
    describe, compile_module = observe.describe, SourceFileLoader.source_to_code

    def tell(error: BaseException | None) -> None:
        with suppress(RecursionError, MemoryError):  # the student's handler must get its own error
            if error:
                note(error, True)

    def describe_an_answers_error(error: BaseException) -> str:
        note(error, False)
        return describe(error)

    def adapted(code: Any, path: Any) -> Any:
        if isinstance(code, bytes) and os.path.abspath(path).startswith(scratch):
            return telling(ast.parse(readable(decode_source(code)), path))
        return code

    def compile_own_module(loader: Any, code: Any, path: Any, *more: Any, **options: Any) -> Any:
        return compile_module(loader, adapted(code, path), path, *more, **options)

    def compile_for_run(code: Any, path: Any, *more: Any, **options: Any) -> Any:
        return compile(adapted(code, path), path, *more, **options)

    def parse_for_a_magic(source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        return telling(ast.parse(readable(source), filename, symbol))

    setattr(builtins, TELL, lambda: tell(sys.exception()))
    threading.excepthook = lambda failure: tell(failure.exc_value)
    observe.describe = describe_an_answers_error
    SourceFileLoader.source_to_code = compile_own_module  # type: ignore[method-assign, assignment]
    shell().compile.ast_parse = parse_for_a_magic
    vars(interactiveshell)["compile"] = compile_for_run  # %run has no hook of its own


def telling(tree: Node) -> Node:
    """Change code so that it tells of each error before it can catch it, and return it."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try | ast.TryStar | ast.With):
            tell = ast.Expr(ast.Call(ast.Name(TELL, ast.Load()), [], []))
            handler = ast.ExceptHandler(None, None, [tell, ast.Raise(None, None)])
            node.body = [ast.Try(node.body, [handler], [], [])]
    return ast.fix_missing_locations(tree)


def chain_of(error: BaseException) -> Iterator[BaseException]:
    """An error, and those that were being handled when it was raised."""
    each: BaseException | None = error
    for _ in range(LONGEST_CHAIN):
        if each is None:
            return
        yield each
        each = each.__cause__ or each.__context__
