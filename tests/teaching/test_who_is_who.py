"""Work is tied to a person by a whole key or a whole name. Anything less is offered."""

import csv
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.instructor.lms import system, systems
from labkit.instructor.lms.matcher import Directory
from labkit.instructor.store.attempts import Origin
from labkit.instructor.store.decisions import Person
from tests.support.course import LAB
from tests.support.pretend import Sketch

PEOPLE = [
    ("N0121", "aruiz", "Ana", "Ruiz"), ("101232", "jgarcia", "José", "García"), ("N0123", "lee", "Lee", "Kowalski"),
    ("007", "bng", "Bo", "Ng"), ("008", "bng2", "Bo", "Ng"), ("N0126", "j_doe", "Jo", "Doe"),
]  # fmt: skip
ROSTER = Directory(Person(login, f"{last}, {first}", "", [login, number, f"{login}@example.org"]) for number, login, first, last in PEOPLE)  # fmt: skip
SHEET = "OrgDefinedId,Username,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n" + "".join(
    f"#{number},#{login},{last},{first},,#\n" for number, login, first, last in PEOPLE
)  # fmt: skip
RIGHT, WRONG = Sketch(), Sketch("wrong")


@pytest.mark.parametrize(("text", "person"), [
    ("Jose Garcia", "jgarcia"), ("GARCÍA, José", "jgarcia"), ("garciajose", "jgarcia"), ("Jose_Garcia", "jgarcia"),
    ("aruiz Ana Ruiz", "aruiz"), ("N0121 - Ana Ruiz", "aruiz"), ("Pepe Garcia 101232", "jgarcia"), ("008 Ng", "bng2"),
    ("Bo Ng 007", "bng"), ("lee Lee Kowalski", "lee"), ("lee", "lee"), ("Ruiz, Ana(aruiz)", "aruiz"),
    ("Ruiz_Ana_aruiz_4711", "aruiz"), ("Lab 2_j_doe_2026-12-07", "j_doe"), ("bng2@example.org - essay", "bng2"),
])  # fmt: skip
def test_a_whole_key_or_name_is_one_person(text, person):
    assert ROSTER.named_in(text).people == [person]


@pytest.mark.parametrize(("text", "offers"), [
    ("Maria Jose Garcia", ["jgarcia"]), ("Maria_Jose_Garcia_lab2", ["jgarcia"]), ("Jose Garcia-Lopez", ["jgarcia"]),
    ("Ann Lee", ["lee"]), ("ann_lee", ["lee"]), ("Lee Ann Smith", ["lee"]), ("Ana", ["aruiz"]), ("Bo Ng", ["bng", "bng2"]),
    ("N0999 - Ana Ruiz", ["aruiz"]), ("aruiz - Jose Garcia", ["aruiz", "jgarcia"]), ("aruiz_jgarcia", ["aruiz", "jgarcia"]),
    ("maria.jgarcia@example.org", ["jgarcia"]), ("Zed 007", ["bng"]), ("nobody", []),
])  # fmt: skip
def test_anything_less_is_only_offered(text, offers):
    match = ROSTER.named_in(text)
    assert (match.people, match.offers) == ([], offers)


names = st.lists(
    st.sampled_from(["Ana", "Lee", "Jose", "Garcia", "Bo", "Kim"]), min_size=2, max_size=4, unique=True
)


@given(
    st.lists(names, min_size=1, max_size=5),
    names,
    st.sampled_from(" _"),
    st.sampled_from(["{}", "12 - {}", "{} lab2"]),
)
def test_a_name_is_never_taken_for_another(class_, name, space, pattern):
    roster = Directory(
        Person(str(at), " ".join(each), "", [each[0].lower()]) for at, each in enumerate(class_)
    )
    same = [str(at) for at, each in enumerate(class_) if sorted(each) == sorted(name)]
    assert roster.named_in(pattern.format(space.join(name))).people == (same if len(same) == 1 else [])


@pytest.fixture
def enrolled(pretend):
    (pretend.root / "sheet.csv").write_text(SHEET, "utf-8")
    pretend.labs("roster", "sheet.csv")
    return pretend


