"""Nothing is lost: resubmissions, manual marks, kills, two graders, changed tests and lateness."""

import sqlite3
import subprocess
import sys
import time
from datetime import timedelta

import pytest

from labkit.instructor import sample
from labkit.instructor.grading import folder
from tests.grading.test_scores import files_in
from tests.support.course import FULL, LAB, NO_HALF, QUESTION, ROOT, Work, cost, needs_sandbox, zipped


def test_only_new_or_changed_work_is_graded_again(course):
    course.hand_in("ann", Work().answer(cost(NO_HALF)))
    course.hand_in("bo", Work())
    assert "(2 new or changed)" in course.labs("grade", LAB)
    assert "(0 new or changed)" in course.labs("grade", LAB)
    course.hand_in("ann", Work())
    assert "the work of ann is new or has changed" in course.labs("export", LAB, "-o", "stale.csv", ok=False)
    assert "(1 new or changed)" in course.labs("grade", LAB)
    assert course.rows()["ann"]["score"] == str(FULL)
    with course.gradebook() as book:
        book.remove_submission(LAB, "bo")
    assert "(0 new or changed)" in course.labs("grade", LAB)
    assert sum(course.auto_scores()["bo"].values()) == FULL, "the gradebook only shows the record"


def test_a_broken_resubmission_waits_beside_the_earlier_one(course):
    course.hand_in("ann", good := bytes(Work()))
    course.graded()
    course.hand_in("ann", good[:999])
    row = course.graded()["ann"]
    assert (row["status"], row["score"], row["compute_cost"]) == ("waiting", "", "4") and "cut off" in row[
        "note"
    ]
    assert sum(course.auto_scores()["ann"].values()) == FULL
    course.labs("attempts", LAB, "ann", "-o", "out")
    assert (course.root / "out" / "attempt-2" / f"{LAB}.ipynb").read_bytes() == good[:999]
    course.labs("accept", LAB, "ann")
    assert course.rows()["ann"]["score"] == str(FULL)


def test_manual_marks_survive_and_are_flagged_only_when_the_work_changes(course):
    course.hand_in("ann", Work().answer(cost(NO_HALF)).write(QUESTION, "First thoughts."))
    course.graded()
    course.mark("ann", QUESTION, 2, "Say more.")
    course.mark("ann", "compute_cost", 1)
    row = course.graded("--force")["ann"]
    assert (row["score"], row["note"]) == (str(FULL - 4 + 1 + 2), "")

    course.hand_in("ann", Work().write(QUESTION, "Second thoughts."))
    row = course.graded()["ann"]
    assert (row[QUESTION], row["compute_cost"]) == ("2", "1") and "look again" in row["note"]
    with course.gradebook() as book:
        handed_in = book.find_submission_notebook(LAB, LAB, "ann")
        assert handed_in.flagged and handed_in.needs_manual_grade
        assert book.find_comment(QUESTION, LAB, LAB, "ann").comment == "Say more."
    course.mark("ann", QUESTION, 3)
    course.mark("ann", "compute_cost", None)
    assert (course.rows()["ann"]["score"], course.rows()["ann"]["note"]) == ("20", "")


@needs_sandbox
def test_a_killed_run_resumes_to_the_same_grades(course):
    for student in sample.students(course, LAB, 40):
        slow = student.content.replace(b"print(notes.mean())", b"exec('import time; time.sleep(0.1)')")
        course.hand_in(student.login, slow)

    def saved():
        try:
            with sqlite3.connect(f"{(course.grading / 'attempts.db').as_uri()}?mode=ro", uri=True) as db:
                return db.execute("select count(*) from result").fetchone()[0]
        except sqlite3.Error:
            return 0

    for stop_when in (lambda: (course.grading / "attempts.db").exists(), saved):
        with subprocess.Popen([sys.executable, "-m", "labkit", "grade", LAB], cwd=course.root) as grader:
            while not stop_when():
                assert grader.poll() is None
                time.sleep(0.005)
            grader.kill()
    course.labs("attempts", LAB)  # rolls back a transaction that the kill cut off
    done = saved()
    assert 0 < done < 40
    assert f"({40 - done} new or changed)" in course.labs("grade", LAB)
    assert course.rows() == course.graded("--force")
    with sqlite3.connect(course.grading / "gradebook.db") as db:
        assert db.execute("select count(*) from alembic_version").fetchone() == (1,)


