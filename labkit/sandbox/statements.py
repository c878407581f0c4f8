"""A cell as statements, each with the notebook's names that it reads and may change."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from labkit.sandbox.shell import IGNORED_MAGICS, shell

WRAPPER = re.compile(r"\A\s*%%(time\b.*|prun\b.*|capture *(?=\n))")  # cell magics that just run their cell
TIMING_MAGICS = ("time", "timeit", "prun")
MAGIC_OPTIONS = re.compile(r"\A(\s*-(-[\w-]+|[nrpl] ?\d+|[a-z]))*\s*")
# Code that uses one of these can bind any name.
DYNAMIC = frozenset({"exec", "eval", "globals", "vars", "setattr", "builtins", "__builtins__", "__main__"})
# A call of these changes nothing but figures and random numbers.
LIBRARIES = frozenset({"np", "plt", "plots", "tf", "keras"})
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
LEAVES = (ast.Constant, ast.expr_context, ast.operator, ast.unaryop, ast.cmpop)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, *IMPORTS)


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    mutates: set[str] = field(default_factory=set)  # as in `a[0] = 1` and `a.append(1)`
    changes_when_called: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)  # inside functions too
    opaque: bool = False  # it may bind names that do not show
    catches: bool = False  # it may keep an error to itself


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    names: Names

    @property
    def is_plain(self) -> bool:
        """Whether it only defines something, and so does the same whatever else has run."""
        stateless = not (self.names.mutates or self.names.changes_when_called)
        return stateless and _only_defines(self.node) and "random" not in self.names.attributes


def _only_defines(node: ast.AST | None) -> bool:
    """A decorator, a default that is a list, or a class's own variable can each remember a call."""
    match node:
        case ast.FunctionDef(decorator_list=[]) | ast.Lambda():
            return all(map(_only_defines, [*node.args.defaults, *node.args.kw_defaults]))
        case ast.ClassDef(decorator_list=[]):
            return all(
                isinstance(part, ast.FunctionDef | ast.Expr) and _only_defines(part) for part in node.body
            )
        case ast.Assign() | ast.AnnAssign() | ast.Expr():
            return _only_defines(node.value)
    return node is None or isinstance(node, (ast.Constant, *IMPORTS))


@lru_cache(512)
def parse(source: str) -> tuple[str, list[Statement]]:
    """A cell's text as Python, and its statements. Raises what Python raises of code that it cannot read."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        source = shell().transform_cell(WRAPPER.sub("", source))
        tree = ast.parse(source)
    return source, [Statement(node, _names_in([node])) for node in tree.body]


def _names_in(nodes: list[ast.AST]) -> Names:
    names = Names()
    for node in nodes:
        _visit(node, names)
    names.opaque |= not DYNAMIC.isdisjoint(names.reads)
    return names


def _visit(node: ast.AST, names: Names) -> None:
    if type(node) is ast.Name:  # the commonest by far, and `match` is slow
        (names.reads if type(node.ctx) is ast.Load else names.binds).add(node.id)
        return
    if isinstance(node, LEAVES):
        return
    match node:
        case ast.BinOp() | ast.Tuple() | ast.Assign() | ast.Return():
            pass
        case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython")))):
            _visit_magic(node, names)
            return
        case ast.Attribute(ctx=ast.Load()):
            names.attributes.add(node.attr)
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            names.mutates |= _base_of(node)
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            names.mutates |= _base_of(method) - LIBRARIES  # nobody keeps the result, so it has an effect
        case ast.AugAssign(target=ast.Name(id=name)):
            names.reads.add(name)
        case ast.Import() | ast.ImportFrom():
            _visit_import(node, names)
        case ast.Try() | ast.TryStar() | ast.With():
            names.catches = True
        case ast.Global():
            names.declared_global.update(node.names)
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            names.binds.add(name)
        case _ if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
            _visit_scope(node, names)
            return
    for child in ast.iter_child_nodes(node):
        _visit(child, names)


def _base_of(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _visit_import(node: ast.Import | ast.ImportFrom, names: Names) -> None:
    names.imports.append(node)
    names.binds.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        names.attributes.update(alias.name for alias in node.names)
        names.opaque |= node.module == "__future__" or node.names[0].name == "*"


def _visit_scope(node: ast.AST, outer: Names) -> None:
    """A function, class or comprehension: of the names inside it, only those that it does not bind count."""
    inside = list(ast.iter_child_nodes(node))
    own = set()
    if isinstance(node, FUNCTIONS):
        body = node.body if isinstance(node.body, list) else [node.body]
        for outside in (child for child in inside if child not in body):  # defaults, decorators, annotations
            _visit(outside, outer)
        inside = list(body)
        own = {argument.arg for argument in ast.iter_child_nodes(node.args) if isinstance(argument, ast.arg)}
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        outer.binds.add(node.name)
    inner = _names_in(inside)
    if isinstance(node, COMPREHENSIONS):
        _visit(node.generators[0].iter, outer)
        outer.binds |= {part.target.id for part in ast.walk(node) if isinstance(part, ast.NamedExpr)}
    if not isinstance(node, ast.ClassDef):  # a method does not see its class's names
        own |= inner.binds - inner.declared_global
    outer.reads |= inner.reads - own
    outer.changes_when_called |= (inner.mutates | inner.changes_when_called | inner.declared_global) - own
    outer.attributes |= inner.attributes
    outer.imports += inner.imports
    outer.opaque |= inner.opaque
    outer.catches |= inner.catches


def _visit_magic(call: ast.Call, names: Names) -> None:
    """IPython has turned a magic or a shell command into a call of `get_ipython()`."""
    assert isinstance(call.func, ast.Attribute)
    words = [str(word.value) for word in call.args if isinstance(word, ast.Constant)]
    if call.func.attr in ("system", "getoutput") or IGNORED_MAGICS.intersection(words[:1]):
        return
    if len(words) > 1 and words[0] in TIMING_MAGICS:
        with suppress(SyntaxError):
            timed = "\n".join([MAGIC_OPTIONS.sub("", words[1]), *words[2:]])
            for statement in parse(timed)[1]:
                _visit(statement.node, names)
            return
    names.opaque = True
