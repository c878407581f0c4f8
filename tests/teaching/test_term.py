"""A term: who is who across labs, pairs, dropped exercises, and sheets of other systems."""

import csv

import pytest

from labkit.common.errors import LabsError
from labkit.grader import bundle
from labkit.instructor.store.attempts import Origin
from tests.support.course import FULL, LAB, NO_HALF, QUESTION, Work, cost
from tests.support.sheets import fill_in, standing

FIRST = "01-model"
CANVAS = "Student,ID,SIS Login ID,02-cost (5)\nPoints Possible,,,20\n" + "".join(
    f'"{name.title()}, X",{number},{name},\n' for number, name in enumerate(["ann", "bo", "cy", "di"], 11)
)


def term(course, *options):
    course.labs("export", "--all", "-o", "term.csv", *options)
    rows = csv.DictReader((course.root / "term.csv").read_text("utf-8-sig").splitlines())
    return {row["student"]: (row.get(FIRST), row[LAB], row["total"]) for row in rows}


def worksheet(course, name, *rows):
    lines = [
        f"Participant {number},{who},{mail}@example.org,Submitted,{team},,20"
        for number, who, mail, team in rows
    ]
    text = "\n".join(["Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade", *lines])
    (course.root / name).write_text(text)
    return name


def test_one_person_is_one_row_although_moodles_numbers_change(course):
    folder = "{}_{}_assignsubmission_file/lab.ipynb".format
    course.collect(
        {folder("Team 1.1", 71): Work(FIRST), folder("Team 11", 72): Work(FIRST, solved=False)}, lab=FIRST
    )
    course.collect(
        {
            folder("Ann Lee", 81): Work().answer(cost(NO_HALF)),
            folder("Ann Lee", 82): Work(),
            folder("Bo Ng", 83): Work().write(QUESTION, "Because."),
        }
    )
    assert f"{LAB}/Ann Lee (81)" in term(course), "with no roster, a namesake is nobody's guess"
    people = [("Ann Lee", "ann1"), ("Ann Lee", "ann2"), ("Bo Ng", "bo"), ("Cy Oz", "cy")]
    teams = zip([82, 81, 71, 72], people, ["Team 1.1", "Team 11", "Team 1.1", ""], strict=True)
    course.labs("roster", worksheet(course, "1.csv", *[(n, *who, team) for n, who, team in teams]), FIRST)
    course.labs(
        "roster", worksheet(course, "2.csv", *[(n, *who, "") for n, who in enumerate(people, 81)]), LAB
    )
    full = sum(record.points for record in bundle.shipped(FIRST).lab.records.values())
    assert term(course) == {
        "ann1@example.org": (f"{full}", f"{FULL - 4}", f"{full + FULL - 4}"),
        "ann2@example.org": ("0", f"{FULL}", f"{FULL}"),
        "bo@example.org": (f"{full}", f"unmarked ({FULL} so far)", f"not final ({full + FULL} so far)"),
        "cy@example.org": ("missing", "missing", "0"),
    }
    assert "roster" in course.labs("due", LAB, "2026-12-09", "--student", "Ann Lee", ok=False)


def test_joined_ids_pairs_and_a_dropped_exercise_reach_every_sheet(course):
    def filled():
        course.labs("export", LAB, "-o", "filled.csv", "--into", "sheet.csv")
        return {
            row[1]: row[3]
            for row in list(csv.reader((course.root / "filled.csv").read_text().splitlines()))[2:]
        }

    (course.root / "sheet.csv").write_text(CANVAS)
    course.labs("roster", "sheet.csv")
    course.labs("pair", LAB, "bo", "ann")
    course.collect({"annx_11_901_lab.ipynb": Work().answer(cost(NO_HALF))})
    course.collect({"cyril.ipynb": Work()})
    assert filled() == {"11": "13.00", "12": "13.00"} and "cyril" in term(course)
    assert "nobody's id" in course.labs("join", "cy", "cyrill", ok=False)
    course.labs("join", "cy", "cyril")
    course.labs("score", LAB, "bo", "compute_cost", "2")
    assert filled() == {"11": "15.00", "12": "15.00", "13": "17.00"}
    assert {who: row[1] for who, row in term(course).items()} == {
        "11": "15",
        "12": "15",
        "13": "17",
        "14": "missing",
    }

    assert "now out of 16" in course.labs("drop", LAB, "compute_cost")
    assert "(0 new or changed)" in course.labs("grade", LAB) and "compute_cost" not in course.rows()["11"]
    assert filled() == dict.fromkeys(["11", "12", "13"], "16.25")
    for words in (["drop", LAB, "compute_cost"], ["pair", LAB, "ann"], ["join", "cyril"]):
        course.labs(*words, "--undo")
    assert filled() == {"11": "15.00"}


