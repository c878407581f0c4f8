"""Where each student stands now: results, with today's manual marks, due date and extensions."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading import gradebook as book
from labkit.grading.folders import Origin
from labkit.grading.gradebook import COMMENTS, GRADES, NOTEBOOKS, RESULTS, STUDENTS, SUBMISSIONS
from labkit.submission.examine import Result
from labkit.submission.lab import Lab

URGENCY = ["unreadable", "stopped", "missing", "repaired", "graded"]


@dataclass
class Standing:
    student: str
    result: Result
    origin: Origin = field(default_factory=Origin)
    scores: dict[str, float | None] = field(default_factory=dict)  # None: not yet marked
    comments: dict[str, str] = field(default_factory=dict)
    overridden: set[str] = field(default_factory=set)
    to_review: list[str] = field(default_factory=list)
    late: timedelta = timedelta()
    penalty: float = 0.0
    remarks: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return self.result.status

    @property
    def label(self) -> str:
        name = self.origin.name
        return f"{name} ({self.student})" if name and name not in self.student else self.student

    @property
    def earned(self) -> float:
        return round(sum(filter(None, self.scores.values())), 6)

    @property
    def score(self) -> float | None:
        """None where there is nothing to score, which is not the same as 0."""
        return round(self.earned - self.penalty, 6) if self.result.exercises else None

    @property
    def unmarked(self) -> list[str]:
        return [name for name, score in self.scores.items() if score is None] if self.result.exercises else []

    @property
    def alerts(self) -> list[str]:
        """What is unusual about this submission."""
        alerts = [*self.result.notes, *self.remarks]
        if self.scores and not self.result.exercises:
            alerts.append(f"the earlier submission and its score of {self.earned:g} stay on record")
        elif self.to_review:
            alerts.append(f"changed since it was marked: look again at {', '.join(self.to_review)}")
        if self.late:
            alerts.append(
                f"late by {self.late}" + (f", which costs {self.penalty:g}" if self.penalty else "")
            )
        elif self.origin.late:
            alerts.append(f"late, says {self.origin.lms}")
        return alerts

    @property
    def note(self) -> str:
        waiting = [f"not yet marked: {', '.join(self.unmarked)}"] if self.unmarked else []
        return "; ".join(self.alerts + waiting)


def needing_attention(standings: list[Standing]) -> list[Standing]:
    return sorted((s for s in standings if s.alerts), key=lambda s: URGENCY.index(s.status))


def current(course: Course, lab: Lab) -> list[Standing]:
    """Every student's standing, for a report. Refuses results that today's tests did not give."""
    with book.opened(course) as gradebook:
        versions = set(gradebook.db.scalars(sql.select(RESULTS.c.version).where(RESULTS.c.lab == lab.name)))
        if versions != {lab.version}:
            why = "has changed since it was graded" if versions else "has not been graded"
            raise LabsError(f"{lab.name} {why}. Run `labs grade {lab.name}` first.")
        return read(gradebook, course, lab)


def read(gradebook: Any, course: Course, lab: Lab, brief: bool = False) -> list[Standing]:
    """Also brings the late penalties in the gradebook up to date. `brief` drops code and messages."""
    db = gradebook.db
    standings = {
        name: Standing(name, Result("missing", ["nothing was handed in"]))
        for name in db.scalars(sql.select(STUDENTS.c.id))
    }
    for row in db.execute(
        sql.select(RESULTS).where(RESULTS.c.lab == lab.name, RESULTS.c.student.in_(sql.select(STUDENTS.c.id)))
    ):
        result, receipt = Result(**json.loads(row.result)), json.loads(row.receipt)
        if brief:
            result = Result(result.status, result.notes, dict.fromkeys(result.exercises, {}))
        timestamp = receipt.pop("timestamp")
        standing = standings[row.student] = Standing(row.student, result, Origin(**receipt))
        if timestamp and not book.moment(timestamp):
            standing.remarks.append("timestamp.txt is not a date, so lateness is unknown")

    assignment = gradebook.find_assignment(lab.name)
    handed_in = sql.select(
        NOTEBOOKS.c["id", "flagged", "late_submission_penalty"],
        SUBMISSIONS.c["student_id", "timestamp", "extension"],
    )
    handed_in = handed_in.join_from(NOTEBOOKS, SUBMISSIONS).where(
        SUBMISSIONS.c.assignment_id == assignment.id
    )
    notebooks = {row.id: row for row in db.execute(handed_in)}
    cells = gradebook.find_notebook(lab.name, lab.name)
    names = defaultdict(str, {cell.id: cell.name for cell in [*cells.grade_cells, *cells.solution_cells]})

    for grade in db.execute(sql.select(GRADES).where(GRADES.c.cell_id.in_(list(names)))):
        standing, name = standings[notebooks[grade.notebook_id].student_id], names[grade.cell_id]
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        standing.scores[name] = None if score is None else score + (grade.extra_credit or 0)
        if grade.manual_score is not None or grade.extra_credit:
            standing.overridden.add(name)
            if grade.needs_manual_grade and notebooks[grade.notebook_id].flagged:
                standing.to_review.append(name)
    said = sql.select(COMMENTS).where(COMMENTS.c.cell_id.in_(list(names)), COMMENTS.c.manual_comment != "")
    for comment in db.execute(said):
        standings[notebooks[comment.notebook_id].student_id].comments[names[comment.cell_id]] = (
            comment.manual_comment
        )

    for standing in standings.values():
        if standing.result.exercises and not standing.scores:
            standing.result = Result("missing", ["its grades were removed from the gradebook"])

    plugin = AssignLatePenalties(config=course.config).plugin_class(config=course.config)
    for row in notebooks.values():
        standing = standings[row.student_id]
        if row.timestamp and assignment.duedate:
            standing.late = max(
                timedelta(), row.timestamp - assignment.duedate - (row.extension or timedelta())
            )
        if standing.late:
            asked = plugin.late_submission_penalty(
                row.student_id, standing.earned, standing.late.total_seconds()
            )
            standing.penalty = max(0.0, min(asked or 0.0, standing.earned))
        if standing.penalty != (row.late_submission_penalty or 0):
            db.execute(
                NOTEBOOKS.update()
                .where(NOTEBOOKS.c.id == row.id)
                .values(late_submission_penalty=standing.penalty or None)
            )
    db.commit()
    return sorted(standings.values(), key=lambda standing: standing.student)


def set_due(course: Course, lab: str, due: Any, student: str | None) -> None:
    """Set a lab's due date, or extend it for one student, in nbgrader's own columns."""
    with book.opened(course) as gradebook:
        if student is None:
            gradebook.update_or_create_assignment(lab, duedate=due)
            return
        try:
            submission = gradebook.find_submission(lab, student)
        except api.MissingEntry:
            raise LabsError(
                f"{student!r} has no graded submission of {lab}. Grade it, then extend it."
            ) from None
        if submission.assignment.duedate is None:
            raise LabsError(f"{lab} has no due date to extend. Set one first, without --student.")
        submission.extension = due - submission.assignment.duedate
        gradebook.db.commit()
