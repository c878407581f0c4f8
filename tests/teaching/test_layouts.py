"""Folders as instructors keep them: nobody is merged, split or dropped, and a doubt is a question."""

import json
import shutil

import pytest

from labkit.common.course import Course
from labkit.common.errors import LabsError
from labkit.instructor.grading import folder
from labkit.instructor.store.attempts import Attempt
from labkit.instructor.store.decisions import Collect
from tests.support.course import LAB, ROOT, Work, cost, zipped
from tests.teaching.test_downloads import collect_from, lab, latest

F = f"{LAB}.ipynb"
BLANK = bytes(Work(solved=False))
WORKED = Course(ROOT).solution(LAB).read_bytes()
SCRATCH = json.dumps({"cells": [{"cell_type": "code", "source": "1 + 1"}]})
TEN = [f"s{number}/{F}" for number in range(10)]
OF_TEN = {f"s{number}": [path] for number, path in enumerate(TEN)}


@pytest.fixture
def course(tmp_path):
    """Collecting only reads the labs, so they need no copy."""
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    for name in ("solutions", "notebooks", "lab_utils"):
        (tmp_path / name).symlink_to(ROOT / name)
    return Course(tmp_path)


def content(paths):
    """A bare path stands for a copy of the lab that is unlike any other."""
    return dict(path if isinstance(path, tuple) else (path, lab(path)) for path in paths)


def collect(course, paths, by=None, source="download.zip"):
    (course.root / source).write_bytes(zipped(content(paths)))
    return collect_from(course, course.root / source, by)


def counting(course):
    """For each student, the paths in the download of the attempt that counts."""
    with folder.to_read(course) as opened:
        return {
            name: each.entries[-1].attempt.paths for name, each in opened.lab(LAB).students.with_work.items()
        }


def each(pattern, *names):
    return {name: [pattern.format(name)] for name in names}


def paths_of(students):
    return [path for paths in students.values() for path in paths]


THREE = ("ana", "bo", "cy")
READ_AS_THEY_STAND = {
    "stragglers": OF_TEN | each(f"stragglers/{{}}/{F}", *THREE),
    "a folder of late files": OF_TEN | each("late/{}.ipynb", "ana"),
    "surnames that are words": each(f"{LAB}_{{}}.ipynb", "Winter", "Best", "Friday", "Main", "My"),
    "such a surname alone": each(f"{{}}/{F}", "Winter"),
    "such a surname with two copies": {"Winter": [f"Winter/{LAB} (1).ipynb", f"Winter/{F}"], "Best": [f"Best/{F}"]},
    "such a surname is no version": each("{}.ipynb", "Ana", "Ana Best", "Ana Winter", "Nguyen", "Nguyen_My"),
    "notebooks called anything": {"ana": ["ana/cost function.ipynb", "ana/playground.ipynb"], "bo": ["bo/x.ipynb"]},
    "the same, alone": {"ana": ["ana/cost function.ipynb", "ana/playground.ipynb"]},
    "a document": {"di": ["di.ipynb", "di_essay.pdf"], "di_li": ["di_li.ipynb", "essay di_li.docx"]},
    "a document beside a folder": {"di": ["Essay (Di).txt", f"di/{F}"], "bo": [f"bo/{F}"]},
    "versions with no first": {"ana": ["ana_essay.pdf", "ana_v1.ipynb", "ana_v2.ipynb"], "bo": ["bo.ipynb"]},
    "numbered students": each("{}.ipynb", "student_1", "student_2", "7", "test1", "test2"),
    "numbered folders": each("ML101/{}/analysis.ipynb", "1", "2", "20260017"),
    "Google Classroom": each(f"Week 2 (ML)/Copy of {LAB} - {{}}.ipynb", "Ana Smith", "Bo Li"),
    "GitHub Classroom": each(f"{LAB}-submissions/{LAB}-{{}}/my-labs/{LAB}/{F}", *THREE),
    "Teams": each(f"Submitted files/{{}}/Lab 2/Version 1/{F}", "Ana Smith", "Bo Li"),
    "Sakai": each(f"Lab 2/{{}}/Submission attachment(s)/{F}", "Smith, Ana(as1)", "Li, Bo(bl2)"),
    "homes on a hub": each(f"home/{{}}/regression-labs/my-labs/{LAB}/{F}", *THREE),
    "one student's clone": each(f"{{}}/regression-labs-main/my-labs/{LAB}/{F}", "ana"),
    "folders by day": each(f"2026-12-01/{{}}/{F}", "ana", "bo") | each("2026-12-02/{}.ipynb", "cy"),
    "sections in a term": each(f"Winter 2027/Section_1/{{}}/{F}", "ana") | each(f"Winter 2027/sectionB/{{}}/{F}", "bo"),
    "a student's own subfolder": OF_TEN | each(f"{{}}/Machine Learning/{F}", "ana"),
    "a Canvas name among plain ones": OF_TEN | each("{}/anasmith_12_400_lab.ipynb", "ana"),
    "a Moodle name among plain ones": OF_TEN | each(f"{{}}/Ana_7_assignsubmission_file/{F}", "ana"),
    "a section in a student's name": OF_TEN | each("{}/x.ipynb", "ana_section2", "bo section 3"),
    "groups called after the lab": each("{}/analysis.ipynb", "lab1", "lab2"),
    "a whole clone": OF_TEN | {"ana": [f"ana/my-labs/{F}", f"ana/tests/samples/old-handouts/{F}", f"ana/tests/samples/x/{F}"]},
    "one file name in each folder": each("{}/try_1_2_final.ipynb", *THREE),
    "a Canvas group called lab1": {"11": ["lab1_11_501_l.ipynb"], "12": ["blue_12_502_l.ipynb"], "13": ["lab_3_13_503_l.ipynb"]},
    "Canvas groups all called so": {"11": ["lab1_11_501_l.ipynb"], "12": ["lab2_12_502_l.ipynb"]},
}  # fmt: skip


