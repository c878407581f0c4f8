"""Work as students really leave it, graded as one class: what they saw, the right file, and written answers."""

import base64
import random

import pytest

from labkit.common import notebook
from tests.support.course import FULL, LAB, NO_HALF, QUESTION, RIGHT, ROOT, TestCourse, Work, cost, zipped

FILE, NEXT, LOST = f"{LAB}.ipynb", "cost_grid-answer", FULL - 4
HELPER = "def half_mean(v):\n    return v.mean() / 2\n"
USES_HELPER = cost("return half_mean((w * x + b - y) ** 2)")
IMPORTS_HELPER = f"from helpers import half_mean\n{USES_HELPER}"
WITH_SUM = cost("return sum((w * x + b - y) ** 2) / (2 * len(x))")
USES_STEPS = cost(f"print(steps)\n{RIGHT}")
SOLUTION = (ROOT / "solutions" / LAB / FILE).read_bytes()
PHOTO = base64.b64encode(random.Random(0).randbytes(900_000)).decode()
ANSWER = (
    "The absolute cost, since one typing slip would drag the squared line far away from the other houses."
)
HALF = "HALF = {'by': 2}\n" + cost("return np.mean((w * x + b - y) ** 2) / HALF['by']")


def wrong():
    return Work().answer(cost(NO_HALF))


def with_question(change):
    work = Work()
    question = work.cells[work.cells.index(work[QUESTION]) - 1]
    question["source"] = change(question["source"])
    return work


