"""Where each student stands now: results, with today's manual marks, due date and extensions."""

import json
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader.preprocessors import AssignLatePenalties

from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading import folders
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
    """Every student's standing, for a report. Refuses while any grade is out of date."""
    with book.opened(course) as gradebook:
        examined = book.examined(gradebook, lab.name)
        if not examined:
            raise LabsError(f"{lab.name} has not been graded. Run `labs grade {lab.name}` first.")
        for student in folders.students(course, lab.name):
            entry = book.Entry.of(folders.load(course, student, lab.name))
            if examined.get(student) != (entry.content, lab.version, entry.receipt):
                raise LabsError(
                    f"{lab.name}, or the work of {student}, has changed since it was graded. "
                    f"Run `labs grade {lab.name}` first."
                )
        return read(gradebook, course, lab)


def read(gradebook: Any, course: Course, lab: Lab, brief: bool = False) -> list[Standing]:
    """Also brings the late penalties in the gradebook up to date. `brief` drops code and messages."""
    standings = _results(gradebook.db, lab, brief)
    assignment = gradebook.find_assignment(lab.name)
    handed_in = (
        sql.select(NOTEBOOKS, SUBMISSIONS.c["student_id", "timestamp", "extension"])
        .join_from(NOTEBOOKS, SUBMISSIONS)
        .where(SUBMISSIONS.c.assignment_id == assignment.id)
    )
    notebooks = {row.id: (row, standings[row.student_id]) for row in gradebook.db.execute(handed_in)}
    _add_marks(gradebook.db, gradebook.find_notebook(lab.name, lab.name), notebooks)
    _add_lateness(gradebook.db, course, assignment.duedate, notebooks)
    for standing in standings.values():
        if standing.result.exercises and not standing.scores:
            standing.result = Result("missing", ["its grades were removed from the gradebook"])
    return sorted(standings.values(), key=lambda standing: standing.student)


def _results(db: Any, lab: Lab, brief: bool) -> dict[str, Standing]:
    everyone = db.scalars(sql.select(STUDENTS.c.id))
    standings = {name: Standing(name, Result("missing", ["nothing was handed in"])) for name in everyone}
    for row in db.execute(sql.select(RESULTS).where(RESULTS.c.lab == lab.name)):
        if row.student not in standings:
            continue
        result, receipt = Result(**json.loads(row.result)), json.loads(row.receipt)
        if row.version != lab.version:
            result = Result("missing", ["last graded on an earlier version of the lab"])
        elif brief:
            result = Result(result.status, result.notes, dict.fromkeys(result.exercises, {}))
        timestamp = receipt.pop("timestamp")
        standings[row.student] = standing = Standing(row.student, result, Origin(**receipt))
        if timestamp and not book.moment(timestamp):
            standing.remarks.append("timestamp.txt is not a date, so lateness is unknown")
    return standings


def _add_marks(db: Any, cells: Any, notebooks: dict[str, tuple[Any, Standing]]) -> None:
    names = {cell.id: cell.name for cell in [*cells.grade_cells, *cells.solution_cells]}
    for grade in db.execute(sql.select(GRADES).where(GRADES.c.cell_id.in_(names))):
        (handed_in, standing), name = notebooks[grade.notebook_id], names[grade.cell_id]
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        standing.scores[name] = None if score is None else score + (grade.extra_credit or 0)
        if grade.manual_score is not None or grade.extra_credit:
            standing.overridden.add(name)
            if grade.needs_manual_grade and handed_in.flagged:
                standing.to_review.append(name)
    said = sql.select(COMMENTS).where(COMMENTS.c.cell_id.in_(names), COMMENTS.c.manual_comment != "")
    for comment in db.execute(said):
        notebooks[comment.notebook_id][1].comments[names[comment.cell_id]] = comment.manual_comment


def _add_lateness(db: Any, course: Course, due: Any, notebooks: dict[str, tuple[Any, Standing]]) -> None:
    """nbgrader's plugin, asked afresh: nbgrader itself asks once, before any manual mark or extension."""
    plugin = AssignLatePenalties(config=course.config).plugin_class(config=course.config)
    for row, standing in notebooks.values():
        if row.timestamp and due:
            standing.late = max(timedelta(), row.timestamp - due - (row.extension or timedelta()))
        if seconds := standing.late.total_seconds():
            asked = plugin.late_submission_penalty(standing.student, standing.earned, seconds)
            standing.penalty = max(0.0, min(asked or 0.0, standing.earned))
        if standing.penalty != (row.late_submission_penalty or 0):
            change = NOTEBOOKS.update().where(NOTEBOOKS.c.id == row.id)
            db.execute(change.values(late_submission_penalty=standing.penalty or None))
    db.commit()


def set_due(course: Course, lab: Lab, due: Any, student: str | None) -> None:
    """Set a lab's due date, or extend it for one student, in nbgrader's own columns."""
    with book.opened(course) as gradebook:
        assignment = gradebook.update_or_create_assignment(lab.name)
        if student is None:
            assignment.duedate = due
        elif submission := next((s for s in assignment.submissions if s.student_id == student), None):
            if assignment.duedate is None:
                raise LabsError(f"{lab.name} has no due date to extend. Set one first, without --student.")
            submission.extension = due - assignment.duedate
        else:
            raise LabsError(f"{student!r} has no graded submission of {lab.name}. Grade it, then extend it.")
        gradebook.db.commit()
        if assignment.num_submissions:
            read(gradebook, course, lab, brief=True)
