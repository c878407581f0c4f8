"""A lab with its own files and tables: the second that docs/writing-a-lab.md shows, built once."""

import json
import re
import shutil
import zipfile
from contextlib import closing

import pytest

from lab_utils.checking import records
from labkit.common import lab_data, notebook
from labkit.common.errors import LabsError
from labkit.grader import pools
from labkit.grader.bundle import Bundle
from labkit.instructor import bundles
from labkit.learner import data_files, progress, workspace
from tests.support.course import LINUX, ROOT, TestCourse, zipped
from tests.support.kernel import kernel

LAB = "21-rents"
TEXT = re.findall(r"```python\n(.*?)```", (ROOT / "docs/writing-a-lab.md").read_text("utf-8"), re.S)[1]
TEXT += """
# %%
print(open("more files/seal é.bin", "rb").read()[:3], len(rents))

# %% [markdown]
# Why the median?

# %% [markdown] question="why_median" points=1
# It is robust.
"""
ROWS = [f"{'AB'[n % 2]},{'' if n % 5 == 0 else 20 + n * n % 71},{'' if n == 7 else 400 + n**3 % 503}" for n in range(30)]  # fmt: skip
DATA = {
    "about.txt": b"Made up.",
    "rents.csv": "\r\n".join(["city,area,rent", *ROWS, ""]).encode(),
    "more files/seal é.bin": bytes(range(256)),
}
# It is right only beside the lab's own files.
NEEDS_FILES = """\
def fill_area(train, table):
    assert len(rents) == 30 and open("more files/seal é.bin", "rb").read() == bytes(range(256))
    return table.assign(area=table["area"].fillna(train["area"].median()))
"""


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def held(folder):
    return {name: (folder / name).read_bytes() for name in DATA if (folder / name).exists()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = TestCourse.copied_to(tmp_path_factory.mktemp("data") / "the course")
    course.source(LAB).write_text(TEXT, encoding="utf-8")
    put(course.root / "course" / LAB, DATA | {".DS_Store": b"litter"})
    course.labs("build", LAB)
    return course


@pytest.fixture
def mine(built, tmp_path):
    return TestCourse(shutil.copytree(built.root, tmp_path / "copy"))


@pytest.fixture
def shipped(mine, monkeypatch):
    monkeypatch.setattr(notebook, "shipped", lambda: {LAB: mine.handout(LAB)})
    monkeypatch.setattr(records, "VISIBLE", mine.visible(LAB).parent)


def work(course):
    book = notebook.read(course.handout(LAB))
    for cell, worked in zip(book["cells"], notebook.read(course.solution(LAB))["cells"], strict=True):
        if notebook.role(cell) == "answer":
            cell["source"] = NEEDS_FILES if cell["id"] == "fill_area-answer" else worked["source"]
    return notebook.dump(book)


def test_the_files_lie_beside_both_notebooks_and_reach_a_release(built, tmp_path):
    assert lab_data.beside(built.solution(LAB)) == lab_data.beside(built.handout(LAB)) == DATA
    assert "up to date" in built.labs("build", LAB)
    built.labs("release", LAB, "--solutions", "-o", tmp_path / "week.zip")
    with zipfile.ZipFile(tmp_path / "week.zip") as week:
        for top in ("notebooks", "solutions"):
            assert {name: week.read(f"{top}/{LAB}/{name}") for name in DATA} == DATA
        assert not [name for name in week.namelist() if name.startswith("course/") or "held-out" in name]

    built.labs("release", LAB, "-o", tmp_path / "hub")
    put(there := tmp_path / "hub/notebooks" / LAB, {"rents.csv": b"mine"})
    assert "rents.csv, which someone has edited" in built.labs("release", LAB, "-o", tmp_path / "hub")
    assert held(there) == DATA | {"rents.csv": b"mine"}


def test_the_grader_always_has_the_labs_own_files(built):
    bundle = bundles.published(built, LAB)
    assert Bundle.from_json(bundle.to_json()) == bundle and bundle.lab.data == DATA
    alone = {f"{LAB}.ipynb": work(built)}
    attempts = [
        (alone, ""),
        (alone | DATA | {"about (1).txt": b"Made up."}, ""),
        (alone | {"rents.csv": DATA["rents.csv"].replace(b"\r", b"")}, ""),
        (alone | {"more files": b"Words."}, "the answer to why_median may be in more files"),
        (alone | {"about.txt": b"New words."}, "used the lab's own about.txt, and not the edited copy"),
        ({"all.zip": zipped({f"a/{LAB}.ipynb": work(built), "a/rents.csv": b"area\n1"})}, "used the lab's own rents.csv, and not the edited copy"),
    ]  # fmt: skip
    with closing(pools.Local(bundle.lab, built.root, sandbox=LINUX, jobs=1)) as pool:
        pool.begin(bundle)
        for files, note in attempts:
            result = pool.submit(files).result().result
            assert [verdict.passed for verdict in result.exercises.values()] == [True] * 3, result
            assert "; ".join(result.notes) == note
        assert "the lab's data, not its notebook" in pool.submit(DATA).result().result.notes[0]


def test_changed_data_is_built_and_graded_again(mine):
    mine.hand_in("ann", work(mine), LAB)
    assert mine.graded(lab=LAB)["ann"]["fill_area"] == "2"  # on hidden cases drawn from the file
    source = mine.root / "course" / LAB
    put(source, {"more files/seal é.bin": bytes(range(9))})  # no cell's output shows this
    (source / "about.txt").unlink()
    assert "(0 new or changed)" in mine.labs("grade", LAB)
    assert f"Run `labs build {LAB}`" in mine.labs("adopt", LAB, ok=False)
    assert f"removed notebooks/{LAB}/about.txt" in mine.labs("build", LAB)
    assert "fill_area passed before, and a regrade" in mine.labs("adopt", LAB)

    put(mine.handout(LAB).parent, {"rents.csv": b"edited in the wrong place"})
    assert f"Run `labs build {LAB}`" in mine.labs("adopt", LAB, ok=False)
    assert "Someone edited" in mine.labs("build", LAB, ok=False)


def test_a_learners_edit_is_kept_and_an_untouched_file_is_corrected(mine, shipped, tmp_path, capsys):
    workspace.prepare(folder := tmp_path / "my-labs")
    assert held(folder / LAB) == DATA
    put(folder / LAB, {"rents.csv": b"area\n1", f"{LAB}.ipynb": work(mine)})
    assert progress.check(folder)
    said = capsys.readouterr().out
    assert "3 of 3 passed" in said and "used the lab's own rents.csv" in said

    put(mine.handout(LAB).parent, dict.fromkeys(DATA, b"corrected"))
    data_files.offer(mine.handout(LAB), folder / LAB, replace=False)
    assert held(folder / LAB) == DATA | {"rents.csv": b"area\n1"}
    assert f"Kept your {LAB}/rents.csv" in mine.labs("update", folder)
    assert held(folder / LAB) == dict.fromkeys(DATA, b"corrected") | {"rents.csv": b"area\n1"}


def test_a_standalone_notebook_brings_its_files_and_overwrites_none(built, tmp_path):
    built.labs("release", LAB, "--standalone", "-o", tmp_path)
    first = notebook.read(tmp_path / f"{LAB}.ipynb")["cells"][0]["source"]
    put(tmp_path, {"rents.csv": b"mine"})
    with kernel(tmp_path) as run:
        assert "rents.csv in this folder is not the lab's" in run(first).text
        assert held(tmp_path) == DATA | {"rents.csv": b"mine"}
        (tmp_path / "rents.csv").unlink()
        assert "!" not in run(first).text and held(tmp_path) == DATA
        run("import pandas as pd; from lab_utils import check; rents = pd.read_csv('rents.csv')")
        run(NEEDS_FILES)
        assert "✓ fill_area" in run("check(fill_area)").text


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"big.csv": bytes(lab_data.MOST_BYTES + 1)}, "limit of 5 MB"),
        ({f"{n}/a.csv": b"" for n in range(26)}, "50 files and folders"),
        ({"helpers.py": b""}, "is code"),
        ({"a#b.csv": b""}, "plainer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_data_that_could_not_travel_is_refused(tmp_path, files, problem):
    put(tmp_path / "course" / LAB, files)
    with pytest.raises(LabsError, match=problem):
        lab_data.authored(tmp_path / "course" / f"{LAB}.py")


def test_private_data_cannot_be_linked_and_two_labs_cannot_disagree_on_a_name(mine):
    put(mine.root / "course/02-cost", {"Rents.csv": b"other"})
    assert "each have a different Rents.csv" in mine.labs("build", LAB, ok=False)
    if LINUX:
        (mine.root / "course" / LAB / "all").symlink_to(mine.root / "course/data")
        assert f"course/{LAB}/all is a link" in mine.labs("build", LAB, ok=False)


def test_the_records_hold_the_authors_rules(built):
    rules = [entry["visible"]["expected"][0] for entry in json.loads(built.visible(LAB).read_bytes())]
    assert "index" in rules[0]["compare"] and "index" not in rules[1]["compare"]
