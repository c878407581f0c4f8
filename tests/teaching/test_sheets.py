"""Filling in an instructor's own sheet, however a spreadsheet saved it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.common.errors import LabsError
from labkit.instructor.lms.table import Table
from labkit.instructor.reports import export
from labkit.instructor.scoring.marks import Priced
from labkit.instructor.scoring.standing import Wait
from labkit.instructor.store.decisions import Concern, WaitKey
from tests.support.course import QUESTION, ROOT
from tests.support.sheets import COST, fill_in, standing

SAMPLES = ROOT / "tests" / "samples"
CANVAS, MOODLE = ((SAMPLES / name).read_text(encoding="utf-8-sig") for name in ("canvas.csv", "moodle.csv"))
TEAMS = """Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade
Participant 7,Student A,a@example.org,Submitted,Red_team,,20.00
Participant 8,Student B,b@example.org,Submitted,Blue,,20.00
Participant 9,Student C,c@example.org,Submitted,Blue,,20.00
Participant 10,Student D,d@example.org,Submitted,Default group,,20.00
"""


def grades(filled):
    """The filled sheet's rows, as {id: grade}."""
    return {place.number: place.row[filled.sheet.column] for place in filled.sheet.places
            if place.row[filled.sheet.column] and place.row[0].encode() in filled.content}  # fmt: skip


@pytest.fixture
def fill(tmp_path):
    def fill(sheet, *standings, column=None, partial=False):
        return fill_in(tmp_path / "sheet.csv", sheet, standings, column, partial)

    return fill


def test_a_filled_sheet_holds_nothing_but_our_grades(fill):
    assert fill(CANVAS, standing("1001", 13.5, "Canvas")).content.decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,02-cost (502)",
        "    Points Possible,,,,,20.00",
        '"A, Student",1001,000123,a,ML 101,13.50',
    ]
    semicolons = fill(
        (SAMPLES / "canvas-semicolon.csv").read_bytes(), standing("1001", 13.5, "Canvas")
    ).content
    assert semicolons.startswith(b"\xef\xbb\xbf") and semicolons.splitlines()[2:] == [
        b"A, Student;1001;000123;a;ML 101;13,50"
    ]
    header, row, _ = MOODLE.splitlines()
    filled = fill(MOODLE, standing("71", 13.5, "Moodle", name="Student A"))
    assert filled.content.decode().splitlines() == [
        header,
        row.replace("grading,,", "grading,67.50,") + "<p>02-cost: 13.5 out of 20.</p>",
    ]


@pytest.mark.parametrize(
    "sheet", [TEAMS, TEAMS.replace(TEAMS.partition("\n")[0], "ID,Name,E-Mail,Stand,Gruppe,Note,Bestnote")]
)
def test_a_moodle_teams_grade_goes_to_its_members_and_not_to_its_number(fill, sheet):
    teams = [
        ("8", 11.0, "Red team"),
        ("7", 12.0, "Blue"),
        ("Default group", 13.0, "Default group"),
        ("9", 1.0, "Gone"),
    ]
    filled = fill(sheet, *(standing(number, score, "Moodle", name=name) for number, score, name in teams))
    assert grades(filled) == {"7": "11.00", "8": "12.00", "9": "12.00", "10": "13.00"}
    assert grades(fill(TEAMS, standing("9", 5.0, "Moodle", name="Blue-Student C"))) == {"9": "5.00"}


def test_a_moodle_number_with_another_name_is_not_trusted(fill):
    assert grades(fill(MOODLE, standing("71", 9.0, "Moodle", name="Blue"))) == {}
    assert grades(fill(MOODLE, standing("71", 9.0, "Moodle", name="Participant"))) == {"71": "45.00"}
    assert grades(fill(MOODLE, standing("72", 9.0, "Moodle", name="Be Student"))) == {"72": "45.00"}


def test_a_canvas_groups_older_attempt_is_not_sent_under_another_member(fill):
    older, newer = (
        standing(who, 9.0, "Canvas", name="blue", attachment=n) for who, n in [("1001", 5), ("1003", 6)]
    )
    assert grades(fill(CANVAS, newer, older)) == {"1003": "9.00"}


