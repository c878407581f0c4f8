"""Answers that are right in the student's Python and not in ours, and wrong ones that must not hide among them.

To hold the tables against the real thing, name a Python with Colab's versions in LABS_TEST_COLAB.
"""

import os
import re
import subprocess
import sys
from contextlib import closing

import pytest

from labkit.common.course import Course
from labkit.grader.examine import examine
from labkit.instructor import bundles
from labkit.sandbox import launch, newer_syntax
from tests.support.course import FULL, LAB, LINUX, NO_HALF, QUESTION, RIGHT, ROOT, Work, cost

COLAB = {"colab": {"provenance": []}}
REAL_COLAB = os.environ.get("LABS_TEST_COLAB")
COLUMN = "e = (w * x + b - y).reshape(-1, 1)\n"
NESTED = 'd = {"j": np.mean((w * x + b - y) ** 2) / 2}\nprint(f"{d["j"]:.2f}")\n'
TABLE = "import pandas as pd\nt = pd.DataFrame({'e': (w * x + b - y) ** 2 / 2, 'n': 1, 's': 'a'})\n"
older_than_colab = pytest.mark.skipif(sys.version_info >= (3, 12), reason="our Python reads this itself")

EARN = {
    "float of one element": COLUMN + "return float(e.T @ e) / (2 * len(x))",
    "one element into math": COLUMN + "import math\nreturn math.sqrt(e.T @ e) ** 2 / (2 * len(x))",
    "one element into an array": COLUMN + "j = np.zeros(1)\nj[0] = e.T @ e\nreturn j[0] / (2 * len(x))",
    "one element printed": COLUMN + f"print('%d %f' % (e[0], e[0]))\n{RIGHT}",
    "the error is caught": COLUMN + "try:\n    return float(e.T @ e) / (2 * len(x))\nexcept TypeError:\n    return 0",
    "trapz": "return np.trapz([0, *(w * x + b - y) ** 2, 0]) / (2 * len(x))",
    "in1d": f"from numpy import in1d\nassert in1d(x, x).all()\n{RIGHT}",
    "sumprod": "import math\ne = w * x + b - y\nreturn math.sumprod(e, e) / (2 * len(x))",
    "batched": "from itertools import batched\nreturn sum(e**2 for (e,) in batched(w * x + b - y, 1)) / 2 / len(x)",
    "nested quotes": NESTED + "return d['j']",
    "type parameters": "def half[T: float](v: T) -> T:\n    return v / 2\nreturn half(np.mean((w * x + b - y) ** 2))",
    "a generic class": f"class Box[T = int]:\n    item: T\nBox[float]()\ntype Pair[K] = tuple[K, Later]\n{RIGHT}",
    "two differences": NESTED + "return float(np.array([d['j']]))",
    "a series by position": TABLE + "return t[['e']].mean()[0]",
    "float of a series": TABLE + "return float(t[['e']].mean())",
}  # fmt: skip
WAIT = {
    "a newer function": f"import copy\ncopy.replace\n{RIGHT}",
    "a newer import": f"from typing import TypeIs\n{RIGHT}",
    "a newer method": f"len(x).is_integer()\n{RIGHT}",
    "a newer keyword": f"'a'.replace('a', 'b', count=1)\n{RIGHT}",
    "a removed keyword": "return np.mean(np.reshape(w * x + b - y, newshape=-1) ** 2) / 2",
    "another removed keyword": f"np.percentile(x, 50, interpolation='lower')\n{RIGHT}",
    "a removed method": f"x.tostring()\n{RIGHT}",
    "an empty array's truth": f"if x[:0]:\n    return 0\n{RIGHT}",
    "np.sum of a generator": "return np.sum(e**2 for e in w * x + b - y) / (2 * len(x))",
    "applymap": TABLE + "return t[['e']].applymap(abs)['e'].mean()",
    "fillna's method": TABLE + "return t['e'].fillna(method='ffill').mean()",
    "chained assignment": TABLE + "t['n'][:] = 2\nreturn (t['e'] * t['n']).mean() / 2",
    "a column changes type": TABLE + "t.loc[0, 'n'] = 0.5\nreturn t['e'].mean()",
    "writing to values": TABLE + "v = t['e'].values\nv *= 1\nreturn v.mean()",
    "an older frequency": TABLE + "pd.date_range('2020', periods=2, freq='M')\nreturn t['e'].mean()",
    "text as objects": TABLE + "return t['e'].mean() * (t['s'].dtype == object)",
}  # fmt: skip
LOSE = {
    "wrong value": NO_HALF,
    "shapes": "return np.mean(w * x + b - y[1:])",
    "a typo in NumPy's name": "return np.maen((w * x + b - y) ** 2) / 2",
    "a typo in a variable": "return np.mean((w * x + b - yy) ** 2) / 2",
    "a typo in a keyword": "return np.mean((w * x + b - y) ** 2, axes=0) / 2",
    "a typo in an import": f"from math import sumproduct\n{RIGHT}",
    "a name without its module": f"trapz(x)\n{RIGHT}",
    "gone from Colab too": "return np.float(np.mean((w * x + b - y) ** 2) / 2)",
    "a method gone from Colab too": f"x.ptp()\n{RIGHT}",
    "newer than Colab": f"import math\nmath.isnormal(1.0)\n{RIGHT}",
    "syntax": "return np.mean((w * x + b - y) ** 2 / 2",
    "syntax in an f-string": f'print(f"{{x +}}")\n{RIGHT}',
    "syntax beside newer syntax": NESTED + "return d['j'] +",
    "float of a long array": "return float((w * x + b - y) ** 2) / 2",
    "one element as a range": f"range(np.array([2]))\n{RIGHT}",
    "wrong beside a difference": COLUMN + "return float(e.T @ e) / len(x)",
    "wrong beside newer syntax": NESTED + "return 2 * d['j']",
    "a missing column": TABLE + "return t['error'].mean()",
}  # fmt: skip


