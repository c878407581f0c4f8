"""A mixed class of 30, from each system's download to exact scores."""

import csv
import io
import zipfile

import pytest

from labkit.grader import bundle
from labkit.instructor import sample
from tests.support.course import LAB, QUESTION

IDS = {
    "canvas": lambda student: str(1000 + student.number),
    "moodle": lambda student: student.name,
    "blackboard": lambda student: student.login,
    "brightspace": lambda student: str(1000 + student.number),
    "plain": lambda student: student.login,
}


@pytest.mark.parametrize("lms", IDS)
def test_a_week(course, lms):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.labs("release", LAB, "-o", "week.zip")
    course.labs("sample", LAB, "-o", "class", "--lms", lms)
    with zipfile.ZipFile(course.root / "class/download.zip", "a") as archive:
        archive.writestr("notes.html", "a stray file")
        archive.writestr("__MACOSX/._index.html", "litter")
    course.labs("due", LAB, sample.DUE)
    said = course.labs("grade", LAB, "class/download.zip")
    assert said.count("Not placed") == 1 and "notes.html" in said and "of 30 students" in said
    assert lms == "plain" or lms in said.lower()

    points, expected, mistakes = bundle.shipped(LAB).lab.points, {}, []
    students, rows = list(sample.students(course, LAB, 30)), course.rows()
    held_back = course.labs("export", LAB, "-o", "early.csv", "--into", "class/sheet.csv")
    assert "not yet marked" in held_back
    assert (rows[IDS[lms](students[0])]["status"] == "waiting") == (lms == "moodle"), (
        "until the sheet gives times"
    )
    rows = course.rows()
    for student in students:
        row, late = rows[IDS[lms](student)], student.time > sample.DUE
        if student.trouble == "cut off":
            assert (row["status"], row["score"]) == ("unreadable", "")
            continue
        score = sum(points[name] for name, wrote in student.wrote.items() if wrote == "right")
        mistakes += [pair for pair in student.wrote.items() if pair[1] not in ("right", "nothing")]
        if b"In short" in student.content:
            assert row[QUESTION] == ""
            course.mark(row["student"], QUESTION, 2.5, "Nearly: mind $\\sum x$.")
            score += 2.5
        assert ("late by" in row["note"] or "late, says" in row["note"]) == (late and lms != "plain")
        assert ("no late penalty applies" in row["note"]) == (lms == "plain")
        expected[student.number] = 0 if late and lms != "plain" else score
    assert len(set(expected.values())) > 8, "a mixed class"
    rows = course.rows()
    assert {s.number: float(rows[IDS[lms](s)]["score"]) for s in students if s.number in expected} == expected

    said = course.labs("export", LAB, "-o", "filled.csv", "--into", "class/sheet.csv")
    assert "unreadable" in said and "no submission: " in said and "031" in said
    before, after = (
        list(csv.reader(io.StringIO((course.root / name).read_text())))
        for name in ("class/sheet.csv", "filled.csv")
    )
    first, scale = (1, 5) if lms == "moodle" else (2, 0.5)
    for number, score in expected.items():
        before[first + number - 1][4] = f"{score * scale:.2f}"
    assert after == before[:first] + [before[first + number - 1] for number in expected]

    assert "Wrote 30 pages" in course.labs("feedback", LAB)
    course.labs("report", LAB)
    exercise, name = commonest = max(sorted(set(mistakes)), key=mistakes.count)
    (mistake,) = (m for m in bundle.shipped(LAB).lab.records[exercise].mistakes if m.name == name)
    report = (course.grading / "reports" / f"{LAB}.html").read_text(encoding="utf-8")
    assert f"{mistakes.count(commonest)} students · <code>{exercise}</code>: {mistake.says[:12]}" in report
    student = next(s for s in students if s.wrote[exercise] == name and s.number in expected)
    page = (course.folder("feedback", IDS[lms](student), LAB) / f"{LAB}.html").read_text(encoding="utf-8")
    assert mistake.says[:12] in page and f"{expected[student.number]:g} out of 20" in page