@pytest.mark.parametrize("students", READ_AS_THEY_STAND.values(), ids=READ_AS_THEY_STAND)
def test_a_layout_is_read_rightly(course, students):
    assert collect(course, paths_of(students)).unplaced == {}
    assert counting(course) == students
    assert collect(course, paths_of(students)).number is None, "and again, it changes nothing"


@pytest.mark.parametrize("ours", [BLANK, WORKED], ids=["handout", "worked"])
@pytest.mark.parametrize("pattern", ["ML101/{}.ipynb", f"ML101/{{}}/{F}"])
def test_our_own_notebook_among_a_class_is_nobodys(course, ours, pattern):
    students = each(pattern, "ana", "bo")
    report = collect(course, [*paths_of(students), (f"ML101/{F}", ours)])
    assert counting(course) == students and list(report.unplaced) == [f"ML101/{F}"]


@pytest.mark.parametrize(("students", "by"), [
    (each("smith/{}.ipynb", *THREE) | each("jones/{}.ipynb", "di"), "file"),
    (each(f"smith/{{}}/{F}", *THREE) | each(f"jones/{{}}/{F}", "di"), "folder"),
    (OF_TEN | each("oak/{}.ipynb", "ana", "bo"), "file"),
    (OF_TEN | each(f"oak/{{}}/{F}", "ana", "bo"), "folder"),
    (OF_TEN | each(f"oak/elm/{{}}/{F}", "ana", "bo"), "folder"),
    (OF_TEN | {"ana": ["ana/alpha.ipynb", "ana/beta.ipynb"]}, "folder"),
    ({"ML101": [f"ML101/{LAB} ({number}).ipynb" for number in range(1, 7)]}, "folder"),
])  # fmt: skip
def test_a_doubt_is_refused_and_settled_as_the_message_says(course, students, by):
    with pytest.raises(LabsError, match=f"(?s)one student's folder, or several.*--by {by}.*Nothing was"):
        collect(course, paths_of(students))
    assert counting(course) == {}
    collect(course, paths_of(students), by)
    assert counting(course) == students


