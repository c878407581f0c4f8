"""Writing to nbgrader's gradebook, in a few statements for each batch where its own API takes hundreds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from filelock import FileLock
from nbformat import from_dict
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import compute_checksum, parse_utc

from labkit import files, notebook
from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading.folders import Origin, Submission
from labkit.submission.examine import Result
from labkit.submission.lab import Lab

FORMAT = 1
# Beside nbgrader's tables, so that one transaction holds a submission's grades and its result.
RESULTS = sql.Table(
    "labs_result",
    sql.MetaData(),
    sql.Column("lab", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("content", sql.Text, nullable=False),  # the digest of the files last examined
    sql.Column("scored", sql.Text),  # the digest of the files that the grades belong to
    sql.Column("version", sql.Text, nullable=False),
    sql.Column("receipt", sql.Text, nullable=False),
    sql.Column("result", sql.Text, nullable=False),
)
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment)
)


@dataclass
class Entry:
    """What is known of a submission besides its result."""

    student: str
    content: str
    timestamp: str
    origin: Origin

    @classmethod
    def of(cls, submission: Submission) -> "Entry":
        return cls(submission.student, submission.digest, submission.timestamp, submission.origin)

    @property
    def receipt(self) -> str:
        return json.dumps({"timestamp": self.timestamp, **asdict(self.origin)})


@contextmanager
def opened(course: Course) -> Iterator[Any]:
    """nbgrader's own Gradebook, with our table in it."""
    course.grading.mkdir(exist_ok=True)
    folders = course.config.CourseDirectory
    try:
        if (url := sql.make_url(folders.db_url)).drivername == "sqlite" and url.database:
            _create(Path(url.database))
        with api.Gradebook(folders.db_url, folders.get("course_id") or "default_course") as gradebook:
            RESULTS.create(gradebook.engine, checkfirst=True)
            if (gradebook.db.scalar(sql.select(sql.func.max(RESULTS.c.format))) or 0) > FORMAT:
                raise LabsError("A newer regression-labs wrote this gradebook. Update to open it.")
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise LabsError(f"The gradebook cannot be used: {error.orig}.") from error


def _create(path: Path) -> None:
    """Make a new gradebook whole. nbgrader makes it in steps, and never finishes one that was cut off."""
    with FileLock(path.with_name(".gradebook.lock")):
        if path.exists():
            return
        from alembic.runtime.migration import MigrationContext  # slow to import, and needed this once
        from alembic.script import ScriptDirectory

        engine = sql.create_engine("sqlite://")
        with engine.connect() as connection:
            api.Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
            connection.commit()
            files.write(path, connection.connection.serialize())
        engine.dispose()


def moment(timestamp: str) -> Any:
    """A timestamp as nbgrader reads it, or None."""
    try:
        return parse_utc(timestamp) if timestamp else None
    except (ValueError, OverflowError):
        return None


def examined(gradebook: Any, lab: str) -> dict[str, tuple[str, str, str]]:
    """Each student's (content, version, receipt) when last examined."""
    theirs = SUBMISSIONS.join(api.Assignment.__table__)
    graded = set(
        gradebook.db.scalars(
            sql.select(SUBMISSIONS.c.student_id).select_from(theirs).where(api.Assignment.name == lab)
        )
    )
    wanted = RESULTS.c["student", "scored", "content", "version", "receipt"]
    return {
        row.student: (row.content, row.version, row.receipt)
        for row in gradebook.db.execute(sql.select(*wanted).where(RESULTS.c.lab == lab))
        if row.student in graded or not row.scored  # grades that someone removed are made again
    }


