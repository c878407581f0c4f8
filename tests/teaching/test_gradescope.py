"""The zip, and a run as Gradescope's docs describe it. benchmarks/gradescope.py runs the two scripts."""

import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from labkit.grader import installation, pools
from labkit.grader.bundle import Bundle
from labkit.instructor import bundles
from labkit.instructor.gradescope import archive, memory, results, run
from labkit.instructor.gradescope.memory import MB
from tests.support import gradescope
from tests.support.course import FULL, LAB, QUESTION, RIGHT, TestCourse, Work, needs_sandbox
from tests.support.gradescope import NOTEBOOK, WITHOUT_COST, answering, on_hidden_cases, seen_at_once, total


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A course, and what the command printed as it wrote autograder.zip there."""
    course = TestCourse.copied_to(tmp_path_factory.mktemp("course"))
    return course, course.labs("gradescope", "cost", "-o", "autograder.zip")


@pytest.fixture(scope="module")
def root(made, tmp_path_factory):
    folder = tmp_path_factory.mktemp("autograder")
    shutil.unpack_archive(made[0].root / "autograder.zip", folder / "source")
    return folder


@pytest.fixture(scope="module")
def bundle(root):
    return Bundle.from_json((root / "source/bundle.json").read_bytes())


@pytest.fixture(autouse=True)
def default_container(monkeypatch):
    monkeypatch.setattr(memory, "LIMIT_FILES", [])


def graded(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    gradescope.hand_in(root, files if isinstance(files, dict) else {NOTEBOOK: files})
    run.grade(root)
    return gradescope.read_results(root)


def test_the_command_says_what_to_enter(made):
    assert f"Autograder points: {FULL}\n" in made[1] and f"{QUESTION}: 3 points" in made[1]
    assert "768 MB is enough" in made[1]


def test_the_scripts_suit_linux_wherever_the_zip_is_made(made, bundle, tmp_path, monkeypatch):
    for name in archive.SCRIPTS:
        (tmp_path / name).write_bytes(
            Path(archive.__file__).with_name(name).read_bytes().replace(b"\n", b"\r\n")
        )
    with monkeypatch.context() as on_windows:
        on_windows.setattr(archive, "__file__", str(tmp_path / "archive.py"))
        on_windows.setattr(sys, "platform", "win32")
        (tmp_path / "made.zip").write_bytes(archive.pack(made[0], bundle))
    with zipfile.ZipFile(tmp_path / "made.zip") as packed:
        for name in ("setup.sh", "run_autograder"):
            entry, script = packed.getinfo(name), packed.read(name)
            assert (entry.create_system, entry.external_attr >> 16) == (3, 0o100755)
            assert script.startswith(b"#!/usr/bin/env bash\n") and b"\r" not in script


def test_the_zip_has_the_cases_that_labs_grade_uses(made, bundle):
    assert bundle == made[0].class_bundle()
    assert bundle.hidden.keys() == bundle.lab.records.keys()
    assert bundle.cases_version != bundles.published(made[0], LAB).cases_version


def test_what_is_installed_where_students_can_read_holds_no_secret(made, bundle):
    installed = installation.contents(made[0], bundle.lab)
    everything = b"".join(installed.values()).decode(errors="replace")
    assert [name for name in installed if "/visible/" in name] == [f"lab_utils/checking/visible/{LAB}.json"]
    assert bundle.worked[QUESTION][:60] not in everything
    assert json.dumps(bundle.hidden["compute_cost"].expected)[1:12] not in everything


@pytest.mark.parametrize(
    ("name", "is_heavy"), [(LAB, False), ("08-frameworks", True), ("10-capstone", False)]
)
def test_only_the_lab_that_needs_tensorflow_gets_it(made, name, is_heavy):
    lab = bundles.published(made[0], name).lab
    installed = installation.contents(made[0], lab)
    wanted = installed["requirements.txt"].decode()
    assert ("tensorflow" in wanted) == is_heavy == (memory.for_student(lab, 768 * MB) < 400 * MB)
    assert "scikit-learn" in wanted and "jupyterlab" not in wanted
    assert b"\nnumpy==" in installed["pins.txt"] and (
        b"\ntensorflow-cpu==" in installed["pins.txt"] or not is_heavy
    )


def test_a_stale_build_and_a_wrong_name_are_refused(course):
    assert "must name a file such as" in course.labs("gradescope", LAB, "-o", "folder", ok=False)
    course.source(LAB).write_bytes(course.source(LAB).read_bytes() + b"\n# changed\n")
    assert "has changed since it was built" in course.labs("gradescope", LAB, "-o", "a.zip", ok=False)
    assert not (course.root / "a.zip").exists()


@needs_sandbox
def test_the_zip_grades_by_itself(root):
    shutil.rmtree(root / "submission", ignore_errors=True)
    gradescope.hand_in(root, {NOTEBOOK: Work()})
    command = [sys.executable, "-m", "labkit.instructor.gradescope", "grade", root]
    subprocess.run(command, cwd=root / "source", check=True)
    assert total(gradescope.read_results(root)) == FULL


@needs_sandbox
def test_each_submission_is_told_why_and_scores_as_in_labs_grade(made, root):
    course, cases = made[0], gradescope.cases(root)
    del cases["endless loop"], cases["memory hog"]  # `labs grade` would take long; they are tried below
    scores = {}
    for number, (name, case) in enumerate(cases.items()):
        written = graded(root, case.files)
        assert total(written) == case.points and case.says in seen_at_once(written), name
        assert {part["output_format"] for part in [written, *written["tests"]]} == {"text"}
        scores[f"s{number}"] = {test["name"]: test["score"] for test in written["tests"] if test["max_score"]}
        course.hand_in(f"s{number}", case.files)
    rows = course.graded()
    for student, here in scores.items():
        there = rows.get(student, {})
        assert here == {name: float(there.get(name.removesuffix(": points")) or 0) for name in here}, student


@needs_sandbox
def test_a_hog_is_stopped_well_below_the_limit_of_labs_grade(root):
    written = graded(root, answering(f"np.empty({768 * MB}, 'uint8')\n{RIGHT}"))
    assert total(written) == WITHOUT_COST and "memory limit" in seen_at_once(written)


@needs_sandbox
def test_nothing_seen_at_once_depends_on_the_hidden_cases(root):
    right = graded(root, answering(RIGHT))
    assert total(right) == FULL and "total" not in json.loads(seen_at_once(right))
    for line in ("return 0.0", "raise ValueError(x)", "input()"):
        written = graded(root, on_hidden_cases(line))
        assert total(written) == WITHOUT_COST and seen_at_once(written) == seen_at_once(right), line


@needs_sandbox
def test_nor_does_the_choice_among_copies(root):
    unsound, sound = on_hidden_cases("return 0.0"), answering(RIGHT)
    first = graded(root, {"1.ipynb": sound, "2.ipynb": unsound})
    second = graded(root, {"1.ipynb": unsound, "2.ipynb": sound})
    assert total(first) == total(second) == FULL and seen_at_once(first) == seen_at_once(second)


@needs_sandbox
def test_the_worked_notebook_earns_nothing_by_itself(made, root):
    written = graded(root, made[0].solution(LAB).read_bytes())
    assert total(written) == 0 and "the course's own worked notebook" in seen_at_once(written)


@needs_sandbox
def test_running_out_of_time_for_the_checks_still_gives_the_points(root, monkeypatch):
    monkeypatch.setattr(run, "SHOWN_BY", 0)
    written = graded(root, answering("while True:\n    pass"))
    assert total(written) == WITHOUT_COST and "took longer than the autograder has" in seen_at_once(written)
    assert "CPU time limit" in json.dumps(written)


@needs_sandbox
def test_a_fault_on_the_hidden_cases_is_ours_and_shows_nothing_early(root, monkeypatch, capsys):
    right, examine = graded(root, Work()), pools.examine

    def failing(bundle, *rest):
        return {}["a hidden value"] if bundle.hidden else examine(bundle, *rest)

    monkeypatch.setattr(pools, "examine", failing)
    written = graded(root, Work())
    assert seen_at_once(written) == seen_at_once(right) and "The fault is ours" in json.dumps(written)
    assert "a hidden value" not in json.dumps(written) and "a hidden value" in capsys.readouterr().err


@needs_sandbox
def test_worked_answers_that_fail_are_our_fault_and_are_not_quoted(bundle, tmp_path):
    broken = bundle.worked | {"compute_cost-answer": "def compute_cost(*_):\n    return the_secret_line"}
    (tmp_path / "source").mkdir()
    (tmp_path / "source/bundle.json").write_bytes(replace(bundle, worked=broken).to_json())
    written = graded(tmp_path, Work())
    assert "The fault is ours" in seen_at_once(written) and "the_secret_line" not in json.dumps(written)


@needs_sandbox
def test_any_text_can_be_stored(root):
    written = graded(root, Work().write(QUESTION, "nul \x00 and é " + "long " * 10_000))
    answer = next(test["output"] for test in written["tests"] if test["name"].startswith(QUESTION))
    assert "nul \ufffd and é" in answer and len(answer) < results.MOST_CHARACTERS + 100


def test_a_run_that_dies_leaves_a_reason(root):
    left = json.loads((root / "source/unfinished.json").read_bytes())
    assert total(left) == 0 and "ended before it had finished" in seen_at_once(left)


@pytest.mark.parametrize(
    ("shown", "size"), [("max\n", 768), (f"{2**63 - 4096}\n", 768), (f"{3072 * MB}\n", 3072)]
)
def test_the_size_of_the_container(bundle, tmp_path, monkeypatch, shown, size):
    (tmp_path / "limit").write_text(shown)
    monkeypatch.setattr(memory, "LIMIT_FILES", [tmp_path / "absent", tmp_path / "limit"])
    assert memory.container_size() == size * MB
    assert 400 * MB < memory.for_student(bundle.lab, size * MB) <= min(2048, size - 200) * MB


def test_a_container_that_is_too_small_is_named(root, monkeypatch):
    monkeypatch.setattr(memory, "container_size", lambda: 384 * MB)
    assert "needs a container of 768 MB, and this one has 384 MB" in seen_at_once(graded(root, Work()))
