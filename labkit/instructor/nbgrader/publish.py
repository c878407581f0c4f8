"""Showing a lab's standings in nbgrader's gradebook. No rule of scoring is here."""

import json
import sqlite3
from collections import defaultdict
from datetime import datetime

from labkit.common import files, notebook
from labkit.grader.verdicts import State
from labkit.instructor.nbgrader import gradebook
from labkit.instructor.nbgrader.gradebook import EPOCH, Field, Slot, Values
from labkit.instructor.scoring.lab import ScoredLab
from labkit.instructor.scoring.score import answer_to
from labkit.instructor.scoring.standing import Standing
from labkit.instructor.store.outline import Part

Rows = dict[str, list[tuple[object, ...]]]  # by table, with the columns in the order of schema.sql
HANDED_IN = "SELECT id FROM submitted_notebook WHERE notebook_id = :notebook"
CELLS = "SELECT id FROM base_cell WHERE notebook_id = :notebook"
OURS = {
    "grade": f"notebook_id IN ({HANDED_IN})",
    "comment": f"notebook_id IN ({HANDED_IN})",
    "submitted_notebook": "notebook_id = :notebook",
    "submitted_assignment": "assignment_id = :assignment",
    "grade_cells": f"id IN ({CELLS})",
    "solution_cells": f"id IN ({CELLS})",
    "source_cell": "notebook_id = :notebook",
    "base_cell": "notebook_id = :notebook",
}


def publish(db: sqlite3.Connection, lab: ScoredLab, course_id: str, head: int) -> None:
    """Write all of one lab's rows afresh. The caller commits."""
    name = lab.given.name
    ids = _enter_lab(db, name, course_id, lab.deadlines.due)
    flagged = {id_ for (id_,) in db.execute(f"{HANDED_IN} AND flagged", ids)} - _flagged_by_us(db, ids)
    for table, condition in OURS.items():
        db.execute(f"DELETE FROM {table} WHERE {condition}", ids)

    rows: Rows = defaultdict(list)
    noted: Values = {Slot(Field.HEAD): head}
    for part in lab.given.parts:
        _add_cells(rows, part, ids["notebook"])
    for standing in lab.own.values():
        if standing.automatic:
            _add_submission(rows, lab, standing, ids, flagged)
            for part in lab.given.parts:
                noted[Slot(Field.ANSWER, standing.student, part.name)] = answer_to(part, standing)
    for table, new in rows.items():
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(new[0]))})", new)
    _enter_students(db, lab)
    gradebook.note_as_shown(db, name, gradebook.values_in(db, name) | noted)


def _flagged_by_us(db: sqlite3.Connection, ids: dict[str, str]) -> set[str]:
    stale = "SELECT notebook_id FROM grade WHERE needs_manual_grade AND manual_score NOT NULL"
    return {id_ for (id_,) in db.execute(f"{stale} AND notebook_id IN ({HANDED_IN})", ids)}


def _enter_lab(db: sqlite3.Connection, name: str, course_id: str, due: datetime | None) -> dict[str, str]:
    """Make sure of the lab's assignment and notebook, and return their ids."""
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", [course_id])
    db.execute("INSERT OR IGNORE INTO assignment VALUES (?, ?, NULL, ?)", [_id(name), name, course_id])
    db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [_time(due), name])
    (assignment,) = db.execute("SELECT id FROM assignment WHERE name = ?", [name]).fetchone()
    row = [_id(name, "notebook"), name, assignment, json.dumps(notebook.KERNEL)]
    db.execute("INSERT OR IGNORE INTO notebook VALUES (?, ?, ?, ?)", row)
    query = "SELECT id FROM notebook WHERE name = ? AND assignment_id = ?"
    return {"assignment": assignment, "notebook": db.execute(query, [name, assignment]).fetchone()[0]}


def _add_cells(rows: Rows, part: Part, book: str) -> None:
    graded, answer = _cell_ids(book, part)
    name = part.name if part.is_written else part.name + notebook.ANSWER_SUFFIX
    kind = "markdown" if part.is_written else "code"
    rows["base_cell"] += [(graded, part.name, book, "GradeCell"), (answer, name, book, "SolutionCell")]
    rows["grade_cells"].append((graded, part.points, kind))
    rows["solution_cells"].append((answer,))
    # Without their text, which only nbgrader's own grader reads. `generate_assignment` compares their names.
    for cell, id_ in {part.name: graded, name: answer}.items():
        rows["source_cell"].append((id_, cell, kind, cell != name, None, None, book))


def _add_submission(
    rows: Rows, lab: ScoredLab, standing: Standing, ids: dict[str, str], flagged: set[str]
) -> None:
    student, id_ = standing.student, _id(ids["assignment"], standing.student)
    due, own_due = lab.deadlines.due, lab.deadlines.of(student)
    extension = EPOCH + (own_due - due) if due and own_due and own_due != due else None
    rows["submitted_assignment"].append(
        (id_, ids["assignment"], student, _time(standing.time), _time(extension))
    )
    is_flagged = bool(standing.to_review) or id_ in flagged
    rows["submitted_notebook"].append((id_, id_, ids["notebook"], is_flagged, standing.penalty or None))
    for place, part in enumerate(lab.given.parts):
        given, automatic, row = (
            standing.mark(part.name),
            standing.automatic[part.name],
            f"{id_[:28]}{place:04}",
        )
        graded, answer = _cell_ids(ids["notebook"], part)
        needs_a_person = standing.scores.get(part.name, 0) is None or given.is_stale
        points = automatic, given.points, given.mark.extra_credit or None
        rows["grade"].append((row, id_, graded, *points, needs_a_person))
        verdict = standing.result.exercises.get(part.name)
        is_blank = verdict.state is State.NOT_ATTEMPTED if verdict else automatic == 0
        rows["comment"].append(
            (row, id_, answer, "No response." if is_blank else None, given.mark.comment or None)
        )


def _enter_students(db: sqlite3.Connection, lab: ScoredLab) -> None:
    """Add those who have work, and take out those who have left and whom nothing else here knows."""
    with_work = [(each.student, each.name or None) for each in lab.own.values() if each.chosen]
    db.executemany("INSERT OR IGNORE INTO student (id, last_name) VALUES (?, ?)", with_work)
    db.executemany(
        "DELETE FROM student WHERE id = ? AND coalesce(first_name, email, lms_user_id) IS NULL"
        " AND id NOT IN (SELECT student_id FROM submitted_assignment)",
        [[student] for student in lab.students.withdrawn - lab.students.people.roster.added],
    )
    gradebook.note_students(db)


def _cell_ids(book: str, part: Part) -> tuple[str, str]:
    return _id(book, part.name, "grade"), _id(book, part.name, "answer")


def _id(*names: str) -> str:
    """An id that stays the same from one writing to the next."""
    return files.digest("/".join(names).encode())


def _time(time: datetime | None) -> str | None:
    return None if time is None else time.isoformat(" ", "microseconds")
