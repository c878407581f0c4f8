"""Format 1 kept attempts only as folders, and one result for each student."""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from labkit.common.archives import TIMESTAMP
from labkit.common.course import Course
from labkit.grader.verdicts import Result, State, Status, Verdict
from labkit.instructor.grading.upgrade.format_2 import read_result
from labkit.instructor.nbgrader.gradebook import GRADES
from labkit.instructor.store import folders
from labkit.instructor.store.attempts import Attempt, Origin
from labkit.instructor.store.database import Graded, Store
from labkit.instructor.store.decisions import Collect, Source, Step
from labkit.instructor.store.folders import Folder

ORIGIN = ".origin.json"
ATTACHMENT = re.compile(r"(\d+)_(.+)")  # format 1 left Canvas's id in each file's name
ByDigest = dict[tuple[str, str, str], Attempt]  # by lab, student, and format 1's own digest


def carry_folders(course: Course, store: Store) -> ByDigest:
    """Make one step of each lab's folders. No file is moved."""
    labs = defaultdict(set)
    for folder in [*course.grading.glob("history/*/*"), *course.grading.glob("submitted/*/*")]:
        if folder.is_dir() and not folder.name.startswith("."):
            labs[folder.name].add(folder.parent.name)
    found: ByDigest = {}
    for lab, students in labs.items():
        attempts: list[Attempt] = []
        for student in sorted(students):
            theirs = _attempts(course, store, lab, student)
            attempts += theirs.values()
            found |= {(lab, student, digest): attempt for digest, attempt in theirs.items()}
        says = f"collected {len(students)} students before the upgrade"
        store.add_step(Step(lab, says, [Collect(attempts)], Source.UPGRADE))
    return found


def _attempts(course: Course, store: Store, lab: str, student: str) -> dict[str, Attempt]:
    """A student's attempts by their old digests. The one in submitted/ comes last, and goes on counting."""
    history = course.folder("history", student, lab)
    places = sorted((path for path in history.glob("*") if path.is_dir()), key=_when_written)
    found: dict[str, Attempt] = {}
    for place in filter(Path.is_dir, [*places, course.folder("submitted", student, lab)]):
        folder = folders.read(place)
        digest = _old_digest(folder)
        is_a_bare_copy = place.parent == history and not place.name.startswith("replaced-")
        if not (is_a_bare_copy and digest in found):
            found.pop(digest, None)
            found[digest] = _attempt(store, student, place, folder)
    *_, current = found.values() if found else [Attempt(student, {})]
    for digest, attempt in found.items():
        # No date may lift an attempt above the graded one. Collecting it again brings the date back.
        time, current_time = attempt.time(course.clock), current.time(course.clock)
        if attempt.attachment > current.attachment or (time and current_time and time > current_time):
            found[digest] = replace(attempt, attachment=0, timestamp="")
    return found


def _when_written(place: Path) -> tuple[float, int]:
    number = place.name.removeprefix("replaced-")
    return place.stat().st_mtime, int(number) if number != place.name and number.isdigit() else 0


def _attempt(store: Store, student: str, place: Path, folder: Folder) -> Attempt:
    origin = Origin(**json.loads((place / ORIGIN).read_bytes())) if (place / ORIGIN).is_file() else Origin()
    names, attachment = {name: name for name in folder.files}, 0
    if origin.lms == "Canvas":
        origin = replace(origin, anonymous=not origin.name)
        for parts in filter(None, map(ATTACHMENT.fullmatch, folder.files)):
            attachment = max(attachment, int(parts[1]))
            if parts[2] not in [*names.values(), TIMESTAMP] and not parts[2].startswith("."):
                names[parts.string] = parts[2]
    digests = {names[name]: store.add_file(content) for name, content in folder.files.items()}
    return Attempt(student, digests, folder.timestamp, attachment=attachment, origin=origin)


def _old_digest(folder: Folder) -> str:
    total = hashlib.sha256()
    for name, content in sorted(folder.files.items()):
        total.update(f"{name!a}{len(content)}".encode())
        total.update(content)
    return total.hexdigest()


def has_results(db: sqlite3.Connection) -> bool:
    """Whether the gradebook's results are of this format. An upgrade to format 2 may have been cut off."""
    return bool(
        db.execute("SELECT 1 FROM pragma_table_info('labs_result') WHERE name = 'receipt'").fetchone()
    )


def results(db: sqlite3.Connection, lab: str, attempts: ByDigest) -> list[Graded]:
    found = []
    query = "SELECT student, content, scored, result FROM labs_result WHERE lab = ?"
    for student, content, scored, text in db.execute(query, [lab]).fetchall():
        theirs = {content: read_result(text)}
        if scored and scored != content:  # an unreadable attempt had followed the graded one
            theirs[scored] = _from_grades(db, lab, student)
        for digest, result in theirs.items():
            if attempt := attempts.get((lab, student, digest)):
                found.append(Graded(student, attempt.digest, attempt.work, "", "", "", result))
    return found


def _from_grades(db: sqlite3.Connection, lab: str, student: str) -> Result:
    """Format 1 kept the scores of such an attempt, but not its result."""
    kind = "(SELECT cell_type FROM grade_cells WHERE id = c.id)"
    query = f"SELECT c.name, {kind}, auto_score FROM {GRADES} AND student_id = ?"
    exercises = {}
    written: dict[str, str | None] = {}
    for name, cell_type, points in db.execute(query, [lab, student]):
        if cell_type == "code":
            exercises[name] = Verdict(
                State.PASSED if points else State.WRONG, "`labs grade --force` says more."
            )
        elif points is None:
            written[name] = None
    return Result(Status.GRADED, [], exercises, written)
