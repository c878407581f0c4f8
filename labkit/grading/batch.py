"""`labs grade`: examine what is new or changed, and save each result whole."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from labkit import files
from labkit.build.command import follow_secret
from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading import folders, pools
from labkit.submission.examine import Result
from labkit.submission.lab import Lab

if TYPE_CHECKING:
    from labkit.grading.standing import Standing

SAVE_EVERY = 0.5  # seconds; also the most finished work that a kill makes us repeat


@dataclass
class Options:
    force: bool = False
    sandbox: bool = True
    jobs: int | None = None
    scheduler: str | None = None
    only: Callable[[str], bool] = lambda student: True


@contextmanager
def alone(course: Course, lab: str) -> Iterator[None]:
    """Hold the lab's lock. The system releases it if we are killed."""
    lock = FileLock(course.grading / f".{lab}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Another grader is working on {lab}. Waiting for it to finish.", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def current_lab(course: Course, name: str) -> Lab:
    follow_secret(course, name)
    return Lab.for_grading(course, name)


def grade(
    course: Course,
    lab: Lab,
    options: Options,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[int, list["Standing"]]:
    """Returns how many submissions were examined, and everyone's standing. Hold the lab's lock."""
    students = list(filter(options.only, folders.students(course, lab.name)))
    if not students:
        raise LabsError(
            f"No submission of {lab.name} is in grading/submitted/. Name a folder or a zip to collect."
        )
    if options.scheduler and not options.sandbox:
        raise LabsError(
            "Work on a cluster is always confined, or it could reach the scheduler. Drop --no-sandbox."
        )
    pool = (
        pools.Cluster(lab, options.scheduler)
        if options.scheduler
        else pools.Local(lab, course.root, options.sandbox, options.jobs)
    )
    with closing(pool):
        # Imported only now, so that nbgrader loads on this core while the sandbox loads on another.
        from labkit.grading import gradebook, standing
        from labkit.grading.writer import Writer

        with gradebook.opened(course) as book:
            writer = Writer(book, course, lab)
            before = {} if options.force else gradebook.examined(book, lab.name)
            finished: list[tuple[gradebook.Entry, Result | None]] = []
            unchanged = count = 0

            def due() -> Iterator[tuple[gradebook.Entry, pools.Files]]:
                nonlocal unchanged
                for student in students:
                    submission = folders.load(course, student, lab.name)
                    entry = gradebook.Entry.of(submission)
                    content, version, receipt = before.get(student, ("", "", ""))
                    if (content, version) != (entry.content, lab.version):
                        folders.keep(course, lab.name, submission)
                        yield entry, submission.files
                    else:
                        unchanged += 1
                        if receipt != entry.receipt:
                            finished.append((entry, None))

            saved = time.monotonic()
            for entry, result in pools.results(pool, due()):
                # The file first: until the gradebook has the result too, the submission counts as not graded.
                if result.notebook:
                    folder = course.folder("autograded", entry.student, lab.name)
                    files.write(folder / f"{lab.name}.ipynb", result.notebook)
                    if gradebook.moment(entry.timestamp):
                        files.write(folder / folders.TIMESTAMP, entry.timestamp.encode())
                    result.notebook = b""
                finished.append((entry, result))
                progress((count := count + 1), len(students) - unchanged)
                if time.monotonic() - saved > SAVE_EVERY:
                    writer.save(finished)
                    finished.clear()
                    saved = time.monotonic()
            writer.save(finished)
            return count, standing.read(book, course, lab, brief=True)