def test_a_join_beats_somebody_elses_login_and_a_namesake_is_never_guessed(course):
    (course.root / "all.csv").write_text(BRIGHTSPACE)
    (course.root / "section.csv").write_text(BRIGHTSPACE.rpartition("#009")[0])
    course.labs("roster", "all.csv")
    course.collect({"7-42 - Bo Ng - Dec 9, 2026 933 PM/lab.ipynb": Work()})

    def filled(sheet):
        course.labs("export", LAB, "-o", "filled.csv", "--into", sheet)
        return [row.split(",")[1] for row in (course.root / "filled.csv").read_text().splitlines()[1:]]

    assert filled("section.csv") == []
    course.labs("join", "7", "bng2")
    assert (filled("section.csv"), filled("all.csv")) == ([], ["#bng2"])
    course.labs("remove", LAB, "bng2")
    course.collect({"alee.ipynb": Work()})
    course.labs("join", f"{LAB}/alee", "bng")
    assert filled("all.csv") == ["#bng"]


def test_a_pair_has_its_readable_work_and_its_longest_extension(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    name = "Week 2_{}_attempt_2026-12-08-10-00-00_lab.ipynb".format
    course.collect({name("ann"): b"{", name("bo"): Work(), name("cy"): Work(solved=False)})
    course.labs("due", LAB, "2026-12-07")
    course.labs("pair", LAB, "ann", "bo", "cy")
    course.labs("due", LAB, "2026-12-09", "--student", "ann")
    course.labs("due", LAB, "2026-12-08 09:00", "--student", "bo")
    course.labs("remove", LAB, "cy")
    assert {who: row["score"] for who, row in course.rows().items()} == {"ann": str(FULL), "bo": str(FULL)}


def test_an_extension_comes_before_any_work_and_a_misspelt_one_is_named(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.labs("due", LAB, "2026-12-07")
    for name in ("Ann Lee", "Bo Nq"):
        assert "check the spelling" in course.labs("due", LAB, "2026-12-10", "--student", name)
    folder = "{}-42 - {} - Dec 9, 2026 933 PM/lab.ipynb".format
    assert "extensions: Bo Nq" in course.collect({folder(7, "Ann Lee"): Work(), folder(8, "Bo Ng"): Work()})
    assert {who: row["score"] for who, row in course.rows().items()} == {"7": str(FULL), "8": "0"}


BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
Lab 2 Points Grade <Numeric MaxPoints:10 Weight:5 Category:Labs CategoryWeight:30>,End-of-Line Indicator
#007,#alee,Lee,Ann,4,,#
#008,#bng,Ng,Bo,3,,#
#009,#bng2,Ng,Bo,3,,#
"""
BLACKBOARD = [
    [
        "Last Name",
        "First Name",
        "Username",
        "Student ID",
        "Quiz [Total Pts: 5] |11",
        "Lab 2 [Total Pts: 40 Score] |12",
    ],
    ["Lée", "Ann", "a_lee", "007", "4", "Needs Grading"],
    ["Ng", "Bo", "bng", "008", "3", ""],
]


def fill(tmp_path, content, *origins):
    standings = [standing(each.lms_id, 15.0, each.lms, name=each.name) for each in origins]
    return fill_in(tmp_path / "sheet.xls", content, standings)


@pytest.mark.parametrize("who", ["Ann Lee", "alee Ann Lee", "007 Lee"])
def test_a_brightspace_sheet_is_filled_by_name_and_never_by_a_guess(tmp_path, who):
    filled = fill(
        tmp_path, BRIGHTSPACE.encode(), Origin("Brightspace", "008", who), Origin("Brightspace", "2", "Bo Ng")
    )
    heading, row = filled.content.decode().splitlines()
    assert "Quiz" not in heading and heading.endswith("30>,End-of-Line Indicator")
    assert row == "#007,#alee,Lee,Ann,7.50,#" and "perhaps Ng, Bo (bng) or Ng, Bo (bng2)" in str(
        filled.remarks
    )


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-16"), (",", "utf-8-sig")])
def test_a_blackboard_sheet_keeps_its_dialect(tmp_path, separator, encoding):
    def saved(rows):
        return "".join(separator.join(f'"{cell}"' for cell in row) + "\r\n" for row in rows).encode(encoding)

    filled = fill(tmp_path, saved(BLACKBOARD), Origin("Blackboard", "A_Lee"))
    assert filled.content == saved([[*BLACKBOARD[0][:4], BLACKBOARD[0][5]], [*BLACKBOARD[1][:4], "30.00"]])
    assert "Replaces a different grade" not in filled.remarks
    with pytest.raises(LabsError, match="no maximum"):
        fill(tmp_path, saved([[*BLACKBOARD[0][:4], "Lab 2 [Total Pts: up to 9] |3"], BLACKBOARD[1]]))
