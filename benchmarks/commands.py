"""Every `labs` command as a whole process, on a class of 50 and of 500."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import command, seconds, table
from tests.support.browser import server
from tests.support.course import LAB, TestCourse, Work
from tests.support.labs import LABS, RUNNABLE


def serving(root: Path, name: str) -> float:
    """Until JupyterLab answers."""
    running = server(name, cwd=root)
    time = seconds(running.__enter__)
    running.__exit__(None, None, None)
    return time


def times(root: Path, lab: str, large: bool) -> dict[str, float]:
    course = TestCourse.copied_to(root)
    labs = partial(command, root, "labkit")
    found = {
        "--help": labs("--help"),
        "start": serving(root, "start"),
    }
    for name in RUNNABLE if large else [lab]:
        (root / "my-labs" / name / f"{name}.ipynb").write_bytes(bytes(Work(name)))
    some = LABS if large else [lab]
    found["check (1 lab, or all solved)"] = labs("check")
    found["build --check (1 lab, or all)"] = labs("build", "--check", *some)
    course.labs("build", *some)
    found["build, nothing changed (1 lab, or all)"] = labs("build", *some)
    found["release (1 lab, or all)"] = labs("release", *some, "-o", "week.zip", "--allow-spoilers")
    found["sample"] = labs("sample", lab, "-o", "class", "--students", 500 if large else 50)
    found["grade download.zip"] = labs("grade", lab, "class/download.zip")
    found["grade, nothing changed"] = labs("grade", lab)
    found["due"] = labs("due", lab, "2026-12-07")
    found["feedback"] = labs("feedback", lab)
    found["feedback -o"] = labs("feedback", lab, "-o", "back.zip", "--partial")
    found["roster"] = labs("roster", "class/sheet.csv")
    found["report"] = labs("report", lab)
    found["export"] = labs("export", lab, "-o", "grades.csv")
    found["export --into"] = labs("export", lab, "-o", "filled.csv", "--into", "class/sheet.csv", "--partial")
    found["export --all"] = labs("export", "--all", "-o", "term.csv")
    return found


def main(labs: list[str] | None = None) -> None:
    for lab in labs or [LAB]:
        with tempfile.TemporaryDirectory() as folder:
            usual, large = times(Path(folder, "usual"), lab, False), times(Path(folder, "large"), lab, True)
        rows = ([f"`{name}`", f"{usual[name]:.2f} s", f"{large[name]:.2f} s"] for name in usual)
        table(["Command", "50 students", "500 students"], rows)
