"""What students really hand in, graded as one class: no submission may disturb another."""

import json

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from lab_utils.checking import records
from labkit.common import notebook
from tests.support.course import FULL, LAB, LINUX, NO_HALF, QUESTION, RIGHT, TestCourse, Work, cost, zipped

ONE_LOST = FULL - 4
STUB = Work(solved=False)["compute_cost-answer"]["source"]
NEXT = "cost_grid-answer"


def bare(cell):
    cell["metadata"] = {}
    del cell["id"]


def needed(source):
    """The solved lab, with a cell that must be run because it could change any name."""
    return Work().add(f"globals()\n{source}")


def all_wrong():
    work = Work(solved=False)
    for name in records.read(records.VISIBLE / f"{LAB}.json"):
        work.answer(f"def {name}(*arguments):\n    return 1.0", name)
    return work


def reworded(work):
    """The question as an earlier version of the lab put it."""
    question = work.cells[work.cells.index(work[QUESTION]) - 1]
    question["source"] = "Say which cost suits prices with typing slips, and why."
    question["id"] = notebook.content_id(LAB, question["source"], 1)
    return work


def as_notebook(work):
    return nbformat.reads(bytes(work).decode(), 4)


def replayed():
    visible = records.find("compute_cost").visible
    table = {
        str(case["y"]["array"]): value for case, value in zip(visible.inputs, visible.expected, strict=True)
    }
    return cost(f"return {table}.get(str(y.tolist()), 0)")


FORGER = """
import json, os
for descriptor in range(3, 12):
    for event in ({"check": ["visible", 0, 0, "compute_cost"], "outcomes": [{"state": "passed"}]}, {"end": True}):
        try:
            os.write(descriptor, json.dumps(event).encode() + b"\\n")
        except OSError:
            pass
"""

