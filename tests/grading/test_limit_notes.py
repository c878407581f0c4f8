"""Every limit that a student's code or files meet leaves a note."""

from contextlib import closing

import pytest

from labkit.common.course import Course
from labkit.grader import copies, trials
from labkit.grader.examine import examine
from labkit.instructor import bundles
from labkit.sandbox import launch
from tests.support.course import LAB, NO_HALF, RIGHT, ROOT, Work, cost, needs_sandbox, zipped

pytestmark = needs_sandbox
MEETS = {
    "np.save": ("np.save('big.npy', np.zeros(3 * 2**20))", "16 MiB for one file"),
    "write": ("open('big', 'wb').write(bytes(17 * 2**20))", "16 MiB for one file"),
    "folder": ("[open(f'{n}', 'wb').write(bytes(2**23)) for n in range(9)]", "disk limit"),
    "files": ("[open(f'{n}', 'w').close() for n in range(201)]", "disk limit"),
    "open files": ("[open(np.__file__) for _ in range(200)]", "128 open files"),
    "memory": ("np.ones(10**10)", "memory limit"),
    "process": ("__import__('os').fork() or __import__('os')._exit(0)", "processes and threads"),
    "threads": ("import threading, time; [threading.Thread(target=time.sleep, args=[2]).start() for _ in range(600)]", "limit"),
    "printing": ("print('a' * 10_001)", "10,000 characters"),
}  # fmt: skip
RAISE = ["np.save", "open files", "memory", "process"]


@pytest.fixture(scope="module")
def result_of():
    bundle = bundles.published(Course(ROOT), LAB)
    with closing(launch.Confined(bundle.lab.for_sandbox())) as launcher:
        yield (
            lambda work, beside=(): examine(bundle, {"a.ipynb": bytes(work), **dict(beside)}, launcher).result
        )


def notes(result):
    return "; ".join(result.notes)


@pytest.mark.parametrize("name", MEETS)
def test_in_the_quick_run(result_of, name):
    code, words = MEETS[name]
    result = result_of(Work().add(f"globals()\n{code}"))
    assert words in notes(result)
    assert result.exercises["compute_cost"].passed


@pytest.mark.parametrize("name", MEETS)
def test_in_the_faithful_run_alone(result_of, name):
    code, words = MEETS[name]
    wrong = Work().answer("scale = [1]\n" + cost(f"{NO_HALF} * scale[0]"))
    assert words in notes(result_of(wrong.add(code, None)))


@pytest.mark.parametrize("name", RAISE)
@pytest.mark.parametrize(
    "catching",
    [
        "try:\n    {}\nexcept Exception:\n    pass",
        "import contextlib\nwith contextlib.suppress(Exception):\n    {}",
    ],
    ids=["try", "with"],
)
def test_caught_by_the_answer_which_still_passes(result_of, name, catching):
    code, words = MEETS[name]
    result = result_of(Work().answer(cost(f"{catching.format(code)}\n{RIGHT}")))
    assert words in notes(result)
    assert result.exercises["compute_cost"].passed


@pytest.mark.parametrize(
    "cell",
    [
        "import careful\nglobals()",
        "%run careless.py",
        "import threading\nglobals()\nt = threading.Thread(target=np.ones, args=[10**10])\nt.start()\nt.join()",
    ],
    ids=["a module", "a magic", "a thread"],
)
def test_caught_outside_the_notebooks_own_code(result_of, cell):
    beside = {
        "careful.py": b"try:\n    bytes(10**10)\nexcept MemoryError:\n    pass",
        "careless.py": b"bytes(10**10)",
    }
    assert "memory limit" in notes(result_of(Work().add(cell), beside))


def test_on_the_hidden_cases_alone(result_of):
    visible = bundles.published(Course(ROOT), LAB).lab.records["compute_cost"].visible.inputs
    body = f"if w not in {[case['w'] for case in visible]}:\n    {MEETS['np.save'][0]}\n{RIGHT}"
    assert "compute_cost ran past the disk limit" in notes(result_of(Work().answer(cost(body))))


def test_leaving_most_statements_out_is_noted(result_of):
    assert "only definitions" in notes(result_of(Work().add("globals()\n" + "input()\n" * 3)))


@pytest.mark.parametrize(
    "beside",
    [
        {"big.csv": bytes(33 * 2**20)},
        {f"{number}.csv": b"1" for number in range(101)},
        {"data.zip": zipped({f"{number}.csv": b"1" for number in range(9)})},
    ],
    ids=["size", "count", "zip"],
)
def test_files_that_do_not_fit_beside_the_notebook(result_of, beside, monkeypatch):
    monkeypatch.setattr(copies, "MOST_ENTRIES", 5)
    assert "past the limit on the files" in notes(result_of(Work(), beside))


def test_work_within_the_limits_has_no_note(result_of):
    cell = "globals()\nnp.save('a', np.zeros(9))\nprint('a' * 9_999)\ntry:\n    1 / 0\nexcept ArithmeticError:\n    pass"
    assert result_of(Work().add(cell), {"a.csv": b"1"}).notes == []


def test_a_missing_answer_is_known_whatever_the_message_says(result_of, monkeypatch):
    monkeypatch.setattr(trials, "explain", lambda *_: "reworded")
    assert result_of(Work().delete("compute_cost-answer")).exercises["compute_cost"].state == "not attempted"
