"""`labs export`: a plain CSV, or the instructor's own sheet filled in."""

import csv
import io
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from labkit import files
from labkit.course import Course
from labkit.grading.standing import Standing, current
from labkit.lms import sheets
from labkit.lms.sheets import Place
from labkit.lms.table import Table
from labkit.submission.lab import Lab


def plain(lab: Lab, standings: list[Standing]) -> bytes:
    rows: list[list[Any]] = [["student", "status", "score", "max_score", "note", *lab.points]]
    for standing in standings:
        scores = [standing.scores.get(name) if standing.score is not None else None for name in lab.points]
        rows.append([standing.student, standing.status, standing.score, lab.total, standing.note, *scores])
    return _csv(rows)


class ForNbgrader(ExportPlugin):
    """`nbgrader export`, with its own columns, but quoted and with no 0 for work that has no score."""

    def export(self, gradebook: Any) -> None:
        course = Course(Path(self.config.Labs.root))
        headings = "assignment duedate timestamp student_id last_name first_name email"
        rows: list[list[Any]] = [f"{headings} raw_score late_submission_penalty score max_score note".split()]
        people = {student.id: student for student in gradebook.students}
        for assignment in gradebook.assignments:
            if not assignment.submissions or assignment.name not in (self.assignment or [assignment.name]):
                continue
            lab = Lab.for_grading(course, assignment.name)
            times = {handed.student_id: handed.timestamp for handed in assignment.submissions}
            for s in current(course, lab):
                if s.student in map(str, self.student or [s.student]):
                    who = [s.student, *attrgetter("last_name", "first_name", "email")(people[s.student])]
                    scores = [None] * 3 if s.score is None else [s.earned, s.penalty, s.score]
                    rows.append(
                        [lab.name, assignment.duedate, times.get(s.student), *who, *scores, lab.total, s.note]
                    )
        files.write(Path(self.to or "grades.csv"), _csv(rows))


def _csv(rows: list[list[Any]]) -> bytes:
    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"  # or a spreadsheet would run it as a formula
        return f"{value:.10g}" if isinstance(value, float) else value

    csv.writer(text := io.StringIO()).writerows([map(cell, row) for row in rows])
    # The byte-order mark makes Excel read names as UTF-8; with no such name, it would only trip programs up.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig", "replace")


def caveats(standings: list[Standing]) -> dict[str, list[str]]:
    """Whose scores in the plain export are empty or not final."""
    found = {
        "No score": [f"{s.label}, {s.status}" for s in standings if s.score is None],
        "Score so far, with a written answer not yet marked": [s.label for s in standings if s.unmarked],
        "Changed after it was marked": [s.label for s in standings if s.to_review],
    }
    return {what: whom for what, whom in found.items() if whom}


@dataclass
class Filled:
    content: bytes
    heading: str
    count: int = 0
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # what happened: to whom


def into(lab: Lab, standings: list[Standing], path: Path, column: str | None, partial: bool) -> Filled:
    """With `partial`, scores that still wait for a person are written as they stand."""
    table = Table(path)
    sheet = sheets.understand(table, lab.name, lab.title, column)
    filled, total = Filled(b"", sheet.heading), lab.total
    by_id: dict[str, list[Place]] = defaultdict(list)
    by_alias: dict[str, list[Place]] = defaultdict(list)
    for place in sheet.places:
        by_id[place.lms_id].append(place)
        for alias in set(map(_folded, place.aliases)):
            by_alias[alias].append(place)

    claims: dict[int, list[Standing]] = defaultdict(list)
    for standing in standings:
        if standing.status == "missing" and not standing.origin.lms:
            continue  # known only from another lab
        # An id from the same system decides alone: a name that happens to match could be someone else's.
        own = standing.origin.lms == sheet.lms
        places = by_id[standing.origin.lms_id] if own else by_alias[_folded(standing.student)]
        if len({place.lms_id for place in places}) == 1:
            for place in places:
                claims[place.row.line].append(standing)
        else:
            filled.remarks[
                "Graded, but matches several rows" if places else "Graded, but not in the sheet"
            ].append(standing.label)

    for place in sheet.places:
        found = claims[place.row.line]
        who = f"{place.name} ({place.lms_id})"
        if len(found) != 1:
            filled.remarks[
                "Left as it was: several submissions match" if found else "In the sheet, with no submission"
            ].append(who)
        elif place.locked:
            filled.remarks[f"Left as it was: {place.locked}"].append(who)
        elif (score := found[0].score) is None:
            filled.remarks[f"Left as it was: {found[0].status}"].append(who)
        else:
            waiting = "a written answer is not yet marked" if found[0].unmarked else ""
            waiting = waiting or ("it changed after it was marked" if found[0].to_review else "")
            if waiting and not partial:
                filled.remarks[f"Left as it was: {waiting} (--partial fills it in as it stands)"].append(who)
                continue
            if waiting:
                filled.remarks[f"Filled in, though {waiting}"].append(who)
            if score > total and sheet.lms == "Moodle":
                score = total
                filled.remarks["Capped at the maximum, as Moodle skips a higher grade"].append(who)
            table.set(
                place.row, sheet.column, f"{score / total * place.maximum:.2f}".replace(".", sheet.decimal)
            )
            filled.count += 1
    filled.content = table.dump()
    return filled


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
