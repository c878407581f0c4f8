"""All that is needed to examine submissions of one lab."""

import ast
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lab_utils.checking import records
from lab_utils.checking.records import Cases, Record
from labkit import notebook
from labkit.course import Course
from labkit.errors import LabsError
from labkit.notebook import Cell
from labkit.sandbox import cells as python


def essence(source: str, kind: str = "code") -> str:
    """A cell's text without what editors and exports change: blank lines, line ends, and comment lines."""
    lines = (line.rstrip() for line in source.splitlines())
    return "\n".join(
        line for line in lines if line and not (kind == "code" and line.lstrip().startswith("#"))
    )


@dataclass
class Lab:
    name: str
    cells: list[Cell]  # as handed out
    records: dict[str, Record]
    owners: dict[str, str]  # the lab of every exercise in the course
    hidden: dict[str, Cases] = field(default_factory=dict)
    version: str = ""  # changes when anything that decides a score does
    worked: bytes = b""  # the lab's own answers, as a submission

    def __post_init__(self) -> None:
        self.roles = [notebook.role(cell) for cell in self.cells]
        self.essences = [essence(cell["source"], cell["cell_type"]) for cell in self.cells]
        self.slots = {cell["id"]: slot for slot, cell in enumerate(self.cells)}
        self.seconds = max(record.seconds for record in self.records.values())
        self.questions = {
            cell["id"]: float(cell["metadata"]["nbgrader"]["points"])
            for cell, role in zip(self.cells, self.roles, strict=True)
            if role == "written"
        }
        self.steps: dict[int, dict[str, Any]] = {}
        self.preload: list[str] = []
        for slot, (cell, role) in enumerate(zip(self.cells, self.roles, strict=True)):
            if role in ("ready", "display"):
                source, statements = python.parse(cell["source"], f"<{self.name}>")
                binds, reads = map(sorted, python.names(source))
                self.steps[slot] = {
                    "source": source,
                    "binds": binds,
                    "reads": reads,
                    "optional": role == "display",
                }
            if role == "ready":
                self.preload += [
                    ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)
                ]
                self.preload += re.findall(r"\bdata\.\w+\(\)", source)

    @property
    def points(self) -> dict[str, float]:
        """Exercises, then written questions."""
        return {name: float(record.points) for name, record in self.records.items()} | self.questions

    @property
    def total(self) -> float:
        return sum(self.points.values())

    @property
    def title(self) -> str:
        return notebook.title({"cells": self.cells})

    @classmethod
    def for_learner(cls, name: str) -> "Lab":
        """With the visible cases only."""
        handout = notebook.read(notebook.shipped()[name])
        return cls(
            name, handout["cells"], records.read(records.VISIBLE / f"{name}.json"), owners(records.VISIBLE)
        )

    @classmethod
    def for_grading(cls, course: Course, name: str) -> "Lab":
        paths = [course.visible(name), course.solution(name), course.handout(name)]
        if not all(map(Path.exists, paths)) or any(map(notebook.is_edited, paths[1:])):
            raise LabsError(f"A generated file of {name} is missing or edited. Run `labs build {name}`.")
        solution, handout = map(notebook.read, paths[1:])
        regions = {cell["id"]: notebook.split_hidden(cell["source"])[1] for cell in solution["cells"]}
        hidden = {exercise: Cases.unpack(packed) for exercise, packed in regions.items() if packed}
        marks = [cell["metadata"].get("nbgrader") for cell in solution["cells"]]
        deciding = (
            f"{paths[0].read_text('utf-8')}{notebook.digest(solution)}{notebook.digest(handout)}{marks}"
        )
        version = hashlib.sha256(deciding.encode()).hexdigest()
        answers = [cell for cell in solution["cells"] if notebook.role(cell) == "answer"]
        visible, worked = records.read(paths[0]), notebook.dump(notebook.new(answers))
        return cls(name, handout["cells"], visible, owners(paths[0].parent), hidden, version, worked)


def owners(folder: Path) -> dict[str, str]:
    return {exercise: path.stem for path in folder.glob("*.json") for exercise in records.read(path)}
