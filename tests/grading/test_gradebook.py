"""nbgrader's gradebook shows the record, and what is set there is taken in."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from nbgrader.api import Gradebook

from labkit.instructor.grading import examiner
from tests.support.course import LAB, QUESTION, Work
from tests.support.marking import Marker, session
from tests.support.pretend import Sketch


@pytest.fixture
def marked(pretend):
    pretend.collect({"Lab 2_ana_attempt_2026-12-08-10-00-00_a.ipynb": Sketch(words="So.")})
    pretend.labs("score", LAB, "ana", QUESTION, "1")
    return pretend


def mark_of(course):
    return course.rows()["ana"][QUESTION]


def test_the_schema_is_nbgraders(marked, tmp_path):
    def schema(path):
        with closing(sqlite3.connect(path)) as db:
            lines = [line for line in db.iterdump() if "alembic" in line or line.startswith("CREATE")]
        return {"".join(line.split()) for line in lines if "labs_shown" not in line}

    Gradebook(f"sqlite:///{tmp_path / 'theirs.db'}").close()
    assert schema(marked.grading / "gradebook.db") == schema(tmp_path / "theirs.db")


def test_the_later_word_stands_and_each_can_be_undone(marked):
    marked.mark("ana", QUESTION, 2)
    assert mark_of(marked) == "2"
    assert "took in what was set through nbgrader, for ana" in marked.labs("score", LAB, "ana", QUESTION, "3")
    assert mark_of(marked) == "3"
    for earlier in ("2", "1"):
        marked.labs("undo", LAB)
        assert mark_of(marked) == earlier
    with marked.gradebook() as book:
        assert book.find_grade(QUESTION, LAB, LAB, "ana").manual_score == 1


def test_a_comment_set_while_the_page_is_open_brings_no_old_mark_back(marked):
    with session(marked) as opened:
        assert not Marker(opened).open("ana").press(1)
        with marked.gradebook() as book:  # which still shows the 1
            book.find_comment(QUESTION, LAB, LAB, "ana").manual_comment = "Say more."
            book.db.commit()
        assert "Say more." in Marker(opened).open("ana").html
        assert not Marker(opened).open("ana").press(2)
    with marked.gradebook() as book:
        assert book.find_grade(QUESTION, LAB, LAB, "ana").manual_score == 2


def test_a_copy_that_is_put_back_brings_nothing_in_twice(marked):
    marked.mark("ana", QUESTION, 2)
    copy = (marked.grading / "gradebook.db").read_bytes()
    marked.labs("score", LAB, "ana", QUESTION, "3")
    (marked.grading / "gradebook.db").write_bytes(copy)
    assert marked.graded()["ana"][QUESTION] == "3"
    (marked.grading / "gradebook.db").unlink()
    assert marked.graded()["ana"][QUESTION] == "3"


def test_a_mark_set_during_grading_is_kept_and_is_about_the_answer_that_was_shown(marked, monkeypatch):
    examine = examiner.Examiner.examine
    monkeypatch.setattr(
        examiner.Examiner, "examine", lambda *each: marked.mark("ana", QUESTION, 2) or examine(*each)
    )
    marked.collect({"Lab 2_ana_attempt_2026-12-08-11-00-00_a.ipynb": Sketch(words="No.")})
    assert mark_of(marked) == "2"
    assert "look again" in marked.rows()["ana"]["note"]


def test_dates_and_students_come_from_nbgraders_commands(marked):
    marked.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    for words in (["assignment", "add", LAB, "--duedate=2026-12-07 21:00:00 UTC"], ["student", "add", "bo"]):
        assert marked.module("nbgrader", "db", *words).code == 0
    assert {name: row["score"] for name, row in marked.graded().items()} == {"ana": "0", "bo": ""}
    with marked.gradebook() as book:
        book.find_submission(LAB, "ana").extension = timedelta(days=1)
        book.remove_student("bo")
    assert {name: row["score"] for name, row in marked.graded().items()} == {"ana": "5"}


def test_a_date_from_before_our_first_command_is_taken_in(pretend):
    pretend.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    assert (
        pretend.module("nbgrader", "db", "assignment", "add", LAB, "--duedate=2026-12-07 21:00:00 UTC").code
        == 0
    )
    pretend.collect({"Lab 2_ana_attempt_2026-12-08-10-00-00_a.ipynb": Sketch()})
    assert pretend.rows()["ana"]["score"] == "0"


def test_the_exchange_and_nbgraders_other_commands_run_a_week(course, tmp_path):
    def nbgrader(*words, cwd=course):
        ran = cwd.module("nbgrader", *words)
        assert ran.code == 0, ran.out

    exchange = f"c.Exchange.root = {str(tmp_path)!r}; c.Exchange.cache = {str(tmp_path / 'cache')!r}; c.CourseDirectory.course_id = 'ml'"
    course.set(exchange)
    (home := tmp_path / "home").mkdir()
    (student := type(course)(home)).set(f"c = get_config(); {exchange}")
    nbgrader("release_assignment", LAB)
    nbgrader("fetch_assignment", LAB, cwd=student)
    (home / LAB / f"{LAB}.ipynb").write_bytes(bytes(Work()))
    nbgrader("submit", LAB, cwd=student)
    for command in ("collect", "autograde", "generate_feedback", "release_feedback"):
        nbgrader(command, LAB)
    nbgrader("fetch_feedback", LAB, cwd=student)
    (page,) = home.glob(f"{LAB}/feedback/*/*.html")
    assert "17 out of 20" in page.read_text("utf-8")
    assert len(list(course.grading.glob(f"autograded/*/{LAB}/{LAB}.ipynb"))) == 1
    nbgrader("generate_assignment", LAB, "--force")


def test_no_row_of_the_record_is_ever_changed(marked):
    def rows():
        with closing(sqlite3.connect(marked.grading / "attempts.db")) as db:
            return set(db.iterdump())

    for words in (
        ["grade", LAB, "--force"],
        ["undo", LAB],
        ["remove", LAB, "ana"],
        ["roster", "--clear"],
        ["undo", LAB, 1],
    ):
        before = rows()
        marked.labs(*words)
        assert before < rows()


def test_an_extension_needs_no_due_date_yet_and_can_be_cleared_under_any_name(pretend):
    def extend(length):
        with pretend.gradebook() as book:
            book.find_submission(LAB, "7").extension = length
            book.db.commit()

    pretend.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    pretend.collect({"7-42 - Ana Ruiz - Dec 8, 2026 933 PM/a.ipynb": Sketch()})
    extend(timedelta(days=3))
    pretend.labs("due", LAB, "2026-12-07")
    assert pretend.rows()["7"]["score"] == "4"
    pretend.labs("due", LAB, "2026-12-09", "--student", "Bo Ng")
    pretend.collect({"8-42 - Bo Ng - Dec 8, 2026 933 PM/a.ipynb": Sketch()})
    with pretend.gradebook() as book:
        book.find_submission(LAB, "8").extension = None
        book.db.commit()
    assert pretend.rows()["8"]["score"] == "0"


def test_undo_with_no_number_leaves_another_markers_step(marked):
    with session(marked) as opened:
        assert not Marker(opened, "kim").open("ana").press(1)
    assert "which gave ana 1" in marked.labs("undo", LAB)
    assert mark_of(marked) == "3"