def test_replacing_a_different_grade_is_said(fill):
    assert "9.50 with 5" in str(fill(CANVAS, standing("1001", 10.0, "Canvas"), column="501").remarks)
    assert "Replaces" not in str(fill(CANVAS, standing("1001", 19.0, "Canvas"), column="501").remarks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "mac_roman", "utf-16"])
@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", "."), (",", ",")])
@pytest.mark.parametrize(("text", "who", "place", "grade"), [
    (CANVAS, standing("1002", 7.0, "Canvas"), (4, 6), "7.00"), (MOODLE, standing("72", 7.0, "Moodle", name="Student Bé"), (2, 4), "35.00"),
], ids=["canvas", "moodle"])  # fmt: skip
def test_a_sheet_saved_again(fill, text, who, place, grade, separator, decimal, encoding):
    def saved(rows, padded=True):
        rows = [[cell.replace(".", decimal) if cell[:1].isdigit() else cell for cell in row] for row in rows]
        empty = [""] * len(rows[0])
        csv.writer(out := io.StringIO(), delimiter=separator).writerows(
            [empty, rows[0], [], *rows[1:], empty] if padded else rows
        )
        return out.getvalue().encode(encoding)

    rows = list(csv.reader(io.StringIO(text)))
    filled = fill(saved(rows), who)
    rows[place[0]][place[1]] = grade
    kept = [rows[0], rows[place[0]]]
    if text is CANVAS:
        kept = [[*row[:5], row[6]] for row in (rows[0], rows[2], rows[place[0]])]
    else:
        kept[1][-1] = f"<p>02-cost: {who.score:g} out of 20.</p>"
    assert filled.content == saved(kept, padded=False)


def test_nothing_doubtful_becomes_a_number(fill):
    class_ = [
        standing("1001", None, "Canvas"),
        standing("1002", 9.0, "Canvas", written=None),
        standing("1003", 9.0, "Canvas", marks={QUESTION: Priced(is_stale=True)}),
        standing("5555", 9.0, "Canvas"),
        standing(
            "1099",
            9.0,
            "Canvas",
            waits=[Wait("it needs numexpr", WaitKey(Concern.DOUBT, ""), has_score=False)],
        ),
    ]
    filled = fill(CANVAS, *class_)
    assert grades(filled) == {}
    for cause, who in [
        ("unreadable", "1001"),
        ("not yet", "1002"),
        ("changed", "1003"),
        ("not in", "5555"),
        ("waits for you", "1099"),
    ]:
        assert [who in str(whom) for what, whom in filled.remarks.items() if cause in what] == [True]
    assert fill(CANVAS, *class_, partial=True).count == 3


def test_an_excused_student_stays_excused_and_a_plain_name_matches_a_login(fill):
    filled = fill(CANVAS, standing("b", 10.0), standing("A", 10.0), column="501")
    assert grades(filled) == {"1001": "5.00"} and "excused" in str(filled.remarks)


def test_moodle_in_another_language_and_above_its_maximum(fill):
    sheet = "ID;Name;E-Mail;Status;Bewertung;Bestwertung\nTeilnehmer/in71;A;a@example.org;;;10,00\n"
    filled = fill(sheet, standing("71", 25.0, "Moodle", name="A"))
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
    assert (
        fill(CANVAS.replace("02-cost", "Lab 2"), standing("1001", 1.0, "Canvas")).sheet.heading
        == "Lab 2 (502)"
    )
    sheet = (
        "Maximum Grade,Grade,Full name,Identifier\n(points),(points),(text),(text)\n50.00,,A,Participant 71\n"
    )
    assert fill(sheet, standing("71", 10.0, "Moodle", name="A")).content.decode() == sheet.replace(
        ",,A", ",25.00,A"
    ).replace("(points),(points),(text),(text)\n", "")


def test_a_formula_stays_text():
    risky = standing("=SUM(A1)", None)
    risky.result.notes[:] = ["@cmd.ipynb: cut off"]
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
    assert table.dump(table.rows, range(8)) == path.read_bytes()
    table.set(table.rows[-1], 3, value)
    rows[-1][3] = value
    assert (
        list(
            csv.reader(
                io.StringIO(table.dump(table.rows, range(8)).decode(), newline=""), delimiter=separator
            )
        )
        == rows
    )
