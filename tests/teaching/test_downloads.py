"""Whose file is whose, and what a hostile or untidy download cannot do."""

import json
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.common import archives
from labkit.common.clock import Clock
from labkit.common.errors import LabsError
from labkit.grader import bundle
from labkit.instructor.grading import collect, folder
from labkit.instructor.grading.batch import Batch
from labkit.instructor.grading.options import Options
from labkit.instructor.lms import download
from labkit.instructor.lms.matcher import Directory
from labkit.instructor.lms.system import Listing, recognise
from labkit.instructor.nbgrader import inbox
from labkit.instructor.store.folders import Folder
from tests.support.course import LAB, Work, zipped

COST = bundle.shipped(LAB).lab


def lab(mark):
    """The smallest file that counts as a copy of the lab."""
    return json.dumps({"cells": [{"cell_type": "code", "source": f"def compute_cost(): '{mark}'"}]})


def collect_from(course, path, by=None):
    """Collect a download, and grade nothing."""
    with folder.to_change(course) as opened:
        Batch(opened.lab(LAB), Options()).take_in_submitted()
        return collect.collect(opened.lab(LAB), COST, path, by)


def latest(course):
    """Each student's latest attempt."""
    with folder.to_read(course) as opened:
        entries = {name: each.entries[-1] for name, each in opened.lab(LAB).students.with_work.items()}
        return {
            name: Folder(opened.store.files(each.attempt.files), inbox.timestamp_of(each))
            for name, each in entries.items()
        }


def collected(course, files, by=None):
    """A short text in a notebook's place stands for a copy of the lab that is marked with it."""
    files = {name: lab(text) if ".ipynb" in str(name) and len(bytes(text, "utf-8") if isinstance(text, str) else bytes(text)) < 9 else text
             for name, text in files.items()}  # fmt: skip
    (path := course.root / "download.zip").write_bytes(zipped(files))
    report = collect_from(course, path, by)
    return report, latest(course)


def contents(found):
    def mark(content):
        return content.split(b"'")[1] if b"compute_cost" in content else content

    return {student: sorted(map(mark, folder.files.values())) for student, folder in found.items()}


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
        (
            "",
            {f"week2/{LAB}_ana.ipynb": "a", f"week2/bo-{LAB}.ipynb.json": "b"},
            {"ana": [b"a"], "bo": [b"b"]},
        ),
        ("", {f"x/{LAB}_ana.ipynb": "a", f"x/{LAB}_bo.ipynb.txt": "b"}, {"ana": [b"a"], "bo": [b"b"]}),
        (
            "",
            {f"ml/week2/ana/{LAB}.ipynb": "a", f"ml/week2/bo/{LAB}.ipynb": "b"},
            {"ana": [b"a"], "bo": [b"b"]},
        ),
        (
            "",
            {f"submitted/ana/{LAB}/x.ipynb": "a", f"submitted/bo/{LAB}/x.ipynb": "b"},
            {"ana": [b"a"], "bo": [b"b"]},
        ),
        ("", {f"ana/my-labs/{LAB}/{LAB}.ipynb": "a"}, {"ana": [b"a"]}),
        ("", {f"ana/{LAB} final.ipynb": "a", f"ana/{LAB}_v2.ipynb": "b"}, {"ana": [b"a", b"b"]}),
        (
            "",
            {"ana.ipynb": "a", "ana-Copy1.ipynb": "c", "bo.ipynb": "b"},
            {"ana": [b"a", b"c"], "bo": [b"b"]},
        ),
        (
            "",
            {"hw_2_1001_ana.ipynb": "a", "hw_2_1002_bo.ipynb": "b"},
            {"hw_2_1001_ana": [b"a"], "hw_2_1002_bo": [b"b"]},
        ),
        (
            "",
            {"section A/ana.ipynb": "a", "section A/bo.ipynb": "b", "section B/ana.ipynb": "c"},
            {"ana (section A)": [b"a"], "bo": [b"b"], "ana (section B)": [b"c"]},
        ),
        (
            "Canvas",
            {"in.zip": zipped({"a_1_5_l.ipynb": lab("a"), "b_2_6_l.ipynb": lab("b")})},
            {"1": [b"a"], "2": [b"b"]},
        ),
        (
            "Canvas",
            {"team_1_11_501_l.ipynb": "a", "team_2_12_502_l.ipynb": "b"},
            {"11": [b"a"], "12": [b"b"]},
        ),
        ("Canvas", {"anon_12345_501_l.ipynb": "a"}, {"anon 12345": [b"a"]}),
        ("Moodle", {"Default group_assignsubmission_file/l.ipynb": "a"}, {"Default group": [b"a"]}),
    ],
)
def test_each_system_is_recognised(course, lms, files, wanted):
    report, found = collected(course, files)
    assert (report.lms, report.unplaced, contents(found)) == (lms, {}, wanted)


def test_a_layout_that_is_truly_ambiguous_is_refused_until_told(course):
    files = {"oak/ana.ipynb": "a", "oak/bo.ipynb": "b", "elm/cy.ipynb": "c", "elm/di.ipynb": "d"}
    with pytest.raises(LabsError, match="one student's folder, or several.*--by"):
        collected(course, files)
    assert sorted(collected(course, files, by="file")[1]) == ["ana", "bo", "cy", "di"]


