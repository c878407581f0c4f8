"""Saving results, in a few statements for each batch where nbgrader's own API takes hundreds."""

import json
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from labkit import notebook
from labkit.course import Course
from labkit.grading.gradebook import (
    COMMENTS,
    FORMAT,
    GRADES,
    NOTEBOOKS,
    RESULTS,
    STUDENTS,
    SUBMISSIONS,
    Entry,
    moment,
)
from labkit.grading.register import register
from labkit.submission.examine import Result
from labkit.submission.lab import Lab


class Writer:
    """Saves the results of one lab."""

    def __init__(self, gradebook: Any, course: Course, lab: Lab) -> None:
        self.db, self.lab = gradebook.db, lab
        book = register(gradebook, course, lab)
        self.assignment_id, self.notebook_id = book.assignment_id, book.id
        self.grade_cells = {cell.id: cell.name for cell in book.grade_cells}
        self.solution_cells = {cell.id: cell.name for cell in book.solution_cells}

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
        for row in self.db.execute(sql.select(GRADES).where(GRADES.c.notebook_id.in_(owners))):
            student = owners[row.notebook_id]
            score = self._score(graded[student], self.grade_cells[row.cell_id])
            if row.manual_score is None and row.extra_credit is None:
                needed = score is None
            elif needed := student in changed or score != row.auto_score:
                flagged.add(row.notebook_id)
            else:
                needed = row.needs_manual_grade
            grades.append({"who": row.id, "auto_score": score, "needs_manual_grade": needed})
        for row in self.db.execute(sql.select(COMMENTS).where(COMMENTS.c.notebook_id.in_(owners))):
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