@pytest.fixture(scope="module")
def result_of():
    bundle = bundles.published(Course(ROOT), LAB)
    with closing((launch.Confined if LINUX else launch.Unconfined)(bundle.lab.for_sandbox())) as launcher:
        yield (
            lambda files: (
                examine(bundle, {name: bytes(each) for name, each in files.items()}, launcher).result
            )
        )


@pytest.fixture(scope="module")
def fate(result_of):
    def fate(work, metadata=COLAB, **beside):
        if isinstance(work, Work):
            work.book["metadata"] |= metadata
        files = {"a.ipynb" if isinstance(work, Work) else "a.py": work}
        verdict = result_of(files | {f"{name}.py": code.encode() for name, code in beside.items()}).exercises
        return (
            "waits"
            if verdict["compute_cost"].doubt
            else "earns"
            if verdict["compute_cost"].passed
            else "loses"
        )

    return fate


def answering(body):
    return Work().answer(cost(body))


def python(version):
    return {"language_info": {"name": "python", "version": version}}


@pytest.mark.parametrize("name", EARN)
def test_an_answer_that_is_right_in_colab_earns_its_points(fate, name):
    assert fate(answering(EARN[name])) == "earns"


@pytest.mark.parametrize("name", WAIT)
def test_one_that_needs_what_has_no_stand_in_does_not_lose_them(fate, name):
    assert fate(answering(WAIT[name])) != "loses"


@pytest.mark.parametrize("name", LOSE)
def test_one_that_is_wrong_in_colab_too_does_not_wait(fate, name):
    assert fate(answering(LOSE[name])) == "loses" or (
        name == "newer than Colab" and sys.version_info >= (3, 15)
    )


