"""No readable work ends as a final 0 because of other, emptier work. These use the real grader."""

import re
import urllib.request
from contextlib import closing

from tests.support.course import FULL, LAB, NO_HALF, QUESTION, Work, cost
from tests.support.marking import Marker, Server, session
from tests.teaching.test_marking import status_of

WORDS = "Squares chase the typos, so I would take the absolute cost. Squares suit data that can be trusted."


def attempt(student, minute, file="a.ipynb"):
    return f"Lab 2_{student}_attempt_2026-12-07-10-{minute:02}-00_{file}"


def test_later_work_that_is_emptier_hides_nothing(course):
    course.collect(
        {attempt(student, 0): Work() for student in ("ana", "bo", "cy")}
        | {attempt("di", 0): Work().write(QUESTION, WORDS)}
    )
    course.collect({
        attempt("ana", 5): Work(solved=False), attempt("bo", 5): Work(solved=False).write(QUESTION, WORDS),
        attempt("cy", 5, "answer.pdf"): b"%PDF-1.4", attempt("di", 5): Work(),
    })  # fmt: skip
    found = {student: (row["status"], row["score"], row[QUESTION]) for student, row in course.rows().items()}
    assert found == {
        "ana": ("graded", "17", "0"),
        "bo": ("waiting", "", ""),
        "cy": ("graded", "17", ""),
        "di": ("graded", "17", ""),
    }
    with session(course) as opened:
        assert "Squares chase the typos" in Marker(opened).open("di").html
    course.labs("choose", LAB, "bo", "1")
    assert course.rows()["bo"]["score"] == str(FULL)


def test_a_marker_can_download_the_pdf_and_nothing_else(course):
    course.collect({attempt("ana", 0): Work(), attempt("ana", 5, "Ana Ruiz.pdf"): b"%PDF-1.4 mine"})
    with closing(Server(course, "--marker", "kim")) as server:
        link = server.links["kim"]
        page = status_of(link, {"tab": "a"})[1]
        assert "Ruiz" not in page
        path = re.search(r"files/\w+/0", page)[0]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link + path) as response:
            assert response.read() == b"%PDF-1.4 mine"
            assert response.headers["Content-Disposition"] == 'attachment; filename="answer.pdf"'
        assert status_of(link + path[:-1] + "1")[0] == 404
        assert status_of(f"http://127.0.0.1:{server.port}/{'0' * 32}/{path}")[0] == 403


def test_a_pair_gets_its_best_work_and_one_answer_is_marked_once(course):
    course.labs("pair", LAB, "ana", "bo", "cy", "di")
    wrong = Work().answer(cost(NO_HALF)).write(QUESTION, WORDS)
    course.collect(
        {
            "ana.ipynb": Work(solved=False),
            "bo.ipynb": wrong,
            "cy.ipynb": Work().write(QUESTION, WORDS),
            "di.ipynb": b"{",
        }
    )
    with session(course) as opened:
        assert not Marker(opened).open("bo").press(2)
    assert [(row["score"], row[QUESTION]) for row in course.rows().values()] == [(str(FULL + 2), "2")] * 4


def test_a_mark_is_questioned_exactly_when_its_answer_has_changed(course):
    def questioned(work):
        course.collect({"ana.ipynb": work})
        return "".join(re.findall("look again at (.*)", course.rows()["ana"]["note"]))

    def slip(code=NO_HALF):
        return Work().answer(cost(code))

    questioned(slip().write(QUESTION, WORDS))
    for part in (QUESTION, "compute_cost"):
        course.labs("score", LAB, "ana", part, "2")
    assert questioned(slip(NO_HALF + "\n# tidied").add("x = 1").write(QUESTION, WORDS + "\n")) == ""
    course.labs("drop", LAB, QUESTION)
    assert questioned(slip("return 7.0").write(QUESTION, "I ran out of time.")) == "compute_cost"
    course.labs("drop", LAB, QUESTION, "--undo")
    assert questioned(slip().write(QUESTION, "I ran out of time.")) == QUESTION
    assert questioned(slip().add("y = 2").write(QUESTION, WORDS)) == ""


def test_a_pairs_grade_is_not_final_while_the_weaker_work_may_be_the_better(course):
    course.labs("pair", LAB, "ana", "bo")
    course.collect(
        {
            attempt("ana", 0): Work().answer(cost("return 1")),
            attempt("bo", 0): Work().answer("pass", "lowest_point"),
        }
    )
    course.collect({attempt("ana", 5): b'{"cells": ['})
    assert course.rows()["bo"]["status"] == "waiting"
    course.labs("score", LAB, "ana", "compute_cost", "0")
    course.collect({attempt("ana", 9): Work()})
    assert "look again at compute_cost" in course.rows()["bo"]["note"]
