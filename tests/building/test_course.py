"""The course as it is committed and shipped."""

import ast
import subprocess
import sys
import zipfile

import pytest

from lab_utils.checking import records
from labkit import notebook
from labkit.build import source
from tests.support.course import ROOT, TestCourse
from tests.support.labs import LABS, RUNNABLE
from tests.support.leaks import leaks

COURSE = TestCourse(ROOT)


@pytest.mark.xdist_group("build --check")
def test_the_generated_files_are_current():
    """This also proves every rule of the build again, and runs each learner notebook."""
    assert "up to date" in COURSE.labs("build", "--check", *RUNNABLE)


def test_there_are_ten_whole_labs():
    assert len(LABS) == 10 and COURSE.authored == LABS and len(records.installed()) >= 45
    for lab in LABS:
        text = source.read(COURSE.source(lab))
        assert len(text.exercises) >= 4 and any(exercise.bug for exercise in text.exercises)
        assert any(cell.kind == "written" for cell in text.cells)
        assert {name for cell in text.cells for name in cell.facts.get("reveals", [])} <= set(
            records.installed()
        )


def test_only_lab_08_imports_tensorflow():
    code = "\n".join(
        ast.unparse(statement)
        for lab in LABS
        for cell in source.read(COURSE.source(lab)).cells
        if cell.kind in ("ready", "display", "answer") and not lab.startswith("08")
        for statement in ast.walk(cell.tree())
        if isinstance(statement, ast.Import | ast.ImportFrom)
    )
    subprocess.run(
        [sys.executable, "-c", f"{code}\nimport sys\nassert 'tensorflow' not in sys.modules"], check=True
    )


def test_neither_the_handouts_nor_the_wheel_hold_an_answer_or_a_hidden_case(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    shipped = {name.rpartition("/")[2]: content for name, content in files.items() if name.endswith(".ipynb")}
    assert shipped == {path.name: path.read_bytes() for path in notebook.find(ROOT / "notebooks").values()}
    assert not [name for name in files if "solutions/" in name or "course/" in name]
    assert leaks(files) == []
    # The control: the search does find them where they are.
    assert len(leaks({"02-cost.ipynb": COURSE.solution("02-cost").read_bytes()})) >= 10
