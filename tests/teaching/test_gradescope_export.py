"""Gradescope's export zip, in the form that other parsers describe."""

import shutil
from itertools import permutations

import pytest

from labkit.common.errors import LabsError
from tests.support.course import FULL, LAB, NO_HALF, Work, cost, zipped
from tests.teaching.test_downloads import collect_from, lab

ANA, BO, CY = (
    ("Ana Å", "'007'", "a@example.org"),
    ("Bo", "", "B@example.org"),
    ("Cy", "1001", "c@example.org"),
)
MONDAY, FRIDAY = "2026-12-07 12:00:00.123456000 -08:00", "2026-12-11 20:00:00.000000000 Z"


def export(*submissions):
    files, entries = {}, []
    for number, people, time, work in submissions:
        files[f"assignment_5_export/submission_{number}/{LAB}.ipynb"] = work
        submitters = "".join(f"  - :name: {n}\n    :sid: {sid}\n    :email: {e}\n" for n, sid, e in people)
        entries.append(
            f"submission_{number}:\n  :submitters:{'' if people else ' []'}\n{submitters}  :created_at: {time}\n"
            "  :score: 4.0\n  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess\n"
            "    output: |\n      Running\n      ...\n  :history: []\n"
        )
    return files | {"assignment_5_export/submission_metadata.yml": "---\n" + "...\n".join(entries)}


def collect(course, files):
    (course.root / "export.zip").write_bytes(zipped(files))
    return collect_from(course, course.root / "export.zip")


def test_a_group_is_graded_on_gradescopes_time_and_reaches_its_rows(course):
    course.set('c.Exchange.timezone = "Europe/Paris"\nc.LateSubmissionPlugin.penalty_method = "zero"')
    course.labs("due", LAB, "2026-12-07 21:01")
    files = export((1, [ANA, BO], MONDAY, Work().answer(cost(NO_HALF))), (2, [CY], FRIDAY, Work()), (3, [], MONDAY, Work()))  # fmt: skip
    said = course.collect(files)
    assert "3 students from a Gradescope download" in said
    assert said.count("Not placed") == 1 and "submission_3/" in said
    scores = {student: float(row["score"]) for student, row in course.rows().items()}
    assert scores == {"007": FULL - 4, "b@example.org": FULL - 4, "1001": 0}

    (course.root / "sheet.csv").write_text(
        f"Student,ID,SIS User ID,SIS Login ID,{LAB} (5)\nPoints Possible,,,,20\n"
        "A,1,007,a,\nB,2,008,b@example.org,\nNot Cy,1001,009,d,\n"
    )
    course.labs("export", LAB, "-o", "filled.csv", "--into", "sheet.csv")
    filled = (course.root / "filled.csv").read_text().splitlines()[2:]
    assert filled == ["A,1,007,a,13.00", "B,2,008,b@example.org,13.00"]


def test_exports_give_the_same_work_in_any_order(course):
    exports = [
        export((1, [ANA, BO], MONDAY, lab("together"))),
        export((1, [ANA], MONDAY, lab("together")), (2, [("Bo", "'008'", BO[2])], FRIDAY, lab("alone"))),
        export((3, [ANA], "2026-12-07 19:59:00 Z", lab("earlier"))),
    ]
    for order in permutations(exports):
        shutil.rmtree(course.grading, ignore_errors=True)
        for files in order:
            collect(course, files)
        with course.opened() as opened:
            counts = [
                (student.origin.name, *opened.store.files(student.entries[-1].attempt.files).values())
                for student in opened.record.students.values()
            ]
        assert counts == [("Ana Å", lab("together").encode()), ("Bo", lab("alone").encode())]


def test_two_people_who_typed_one_sid_stay_two(course):
    one, other, third = ((1 + n, [(name, "'0'", f"{name}@example.org")], MONDAY, lab(name)) for n, name in enumerate("abc"))  # fmt: skip
    assert collect(course, export(third)).students == ["0"]
    assert collect(course, export(one)).students == ["a@example.org"]
    assert collect(course, export(one, other, third)).students == ["a@example.org", "b@example.org", "0"]


@pytest.mark.parametrize(("metadata", "cause"), [
    ("submission_1: [unclosed", "is damaged"), ("- submission_1", "does not list submitters"),
    ("submission_1:\n  :submitters:\n  - :sid: '1'\n  :created_at: soon", "no time that can be read"),
])  # fmt: skip
def test_metadata_that_cannot_be_read_says_why(course, metadata, cause):
    with pytest.raises(LabsError, match=cause):
        collect(course, {"submission_1/l.ipynb": lab("a"), "submission_metadata.yml": metadata})