def sent(course, column="Username"):
    course.labs("export", LAB, "-o", "filled.csv", "--into", "sheet.csv")
    rows = csv.DictReader((course.root / "filled.csv").read_text("utf-8", "replace").splitlines())
    return {
        row[column].lstrip("#"): float(next(row[key] for key in row if "Grade" in key or "Pts" in key))
        for row in rows
    }


def test_part_of_a_name_is_offered_and_applies_only_once_it_is_joined(enrolled):
    said = enrolled.collect({"31-45 - Maria Jose Garcia - Dec 7, 2026 815 PM/a.ipynb": RIGHT})
    assert "If it is García, José's: labs join 31 jgarcia" in said
    assert sent(enrolled) == {}
    enrolled.labs("join", "31", "jgarcia")
    assert sent(enrolled) == {"jgarcia": 4}
    enrolled.labs("feedback", LAB)
    assert "García, José (31)" in (enrolled.folder("feedback", "31", LAB) / f"{LAB}.html").read_text("utf-8")


def test_joining_a_number_that_is_also_a_classmates_means_the_work(enrolled):
    enrolled.collect({"007-45 - Pepe - Dec 7, 2026 815 PM/a.ipynb": RIGHT})
    enrolled.labs("join", "007", "jgarcia")
    assert sent(enrolled) == {"jgarcia": 4}


@pytest.mark.parametrize("path", [
    "3001-55 - {number} - {first} {last}- 3 October, 2026 11{minute} PM - a.ipynb",
    "3001-55 - {first} {last} {number} - Oct 3, 2026 11{minute} PM/a.ipynb",
    "3001-55_{login}_{first}_{last}_Oct 3, 2026 11{minute} PM/a.ipynb",
    "Lab 2_{login}_poging_2026-12-07-10-{minute}-00_a.ipynb",
    "Abgaben/{last}_{first}_{login}_2026-12-07 10.{minute}/Aufgabe.ipynb",
    "提出 {login} 20261207_10{minute}.ipynb",
    "Inlämning 2026-12-07T10{minute} ({first} {last}).ipynb",
])  # fmt: skip
def test_any_shape_is_placed_by_its_keys_and_put_in_order_by_its_times(enrolled, path):
    def of(person, minute):
        number, login, first, last = PEOPLE[person]
        return path.format(**locals()).replace("3001", f"300{person}")

    enrolled.collect({of(0, 20): WRONG, of(0, 10): RIGHT, of(1, 10): WRONG, of(1, 30): RIGHT})
    assert sent(enrolled) == {"aruiz": 0, "jgarcia": 4}
    assert len(enrolled.rows()) == len(PEOPLE), "and nobody is new"


@pytest.mark.parametrize(
    "path", ["31-45 - Ana Ruiz - {} marraskuuta 2026 21.15/a.ipynb", "aruiz inlevering {}.ipynb"]
)
def test_attempts_that_have_no_order_are_named_and_the_best_counts(enrolled, path):
    said = enrolled.collect({path.format(3): RIGHT, path.format(12): WRONG})
    assert "cannot be put in order, so the best copy among them counts: Ruiz, Ana" in said
    assert sent(enrolled) == {"aruiz": 4}


def test_the_roster_tells_a_students_folder_from_a_folder_of_students(enrolled):
    enrolled.collect(
        {
            "oak/aruiz.ipynb": RIGHT,
            "oak/jgarcia.ipynb": WRONG,
            "bng/alpha.ipynb": RIGHT,
            "bng/beta.ipynb": WRONG,
        }
    )
    assert sent(enrolled) == {"aruiz": 4, "jgarcia": 0, "bng": 4}


def test_blackboards_user_names_are_never_cut_short(pretend):
    heading = "Last Name,First Name,Username,Lab 2 [Total Pts: 20 Score] |12\n"
    (pretend.root / "sheet.csv").write_text(heading + "Doe,Jo,j_doe,\nDoe,Al,doe,\n")
    pretend.labs("roster", "sheet.csv")
    pretend.collect({"Lab_2_j_doe_attempt_2026-12-07-10-00-00_a.ipynb": RIGHT})
    assert sent(pretend) == {"j_doe": 4}
    (pretend.root / "sheet.csv").write_text(heading.replace("Score", "Percentage") + "Doe,Jo,j_doe,\n")
    assert "Primary Display" in pretend.labs("export", LAB, "-o", "x.csv", "--into", "sheet.csv", ok=False)


