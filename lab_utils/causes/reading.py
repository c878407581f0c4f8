"""Slips that show in the code itself. Each is one whatever else is wrong."""

import ast
import re
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import numpy as np

from lab_utils.causes import pandas_traps, traps
from lab_utils.causes.cause import Cause, Code, listed, parameters_of, quoted
from lab_utils.checking.plain import close
from lab_utils.checking.reach import globals_read, names_used
from lab_utils.checking.records import Outcome, Record
from lab_utils.checking.tables import tables_in

MEAN_OF = re.compile(r"\w+(?=\.mean\()|(?<=mean\()\w+")
LOOPS = (ast.For, ast.While)
GIVE_A_NEW_ARRAY = {
    "append",
    "reshape",
    "flatten",
    "ravel",
    "astype",
    "delete",
    "insert",
    "transpose",
    "where",
}
DRAWS = {
    "permutation",
    "shuffle",
    "choice",
    "randint",
    "rand",
    "randn",
    "integers",
    "uniform",
    "sample",
    "normal",
    "random",
}
GIVE_NOTHING = {"append", "extend", "sort", "reverse", "shuffle", "compile"}


def slips(code: Code, answer: Any, record: Record, outcomes: list[Outcome]) -> Iterator[Cause]:
    """Plainest first."""
    nodes = [node for definition in code.definitions for node in ast.walk(definition)]
    unused = _unused_arguments(code, record)
    yield from _from_the_notebook(code, answer, nodes, unused)
    if tables_in([record.visible.inputs, record.visible.expected]):
        yield from pandas_traps.slips(code, nodes)
    for node in nodes:
        yield from filter(
            None, (rule(code, node) for rule in (_return_in_loop, _division_in_loop, _misplaced_result))
        )
    yield from traps.slips(code, record, nodes)
    yield from _changed_argument(code, record, outcomes, nodes)
    for node in nodes if not record.visible.limits else ():  # a forecaster may well be random
        if isinstance(node, ast.Attribute) and node.attr in DRAWS:
            advice = "The task itself fixes which rows to take, and in what order."
            yield Cause("code-random", "it shuffles, or draws at random.", advice, code.line_of(node))
    yield from _mean_after_centring(code, outcomes)
    gives_nothing = all(outcome.get("value", 0) is None for outcome in outcomes)  # which says more
    for name in [] if gives_nothing else unused:
        says = f"it never uses what its argument `{name}` holds."
        yield Cause("code-unused-argument", says, f"The result depends on `{name}`. Where should it come in?")


def _unused_arguments(code: Code, record: Record) -> list[str]:
    function = code.answer
    if not isinstance(function, ast.FunctionDef):
        return []
    read = names_used(function)
    names = parameters_of(function)
    needed = [names[place] for place in record.needed_arguments if place < len(names)]
    return [name for name in needed if name not in read and "locals" not in read]


def _outside_list(code: Code, name: str, nodes: list[ast.AST]) -> Iterator[Cause]:
    """A list of the notebook's that the answer adds to and returns, and never empties."""
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    is_returned = any(getattr(each, "id", "") == name for node in returned for each in ast.walk(node))
    if not is_returned or f"{name}.clear" in ast.unparse(code.answer):
        return
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr == "append" and ast.unparse(node.value) == name:
            says = f"`{name}` is made outside the function, so it still holds what earlier calls put in."
            yield Cause("code-outside-list", says, "Start it inside.", code.line_of(node))


def _from_the_notebook(code: Code, answer: Any, nodes: list[ast.AST], unused: list[str]) -> Iterator[Cause]:
    """A lone number may be the learner's own constant, unless an argument lies idle."""
    for name in sorted(globals_read(answer)) if isinstance(answer, FunctionType) else ():
        value = code.scope[name]
        is_data = isinstance(getattr(value, "ndim", None), int) and value.ndim > 0  # an array or a tensor
        is_size = name in ("m", "n") and isinstance(value, int | np.integer)
        yield from _outside_list(code, name, nodes)
        if is_data or is_size or (unused and isinstance(value, int | float)):
            node = next(node for node in nodes if isinstance(node, ast.Name) and node.id == name)
            advice = "That never changes with the arguments."
            if unused:
                advice += (
                    f" The function is given {listed([f'`{each}`' for each in unused])}, and never uses that."
                )
            yield Cause(
                "code-notebook-name", f"it reads `{name}` from the notebook.", advice, code.line_of(node)
            )


def _return_in_loop(code: Code, node: ast.AST) -> Cause | None:
    if not isinstance(node, LOOPS) or any(isinstance(inner, ast.Continue) for inner in ast.walk(node)):
        return None
    last = _always_returns(node.body)
    if last is None:
        return None
    advice = "`return` ends the function at once. Should it wait until the loop is over?"
    return Cause(
        "code-return-in-loop", "the loop always returns on its first turn.", advice, code.line_of(last)
    )


def _always_returns(block: list[ast.stmt]) -> ast.stmt | None:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return last if isinstance(last, ast.Return) else None


