"""Filling in an instructor's own sheet, however a spreadsheet saved it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.errors import LabsError
from labkit.grading.folders import Origin
from labkit.grading.standing import Standing
from labkit.lms.table import Table
from labkit.reports import export
from labkit.submission.examine import Result
from labkit.submission.lab import Lab
from tests.support.course import LAB, QUESTION, ROOT

SAMPLES = ROOT / "tests" / "samples"
CANVAS, MOODLE = ((SAMPLES / name).read_text(encoding="utf-8-sig") for name in ("canvas.csv", "moodle.csv"))
COST = Lab.for_learner(LAB)


def standing(student, score, lms="", written=0.0, **more):
    result = (
        Result("unreadable", ["cut off"]) if score is None else Result("graded", [], {"compute_cost": {}})
    )
    scores = {} if score is None else {"compute_cost": score, QUESTION: written}
    return Standing(student, result, Origin(lms, student), scores, **more)


@pytest.fixture
def fill(tmp_path):
    def fill(sheet, *standings, column=None, partial=False):
        (tmp_path / "sheet.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        return export.into(COST, list(standings), tmp_path / "sheet.csv", column, partial)

    return fill


def test_the_samples_change_in_one_cell(fill):
    for name, who, before, after in [
        ("canvas.csv", standing("1001", 13.5, "Canvas"), b"9.50,,", b"9.50,13.50,"),
        ("canvas-semicolon.csv", standing("1001", 13.5, "Canvas"), b"9,50;;", b"9,50;13,50;"),
        ("moodle.csv", standing("71", 13.5, "Moodle"), b"grading,,", b"grading,67.50,"),
    ]:
        sheet = (SAMPLES / name).read_bytes()
        assert fill(sheet, who).content == sheet.replace(before, after) != sheet


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "mac_roman", "utf-16"])
@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", "."), (",", ",")])
@pytest.mark.parametrize(("text", "who", "place", "grade"), [
    (CANVAS, standing("1002", 7.0, "Canvas"), (4, 6), "7.00"), (MOODLE, standing("72", 7.0, "Moodle"), (2, 4), "35.00"),
], ids=["canvas", "moodle"])  # fmt: skip
def test_a_sheet_saved_again(fill, text, who, place, grade, separator, decimal, encoding):
    def saved(rows):
        rows = [[cell.replace(".", decimal) if cell[:1].isdigit() else cell for cell in row] for row in rows]
        empty = [""] * len(rows[0])
        csv.writer(out := io.StringIO(), delimiter=separator).writerows(
            [empty, rows[0], [], *rows[1:], empty]
        )
        return out.getvalue().encode(encoding)

    rows = list(csv.reader(io.StringIO(text)))
    filled = fill(saved(rows), who)
    rows[place[0]][place[1]] = grade
    assert filled.content == saved(rows)


def test_nothing_doubtful_becomes_a_number(fill):
    class_ = [
        standing("1001", None, "Canvas"),
        standing("1002", 9.0, "Canvas", written=None),
        standing("1003", 9.0, "Canvas", to_review=[QUESTION]),
        standing("5555", 9.0, "Canvas"),
    ]
    filled = fill(CANVAS, *class_)
    assert filled.content == CANVAS.encode()
    for cause, who in [
        ("unreadable", "1001"),
        ("not yet", "1002"),
        ("changed", "1003"),
        ("not in", "5555"),
        ("no sub", "1099"),
    ]:
        assert [who in str(whom) for what, whom in filled.remarks.items() if cause in what] == [True]
    assert fill(CANVAS, *class_, partial=True).count == 2


def test_an_excused_student_stays_excused_and_a_plain_name_matches_a_login(fill):
    filled = fill(CANVAS, standing("b", 10.0), standing("A", 10.0), column="501")
    assert filled.content.decode() == CANVAS.replace("9.50", "5.00") and "excused" in str(filled.remarks)


def test_moodle_in_another_language_and_above_its_maximum(fill):
    sheet = "ID;Name;E-Mail;Status;Bewertung;Bestwertung\nTeilnehmer/in71;A;a@example.org;;;10,00\n"
    filled = fill(sheet, standing("71", 25.0, "Moodle"))
    assert filled.content.decode() == sheet.replace(";;;", ";;10,00;") and "Capped" in str(filled.remarks)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (CANVAS.replace("Quiz 1", "02-cost resit"), "--column"),
        (CANVAS.replace("02-cost", "Homework"), r"--column.*Homework \(502\)"),
        (CANVAS.replace("02-cost", "Lab 2 quiz"), "--column"),
        (CANVAS.replace("20.00", "0"), "Line 3: the maximum"),
        (CANVAS.replace("20.00", "1.500"), "thousands"),
        (CANVAS.replace("Points Possible", ""), "Points Possible"),
        ("name,mark\nann,3\n", "neither"),
        ("", "neither"),
        (b"PK\x03\x04...", "workbook"),
    ],
)
def test_a_sheet_that_cannot_be_understood_says_why(fill, sheet, cause):
    with pytest.raises(LabsError, match=cause):
        fill(sheet, standing("1001", 1.0, "Canvas"))


def test_other_headings_and_orders(fill):
    assert fill(CANVAS.replace("02-cost", "Lab 2"), standing("1001", 1.0, "Canvas")).heading == "Lab 2 (502)"
    sheet = (
        "Maximum Grade,Grade,Full name,Identifier\n(points),(points),(text),(text)\n50.00,,A,Participant 71\n"
    )
    assert fill(sheet, standing("71", 10.0, "Moodle")).content.decode() == sheet.replace(",,A", ",25.00,A")


def test_a_formula_stays_text():
    risky = standing("=SUM(A1)", None)
    risky.result.notes = ["@cmd.ipynb: cut off"]
    row = list(csv.reader(io.StringIO(export.plain(COST, [risky]).decode())))[1]
    assert (row[0], row[2], row[4]) == ("'=SUM(A1)", "", "'@cmd.ipynb: cut off")


cells = st.text(st.sampled_from('ab é李,;"\n\r\t=1'), max_size=6)


@given(
    st.lists(st.lists(cells, min_size=8, max_size=8), min_size=1, max_size=4), st.sampled_from(",;\t"), cells
)
def test_setting_a_cell_changes_no_other(tmp_path_factory, rows, separator, value):
    rows = [[f"heading {n}" for n in range(8)], *rows]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    (path := tmp_path_factory.getbasetemp() / "table.csv").write_bytes(text.getvalue().encode())
    table = Table(path)
    assert table.dump() == path.read_bytes()
    table.set(table.rows[-1], 3, value)
    rows[-1][3] = value
    assert list(csv.reader(io.StringIO(table.dump().decode(), newline=""), delimiter=separator)) == rows