@pytest.mark.skipif(not REAL_COLAB, reason="LABS_TEST_COLAB names no Python")
@pytest.mark.parametrize("name", EARN | WAIT | LOSE)
def test_the_tables_say_what_colabs_versions_do(name):
    answer = cost((EARN | WAIT | LOSE)[name])
    program = f"import numpy as np\n{answer}\nassert np.isclose(compute_cost(np.array([1., 2]), np.array([3., 7]), 2, 0), 2.5)"
    has_failed = subprocess.run([REAL_COLAB, "-c", program], capture_output=True).returncode != 0
    assert has_failed == (name in LOSE)


@pytest.mark.parametrize("metadata", [{}, python("3.13.1"), python("3.٣"), {"language_info": 3}])
def test_only_colab_names_another_numpy(fate, metadata):
    assert fate(answering(EARN["trapz"]), metadata) == "loses"


@older_than_colab
@pytest.mark.parametrize(
    ("body", "version", "wanted"),
    [
        (EARN["nested quotes"], "3.13.1", "earns"),
        (EARN["nested quotes"], "3.11.9", "loses"),
        (WAIT["a newer function"], "3.13.1", "waits"),
        (WAIT["a newer function"], "3.12.4", "loses"),
        (f"try: pass\nexcept KeyError, OSError: pass\n{RIGHT}", "3.14.0", "earns"),
        (f"try: pass\nexcept KeyError, OSError: pass\n{RIGHT}", "3.13.1", "loses"),
        (f"def f(a: Later): pass\n{RIGHT}", "3.14.0", "waits"),
        (NO_HALF, "3.99", "loses"),
    ],
)
def test_a_version_brings_only_what_it_has(fate, body, version, wanted):
    assert fate(answering(body), python(version)) == wanted


@pytest.mark.parametrize(
    ("half", "wanted"),
    [
        ("float(np.array([0.5]))", "earns"),
        ('float(f"{"0.5"}")', "earns"),
        ("np.reshape(0.5, newshape=())", "waits"),
    ],
)
def test_the_difference_may_lie_outside_the_answer(fate, half, wanted):
    body = "return HALF * np.mean((w * x + b - y) ** 2)"
    assert fate(answering(body).add(f"HALF = {half}")) == wanted
    assert fate(answering(body).add(f"%time HALF = {half}")) == wanted
    assert fate(answering(f"HALF = half()\n{body}").add(f"def half():\n    return {half}")) == wanted
    module = f"import numpy as np\nHALF = {half}"
    assert fate(answering(body).add("from helpers import HALF"), helpers=module) == wanted
    assert fate(answering(body).add("%run helpers.py"), helpers=module) == wanted


@pytest.mark.parametrize(("line", "wanted"), [("np.trapz(x)", "earns"), ("x.tostring()", "waits")])
def test_it_may_show_only_on_the_hidden_cases(fate, line, wanted):
    visible = bundles.published(Course(ROOT), LAB).lab.records["compute_cost"].visible.inputs
    work = answering(f"if w not in {[case['w'] for case in visible]}:\n    {line}\n{RIGHT}")
    assert fate(work, {}) == "loses"
    assert fate(work) == wanted


def test_a_difference_that_the_answer_does_not_rest_on_excuses_nothing(fate):
    assert (
        fate(
            answering(NO_HALF).add("globals_ = np.ones(2).tostring()\ncheck(cost_with_loop, hidden=globals_)")
        )
        == "loses"
    )


def test_a_starred_import_brings_the_names_too(fate):
    assert fate(answering(f"trapz(x)\n{RIGHT}").add("from numpy import *")) == "earns"
    assert fate(answering(f"fma(1, 2, 3)\n{RIGHT}").add("from math import *")) != "loses"


def as_colab_exports(work):
    parts = ['# -*- coding: utf-8 -*-\n"""lab.ipynb\n\nAutomatically generated by Colab.\n"""']
    for cell in work.cells:
        source = cell["source"]
        lines = r"(?m)^" if source.startswith("%%") else r"(?m)^(?= *%)"
        if cell["cell_type"] != "code":
            source = f'"""{source}\n"""'
        elif re.search(lines, source):
            source = "# Commented out IPython magic to ensure Python compatibility.\n" + re.sub(
                lines, "# ", source
            )
        parts.append(source)
    return "\n\n".join(parts).encode()