@pytest.mark.parametrize("wrapper", ["week2", "ML101", "ML101/week2"])
def test_by_folder_looks_through_a_wrapper(course, wrapper):
    students = each(f"{wrapper}/{{}}/{F}", *THREE)
    collect(course, paths_of(students), "folder")
    assert counting(course) == students


@pytest.mark.parametrize("line", ["from mine import compute_cost", "1\nimport mine", "%run -i mine.py", "# help from mine"])  # fmt: skip
@pytest.mark.parametrize("path", [f"ana/orchard/{F}", "ana/alpha.ipynb"])
def test_a_module_that_a_notebook_loads_is_no_other_student(course, path, line):
    module = f"{path.rpartition('/')[0]}/mine.py"
    download = [*TEN, (path, Work().answer(line)), (module, cost("return 1").encode())]
    if line.startswith("#"):
        with pytest.raises(LabsError, match="one student's folder, or several"):
            collect(course, download)
    else:
        collect(course, download)
        assert counting(course) == OF_TEN | {"ana": [path, module]}


def test_notebooks_that_are_not_the_lab_name_nobody_but_a_damaged_one_does(course):
    collect(course, ["ana/alpha.ipynb", ("ana/beta.ipynb", SCRATCH), ("ana/gamma.ipynb", SCRATCH), *TEN])
    collect(course, ["ML101/bo.ipynb", ("ML101/cy.ipynb", '{"cells": [')])
    assert counting(course).keys() == {"ana", "bo", "cy", *OF_TEN}


@pytest.mark.parametrize("inside", [[F, "playground.ipynb"], [F, ("sums.ipynb", SCRATCH)], ["my_cost_function.ipynb"]])  # fmt: skip
def test_a_students_zip_is_one_student(course, inside):
    assert collect(course, inside, source="cy.zip").unplaced == {}
    assert collect(course, [("di.zip", zipped(content(inside))), "bo.ipynb"]).unplaced == {}
    assert counting(course).keys() == {"cy", "di", "bo"}


def test_a_zip_of_several_students_within_a_download_is_looked_into(course):
    late, oak = zipped(content([f"ana/{F}"])), zipped(content([f"bo/{F}", f"cy/{F}"]))
    with pytest.raises(LabsError, match="Is oak/ one"):
        collect(course, [("late.zip", late), ("oak.zip", oak), *TEN])
    assert collect(course, [("late.zip", late), ("oak.zip", oak), *TEN], "folder").classes == [
        "late/",
        "oak/",
    ]
    assert counting(course).keys() == {*THREE, *OF_TEN}


@pytest.mark.parametrize(("earlier", "later"), [
    (f"ana/{F}", f"late/ana/{F}"), ("ontime/ana.ipynb", "late/Ana.ipynb"), (f"section A/ana/{F}", "section A/late/ana.ipynb"),
    (f"2026-12-01/ana/{F}", f"2026-12-03/ana/{F}"), (f"ana/{F}", f"ana (late)/{F}"), ("ana.ipynb", "ana_late.ipynb"),
    (f"ana+{LAB}+2026-12-01 10:00:00 UTC+x/{F}", f"ana+{LAB}+2026-12-03 10:00:00 UTC+a/{F}"),
])  # fmt: skip
def test_a_second_attempt_in_one_download_is_the_same_student(course, earlier, later):
    report = collect(course, [later, earlier, *TEN])
    (ana,) = counting(course).keys() - OF_TEN.keys()
    assert ana.lower() == "ana" and counting(course)[ana] == [later] and report.replaced == {ana: 1}


def test_two_downloads_unpacked_side_by_side(course):
    older, newer = ["ana_12_400_l.ipynb", "bo_13_401_l.ipynb"], ["ana_12_480_l.ipynb", "bo_13_401_l.ipynb"]
    collect(course, [f"submissions (1)/{name}" for name in newer] + [f"submissions/{name}" for name in older])
    assert counting(course).keys() == {"12", "13"}
    assert counting(course)["12"] == ["submissions (1)/ana_12_480_l.ipynb"]