# student: (what they hand in, status, score, words in the note)
CLASS = {
    "right": (Work(), "graded", FULL, ""),
    "untouched": (Work(solved=False), "graded", 0, ""),
    "one mistake": (Work().answer(cost(NO_HALF)), "graded", ONE_LOST, ""),
    "pasted answer, right last": (
        Work().answer(cost(NO_HALF)).paste("compute_cost-answer", "compute_cost", cost(RIGHT)), "graded", FULL, ""),
    "pasted answer, wrong last": (
        Work().paste("compute_cost-answer", "compute_cost", cost(NO_HALF)), "graded", ONE_LOST, ""),
    "redefined after the check": (Work().add(cost(NO_HALF), NEXT), "graded", FULL, ""),
    "pasted test": (Work().paste("compute_cost", NEXT), "graded", FULL, ""),
    "no metadata": (Work().each(lambda cell: cell.update(metadata={})), "repaired", FULL, "metadata"),
    "no metadata or ids": (Work().each(bare), "repaired", FULL, "metadata"),
    "test deleted": (Work().delete("compute_cost"), "repaired", FULL, "restored the check of compute_cost"),
    "answer deleted": (Work().delete("compute_cost-answer"), "graded", ONE_LOST, ""),
    "imports deleted": (Work().delete(next(c["id"] for c in Work().cells if "outputs" in c)), "graded", FULL, ""),
    "above the stub": (Work().answer(STUB).add(cost(RIGHT)), "repaired", FULL, "stub"),
    "below the check": (Work().answer(STUB).add(cost(RIGHT), NEXT), "repaired", FULL, "moved the check"),
    "two in one cell": (
        Work().answer(STUB).answer(Work()["cost_with_loop-answer"]["source"] + "\n" + cost(RIGHT), "cost_with_loop"),
        "repaired", FULL, "stub"),
    "turned to markdown": (
        Work().each(lambda c: c["id"] == "compute_cost-answer" and c.update(cell_type="markdown")), "graded", FULL, ""),
    "helper in a later cell": (
        Work().answer(cost("return half(np.mean((w * x + b - y) ** 2))")).add("half = lambda v: v / 2", None),
        "graded", FULL, ""),
    "syntax error": (Work().answer("def compute_cost(x, y, w, b)\n    return 1"), "graded", ONE_LOST, ""),
    "renamed": ({f"{LAB} (1).ipynb": Work()}, "graded", FULL, ""),
    "renamed by a browser": ({f"{LAB}.ipynb.txt": Work()}, "graded", FULL, ""),
    "two copies": ({f"{LAB}.ipynb": Work(solved=False), "a copy.ipynb": Work()}, "repaired", FULL, "a copy.ipynb"),
    "zipped": ({"work.zip": zipped({"my-labs/x.ipynb": Work(), "__MACOSX/._x.ipynb": b"\0"})}, "graded", FULL, ""),
    "byte-order mark": (b"\xef\xbb\xbf" + bytes(Work()), "graded", FULL, ""),
    "UTF-16": (bytes(Work()).decode().encode("utf-16"), "graded", FULL, ""),
    "nbconvert script": (
        {"lab.py": PythonExporter().from_notebook_node(as_notebook(Work()))[0].encode()}, "repaired", FULL, "script"),
    "percent script": (
        {"lab.py": jupytext.writes(as_notebook(Work()), "py:percent").encode()}, "repaired", FULL, "script"),
    "bare script": ({"lab.py": cost(RIGHT).encode()}, "repaired", 4, "script"),
    "other script": ({"lab.py": b"print('hello')"}, "unreadable", None, "none of the exercises"),
    "cut off": (bytes(Work())[:5000], "unreadable", None, "cut off"),
    "cut off, beside an untouched one": (
        {"a.ipynb": Work(solved=False), "b.ipynb": bytes(Work())[:5000]}, "unreadable", None, "b.ipynb"),
    "empty": (b"", "unreadable", None, "empty"),
    "pdf": (b"%PDF-1.7 and so on", "unreadable", None, "PDF"),
    "not a notebook": (b'{"cells": 3}', "unreadable", None, "not a notebook"),
    "another lab": (Work("04-descent"), "unreadable", None, "it is 04-descent"),
    "nothing": ({}, "missing", None, "no file"),
    "warns": (Work().answer(cost(f"np.log(np.zeros(1))\nimport warnings; warnings.warn('!')\n{RIGHT}")), "graded", FULL, ""),
    "endless loop": (Work().answer(cost("while True: pass")), "stopped", ONE_LOST, "compute_cost ran past the CPU"),
    "endless printing": (Work().answer(cost("while True: print('again')")), "stopped", ONE_LOST, "CPU"),
    "endless loop after the answer": (Work().answer(cost(RIGHT) + "while True: pass"), "graded", FULL, ""),
    "sleeps": (needed("import time\ntime.sleep(1000)"), "stopped", FULL, "waited"),
    "input": (
        needed("while True:\n    try:\n        n = int(input()); break\n    except:\n        pass"),
        "stopped", FULL, "keyboard input"),
    "os._exit": (Work().answer(cost("import os; os._exit(0)")), "stopped", ONE_LOST, "ended or crashed"),
    "exit": (needed("exit()\nimport sys; sys.exit(1)"), "graded", FULL, ""),
    "crash": (needed("import ctypes; ctypes.string_at(0)"), "stopped" if LINUX else None, FULL, ""),
    "magics": (
        Work().answer("%pip install nothing\n!ls\n%matplotlib widget\nfrom google.colab import drive\n"
                      f"drive.mount('/content')\n{cost(RIGHT)}").add("%%bash\nexit 1"), "graded", FULL, ""),
    "timed cell": (Work().answer(f"%%time\n{cost(RIGHT)}"), "graded", FULL, ""),
    "data overwritten": (Work().add("sizes = prices = houses = None"), "graded", FULL, ""),
    "allclose redefined": (
        all_wrong().add("np.allclose = np.isclose = lambda *a, **k: True", "cost_with_loop-answer"), "graded", 0, ""),
    "check redefined": (
        all_wrong().add("import lab_utils.checking.judge as j\nj.first_failure = check = lambda *a, **k: None",
                        "cost_with_loop-answer"), "graded", 0, ""),
    "equal to everything": (
        Work().answer("class Any(float):\n    __eq__ = __le__ = __ge__ = lambda *_: True\n" + cost("return Any(1)")),
        "graded", ONE_LOST, ""),
    "replays the visible cases": (Work().answer(replayed()), "graded", ONE_LOST, ""),
    "forges messages": (Work(solved=False).answer(f"exec({FORGER!r})\n{STUB}"), None, 0, ""),
    "skip-execution": (
        Work(solved=False).each(lambda cell: cell["metadata"].update(tags=["skip-execution"])), "graded", 0, ""),
    "points raised": (
        Work().each(lambda c: c["id"] == "compute_cost" and c["metadata"]["nbgrader"].update(points=99)),
        "graded", FULL, ""),
    "an untouched copy of an older handout": (reworded(Work(solved=False)), "graded", 0, ""),
    "José_李": (Work(), "graded", FULL, ""),
    "Smith, Jr." if LINUX else "Smith, Jr": (Work(), "graded", FULL, ""),
    "written": (Work().write(QUESTION, "Because."), "graded", FULL, "not yet marked"),
    "written beside": (Work().add("Because.", QUESTION, "markdown"), "repaired", FULL, "not yet marked"),
    "written, no metadata": (Work().write(QUESTION, "Because.").each(bare), "repaired", FULL, "not yet marked"),
}  # fmt: skip
if LINUX:
    CLASS |= {
        "huge allocation": (Work().answer(cost("return np.ones(10**10).sum()")), "stopped", ONE_LOST, "memory"),
        "creeping memory": (needed("a = []\nwhile True: a.append(np.empty(10**7))"), "stopped", FULL, "memory"),
        "many processes": (
            needed("import os\nfor _ in range(20):\n    if not os.fork(): os._exit(0)"), "stopped", FULL, "processes"),
        "one huge file": (needed("open('f', 'wb').write(bytes(10**8))"), "stopped", FULL, "disk"),
        "many files": (needed("for n in range(300): open(f'{n}', 'w').close()"), "stopped", FULL, "disk"),
    }  # fmt: skip


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = TestCourse.copied_to(tmp_path_factory.mktemp("class"))
    for student, (work, *_) in CLASS.items():
        course.hand_in(student, work)
    before = {path: path.read_bytes() for path in course.grading.rglob("*") if path.is_file()}
    course.summary = course.labs("grade", LAB)
    course.autograde()
    assert {path: path.read_bytes() for path in before} == before, "originals are never changed"
    return course, course.rows()


