"""`labs build`, on the lab that docs/writing-a-lab.md tells a newcomer to write."""

import json
import re

import pytest

from labkit.author import compare, source
from labkit.author.record import record_lab
from labkit.common import notebook
from labkit.common.errors import LabsError
from tests.support.course import ROOT, TestCourse

MINE = "20-mine"
TEXT = re.search(r"```python\n(.*?)```", (ROOT / "docs/writing-a-lab.md").read_text(encoding="utf-8"), re.S)[
    1
]
SECOND = """
# %% tags=["bug"]
def first_miss(predictions, y):
    return predictions[1] - y[1]

# %% tags=["answer"]
def first_miss(predictions, y):
    return predictions[0] - y[0]

# %% tags=["spec"]
spec = Exercise(first_miss, 1, [dict(predictions=[1, 2], y=[0, 7])], hints=["Count.", "From what?"],
                cases=lambda rng: dict(predictions=rng.normal(size=3), y=rng.normal(size=3)))
"""


def generated(course):
    folders = ("solutions", "notebooks", "lab_utils/checking/visible")
    return {
        path: path.read_bytes()
        for name in folders
        for path in (course.root / name).rglob("*")
        if path.is_file()
    }


def test_a_new_lab_travels_the_whole_path(course):
    course.source(MINE).write_text(TEXT, encoding="utf-8")
    assert course.labs("build", MINE).count("wrote") == 3
    first = generated(course)
    assert "up to date" in course.labs("build", MINE, "--force") and generated(course) == first
    assert b"np.max" not in course.handout(MINE).read_bytes() + course.visible(MINE).read_bytes()

    work = notebook.read(course.solution(MINE))
    cells = {cell["id"]: cell for cell in work["cells"]}
    cells["why_worst"]["source"], cells["worst_miss"]["source"] = "My own words.", "check(worst_miss)"
    course.hand_in("ann", notebook.dump(work), MINE)
    course.labs("grade", MINE)
    course.mark("ann", "why_worst", 1.5, lab=MINE)
    assert course.rows(MINE)["ann"]["score"] == "3.5"

    # One more exercise, after the lab has submissions.
    course.source(MINE).write_text(TEXT + SECOND, encoding="utf-8")
    assert course.labs("build", MINE, "--check", ok=False).count("stale") == 3 and generated(course) == first
    assert "(0 new or changed)" in course.labs("grade", MINE) and course.rows(MINE)["ann"]["max_score"] == "4"
    assert f"Run `labs build {MINE}`" in course.labs("adopt", MINE, ok=False)
    course.labs("build", MINE)
    course.labs("adopt", MINE)
    row = course.rows(MINE)["ann"]
    assert (row["score"], row["max_score"], row["first_miss"], row["why_worst"]) == ("3.5", "5", "0", "1.5")
    assert b"predictions[1]" in course.handout(MINE).read_bytes()
    assert b"predictions[0]" not in course.handout(MINE).read_bytes()

    # Taking the exercise out again must not take a manual mark with it.
    course.mark("ann", "first_miss", 1, lab=MINE)
    for path, content in first.items():
        path.write_bytes(content)
    course.source(MINE).write_text(TEXT, encoding="utf-8")
    course.labs("adopt", MINE)
    assert course.rows(MINE)["ann"]["max_score"] == "4"
    course.labs("undo", MINE)
    assert course.rows(MINE)["ann"]["first_miss"] == "1"

    course.handout(MINE).write_bytes(
        edited := course.handout(MINE).read_bytes().replace(b"How far", b"How near")
    )
    assert (
        f"{MINE}.ipynb" in course.labs("build", MINE, ok=False)
        and course.handout(MINE).read_bytes() == edited
    )


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "at", "problem"),
    [
        ("points=2,", "points=0,", "spec = Exercise", "points must be"),
        ("points=2,", "points=2 2,", "points=2 2", "SyntaxError"),
        ("rng.integers(4, 9)", "rng.integer(4, 9)", "rng.integer(", "AttributeError"),
        ('tags=["answer"]', "tags=[answer]", "tags=[answer]", "cell header"),
        ('tags=["answer"]', 'tags=["anser"]', "anser", "one of the tags"),
        ('question="why_worst"', "question=why_worst", "question=why", "header"),
        ("    ### END SOLUTION\n", "", '# %% tags=["answer"]', "END SOLUTION"),
        ("np.max(predictions - y)", "np.max(abs(y - predictions))", "def keeps_signs", "passes the visible"),
        ("np.max(predictions - y)", "worst_miss(predictions, y) * 2", "def keeps_signs", "without the spec cell"),
        ("np.max(predictions - y)", "np.max(abs(y - predictions)) * (len(y) > 2)", "def keeps_signs", "passes the hidden"),
        ("m = rng.integers(4, 9)", "m, rng = 9, np.random.default_rng(0)", None, "replays|passes the hidden"),
        ("\n# %%\nfig", '@spec.mistake("b", "")\ndef twin(p, y):\n    return max(p - y)\n\n# %%\nfig', "def twin", "same outcomes"),
    ],
)  # fmt: skip
def test_a_faulty_spec_gets_its_file_and_line(tmp_path, old, new, at, problem):
    assert old in TEXT
    (path := tmp_path / f"{MINE}.py").write_text(text := TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(LabsError, match=problem) as caught:
        record_lab(source.read(path), "seed")
    assert f"{MINE}.py:{line_of(text, at) if at else ''}" in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("    ### BEGIN", "    return np.abs(predictions - y).max()\n    ### BEGIN", "stub scores points"),
        ("fig, ax =", "print(1 / 0)\nfig, ax =", "raises ZeroDivisionError"),
    ],
)
def test_a_notebook_that_breaks_a_rule_is_not_written(course, old, new, problem):
    course.source(MINE).write_text(TEXT.replace(old, new), encoding="utf-8")
    assert problem in course.labs("build", MINE, ok=False) and not course.handout(MINE).exists()


def test_check_allows_noise_and_nothing_more():
    course = TestCourse(ROOT)
    visible, solution = course.visible("02-cost").read_bytes(), course.solution("02-cost").read_bytes()

    def nudged(factor):
        entries = json.loads(visible)
        entries[1]["visible"]["expected"][0] *= factor
        return json.dumps(entries).encode()

    assert compare.same_records(visible, nudged(1 + 1e-13)) and not compare.same_records(
        visible, nudged(1.0001)
    )
    assert compare.same_text("J = 1735.88, gap 2e-16", "J = 1735.89, gap -4.4e-17")
    assert not compare.same_text("J = 1735.88", "J = 1735.98") and not compare.same_text("6 rows", "7 rows")

    book = notebook.parse(solution)
    one, other, *_ = (
        o["data"] for c in book["cells"] for o in c.get("outputs", []) if "image/png" in o.get("data", {})
    )
    assert compare.same_notebook(solution, notebook.dump(book), visible)
    one["image/png"] = other["image/png"]
    assert not compare.same_notebook(solution, notebook.dump(book), visible)
