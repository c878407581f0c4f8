"""Opening the grading folder, to change it or only to read it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from labkit.common.course import Course, choose
from labkit.common.errors import LabsError
from labkit.instructor.grading.open_lab import OpenLab
from labkit.instructor.nbgrader import gradebook
from labkit.instructor.nbgrader.penalties import penalty_of
from labkit.instructor.nbgrader.publish import publish
from labkit.instructor.scoring.lateness import Settings
from labkit.instructor.scoring.people import Roster, students_of_term
from labkit.instructor.store import database
from labkit.instructor.store.database import Store
from labkit.instructor.store.decisions import TERM, Collect, Give, Remove, Source, Step, Undo

UNSAVED = 2**60  # the ids of steps that a reader takes in, which follow any that is stored


class GradingFolder:
    """The record of one term. What was set through nbgrader is taken in as each lab is opened."""

    def __init__(self, course: Course, store: Store, can_write: bool) -> None:
        self.course, self.store, self.can_write = course, store, can_write
        self.settings = Settings(course.clock, penalty_of(course))
        self.taken: list[Step] = []  # since it was opened
        self._labs: dict[str, OpenLab] = {}

    @property
    def given(self) -> list[str]:
        """The labs that the class has been given, which the course may no longer have."""
        return sorted({step.lab for step in self.store.steps_of_kind(Give)})

    def lab(self, name: str) -> OpenLab:
        """Open a lab by its name, number or word."""
        name = choose(name, sorted({*self.course.built, *self.given}))
        if name not in self._labs and gradebook.path_of(self.course).exists():
            self._meet_gradebook(self.lab_without_gradebook(name), always_publish=False)
        return self.lab_without_gradebook(name)

    def lab_without_gradebook(self, name: str) -> OpenLab:
        if name not in self._labs:
            unsaved = [step for step in self.taken if step.lab == TERM and not self.can_write]
            self._labs[name] = OpenLab(self, name, self.store.steps(name) + unsaved)
        return self._labs[name]

    @property
    def roster(self) -> Roster:
        return Roster.of(self.store.steps(TERM))

    @cached_property
    def students(self) -> set[str]:
        """Every id that has work in some lab."""
        return students_of_term(self.store.steps_of_kind(Collect, Remove, Undo))

    def take(self, step: Step) -> Step:
        """Add a step to the record. If the folder is only read, it holds until that is closed."""
        step = self.store.add_step(step) if self.can_write else replace(step, id=UNSAVED + len(self.taken))
        self.taken.append(step)
        vars(self).pop("students", None)
        for lab in self._labs.values():
            if step.lab in (lab.name, TERM):
                lab.add(step)
        return step

    def publish(self) -> None:
        """Commit, and bring nbgrader's gradebook up to date for each lab that is open."""
        self.store.commit()
        for lab in self._labs.values():
            self._meet_gradebook(lab, always_publish=True)

    def _meet_gradebook(self, lab: OpenLab, always_publish: bool) -> None:
        with gradebook.opened(self.course) as db:
            if self.can_write:
                db.execute("BEGIN IMMEDIATE")  # so that nothing is set between our reading and our writing
            has_changes = self._take_in(db, lab)
            if self.can_write and (has_changes or always_publish):
                self.store.commit()
                course_id = self.course.config.CourseDirectory.get("course_id") or "default_course"
                publish(db, lab.scored, course_id, self.store.head[0])
                db.commit()

    def _take_in(self, db: sqlite3.Connection, lab: OpenLab) -> bool:
        """Returns whether the gradebook differs from what we last wrote."""
        if students := gradebook.added_students(db):
            self.take(Step(TERM, "took in nbgrader's students", students, Source.SETUP))
        changes = gradebook.Changes.of(db, lab.name)
        if changes.values and not lab.has_taken(changes.digest):
            whose = ", ".join(sorted({slot.student or "the class" for slot in changes.values}))
            says = f"took in what was set through nbgrader, for {whose}"
            self.take(
                Step(lab.name, says, changes.decisions(lab.scored), Source.NBGRADER, "", changes.digest)
            )
        return bool(students or changes.values)


@contextmanager
def locked(course: Course) -> Iterator[None]:
    """Keep other commands from changing the folder. The system releases the lock if we are killed."""
    from filelock import FileLock, Timeout  # slow to load, and readers need none

    course.grading.mkdir(exist_ok=True)
    if not os.access(course.grading, os.W_OK):
        raise LabsError(f"{course.grading} is read-only, and this command must write there.")
    lock = FileLock(course.grading / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another grader is at work in this course. Waiting for it to finish.", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def to_change(course: Course) -> Iterator[GradingFolder]:
    """Whatever is not committed is dropped, unless the block ends without an error."""
    with locked(course), database.opened(course.grading) as store:
        if store.format < database.FORMAT:
            _create_or_upgrade(course, store)
        folder = GradingFolder(course, store, can_write=True)
        yield folder
        folder.publish()


@contextmanager
def to_read(course: Course) -> Iterator[GradingFolder]:
    """Writes nothing to a folder of this format, so it may be read-only."""
    if not course.grading.is_dir():
        raise LabsError("No lab has been graded. Run `labs grade` first.")
    with ExitStack() as stack:
        if not _is_current(course):
            if not os.access(course.grading, os.W_OK):
                course = _writable_copy(course, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            with to_change(course):
                pass
        yield GradingFolder(course, stack.enter_context(database.opened(course.grading)), can_write=False)


def _is_current(course: Course) -> bool:
    if not (course.grading / database.FILE_NAME).exists():
        return False
    with database.opened(course.grading) as store:
        return store.format == database.FORMAT


def _create_or_upgrade(course: Course, store: Store) -> None:
    """In one transaction, so that a kill leaves the folder as it was."""
    old_format = store.format
    store.create()
    signs_of_format_1 = ["history/*", "submitted/*/*/.origin.json"]
    if (
        old_format
        or gradebook.path_of(course).exists()
        or any(map(any, map(course.grading.glob, signs_of_format_1)))
    ):
        from labkit.instructor.upgrade.carry_over import carry_over  # needed this once

        carry_over(course, store, old_format or 1)
    store.commit()


def _writable_copy(course: Course, place: Path) -> Course:
    """An archive of an earlier format cannot be upgraded where it lies."""
    copy = Course(course.root, place / "grading")
    shutil.copytree(course.grading, copy.grading, ignore=shutil.ignore_patterns("autograded", "feedback"))
    for path in [copy.grading, *copy.grading.rglob("*")]:
        path.chmod(0o700)
    copy.config.CourseDirectory.db_url = f"sqlite:///{copy.grading / 'gradebook.db'}"
    return copy
