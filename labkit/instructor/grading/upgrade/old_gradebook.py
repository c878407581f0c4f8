"""Formats 1 and 2 kept decisions in nbgrader's gradebook: in its own columns, and in tables called labs_*."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any

from labkit.instructor.grading.open_lab import OpenLab
from labkit.instructor.grading.open_term import OpenTerm
from labkit.instructor.nbgrader import gradebook
from labkit.instructor.nbgrader.gradebook import EPOCH, GRADES, Field, Slot, Values
from labkit.instructor.scoring.attempts import Chosen, Entry
from labkit.instructor.scoring.score import answer_to
from labkit.instructor.scoring.standing import Standing
from labkit.instructor.store import decisions as did
from labkit.instructor.store.decisions import CLASS, TERM, Concern, Decision, Mark, Source, Step, WaitKey
from labkit.instructor.store.outline import WHOLE_LAB

TABLES_BY_LAB = ["labs_result", "labs_due", "labs_mark", "labs_dropped", "labs_pair"]


def _rows(db: sqlite3.Connection, table: str, columns: str, lab: str | None = None) -> list[Any]:
    """The rows of one of our tables, which format 1 may lack."""
    if not gradebook.has_table(db, table):
        return []
    if lab is None:
        return db.execute(f"SELECT {columns} FROM {table}").fetchall()
    return db.execute(f"SELECT {columns} FROM {table} WHERE lab = ?", [lab]).fetchall()


def labs(db: sqlite3.Connection) -> set[str]:
    in_ours = [row for table in TABLES_BY_LAB for row in _rows(db, table, "DISTINCT lab")]
    return {lab for (lab,) in [*_rows(db, "assignment", "name"), *in_ours]}


def parts(db: sqlite3.Connection, lab: str) -> list[tuple[str, float, bool]]:
    """Each part's name, its points, and whether it is written."""
    query = """SELECT c.name, max_score, cell_type FROM grade_cells JOIN base_cell c USING (id)
        JOIN notebook n ON n.id = c.notebook_id WHERE n.name = ?"""
    return [(name, points, kind != "code") for name, points, kind in db.execute(query, [lab])]


def carry_people(db: sqlite3.Connection, term: OpenTerm) -> None:
    def take(says: str, decisions: list[Decision], source: Source = Source.UPGRADE) -> None:
        term.take(Step(TERM, says, decisions, source))

    people = {}
    for id_, name, lms, aliases in _rows(db, "labs_roster", "id, name, lms, aliases"):
        people[id_] = did.Person(id_, name, lms, json.loads(aliases))
    seats = defaultdict(list)
    for lab, person, number, team in _rows(db, "labs_enrolled", "lab, person, number, team"):
        seats[lab].append(did.Seat(person, number, people[person].name, team))
    if people:
        enrolments = [did.Enrol([], lab, _with_title(term, lab, its)) for lab, its in seats.items()]
        take("took the roster", [did.Enrol(list(people.values())), *enrolments])
    groups = defaultdict(list)
    for id_, first in sorted(_rows(db, "labs_joined", "id, same_as")):
        groups[first].append(id_)
    for first, others in groups.items():
        take(f"joined {', '.join([first, *others])}", [did.Join([first, *others])])
    if added := sorted(gradebook.students_in(db) - term.students):
        take("took in nbgrader's students", [did.AddStudent(id_) for id_ in added], Source.SETUP)


def _with_title(term: OpenTerm, lab: str, seats: list[did.Seat]) -> list[did.Seat]:
    """Under blind marking every folder has the same name, which is nobody's. It was not kept."""
    students, roster = term.lab_without_gradebook(lab).record.students, {seat.name for seat in seats}
    names = Counter(each.origin.name for each in students.values() if each.origin.name not in roster)
    title = next((name for name, count in names.most_common(1) if count > 1), "")
    return [replace(seat, title=title) for seat in seats]


def carry_rules(db: sqlite3.Connection, lab: OpenLab, result_ids: dict[str, str]) -> None:
    """Carry a lab's dates, pairs, dropped parts and accepted waits."""

    def take(says: str, *decisions: Decision) -> None:
        lab.take(says, *decisions, source=Source.UPGRADE)

    for date in _dates(db, lab):
        take(f"set the due date of {date.student or 'the class'}", date)
    teams = defaultdict(list)
    for _, team, student in sorted(_rows(db, "labs_pair", "place, team, student", lab.name)):
        teams[team].append(student)
    for students in teams.values():
        take(f"paired {' and '.join(students)}", did.Pair(students, takes_best=False))
    for (part,) in _rows(db, "labs_dropped", "part", lab.name):
        take(f"dropped {part}", did.Drop(part))
    accepted = defaultdict(list)
    for student, key in _rows(db, "labs_accepted", "student, wait", lab.name):
        accepted[student].append(did.Accept(student, _wait_key(key, result_ids)))
    for student, decisions in accepted.items():
        take(f"accepted what waited for {student}", *decisions)