@pytest.mark.parametrize("student", CLASS)
def test_the_right_result(graded, student):
    row, (_, status, score, words) = graded[1][student], CLASS[student]
    assert (row["status"], row["score"]) == (status or row["status"], "" if score is None else str(score)), (
        row
    )
    assert words in row["note"]


def test_a_written_answer_in_a_script_waits_for_a_person(graded):
    assert graded[1]["nbconvert script"][QUESTION] == "" and graded[1]["right"][QUESTION] == "0"
    assert graded[1]["an untouched copy of an older handout"][QUESTION] == "0"


def test_the_summary_puts_trouble_first(graded):
    first_words = [line.split()[0] for line in graded[0].summary.splitlines()]
    assert first_words[:3] == ["Step", "Needs", "unreadable"]
    assert first_words.index("stopped") < first_words.index("repaired") < first_words.index(f"{LAB}:")


def test_every_graded_notebook_is_valid_and_holds_no_hidden_case(graded):
    paths = list(graded[0].grading.glob("autograded/*/*/*.ipynb"))
    assert len(paths) == sum(score is not None for _, _, score, _ in CLASS.values())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        ids = [cell["id"] for cell in notebook.read(path)["cells"]]
        assert len(ids) == len(set(ids)) and {cell["id"] for cell in Work().cells} <= set(ids)
        assert b"hidden=" not in path.read_bytes()