def _division_in_loop(code: Code, node: ast.AST) -> Cause | None:
    """A running total that is divided by the same amount on every turn."""
    if not isinstance(node, ast.For):
        return None
    counters = {each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)}
    added = set()
    for statement in node.body:
        name, operator = _update_of(statement)
        varies = any(isinstance(each, ast.Name) and each.id in counters for each in ast.walk(statement))
        if operator is None and name:
            return None  # started afresh on each turn
        if isinstance(operator, ast.Add):
            added.add(name)
        elif isinstance(operator, ast.Div) and name in added and not varies:
            says = (
                f"`{name}` is divided on every turn of the loop, so the early terms shrink again and again."
            )
            return Cause(
                "code-division-in-loop", says, "Divide once, when the loop is over.", code.line_of(statement)
            )
    return None


def _update_of(statement: ast.stmt) -> tuple[str, ast.operator | None]:
    match statement:
        case ast.AugAssign(ast.Name(name), operator):
            return name, operator
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), operator)) if name == same:
            return name, operator
        case ast.Assign([ast.Name(name)], ast.Constant()):
            return name, None
    return "", None


def _misplaced_result(code: Code, node: ast.AST) -> Cause | None:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            return Cause(
                "code-compares",
                "this line compares, and changes nothing.",
                "`==` asks; `=` stores.",
                code.line_of(node),
            )
        case ast.Expr(
            ast.BinOp() | ast.Call(ast.Attribute(ast.Name("np"), "append" | "delete" | "insert" | "where"))
        ):
            return Cause(
                "code-result-dropped",
                "this line works something out, and throws it away.",
                "Store the result with `=`.",
                code.line_of(node),
            )
        case ast.Expr(ast.Call(ast.Attribute(_, name))) if name in GIVE_A_NEW_ARRAY - GIVE_NOTHING - {
            "insert"
        }:
            return Cause(
                "code-result-dropped",
                f"`{name}` gives a new array, and this line throws it away.",
                "Store it with `=`.",
                code.line_of(node),
            )
        case ast.Assign(_, ast.Call(ast.Attribute(owner, name))) | ast.Return(
            ast.Call(ast.Attribute(owner, name))
        ) if _gives_none(owner, name):
            return Cause(
                "code-keeps-none",
                f"`{name}` changes {quoted(owner)} itself, and gives back None.",
                "Call it on a line of its own.",
                code.line_of(node),
            )
        case ast.Assign(
            [_, _, *_], ast.List() | ast.Call(ast.Attribute(ast.Name("np"), "zeros" | "empty" | "ones"))
        ):
            return Cause(
                "code-one-for-two",
                "these names all stand for one and the same list or array.",
                "Give each its own.",
                code.line_of(node),
            )
    return None


def _gives_none(owner: ast.expr, method: str) -> bool:
    if method == "shuffle":  # a TensorFlow data set has one too, which does give a result
        return "random" in ast.unparse(owner)
    return method in GIVE_NOTHING and ast.unparse(owner) not in ("np", "numpy", "tf", "re")


def _mean_after_centring(code: Code, outcomes: list[Outcome]) -> Iterator[Cause]:
    """Told by a part of the result that is 0, together with a mean of something that was centred before."""
    value = outcomes[-1].get("value")
    if not isinstance(value, list) or not any(close(part, 0, 0, 1e-9) for part in value):
        return
    centred: set[str] = set()
    for statement in code.answer.body:
        for name in filter(centred.__contains__, MEAN_OF.findall(ast.unparse(statement))):
            says = f"`{name}` has been centred by now, so its mean is 0."
            yield Cause(
                "code-mean-after-centring", says, "Keep the means from before.", code.line_of(statement)
            )
        name, operator = _update_of(statement)
        if isinstance(operator, ast.Sub) and name in MEAN_OF.findall(ast.unparse(statement)):
            centred.add(name)


def _changed_argument(
    code: Code, record: Record, outcomes: list[Outcome], nodes: list[ast.AST]
) -> Iterator[Cause]:
    changed = next((outcome["changed"] for outcome in outcomes if outcome.get("changed")), None)
    if not changed:
        return
    names = set(changed)
    if isinstance(code.answer, ast.FunctionDef) and not record.probe:
        theirs = dict(zip(record.visible.inputs[0], parameters_of(code.answer), strict=False))
        names = {theirs.get(name, name) for name in changed}
    says = f"it changes its argument {listed(sorted(names))}."
    advice = "`a -= b` and `a[i] = b` alter the caller's array, and `c = a` makes no copy. Use `a.copy()`."
    if tables_in([record.visible.inputs[0].get(name) for name in changed]):
        advice = "`a[name] = b` and `inplace=True` alter the caller's table. Start with `a = a.copy()`."
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(alias)], ast.Name(name)) if name in names:
                names.add(alias)
    stores = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    stores += [node for node in nodes if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)]
    culprits = [node for node in stores if ast.unparse(node).partition("[")[0] in names]
    yield Cause("code-changed-argument", says, advice, code.line_of(culprits[0]) if culprits else "")