def _dates(db: sqlite3.Connection, lab: OpenLab) -> list[did.SetDue]:
    """Each date as it was typed, unless it was changed through nbgrader since. A person's last holds."""
    values = gradebook.values_in(db, lab.name)
    due = values.get(Slot(Field.DUE))
    lengths = {
        slot.student: value for slot, value in values.items() if value and slot.field == Field.EXTENSION
    }
    shown = {student: datetime.fromisoformat(length) - EPOCH for student, length in lengths.items()}
    typed = {}
    for student, given, then in _rows(db, "labs_due", "student, given, shown", lab.name):
        now = due and datetime.fromisoformat(due) if student == CLASS else shown.get(student)
        if then == str(now or ""):
            typed[student] = did.SetDue(student, given)
    for_class = typed.pop(CLASS, gradebook.due_date(due))
    extensions = {
        student: gradebook.extension(student, for_class, length) for student, length in lengths.items()
    }
    in_order = sorted(
        (extensions | typed).values(), key=lambda each: (each.student in lab.record.students, each.when or "")
    )
    return [date for date in [for_class, *in_order] if date.when]


def _wait_key(key: str, result_ids: dict[str, str]) -> WaitKey:
    concern, about = Concern(key.partition(" ")[0]), key.partition(" ")[2]
    part, about = about.split(" ") if concern in (Concern.DOUBT, Concern.LOWERED) else ("", about)
    if concern in (Concern.LOST, Concern.LOWERED):
        about = result_ids.get(about, "")
    return WaitKey(concern, about, part)


def carry_marks(db: sqlite3.Connection, lab: OpenLab) -> None:
    rubric = []
    columns = "part, id, place, points, comment, alone, removed"
    for part, id_, place, points, comment, alone, removed in _rows(db, "labs_rubric", columns, lab.name):
        rubric.append(did.SetItem(did.Item(part, id_, place, points, comment, bool(alone), bool(removed))))
    if rubric:
        lab.take("kept the rubric", *rubric, source=Source.SETUP)
    ours = {
        (row[0], row[1]): json.loads(row[2])
        for row in _rows(db, "labs_mark", "student, part, mark", lab.name)
    }
    marks = {key: _whole_mark(lab, key[0], stored) for key, stored in ours.items() if key[1] == WHOLE_LAB}
    marks |= _part_marks(db, lab, ours)
    for (student, part), mark in marks.items():
        decisions: list[Decision] = [did.SetMark(student, part, mark)]
        lab.term.take(Step(lab.name, f"marked {part} of {student}", decisions, Source.UPGRADE, mark.marker))


def _mark(stored: dict[str, Any]) -> Mark:
    points = stored["points"] if stored["is_typed"] or not stored["items"] else None
    return Mark(points, 0, stored["comment"], stored["items"], stored["marker"], stored["time"])


def _whole_mark(lab: OpenLab, student: str, stored: dict[str, Any]) -> Mark:
    standing = lab.scored.standing(lab.students.student_called(student))
    part, work = lab.scored.part(WHOLE_LAB), standing.chosen.entry.attempt.work if standing.chosen else ""
    is_current = stored["basis"] == f"{work} {part.points:g}"
    return replace(_mark(stored), answer=answer_to(part, standing) if is_current else "")


def _part_marks(
    db: sqlite3.Connection, lab: OpenLab, ours: dict[tuple[str, str], Any]
) -> dict[tuple[str, str], Mark]:
    """Points and comments are nbgrader's. Who gave them, and by which items, is ours if the points agree."""
    values, marks = gradebook.values_in(db, lab.name) | answers_shown(lab), {}
    query = f"SELECT student_id, c.name, needs_manual_grade AND flagged FROM {GRADES}"
    for student, part, is_stale in db.execute(query, [lab.name]):
        points, extra, comment, answer = (
            values.get(Slot(field, student, part))
            for field in (Field.POINTS, Field.EXTRA, Field.COMMENT, Field.ANSWER)
        )
        stored = ours.get((student, part))
        mark = _mark(stored) if stored and stored["points"] == points else Mark(points)
        if points is not None or extra or comment:
            answer = "" if is_stale else answer or ""
            marks[student, part] = replace(
                mark, extra_credit=extra or 0, comment=comment or "", answer=answer
            )
    return marks


def answers_shown(lab: OpenLab) -> Values:
    """What each row of the gradebook is about: the student's last readable work, even if they have left."""
    attempts = {
        attempt.digest: Entry(attempt, None, step)
        for step in lab.steps
        for decision in step.decisions
        if isinstance(decision, did.Collect)
        for attempt in decision.attempts
    }
    answers: Values = {}
    for student, results in lab.results.items():
        readable = [each for each in results if each.result.exercises and each.version == lab.outline.version]
        chosen = lab.scored.chosen.get(student)
        if readable and not (chosen and chosen.result.exercises):
            chosen = Chosen(attempts[readable[-1].attempt], readable[-1].result)
        for part in lab.outline.parts if chosen and readable else ():
            assert chosen
            answers[Slot(Field.ANSWER, student, part.name)] = answer_to(
                part, Standing(student, chosen.result, chosen=chosen)
            )
    return answers