SCRIPTS = {
    "a timed cell": (Work().answer(f"%%time\n\n{cost(RIGHT)}"), "earns"),
    "a timed definition": (Work().answer(f"%%time\n{cost(RIGHT)}"), "earns"),
    "a timed line": (answering("return H * np.mean((w * x + b - y) ** 2)").add("%time H = 0.5"), "earns"),
    "a continued format": (answering(f"print('%s'\n  % (w))\n{RIGHT}"), "earns"),
    "maths in the prose": (answering(RIGHT).add(r"$\underbrace{x}$", "compute_cost", "markdown"), "earns"),
    "Colab's NumPy": (answering(EARN["trapz"]), "earns"),
    "a wrong timed cell": (Work().answer(f"%%time\n{cost(NO_HALF)}"), "loses"),
    "the student's own comment": (Work().answer(re.sub(r"(?m)^", "# ", cost(RIGHT))), "loses"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_colabs_script_is_read_as_the_notebook_was(fate, name):
    work, wanted = SCRIPTS[name]
    assert fate(as_colab_exports(work)) == wanted


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ('f"{d["k"]:>{d["w"]}.1f}|{{}}"', "  1.5|{}"),
        ('f"{"\\n".join("ab")!r}"', "'a\\nb'"),
        ('f"{d["w"] = }" " and {x}" f"{d["w"]=:02}"', 'd["w"] = 5 and {x}d["w"]=05'),
        ('f"{f"{f"{1 != 2}"}"}"', "True"),
        ('f"{1 + # one more\n 1}\\N{DEGREE SIGN}"', "2°"),
        ('rf"\\{d["w"] >= 5}"', "\\True"),
    ],
)
def test_an_f_string_keeps_its_value(code, value):
    assert eval(newer_syntax.rewritten(code, 13), {"d": {"k": 1.5, "w": 5}}) == value


BADGES = [
    '<a href="https://colab.research.google.com/github/a/b" target="_parent"><img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open In Colab"/></a>',
    "[![Binder](https://mybinder.org/badge_logo.svg)](https://mybinder.org/v2/gh/a/b/HEAD)",
    f"<a style='display:flex' href='https://deepnote.com'>\n<img alt='Created in deepnote.com' src='data:image/svg+xml;base64,{'A' * 3000}' > </img>\nCreated in <span style='font-weight:600;'>Deepnote</span></a>",
]
PICTURES = [
    "![answer](data:image/png;base64,iVBORw0KGgo=)",
    '<a href="https://example.org/x"><img src="https://example.org/my-answer.png"/></a>',
    "![my drawing](https://example.org/answer.svg)",
]


@pytest.mark.parametrize("badge", BADGES, ids=["Colab", "Binder", "Deepnote"])
def test_an_editors_badge_is_no_answer(result_of, badge):
    assert result_of({"a.ipynb": Work().add(badge, None, "markdown")}).written == {}
    assert result_of({"a.ipynb": Work().add(f"{badge}\nBecause.", QUESTION, "markdown")}).written == {
        QUESTION: "Because."
    }


@pytest.mark.parametrize("picture", PICTURES)
def test_a_picture_reaches_the_marker(result_of, picture):
    assert picture in result_of({"a.ipynb": Work().add(picture, None, "markdown")}).written[QUESTION]


def test_the_instructor_is_told_why(course):
    handed_in = {
        f"{name}.ipynb": answering(body)
        for name, body in [("ana", EARN["trapz"]), ("bo", WAIT["a removed method"])]
    }
    for work in handed_in.values():
        work.book["metadata"] |= COLAB
    course.collect(handed_in)
    rows = course.rows()
    assert rows["ana"]["score"] == str(FULL)
    assert "compute_cost passes only as in Colab" in rows["ana"]["note"]
    assert rows["bo"]["score"] == ""
    assert "numpy.ndarray.tostring, which Colab has" in rows["bo"]["note"]
