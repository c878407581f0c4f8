"""Grading as the class grows, and its distance from a bare fork."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.grading import a_class
from benchmarks.timing import finish, seconds, start, table
from labkit import sample
from labkit.sandbox.launch import SETTINGS, Confined
from labkit.submission.examine import examine
from labkit.submission.lab import Lab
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
        root, peak = a_class(Path(folder), lab, count).root, 0
        began, grader = time.perf_counter(), start(root, "labkit", "grade", lab)
        while grader.poll() is None:
            with suppress(psutil.Error):
                family = [top := psutil.Process(grader.pid), *top.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with suppress(subprocess.TimeoutExpired):
                grader.wait(0.1)
        whole = time.perf_counter() - began
        finish(grader)
    return [f"{count:,}", f"{whole:.1f} s", f"{whole / count * 1e3:.1f} ms", f"{peak / 2**20:.0f} MiB"]


def floors(name: str) -> list[list[str]]:
    lab = Lab.for_grading(TestCourse(ROOT), name)
    probe = [sys.executable, "-c", BARE_FORK, "\n".join(lab.preload)]
    bare = float(subprocess.check_output(probe, env=os.environ | SETTINGS))
    work = [
        {"a.ipynb": student.content}
        for student in sample.students(TestCourse(ROOT), name, 100, troubles=False)
    ]
    with closing(Confined(lab.preload)) as launcher:

        def confine() -> object:
            with launcher.start() as running:
                return running

        confine()
        confined = seconds(lambda: [confine() for _ in work]) / len(work)
        whole = seconds(lambda: [examine(lab, files, launcher) for files in work]) / len(work)
    steps = {"A bare fork, with the lab's libraries loaded": bare, "A confined fork": confined}
    steps["A submission: read, repaired, run, judged"] = whole
    return [[step, f"{time * 1e3:.1f} ms", f"{time / bare:.1f}×"] for step, time in steps.items()]


def main(labs: list[str] | None = None) -> None:
    for lab in labs or [LAB]:
        table(
            [f"Submissions of {lab}", "Whole command", "Each", "Peak memory"],
            (row(lab, n) for n in (200, 2000)),
        )
        table(["One at a time", "Time", "Bare forks"], floors(lab))