def test_a_second_grader_waits_and_repeats_nothing(course):
    course.hand_in("ann", Work())
    course.graded()
    command = [sys.executable, "-m", "labkit", "grade", LAB]
    with folder.locked(course):
        second = subprocess.Popen(
            command, cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert "Waiting" in second.stdout.readline()
        assert second.poll() is None
    rest = second.communicate()[0].splitlines()
    assert "(0 new or changed)" in rest[0] and len(rest) == 2, "and no library has anything to add"


def test_late_penalties_follow_the_due_date_and_extensions(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"\nc.Exchange.timezone = "America/New_York"')
    course.hand_in("ann", {"a.ipynb": Work(), "timestamp.txt": b"2026-12-08 03:00:00 UTC"})
    course.hand_in("bo", {"a.ipynb": Work(), "timestamp.txt": b"soon"})
    assert "lateness is unknown" in course.graded()["bo"]["note"]

    def score_when(*due):
        course.labs("due", LAB, *due)
        return course.rows()["ann"]["score"]

    assert "due at 2026-12-07 23:59:59 EST" in course.labs("due", LAB, "2026-12-07")
    assert score_when("2026-12-07") == str(FULL)
    assert score_when("2026-12-07 21:00") == "0" and "late by 1:00:00" in course.rows()["ann"]["note"]
    with course.gradebook() as book:
        assert book.find_submission(LAB, "ann").late_submission_penalty == FULL
    assert score_when("2026-12-07 22:30", "--student", "ann") == str(FULL)
    course.hand_in("ann", {"timestamp.txt": b"2026-12-09 03:00:00 UTC"})
    assert course.graded()["ann"]["score"] == "0"


def test_a_link_to_the_solutions_is_not_a_submission(course):
    course.hand_in("ann", {})
    try:
        (course.folder("submitted", "ann", LAB) / "a.ipynb").symlink_to(course.solution(LAB))
    except OSError:
        pytest.skip("this account may not make links")
    assert course.graded()["ann"]["status"] == "missing"


def test_a_gradebook_from_a_later_release_is_left_alone(course):
    course.hand_in("ann", Work())
    course.graded()
    with sqlite3.connect(course.grading / "attempts.db") as db:
        db.execute("pragma user_version = 99")
    assert "newer regression-labs" in course.labs("grade", LAB, ok=False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["grade", "99"], "no lab called '99'"),
        (["grade", LAB], "No submission"),
        (["grade", LAB, "nowhere.zip"], "does not exist"),
        (["grade", LAB, "LICENSE"], "no submission that can be placed"),
        (["export", LAB, "-o", "x.csv"], "has not been graded"),
        (["due", LAB, "2026-12-07", "--student", "ann"], "no due date to extend"),
    ],
)
def test_a_bad_command_names_its_cause(course, words, cause):
    assert cause in course.labs(*words, ok=False)


def test_a_gradebook_of_format_1_opens_without_its_history(course):
    stored = ROOT / "tests" / "samples" / "format-1"
    course.hand_in("ann", (stored / "submission.json").read_bytes())
    with sqlite3.connect(course.grading / "gradebook.db") as db:
        db.executescript((stored / "gradebook.sql").read_text(encoding="utf-8"))
    row = course.graded()["ann"]
    assert (row["score"], row["compute_cost"], row[QUESTION]) == ("15.5", "0", "2.5")
    course.labs("feedback", LAB)
    assert "Say why." in (course.folder("feedback", "ann", LAB) / f"{LAB}.html").read_text(encoding="utf-8")


