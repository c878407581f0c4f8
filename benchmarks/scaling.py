"""Grading as the class grows, and its distance from a bare fork."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks import classroom
from benchmarks.grading import SEED, require_scores, with_a_download
from benchmarks.timing import finish, seconds, start, table
from labkit.grader.examine import examine
from labkit.instructor import bundles
from labkit.sandbox.launch import SETTINGS, Confined
from tests.support.course import LAB, ROOT, TestCourse

BARE_FORK = """
import os, sys, time
exec(sys.argv[1])
start = time.perf_counter()
for _ in range(300):
    os.waitpid(os.fork() or os._exit(0), 0)
print((time.perf_counter() - start) / 300)
"""


def row(lab: str, count: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (course, wanted), peak = with_a_download(Path(folder), lab, count), 0
        began, grader = time.perf_counter(), start(course.root, "labkit", "grade", lab, "download.zip")
        while grader.poll() is None:
            with suppress(psutil.Error):
                family = [top := psutil.Process(grader.pid), *top.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with suppress(subprocess.TimeoutExpired):
                grader.wait(0.1)
        whole = time.perf_counter() - began
        finish(grader)
        require_scores(course, lab, wanted)
        with zipfile.ZipFile(course.root / "download.zip") as download:
            handed_in, kept = sum(each.file_size for each in download.infolist()), size_of(course.grading)
    sizes = [f"{size / 2**20:,.0f} MiB" for size in (peak, handed_in, kept)]
    return [f"{count:,}", f"{whole:.1f} s", f"{whole / count * 1e3:.1f} ms", *sizes]


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def floors(name: str) -> list[list[str]]:
    bundle = bundles.published(TestCourse(ROOT), name)
    ready = [cell["source"] for cell in bundle.lab.cells if "ready" in cell["metadata"].get("tags", [])]
    bare = float(
        subprocess.check_output([sys.executable, "-c", BARE_FORK, ready[0]], env=os.environ | SETTINGS)
    )
    work = [{"a.ipynb": student.content} for student in classroom.students(name, 100, SEED)]
    with closing(Confined(bundle.lab.for_sandbox())) as launcher:

        def confine() -> object:
            with launcher.start() as running:
                return running

        confine()
        confined = seconds(lambda: [confine() for _ in work]) / len(work)
        whole = seconds(lambda: [examine(bundle, files, launcher) for files in work]) / len(work)
    steps = {"A bare fork, with the lab's libraries loaded": bare, "A confined fork": confined}
    steps["A submission: read, repaired, run, judged"] = whole
    return [[step, f"{time * 1e3:.1f} ms", f"{time / bare:.1f}×"] for step, time in steps.items()]


def main(labs: list[str] | None = None) -> None:
    for lab in labs or [LAB]:
        table(
            [f"Submissions of {lab}", "Whole command", "Each", "Peak memory", "The notebooks", "grading/"],
            (row(lab, n) for n in (200, 2000)),
        )
        table(["One at a time", "Time", "Bare forks"], floors(lab))
