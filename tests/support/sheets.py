"""Filling in a sheet from standings that no grader made."""

from labkit.common.course import Course
from labkit.grader.verdicts import Result, Status
from labkit.instructor import bundles
from labkit.instructor.lms.sheets import Wanted
from labkit.instructor.lms.system import read_sheet
from labkit.instructor.lms.table import Table
from labkit.instructor.reports import filling
from labkit.instructor.scoring.attempts import Chosen, Entry
from labkit.instructor.scoring.people import People, Roster
from labkit.instructor.scoring.standing import Standing
from labkit.instructor.store.attempts import Attempt, Origin
from tests.support.course import LAB, QUESTION, ROOT

COST = bundles.outline_of(Course(ROOT), LAB)


def standing(student, score, lms="", written=0.0, name="", attachment=0, **more):
    result, scores = Result(Status.UNREADABLE, ["cut off"]), {}
    if score is not None:
        result, scores = (
            Result(Status.GRADED, [], written={QUESTION: "So."}),
            {"compute_cost": score, QUESTION: written},
        )
    chosen = Chosen(Entry(Attempt(student, {}), None, None), result, rank=attachment)
    return Standing(student, result, Origin(lms, student, name), name, chosen, scores=scores, **more)


def fill_in(path, content, standings, column=None, partial=False):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    table, nobody = Table(path), People(LAB, Roster(), Roster().directory(LAB), set)
    sheet = read_sheet(table, Wanted(LAB, COST.title, column))
    return filling.fill(COST, list(standings), nobody, table, sheet, partial)