def test_a_due_date_follows_the_zone_and_an_extension_stays_where_it_was_put(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.labs("due", LAB, "2026-12-07 21:00")
    name = "Week 2_{}_attempt_2026-12-{}-00-00_lab.ipynb".format
    times = {"ann": "07-20", "bo": "09-20", "cy": "09-20", "di": "09-20"}
    course.collect({name(student, time): Work() for student, time in times.items()})
    assert "bo: late penalty 17 → 0" in course.labs("due", LAB, "2026-12-09 21:00", "--student", "bo")
    with course.gradebook() as book:  # as 892848b or nbgrader's API leaves one
        book.find_submission(LAB, "cy").extension = timedelta(days=2)
        book.db.commit()

    def late():
        return [student for student, row in course.rows().items() if row["score"] == "0"]

    course.set('c.Exchange.timezone = "America/New_York"')
    assert late() == ["di"]
    course.labs("grade", LAB)
    course.labs("due", LAB, "2026-12-06 21:00")
    assert late() == ["ann", "di"]
    with course.gradebook() as book:
        assert [book.find_submission(LAB, each).total_seconds_late for each in times] == [82800, 0, 0, 255600]
        book.update_or_create_assignment(LAB, duedate="2026-12-11 00:00:00")
    assert late() == []


def test_work_that_cannot_be_read_gets_an_extension_and_a_score(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.hand_in("ann", bytes(Work())[:999])
    with course.gradebook() as book:
        book.add_student("bo", email="bo@example.org")
    course.graded()
    course.labs("due", LAB, "2026-12-07")
    for student in ("ann", "bo"):
        course.labs("due", LAB, "2026-12-09", "--student", student)
        said = course.labs("score", LAB, student, "compute_cost", "2", ok=False)
        assert "`total`" in said and f"{student}: 9 of 20" in course.labs("score", LAB, student, "total", "9")
        course.hand_in(student, {f"{LAB}.ipynb": Work(solved=False), "timestamp.txt": b"2026-12-09 10:00"})
        assert "it was given 9 in all" in course.graded()[student]["note"]
        assert f"{student}: 2 of 20" in course.labs("score", LAB, student, "compute_cost", "2")


def test_accepting_drops_a_lower_mark_only_where_the_answer_now_passes(course):
    course.hand_in("ann", Work().answer(cost(NO_HALF)).answer("pass", "cost_grid").write(QUESTION, "First."))
    course.graded()
    for name in ("compute_cost", "cost_grid", QUESTION):
        course.labs("score", LAB, "ann", name, "1")
    assert "cannot be -30" in course.labs("score", LAB, "ann", QUESTION, "1", "--extra", "-30", ok=False)
    course.hand_in("ann", Work().answer("pass", "cost_grid").write(QUESTION, "Second."))
    course.graded()
    assert "compute_cost now passes" in course.labs("accept", LAB, "ann")
    row = course.rows()["ann"]
    assert (row["compute_cost"], row["cost_grid"], row[QUESTION], row["note"]) == ("4", "1", "1", "")


def test_an_export_overwrites_nothing_that_we_keep(course):
    course.hand_in("ann", {"ann.ipynb": Work()})
    course.graded()
    kept = ["grading/gradebook.db", "grading/x/../attempts.db", f"grading/submitted/ann/{LAB}/ann.ipynb",
            "grading/cases/new.csv", f"course/{LAB}.py", "nbgrader_config.py"]  # fmt: skip
    before = files_in(course.root)
    for path in kept:
        assert "are kept" in course.labs("export", LAB, "-o", path, ok=False)
    assert "is a folder" in course.labs("export", LAB, "-o", "grading", ok=False)
    assert "are kept" in course.module("nbgrader", "export", "--to", "grading/attempts.db").out
    assert [path for path, content in before.items() if path.read_bytes() != content] == []
    assert not list(course.root.rglob("*.partial"))
    course.labs("export", LAB, "-o", "grading/grades.csv")


@needs_sandbox
def test_an_ascii_locale_reads_every_name(course, monkeypatch):
    course.collect({"José.ipynb": Work()})
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (course.root / "more.zip").write_bytes(zipped({"李.ipynb": Work()}))
    for command in (["grade", LAB, "more.zip"], ["export", LAB, "-o", "x.csv"]):
        ran = course.module("labkit", *command)
        assert ran.code == 0, ran.out
    rows = (course.root / "x.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [row.split(",")[:3] for row in rows] == [["José", "graded", "17"], ["李", "graded", "17"]]
