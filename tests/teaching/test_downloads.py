"""Whose file is whose, and what a hostile or untidy download cannot do."""

import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.errors import LabsError
from labkit.grading import folders
from labkit.lms import collect, names
from tests.support.course import LAB


def collected(course, files):
    with zipfile.ZipFile(path := course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    report = collect.collect(course, LAB, path)
    return report, {student: folders.load(course, student, LAB) for student in folders.students(course, LAB)}


def contents(found):
    return {student: sorted(submission.files.values()) for student, submission in found.items()}


@pytest.mark.parametrize(
    ("lms", "files", "wanted"),
    [
        (
            "Canvas",
            {
                "de_la_cruzjosé_LATE_11_501_lab_1_2.ipynb": "a",
                "李_12_502_lab-1.ipynb": "b",
                "LATE_anon_x7Z_503_l.ipynb": "c",
            },
            {"11": [b"a"], "12": [b"b"], "x7Z": [b"c"]},
        ),
        (
            "Moodle",
            {
                "week/A_B C_7_assignsubmission_file_/lab.ipynb": "a",
                "week/Bé_8_assignsubmission_file_lab.ipynb": "b",
                "week/Bé_9_assignsubmission_file/lab.ipynb": "c",
            },
            {"A_B C": [b"a"], "Bé (8)": [b"b"], "Bé (9)": [b"c"]},
        ),
        (
            "Blackboard",
            {
                "Lab_2_j_doe_attempt_2026-12-07-09-00-00_lab.ipynb": "old",
                "Lab_2_j_doe_attempt_2026-12-07-21-05-00_lab.ipynb": "new",
                "Lab_2_j_doe_attempt_2026-12-07-21-05-00.txt": "Name: J Doe (j_doe)\r\nAssignment: Lab_2",
                "Lab_2_j_roe_attempt_2026-12-07-21-05-00_lab.ipynb": "b",
            },
            {"j_doe": [b"new"], "j_roe": [b"b"]},
        ),
        (
            "Brightspace",
            {
                "31-9 - A-B C - Dec 7, 2026 105 PM/lab.ipynb": "old",
                "31-9 - A-B C - Dec 7, 2026 905 PM/lab.ipynb": "new",
                "32-9 - D - Dec 7, 2026 1205 AM - lab - copy.ipynb": "b",
            },
            {"31": [b"new"], "32": [b"b"]},
        ),
        (
            "",
            {"ann_2026_12_l.ipynb": "a", "bo_2026_12_l.ipynb": "b"},
            {"ann_2026_12_l": [b"a"], "bo_2026_12_l": [b"b"]},
        ),
        (
            "",
            {
                "class/ann.ipynb": "a",
                "class/bo/x.ipynb": "b",
                "class/bo/.ipynb_checkpoints/x.ipynb": "no",
                "class/._a": "no",
            },
            {"ann": [b"a"], "bo": [b"b"]},
        ),
        ("", {f"ann/{LAB}.ipynb": "a", "ann/copy.ipynb": "b"}, {"ann": [b"a", b"b"]}),
        ("", {"ann\\x.ipynb": "a", "Jose\u0301\\x.ipynb": "b"}, {"ann": [b"a"], "José": [b"b"]}),
    ],
)
def test_each_system_is_recognised(course, lms, files, wanted):
    report, found = collected(course, files)
    assert (report.lms, report.unplaced, contents(found)) == (lms, {}, wanted)


def test_times_are_on_the_courses_clock_and_an_older_download_replaces_nothing(course):
    course.set('c.Exchange.timezone = "Europe/Paris"')
    _, found = collected(course, {"31-9 - A - Dec 7, 2026 105 PM/lab.ipynb": "new"})
    assert found["31"].timestamp == "2026-12-07 12:05:00 UTC"
    report, found = collected(course, {"31-9 - A - Dec 6, 2026 105 PM/lab.ipynb": "old"})
    assert contents(found) == {"31": [b"new"]} and "later attempt" in str(report.unplaced)


def test_a_folder_with_one_student_and_a_single_notebook(course):
    (folder := course.root / "in" / "ann").mkdir(parents=True)
    for name in ("mine.ipynb", "helper.py", f"{LAB}.ipynb"):
        (folder / name).write_text(name)
        assert collect.collect(course, LAB, course.root / "in").students == ["ann"]
    assert collect.collect(course, LAB, folder / f"{LAB}.ipynb").students == ["ann"]
    assert collect.collect(course, LAB, folder / "mine.ipynb").students == ["mine"]


def test_a_replaced_submission_is_kept(course):
    collected(course, {"ann.ipynb": "first"})
    assert contents(collected(course, {"ann.ipynb": "second"})[1]) == {"ann": [b"second"]}
    assert [path.read_text() for path in course.grading.glob("history/ann/*/*/*")] == ["first"]


def test_a_moodle_namesake_in_a_later_download_is_another_person(course):
    collected(course, {"Bo_8_assignsubmission_file/lab.ipynb": "a"})
    _, found = collected(course, {"Bo_9_assignsubmission_file/lab.ipynb": "b"})
    assert contents(found) == {"Bo": [b"a"], "Bo (9)": [b"b"]}


def test_nothing_is_written_outside_the_grading_folder(course, tmp_path):
    link = zipfile.ZipInfo("eve/link.ipynb")
    link.external_attr = 0o120777 << 16
    before = {path for path in tmp_path.rglob("*") if course.grading not in path.parents}
    files = {"../../up.ipynb": "x", f"{tmp_path}/abs.ipynb": "x", "a\\..\\..\\b.ipynb": "x", link: "LICENSE"}
    report, found = collected(course, files | {"ann.ipynb": "a", '<b>"x"/y.ipynb': "b"})
    assert len(report.unplaced) == 4 and len(found) == 2 and not set('<>"') & set("".join(found))
    after = {path for path in tmp_path.rglob("*") if course.grading not in path.parents}
    assert after - before == {course.grading, course.root / "download.zip"}


def test_a_student_cannot_hand_in_their_own_timestamp(course):
    name = "31-9 - A - Dec 7, 2026 105 PM"
    _, found = collected(course, {f"{name}/timestamp.txt": "2000-01-01", f"{name}/.origin.json": "{}"})
    assert (found["31"].timestamp, found["31"].origin.lms) == ("2026-12-07 13:05:00 UTC", "Brightspace")


def test_an_oversized_or_broken_archive_is_refused_before_anything_is_written(course, monkeypatch):
    monkeypatch.setattr(collect, "MOST_BYTES", 1000)
    with pytest.raises(LabsError, match="unpacks to more than"):
        collected(course, {"ann.ipynb": "a", "bo.ipynb": "0" * 1000})
    (course.root / "cut.zip").write_bytes((course.root / "download.zip").read_bytes()[:40])
    with pytest.raises(LabsError, match="cannot be opened as a zip"):
        collect.collect(course, LAB, course.root / "cut.zip")
    assert not course.grading.exists()


words = st.text(st.characters(categories=["Ll", "Lo"], include_characters="_"), min_size=1, max_size=12)


@given(words, st.integers(1, 10**9), st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), words)
def test_names_and_times_survive_each_format(name, number, time, file):
    time, file = time.replace(second=0, microsecond=0), f"{file}.ipynb"
    clock = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M} {'AP'[time.hour // 12]}M"
    for path, when in [
        (f"{name}_{number}_77_{file}", None),
        (f"{name}_{number}_assignsubmission_file/{file}", None),
        (f"{name}_{number}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}", time),
        (f"{number}-5 - {name} - {clock}/{file}", time),
    ]:
        where = names.place([path], LAB, lambda path: b"")[1][path]
        assert (where.id, where.time) == (str(number), when) and where.file.endswith(file)


@given(st.text(max_size=300), st.text(max_size=300))
def test_any_name_becomes_one_path_part_of_its_own(one, other):
    safe = collect._safe(one)
    assert safe and not safe.startswith(".") and not set('/\\<>"\0') & set(safe) and len(safe.encode()) < 200
    assert safe != collect._safe(one + other + "x")