class Writer:
    """Registers a lab as `nbgrader generate_assignment` would, then saves results."""

    def __init__(self, gradebook: Any, course: Course, lab: Lab) -> None:
        self.db, self.lab = gradebook.db, lab
        assignment = gradebook.update_or_create_assignment(lab.name)
        book = gradebook.update_or_create_notebook(lab.name, lab.name, kernelspec=json.dumps(notebook.KERNEL))
        self._register(book, notebook.read(course.solution(lab.name))["cells"])
        self.assignment_id, self.notebook_id = assignment.id, book.id
        self.grade_cells = {cell.id: cell.name for cell in book.grade_cells}
        self.solution_cells = {cell.id: cell.name for cell in book.solution_cells}
        self.db.commit()

    def _register(self, book: Any, worked: list[notebook.Cell]) -> None:
        """Unlike nbgrader, follow a lab that gains or loses an exercise after it has submissions."""
        wanted: dict[tuple[Any, str], dict[str, Any]] = {}
        for handout, solution, role in zip(self.lab.cells, worked, self.lab.roles, strict=True):
            if role in ("answer", "test", "written"):
                cell, name = from_dict(solution if role == "test" else handout), handout["id"]
                wanted[api.SourceCell, name] = {
                    "cell_type": cell.cell_type,
                    "locked": role == "test",
                    "source": cell.source,
                    "checksum": compute_checksum(cell),
                }
                if role != "answer":
                    wanted[api.GradeCell, name] = {
                        "cell_type": cell.cell_type,
                        "max_score": self.lab.points[name],
                    }
                if role != "test":
                    wanted[api.SolutionCell, name] = {}

        stored = {(type(c), c.name): c for c in [*book.source_cells, *book.grade_cells, *book.solution_cells]}
        for (model, name), cell in stored.items():
            if (model, name) not in wanted:
                rows = [*(getattr(cell, "grades", None) or []), *(getattr(cell, "comments", None) or [])]
                by_hand = ("manual_score", "extra_credit", "manual_comment")
                if any(getattr(row, column, None) not in (None, "") for row in rows for column in by_hand):
                    raise LabsError(
                        f"{self.lab.name} no longer has {name}, but the gradebook holds manual marks for it. "
                        "Put it back, or clear those marks in the formgrader."
                    )
                for row in [*rows, cell]:
                    self.db.delete(row)
        for (model, name), values in wanted.items():
            if (model, name) not in stored:
                self.db.add(cell := model(name=name, notebook=book, **values))
                self.db.flush()
                for handed_in in book.submissions if model is not api.SourceCell else ():
                    self.db.add(
                        (api.Grade if model is api.GradeCell else api.Comment)(
                            cell_id=cell.id, notebook=handed_in
                        )
                    )
            else:
                for column, value in values.items():
                    setattr(stored[model, name], column, value)
        self.db.flush()
        self.db.expire(book)

    def save(self, batch: list[tuple[Entry, Result | None]]) -> None:
        """One transaction. With no result, only the timestamp and the origin have changed."""
        entries = {entry.student: entry for entry, _ in batch}
        mine = (RESULTS.c.lab == self.lab.name) & RESULTS.c.student.in_(entries)
        scored = dict(self.db.execute(sql.select(*RESULTS.c["student", "scored"]).where(mine)).all())
        known = set(self.db.scalars(sql.select(STUDENTS.c.id).where(STUDENTS.c.id.in_(entries))))
        self._insert(
            STUDENTS,
            [{"id": name, "last_name": entries[name].origin.name or None} for name in entries.keys() - known],
        )

        graded = {entry.student: result for entry, result in batch if result and result.exercises}
        self._save_grades(graded, {name for name in graded if scored.get(name) != entries[name].content})
        scored |= {name: entries[name].content for name in graded}
        # An unreadable resubmission must not make the earlier, graded one late.
        times = [
            {"who": name, "timestamp": moment(e.timestamp)}
            for name, e in entries.items()
            if scored.get(name) == e.content
        ]
        self._update(
            SUBMISSIONS, times, SUBMISSIONS.c.student_id, SUBMISSIONS.c.assignment_id == self.assignment_id
        )

        receipts = [{"who": entry.student, "receipt": entry.receipt} for entry, result in batch if not result]
        self._update(RESULTS, receipts, RESULTS.c.student, RESULTS.c.lab == self.lab.name)
        rows = [
            {
                "lab": self.lab.name,
                "student": entry.student,
                "format": FORMAT,
                "content": entry.content,
                "scored": scored.get(entry.student),
                "version": self.lab.version,
                "receipt": entry.receipt,
                "result": json.dumps(
                    {key: value for key, value in vars(result).items() if key != "notebook"}
                ),
            }
            for entry, result in batch
            if result
        ]
        self.db.execute(RESULTS.delete().where(mine, RESULTS.c.student.in_([row["student"] for row in rows])))
        self._insert(RESULTS, rows)
        self.db.commit()

    def _save_grades(self, graded: dict[str, Result], changed: set[str]) -> None:
        existing = sql.select(NOTEBOOKS.c.id, SUBMISSIONS.c.student_id).join_from(NOTEBOOKS, SUBMISSIONS)
        existing = existing.where(
            NOTEBOOKS.c.notebook_id == self.notebook_id, SUBMISSIONS.c.student_id.in_(graded)
        )
        owners = dict(self.db.execute(existing).all())
        self._regrade(owners, graded, changed)

        new: dict[Any, list[dict[str, Any]]] = {SUBMISSIONS: [], NOTEBOOKS: [], GRADES: [], COMMENTS: []}
        for student in graded.keys() - owners.values():
            submission, book, result = api.new_uuid(), api.new_uuid(), graded[student]
            new[SUBMISSIONS].append(
                {"id": submission, "assignment_id": self.assignment_id, "student_id": student}
            )
            new[NOTEBOOKS].append({"id": book, "assignment_id": submission, "notebook_id": self.notebook_id})
            for cell, name in self.grade_cells.items():
                score = self._score(result, name)
                values = {"auto_score": score, "needs_manual_grade": score is None}
                new[GRADES].append({"notebook_id": book, "cell_id": cell, **values})
            for cell, name in self.solution_cells.items():
                new[COMMENTS].append(
                    {"notebook_id": book, "cell_id": cell, "auto_comment": _comment(result, name)}
                )
        for table, rows in new.items():
            self._insert(table, rows)

    def _regrade(self, owners: dict[str, str], graded: dict[str, Result], changed: set[str]) -> None:
        """New automatic scores. Manual marks stay, and are flagged where what they judged has changed."""
        grades, comments, flagged = [], [], set()
        for row in (
            self.db.execute(sql.select(GRADES).where(GRADES.c.notebook_id.in_(owners))) if owners else ()
        ):
            student = owners[row.notebook_id]
            score = self._score(graded[student], self.grade_cells[row.cell_id])
            if row.manual_score is None and row.extra_credit is None:
                needed = score is None
            elif needed := student in changed or score != row.auto_score:
                flagged.add(row.notebook_id)
            else:
                needed = row.needs_manual_grade
            grades.append({"who": row.id, "auto_score": score, "needs_manual_grade": needed})
        for row in (
            self.db.execute(sql.select(COMMENTS).where(COMMENTS.c.notebook_id.in_(owners))) if owners else ()
        ):
            student = owners[row.notebook_id]
            comments.append(
                {"who": row.id, "auto_comment": _comment(graded[student], self.solution_cells[row.cell_id])}
            )
            if row.manual_comment and student in changed:
                flagged.add(row.notebook_id)
        self._update(GRADES, grades, GRADES.c.id)
        self._update(COMMENTS, comments, COMMENTS.c.id)
        self._update(NOTEBOOKS, [{"who": book, "flagged": True} for book in flagged], NOTEBOOKS.c.id)

    def _score(self, result: Result, name: str) -> float | None:
        if name in self.lab.questions:
            return None if name in result.written else 0.0
        return self.lab.points[name] if result.exercises[name]["state"] == "passed" else 0.0

    def _insert(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(table.insert(), rows)

    def _update(self, table: Any, rows: list[dict[str, Any]], key: Any, *conditions: Any) -> None:
        if rows:
            self.db.execute(table.update().where(key == sql.bindparam("who"), *conditions), rows)


def _comment(result: Result, cell: str) -> str | None:
    exercise = result.exercises.get(cell.removesuffix(notebook.ANSWER_SUFFIX))
    blank = exercise["state"] == "not attempted" if exercise else cell not in result.written
    return "No response." if blank else None
