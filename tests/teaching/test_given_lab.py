"""A class is graded on the lab that it was given."""

import shutil

import pytest

from tests.support.course import FULL, LAB, TestCourse, Work
from tests.support.pretend import Sketch


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The course with other points and a reworded sentence, built."""
    course = TestCourse.copied_to(tmp_path_factory.mktemp("edited"))
    text = course.source(LAB).read_text("utf-8")
    course.source(LAB).write_text(
        text.replace("points=4", "points=2", 1).replace("Which line is best", "Which line is the best"),
        "utf-8",
    )
    course.labs("build", LAB)
    return course


def pull(course, edited):
    shutil.copytree(edited.root, course.root, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "first", [["release", LAB, "-o", "week.zip"], ["gradescope", LAB, "-o", "g.zip"], ["grade", LAB]]
)
def test_an_edit_changes_no_grade_until_it_is_adopted(course, edited, first):
    course.hand_in("ana", Work())
    course.labs(*first)
    pull(course, edited)
    assert f"labs adopt {LAB}" in course.collect({"bo.ipynb": Work()})
    assert f"labs adopt {LAB}" in course.labs("export", "--all", "-o", "term.csv")
    before = course.rows()
    assert [row["score"] for row in before.values()] == [str(FULL)] * 2

    said = course.labs("adopt", LAB)
    for line in (
        "compute_cost is out of 2, and was out of 4",
        "new or edited: 1",
        "ana: compute_cost 4 → 2; now 15",
    ):
        assert line in said
    assert "nothing to adopt" in course.labs("adopt", LAB, ok=False)
    assert "(0 new or changed)" in course.labs("undo", LAB)
    assert course.rows() == before


def test_late_work_and_every_page_need_nothing_of_the_course(course):
    course.labs("release", LAB, "-o", "week.zip")
    for folder in ("course", "solutions", "notebooks"):
        shutil.rmtree(course.root / folder)
    course.collect({"ana.ipynb": Work()})
    for command in ("feedback", "report"):
        course.labs(command, "02")
    assert course.rows()["ana"]["score"] == str(FULL)


def test_a_release_replaces_an_earlier_one_only_until_work_comes(course, edited):
    course.labs("release", LAB, "-o", "week.zip")
    original = TestCourse.copied_to(course.root.with_name("original"))
    pull(course, edited)
    assert "compute_cost is out of 2" in course.labs("release", LAB, "-o", "week.zip")
    course.collect({"ana.ipynb": Work()})
    pull(course, original)
    assert "labs adopt" in course.labs("release", LAB, "-o", "week.zip", "--solutions")
    assert course.graded()["ana"]["max_score"] == "18"


def test_a_trial_that_was_undone_binds_nobody(pretend, edited):
    pretend.collect({"trial.ipynb": Sketch()})
    pretend.labs("undo", LAB)
    pull(pretend, edited)
    pretend.collect({"ana.ipynb": Sketch()})
    assert pretend.rows()["ana"]["max_score"] == "18"