def test_nameless_copies_in_a_folder_of_students_are_not_one_student(course):
    nameless = [f"late/{F}", f"late/{LAB} (1).ipynb"]
    assert list(collect(course, [*TEN, *nameless]).unplaced) == nameless and counting(course) == OF_TEN


def test_a_known_name_inside_another_folder_is_a_doubt(course):
    with pytest.raises(LabsError, match="Is redone/ one"):
        collect(course, [*TEN, f"redone/s3/{F}"])
    collect(course, [*TEN, f"redone/s3/{F}"], "file")
    assert counting(course) == OF_TEN | {"s3": [f"redone/s3/{F}"]}


@pytest.mark.parametrize("in_source", [True, False])
def test_namesakes_in_two_sections_downloads_stay_apart(course, in_source):
    def from_section(section, version):
        path = f"ana/{section} {version}.ipynb"
        if in_source:
            return collect(course, [path, f"{section}{section}/{F}"], source=f"section{section}.zip")
        return collect(course, [f"Section {section}/{path}"])

    for version in ("v1", "v2"):
        assert [from_section(section, version).students[0] for section in "AB"] == ["ana", "ana (section B)"]


def test_a_replaced_attempt_is_reported(course):
    assert collect(course, [f"ana/{F}", f"bo/{F}"]).replaced == {}
    assert collect(course, ["Ana/other.ipynb", f"bo/{F}", f"cy/{F}"]).replaced == {"ana": 1}


def test_a_name_keeps_its_spelling_from_another_lab(course):
    with folder.to_change(course) as opened:
        opened.lab("01-model").take("", Collect([Attempt("Di", {})]))
    assert collect(course, ["di.ipynb"]).students == ["Di"]


@pytest.mark.parametrize(("old_id", "path"), [("bo.ipynb", "bo.ipynb.json"), ("bo.ipynb", f"bo/{F}"), (f"{LAB}_bo", "bo.ipynb")])  # fmt: skip
def test_an_id_from_format_1_gains_no_twin(course, old_id, path):
    with folder.to_change(course) as opened:
        opened.lab(LAB).take("", Collect([Attempt(old_id, {})]))
    collect(course, [path])
    assert counting(course) == {old_id: [path]}


def test_emailed_files_are_not_one_canvas_user(course):
    for name in ("ana_2026_12_lab2", "bo_2026_12_lab2"):
        (course.root / f"{name}.ipynb").write_text(lab(name))
        assert collect_from(course, course.root / f"{name}.ipynb").students == [name]
    collect(course, ["cy_101_2_lab.ipynb"])
    with pytest.raises(LabsError, match="user 101, who was called cy.*--by file"):
        collect(course, ["di_101_2_lab.ipynb"])
    assert collect(course, ["di_101_2_lab.ipynb"], "file").students == ["di_101_2_lab"]


@pytest.mark.parametrize("name", ["mail", "Downloads", "week 2"])
def test_a_folder_that_names_nobody_is_no_student(course, name):
    (course.root / name).mkdir()
    (course.root / name / F).write_text(lab("whose?"))
    for path in (course.root / name, course.root / name / F):
        with pytest.raises(LabsError, match="after its student"):
            collect_from(course, path)
    with pytest.raises(LabsError, match="after its student"):
        collect(course, [f"{name}/{F}"])


@pytest.mark.parametrize(("name", "text", "read"), [
    ("timestamp.TXT", "2026-12-08 03:00:00 UTC", "2026-12-08 03:00:00 UTC"), ("timestamp.txt", " \n", "unknown"),
])  # fmt: skip
def test_a_timestamp_in_any_case_or_empty(course, name, text, read):
    collect(course, [f"ana/{F}", (f"ana/{name}", text)])
    (by_hand := course.folder("submitted", "bo", LAB)).mkdir(parents=True)
    (by_hand / name).write_text(text)
    collect(course, [(f"Cy_7_assignsubmission_file/{name}", text)])
    found = {name: latest(course)[name] for name in ("ana", "bo", "Cy")}
    assert [(each.timestamp, len(each.files)) for each in found.values()] == [(read, 1), (read, 0), ("", 1)]