def test_a_link_or_text_on_canvas_is_unreadable_work(pretend):
    pretend.collect(
        {
            "ruizana_101_7001_a.ipynb": RIGHT,
            "lindbo_102_link.html": "<html>",
            "ngcy_LATE_103_text.html": "<html>",
        }
    )
    assert [row["status"] for row in pretend.rows().values()] == ["graded", "unreadable", "unreadable"]


@pytest.mark.parametrize(("name", "saved_as", "encoding", "grades"), [
    ("Łukasz Wójcik", "Łukasz Wójcik", "cp1250", [4]), ("Łukasz Wójcik", "?ukasz Wójcik", "cp1252", [4]),
    ("Maria Jose Garcia", "Jose Garcia", "utf-8", []),
])  # fmt: skip
def test_a_moodle_number_needs_the_whole_name_in_any_code_page(pretend, name, saved_as, encoding, grades):
    pretend.collect({f"{name}_11_assignsubmission_file_/a.ipynb": RIGHT})
    (pretend.root / "sheet.csv").write_text(
        f"Identifier,Full name,Grade,Maximum Grade\nParticipant 11,{saved_as},,20\n", encoding
    )
    assert list(sent(pretend, "Identifier").values()) == grades


NEW_SYSTEM = """
from labkit.instructor.lms.system import Placed, System

class Slate(System):
    name = "Slate"

    def place(self, listing):
        return [Placed(path, *path.split("~")[1:]) for path in listing.paths if path.startswith("slate~")]

SYSTEM = Slate()
"""


def test_a_new_system_is_one_module(enrolled, tmp_path, monkeypatch):
    (tmp_path / "slate.py").write_text(NEW_SYSTEM)
    monkeypatch.setattr(systems, "__path__", [*systems.__path__, str(tmp_path)])
    system.every_system.cache_clear()
    try:
        assert "from a Slate download" in enrolled.collect({"slate~aruiz~a.ipynb": RIGHT})
        assert sent(enrolled) == {"aruiz": 4}
    finally:
        system.every_system.cache_clear()
        sys.modules.pop(f"{systems.__name__}.slate", None)


def test_a_downloads_number_never_takes_what_was_given_to_the_same_number_on_the_roster(pretend):
    heading = (
        "OrgDefinedId,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n"
    )
    (pretend.root / "sheet.csv").write_text(heading + "#1001,Lee,Ann,,#\n#1002,Ng,Bo,,#\n#1003,Oz,Cy,,#\n")
    pretend.labs("roster", "sheet.csv")
    pretend.labs("pair", LAB, "Ann Lee", "Cy Oz")
    folder = "{}-45 - {} - Dec 7, 2026 815 PM/a.ipynb".format
    pretend.collect({folder(1001, "Bo Ng"): WRONG, folder(7, "Cy Oz"): RIGHT})
    assert sent(pretend, "OrgDefinedId") == {"1001": 4, "1002": 0, "1003": 4}
    pretend.labs("pair", LAB, "Ann Lee", "--undo")
    pretend.labs("score", LAB, "Ann Lee", "total", "9")
    assert sent(pretend, "OrgDefinedId") == {"1001": 9, "1002": 0, "1003": 4}


def test_a_join_that_a_later_roster_reads_as_two_people_is_nobodys(pretend):
    pretend.collect({"101232-45 - Anita - Dec 7, 2026 815 PM/a.ipynb": RIGHT})
    pretend.collect({"N0121.ipynb": WRONG})
    pretend.labs("join", "101232", "N0121")
    (pretend.root / "sheet.csv").write_text(SHEET, "utf-8")
    pretend.labs("roster", "sheet.csv")
    assert sent(pretend) == {}


def test_a_sid_that_a_stranger_typed_on_gradescope_is_only_offered():
    match = system.every_system()["Gradescope"].identify(
        "N0121", Origin("Gradescope", "N0121", "Zed Chen", email="z@else.org"), ROSTER
    )
    assert (match.people, match.offers) == ([], ["aruiz"])