@pytest.mark.parametrize(("date", "time"), [
    ("Nov 26, 2025 933 PM", "2025-11-26 21:33"), ("05 March 2026 612 PM", "2026-03-05 18:12"),
    ("10 November, 2026 1305", "2026-11-10 13:05"), ("Sept 1, 2026 1205 a.m.", "2026-09-01 00:05"),
])  # fmt: skip
def test_brightspaces_dates(course, date, time):
    assert collected(course, {f"31-9 - A - {date}/lab.ipynb": "a"})[1]["31"].timestamp == f"{time}:00 UTC"


@pytest.mark.parametrize(("zone", "written", "utc"), [
    ("America/New_York", "2026-07-01 12:00:00.123456 EDT", "2026-07-01 16:00"),
    ("America/New_York", "2026-11-01 01:30:00 EST", "2026-11-01 06:30"),
    ("America/New_York", "2026-11-01 01:30:00 EDT", "2026-11-01 05:30"),
    ("Asia/Kolkata", "2026-07-01 12:00:00 IST", "2026-07-01 06:30"),
    ("Europe/Dublin", "2026-07-01 12:00:00 IST", "2026-07-01 11:00"),
    ("UTC", "2026-07-01 12:00:00 +08", "2026-07-01 04:00"),
    ("UTC", "2026-07-01 12:00:00 -0330", "2026-07-01 15:30"),
    ("Europe/Paris", "2026-07-01 12:00:00", "2026-07-01 12:00"),
    ("Europe/Paris", "2026-07-01T12:00:00+02:00", "2026-07-01 10:00"),
    ("UTC", "2026-07-01 12:00:00 IST", None), ("UTC", "12", None),
])  # fmt: skip
def test_the_exchanges_zone_names(zone, written, utc):
    time = Clock(ZoneInfo(zone)).parse_timestamp(written)
    assert (time and f"{time:%Y-%m-%d %H:%M}") == utc


def test_another_labs_download_is_refused_before_anything_is_stored(course):
    other = Work("03-gradient")
    with pytest.raises(LabsError, match="holds work on 03-gradient, not on 02-cost"):
        collected(course, {"a_1_5_l.ipynb": other, "b_2_6_l.ipynb": other, "c_3_7_l.ipynb": "c"})
    assert latest(course) == {} and b"secant" not in (course.grading / "attempts.db").read_bytes()


def test_times_are_on_the_courses_clock_and_an_older_download_replaces_nothing(course):
    course.set('c.Exchange.timezone = "Europe/Paris"')
    _, found = collected(course, {"31-9 - A - Dec 7, 2026 105 PM/lab.ipynb": "new"})
    assert found["31"].timestamp == "2026-12-07 12:05:00 UTC"
    report, found = collected(course, {"31-9 - A - Dec 6, 2026 105 PM/lab.ipynb": "old"})
    assert contents(found) == {"31": [b"new"]} and report.outdated == ["31"]


def test_a_folder_with_one_student_and_a_single_notebook(course):
    (hers := course.root / "in" / "ann").mkdir(parents=True)
    for name in ("mine.ipynb", "helper.py", f"{LAB}.ipynb"):
        (hers / name).write_text(name)
        assert collect_from(course, course.root / "in").students == ["ann"]
    assert (
        collect_from(course, hers / f"{LAB}.ipynb").students == collect_from(course, hers).students == ["ann"]
    )
    assert collect_from(course, hers / "mine.ipynb").students == ["mine"]


def test_a_replaced_submission_is_kept(course):
    collected(course, {"ann.ipynb": "first"})
    assert contents(collected(course, {"ann.ipynb": "second"})[1]) == {"ann": [b"second"]}
    with course.opened() as opened:
        first, _ = opened.record.students["ann"].entries
        assert opened.store.files(first.attempt.files) == {"ann.ipynb": lab("first").encode()}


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
    assert found["31"].timestamp == "2026-12-07 13:05:00 UTC"


def test_an_oversized_or_broken_archive_is_refused_before_anything_is_written(course, monkeypatch):
    monkeypatch.setattr(download, "MOST_BYTES", 1000)
    with pytest.raises(LabsError, match="unpacks to more than"):
        collected(course, {"ann.ipynb": "a", "bo.ipynb": "0" * 1000})
    (course.root / "cut.zip").write_bytes((course.root / "download.zip").read_bytes()[:40])
    with pytest.raises(LabsError, match="cannot be opened as a zip"):
        collect_from(course, course.root / "cut.zip")
    assert latest(course) == {}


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
        (where,) = recognise(Listing([path], lambda path: b"", LAB, Directory([])))[1]
        assert (where.id, where.time) == (str(number), when) and where.file.endswith(file)


@given(st.text(max_size=300), st.text(max_size=300))
def test_any_name_becomes_one_path_part_of_its_own(one, other):
    safe = archives.safe_name(one)
    assert safe and not safe.startswith(".") and not set('/\\<>"\0') & set(safe) and len(safe.encode()) < 200
    assert safe != archives.safe_name(one + other + "x")