# student: (what they hand in, score, words in the note); a score of None waits
SCORES = {
    "sum is rebound later": (Work().answer(WITH_SUM).add("sum = 0", NEXT), FULL, ""),
    "sum is rebound before": (Work().answer(WITH_SUM).add("sum = 0"), LOST, ""),
    "rebound after a line that fails": (Work().answer(WITH_SUM).add("1 / 0\nsum = 0"), FULL, ""),
    "a display's variable, in a captured cell": (Work().answer(f"%%capture out\n{USES_STEPS}"), FULL, ""),
    "a display's variable, under exec": (Work().answer(f"exec({USES_STEPS!r})"), FULL, ""),
    "a display's variable, by its name": (Work().answer(cost(f"globals()['steps']\n{RIGHT}")), FULL, ""),
    "a dict changes later": (
        Work().answer(HALF).add("HALF['by'] = 1", NEXT).answer("def cost_grid(*a): return HALF", "cost_grid"), LOST, ""),
    "a dict is mended by a call": (
        Work().answer(HALF.replace("2}", "1}")).add("def mend(d): d['by'] = 2\nmend(HALF)", "compute_cost"), FULL, ""),
    "a file changes later": (
        Work().add("%%writefile by.txt\n2").answer(cost(RIGHT.replace("/ 2", "/ np.loadtxt('by.txt')")))
        .add("%%writefile by.txt\n1", None), FULL, ""),
    "spoiled, with check rebound": (
        Work().add(f"check = np.ones(3)\n{cost(NO_HALF)}", None).add("check(compute_cost)", None), FULL, ""),
    "mended and checked again": (wrong().add(f"{cost(RIGHT)}\ncheck(compute_cost)", None), FULL, ""),
    "spoiled and checked again": (Work().add(f"{cost(NO_HALF)}\nfor f in [compute_cost]: check(f)", None), LOST, ""),
    "a loop, then a mend": (
        Work().answer(cost("while True: pass")).add(f"{cost(RIGHT)}\ncheck(compute_cost)", None), FULL, "CPU"),
    "a helper file": ({FILE: Work().answer(IMPORTS_HELPER), "helpers.py": HELPER.encode()}, FULL, ""),
    "a helper that Canvas renamed": ({FILE: Work().answer(IMPORTS_HELPER), "helpers-1.py": HELPER.encode()}, FULL, ""),
    "a package in a zip": (
        {"a.zip": zipped({f"w/{FILE}": Work().answer(IMPORTS_HELPER), "w/helpers/__init__.py": HELPER})}, FULL, ""),
    "writefile": (Work().answer(IMPORTS_HELPER).add(f"%%writefile helpers.py\n{HELPER}"), FULL, ""),
    "mkdir and writefile": (
        Work().answer(IMPORTS_HELPER.replace("helpers", "my.sums")).add("!mkdir -p my && touch my/__init__.py")
        .add(f"%%writefile my/sums.py\n{HELPER}"), FULL, ""),
    "a helper called run": ({FILE: Work().answer(IMPORTS_HELPER.replace("helpers", "run")), "run.py": HELPER.encode()}, FULL, ""),
    "a lack that is caught": (
        Work().answer("try:\n    import numexpr\nexcept ImportError:\n    numexpr = None\n" + cost("return numexpr and 1")), None, "numexpr"),
    "a file outside the sandbox": (Work().answer(cost(f"open({str(ROOT / 'README.md')!r})\n{RIGHT}")), LOST, "the sandbox denies"),
    "our notebook, run": ({FILE: Work(solved=False).answer("%run worked.ipynb"), "worked.ipynb": SOLUTION}, 0, "the course's own"),
    "run": ({FILE: Work().answer(USES_HELPER).add("%run helpers.py"), "helpers.py": HELPER.encode()}, FULL, ""),
    "pylab": (Work().answer(cost("return mean((w * x + b - y) ** 2) / 2")).add("%pylab inline"), FULL, ""),
    "future": (
        Work().add("from __future__ import annotations").answer(cost(RIGHT).replace("(x,", "(x: Vector,")), FULL, ""),
    "timed inside": (Work().answer(cost("e = %time w * x + b - y\n%timeit e * e\nreturn e @ e / 2 / len(e)")), FULL, ""),
    "a timed script": ({"a.py": f"get_ipython().run_cell_magic('time', '', {cost(RIGHT)!r})".encode()}, 4, "script"),
    "a package that we lack": (Work().answer("import numexpr\n" + cost("return numexpr.evaluate('x')")), None, "numexpr"),
    "one that the answer does not need": (wrong().add("import numexpr"), LOST, ""),
    "a saved pass": (wrong().saved("compute_cost", "✓ compute_cost: passed.\n"), None, "saved check shows ✓"),
    "a stale copy": ({FILE: Work(), f"{LAB}-Copy1.ipynb": wrong()}, FULL, f"graded {FILE}, the best"),
    "a better copy": ({FILE: wrong(), "old.ipynb.txt": Work()}, FULL, "graded old.ipynb.txt, the best"),
    "zips in zips": ({"a.zip": zipped({"b.zip": zipped({f"{FILE}.json": Work()})})}, FULL, ""),
    "our notebook beside theirs": ({FILE: wrong(), "solution.ipynb": SOLUTION}, LOST, "the course's own"),
    "a whole clone": (
        {"a.zip": zipped({f"my-labs/{FILE}": Work(solved=False)} | {
            name: (ROOT / name).read_bytes() for name in (f"course/{LAB}.py", f"tests/second_answers/{LAB}.py")})},
        0, "the course's own"),
    "our notebook alone": (SOLUTION, None, "the course's own worked notebook"),
    "a photo": (Work().add(f"![working](data:image/png;base64,{PHOTO})", None, "markdown"), FULL, ""),
    "a git conflict": (bytes(Work()).replace(b'\n "nbformat"', b'\n<<<<<<< HEAD\n "nbformat"'), None, "git conflict"),
    "a web page": (b"\n\n<!DOCTYPE html>\n<html>", None, "web page"),
}  # fmt: skip
# student: (what they hand in, whether the marker is shown ANSWER)
WRITTEN = {
    "in a new last cell": (Work().add(ANSWER, None, "markdown"), True),
    "at the top": (Work().add(ANSWER, "cost_with_loop-answer", "markdown"), True),
    "in a comment": (Work().add(f"# {ANSWER}", None), True),
    "bare in a code cell": (Work().add(ANSWER, None), True),
    "under the question": (with_question(lambda text: f"{text}\n\n{ANSWER}"), True),
    "see below": (Work().write(QUESTION, "See below.").add(ANSWER, None, "markdown"), True),
    "in another copy": ({FILE: Work(), "b.ipynb": wrong().write(QUESTION, ANSWER)}, True),
    "in another copy, past a remark": (
        {FILE: Work().add("My notes", None, "markdown"), "b.ipynb": wrong().write(QUESTION, ANSWER)}, True),
    "in an indented string": (Work().add(f'print("""\n    {ANSWER}\n""")', None), True),
    "bare, with a formula": (Work().add(f"J = |e|. {ANSWER}", None), True),
    "over part of the question": (with_question(lambda text: text[: len(text) // 2] + f" {ANSWER}"), True),
    "code that reads like words": (Work().add("[a for a in sizes if a not in done and a is not None]", None), False),
    "a reworded question": (with_question(lambda text: text.replace("you suspect that a few", "some of them")), False),
    "a remark on code": (Work().add("# try it with a larger slope first\nw = 3"), False),
}  # fmt: skip
NOTES = notebook.dump(notebook.new([notebook.new_cell("markdown", ANSWER, "mine")]))
# a file handed in beside a notebook with a blank answer: whether the answer may be in it
BESIDE = {
    "essay.ipynb": (NOTES, True),
    "README.md": (ANSWER.encode(), True),
    "IMG_1.HEIC": (b"ftypheic", True),
    "answer.tex": (ANSWER.encode(), True),
    "ours/README.md": ((ROOT / "README.md").read_bytes(), False),
    "Welcome.ipynb": (NOTES, False),
    "prices.csv": (b"1,2", False),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = TestCourse.copied_to(tmp_path_factory.mktemp("class"))
    for student, (work, *_) in (SCORES | WRITTEN).items():
        course.hand_in(student, work)
    for number, (name, (content, _)) in enumerate(BESIDE.items()):
        course.hand_in(f"beside-{number}", {"a.zip": zipped({FILE: Work(), name: content})})
    return course, course.autograde()


@pytest.mark.parametrize("student", SCORES)
def test_the_right_score(graded, student):
    row, (_, score, words) = graded[1][student], SCORES[student]
    assert row["score"] == ("" if score is None else str(score)) and words in row["note"], row


@pytest.mark.parametrize("student", WRITTEN)
def test_a_written_answer_reaches_the_marker(graded, student):
    (course, rows), is_shown = graded, WRITTEN[student][1]
    cells = notebook.read(course.folder("autograded", student, LAB) / FILE)["cells"]
    answer = next(cell["source"] for cell in cells if cell["id"] == QUESTION)
    assert (rows[student][QUESTION], ANSWER in answer) == ("" if is_shown else "0", is_shown)
    assert "In your own words" not in answer


@pytest.mark.parametrize("name", BESIDE)
def test_a_blank_answer_waits_if_it_may_be_in_another_file(graded, name):
    row, may_be = graded[1][f"beside-{list(BESIDE).index(name)}"], BESIDE[name][1]
    assert (row[QUESTION], name in row["note"]) == ("" if may_be else "0", may_be)


def test_a_pasted_photo_is_shown(graded):
    assert (
        f'src=\\"data:image/png;base64,{PHOTO}'
        in (graded[0].folder("autograded", "a photo", LAB) / FILE).read_text()
    )
