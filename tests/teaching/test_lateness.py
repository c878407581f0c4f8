"""A penalty that is set is never skipped in silence."""

import pytest

from tests.support.course import LAB
from tests.support.pretend import Sketch

BY_THE_HOUR = """
from nbgrader.plugins import BasePlugin
class Hourly(BasePlugin):
    def late_submission_penalty(self, student, score, seconds):
        return seconds / 3600
c.AssignLatePenalties.plugin_class = Hourly
"""
ON_CANVAS = {"ana_LATE_101_7001_a.ipynb": Sketch(), "bo_102_7002_a.ipynb": Sketch()}
ON_MOODLE = {"Ana_1_assignsubmission_file/a.ipynb": Sketch(), "Bo_2_assignsubmission_file/a.ipynb": Sketch()}
IN_TIME, LATE = "Monday, 7 December 2026, 8:55 PM", "Monday, 7 December 2026, 9:05 PM"


@pytest.fixture
def strict(pretend):
    pretend.set('c.LateSubmissionPlugin.penalty_method = "zero"\nc.Exchange.timezone = "Europe/Paris"')
    pretend.labs("due", LAB, "2026-12-07 21:00")
    return pretend


def scores(course):
    return [row["score"] for row in course.rows().values()]


def worksheet(course, ana, bo):
    heading = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
    (course.root / "sheet.csv").write_text(
        f'{heading}Participant 1,Ana,,20,"{ana}"\nParticipant 2,Bo,,20,"{bo}"\n'
    )
    return "sheet.csv"


def test_canvas_late_meets_the_penalty_or_waits_for_an_extension(strict):
    strict.collect(ON_CANVAS)
    assert scores(strict) == ["0", "4"]
    strict.labs("due", LAB, "2026-12-09", "--student", "101")
    assert scores(strict) == ["", "4"]
    strict.labs("accept", LAB, "101")
    assert scores(strict) == ["4", "4"]


def test_canvas_late_waits_for_a_time_where_the_rule_needs_one(strict):
    strict.set(BY_THE_HOUR)
    assert "the penalty needs a time" in strict.collect(ON_CANVAS)
    assert scores(strict) == ["", "4"]
    strict.hand_in("101", {"timestamp.txt": b"2026-12-07 22:30:00 CET"})
    strict.graded()
    assert scores(strict) == ["2.5", "4"]


@pytest.mark.parametrize("way", ["roster first", "roster", "into"])
def test_moodles_times_come_from_its_worksheet(strict, way):
    sheet = worksheet(strict, LATE, IN_TIME)
    if way == "roster first":
        strict.labs("roster", sheet, LAB)
    strict.collect(ON_MOODLE)
    if way != "roster first":
        assert scores(strict) == ["", ""]
        strict.labs(
            *(["roster", sheet, LAB] if way == "roster" else ["export", LAB, "-o", "x.csv", "--into", sheet])
        )
    assert scores(strict) == ["0", "4"]


def test_an_old_worksheet_does_not_vouch_for_new_work(strict):
    strict.collect(ON_MOODLE)
    strict.labs("roster", worksheet(strict, IN_TIME, IN_TIME), LAB)
    strict.collect({"Ana_1_assignsubmission_file/a.ipynb": Sketch("right again")})
    strict.labs("roster", "sheet.csv", LAB)
    assert scores(strict) == ["", "4"]
    strict.labs("roster", worksheet(strict, LATE, IN_TIME), LAB)
    assert scores(strict) == ["0", "4"]
    strict.labs("choose", LAB, "Ana", "1")
    assert scores(strict) == ["4", "4"]


@pytest.mark.parametrize("time", ["lundi 7 décembre 2026, 21:05", "07/12/2026 21:05", "-", "7 December 2026"])
def test_a_time_that_cannot_be_read_waits(strict, time):
    strict.collect(ON_MOODLE | {"Cy_3_assignsubmission_file/a.ipynb": Sketch()})
    strict.labs("roster", worksheet(strict, time, IN_TIME), LAB)
    strict.collect({"31-45 - Di - 8 déc. 2026 09h05/a.ipynb": Sketch()})
    assert scores(strict) == ["", "", "4", ""]


def test_work_with_no_time_and_a_lab_with_no_date_are_said(pretend):
    pretend.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    assert "has no due date" in pretend.collect({"ana.ipynb": Sketch()})
    pretend.labs("due", LAB, "2026-12-07")
    assert "No time is known for 1" in pretend.labs("grade", LAB)
    assert "no late penalty applies: ana" in pretend.labs("export", LAB, "-o", "x.csv")


def test_a_misspelt_penalty_is_refused(pretend):
    pretend.set('c.LateSubmissionPlugin.penalty_method = "Zero"')
    assert "and not 'Zero'" in pretend.collect(ON_CANVAS, ok=False)


def test_the_time_of_a_resubmission_is_not_given_to_the_work_before_it(strict):
    strict.collect(ON_MOODLE)
    strict.labs("roster", worksheet(strict, IN_TIME, IN_TIME), LAB)
    strict.labs("roster", worksheet(strict, LATE, IN_TIME), LAB)
    assert scores(strict) == ["", "4"]
    strict.collect({"Ana_1_assignsubmission_file/a.ipynb": Sketch("right again")})
    strict.labs("roster", "sheet.csv", LAB)
    assert scores(strict) == ["0", "4"]


def test_an_extension_in_canvas_lifts_its_late(strict):
    strict.collect(ON_CANVAS)
    strict.collect({"ana_101_7001_a.ipynb": Sketch()})
    assert scores(strict) == ["4", "4"]
