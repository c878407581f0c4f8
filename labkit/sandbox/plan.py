"""Which statements of a notebook to run. Most of a notebook's time is drawing, which no answer needs."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from labkit.sandbox.protocol import Author
from labkit.sandbox.statements import Names, Statement

KERNEL_NAMES = {*vars(builtins), "display", "get_ipython"}


@dataclass(eq=False)
class Line:
    """A statement in its place in the notebook, or with no statement, one of the lab's check cells."""

    position: int
    cell: int
    number: int  # within its cell
    author: Author
    statement: Statement | None
    exercise: str = ""

    def __post_init__(self) -> None:
        names = self.statement.names if self.statement else Names(reads={self.exercise})
        is_students = self.author is Author.STUDENT
        self.names, self.reads, self.writes = names, names.reads, names.binds
        if self.author is not Author.DISPLAY:  # the lab's own drawing changes no data
            self.writes = names.binds | names.mutates | names.changes_when_called
        self.is_opaque = is_students and names.opaque
        # Whether it is the student's, and does more than define something.
        self.is_stateful = is_students and self.statement is not None and not self.statement.is_plain

    @cached_property
    def quoted_names(self) -> set[str]:
        """Code that a magic or `exec` is given as text may read any word in it."""
        if not (self.statement and self.is_opaque):
            return set()
        texts = [part.value for part in ast.walk(self.statement.node) if isinstance(part, ast.Constant)]
        return {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}


class Plan:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self._opaque = {line for line in lines if line.is_opaque}
        self._writers: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            for name in line.writes:
                self._writers[name].append(line)
        self._note_uses_of_state()

    def _note_uses_of_state(self) -> None:
        """Any use of the student's own state may change it: `fill(table)`, or a call that sets a global."""
        stateful = [line for line in self.lines if line.is_stateful]
        reached: dict[str, set[str]] = defaultdict(set)
        for line in stateful:
            for name in line.names.binds:
                reached[name] |= line.names.binds | line.names.changes_when_called
        for line in stateful:
            for name in {each for read in line.reads for each in reached.get(read, ())} - line.writes:
                self._writers[name].append(line)

    def quick(self) -> list[Line]:
        """Every check and what it depends on. A helper that is defined too late for its check moves up."""
        opaque_cells = {line.cell for line in self._opaque}
        if opaque_cells:  # it may read any name, too
            opaque_cells |= {line.cell for line in self.lines if line.author is Author.READY}
        roots = {*self._checks(), *(line for line in self.lines if line.cell in opaque_cells)}
        chosen: list[tuple[int, Line]] = [(root.position, root) for root in roots]
        for root in roots:
            for line in self._sources(root.reads, before=root.position, look_ahead=not root.is_opaque):
                chosen.append((min(line.position, root.position), line))
        # At one place, the helpers that moved there come first.
        order = sorted(set(chosen), key=lambda pair: (pair[0], pair[0] == pair[1].position, pair[1].position))
        return [line for _, line in order]

    def faithful(self) -> list[Line]:
        """All but the lab's display cells. One of those runs only if the student's code could notice."""
        cells: dict[int, list[Line]] = defaultdict(list)
        for line in self.lines:
            cells[line.cell].append(line)
        own = [line.names for line in self.lines if line.author is Author.STUDENT]
        stateful = {name for names in own if names.changes_when_called for name in names.binds}
        left_out = {cell for cell, lines in cells.items() if lines[0].author is Author.DISPLAY}
        while True:
            wanted = {name for cell in cells.keys() - left_out for name in _taken_from_others(cells[cell])}
            needed = {
                line.cell
                for line in self.lines
                if line.cell in left_out and (line.writes & wanted or line.reads & stateful)
            }
            if not needed:
                return [line for line in self.lines if line.cell not in left_out]
            left_out -= needed

    def sources_of(self, exercise: str) -> set[Line]:
        """The statements, anywhere in the notebook, that may have a hand in an exercise's answer."""
        return self._sources({exercise}, len(self.lines)) | self._opaque

    def is_self_contained(self, exercise: str) -> bool:
        """Whether an answer is made of definitions that nothing replaces, so that every run must agree."""
        sources = self.sources_of(exercise)
        if any(line.is_opaque or line.is_stateful for line in sources):
            return False
        names = {exercise, *(name for line in sources for name in line.reads)}
        return all(map(self._has_one_meaning, names))

    def is_empty(self, exercise: str) -> bool:
        """Whether an answer is defined and uses none of its arguments, as `pass` and `return 0` do."""
        definitions = [line.statement.node for line in self._writers.get(exercise, []) if line.statement]
        nodes = [node for definition in definitions for node in ast.walk(definition)]
        arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
        return bool(nodes) and not any(isinstance(node, ast.Name) and node.id in arguments for node in nodes)

    def _has_one_meaning(self, name: str) -> bool:
        writers = self._writers.get(name, [])
        if not any(line.author is Author.STUDENT for line in writers):
            return not name.startswith("_") and name not in ("In", "Out")  # what a cell showed
        if name in KERNEL_NAMES:
            return False
        # The same import, made again, changes nothing.
        return (
            len(writers) == 1
            or len({ast.dump(line.statement.node) for line in writers if line.statement}) == 1
        )

    def _checks(self) -> Iterable[Line]:
        """The lab's check cells, and the student's statements that may call `check`, under any name."""
        checkers = {"check"}
        for line in self.lines:
            if not line.statement:
                yield line
            elif line.author is Author.STUDENT and (
                checkers & line.reads or "check" in line.names.attributes
            ):
                checkers |= _check_aliases(line.statement)
                yield line

    def _sources(self, names: set[str], before: int, look_ahead: bool = False) -> set[Line]:
        found: set[Line] = set()
        pending, seen = list(names), set(names)
        for name in pending:
            writers = self._writers.get(name, [])
            lines = [line for line in writers if line.position < before]
            if look_ahead and not lines and name not in KERNEL_NAMES:
                lines = [line for line in writers if line.author is not Author.DISPLAY][:1]
            for line in set(lines) - found:
                found.add(line)
                names = line.reads | line.writes if line.is_stateful else line.reads  # it may make an alias
                pending += names - seen
                seen |= names
        return found


def _check_aliases(statement: Statement) -> set[str]:
    """The names that may stand for `check` after a statement that mentions it."""
    if isinstance(statement.node, ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.node.names if alias.name == "check"}
    return statement.names.binds if isinstance(statement.node, ast.FunctionDef | ast.Assign) else set()


def _taken_from_others(cell: list[Line]) -> set[str]:
    """The names that a cell reads before it binds them itself."""
    taken: set[str] = set()
    bound: set[str] = set()
    for line in cell:
        binds = line.names.binds
        # A loop or a block mostly reads the names that it has just bound.
        is_block = line.statement is not None and isinstance(line.statement.node, ast.For | ast.With)
        taken |= (line.reads | line.quoted_names) - bound - (binds if is_block else set())
        bound |= binds
    return taken
