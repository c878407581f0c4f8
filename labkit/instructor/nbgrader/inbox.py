"""grading/submitted/, where nbgrader's exchange or the instructor puts work. We only read it."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from labkit.common import archives, files
from labkit.common.course import Course
from labkit.common.errors import LabsError
from labkit.common.machine import long_path
from labkit.instructor.scoring.attempts import Entry
from labkit.instructor.store.attempts import Attempt
from labkit.instructor.store.database import Seen, Store

if TYPE_CHECKING:
    from labkit.instructor.store.folders import Folder


def folders_in(course: Course, lab: str) -> dict[str, Path]:
    """Each student's folder for one lab."""
    found = {path.parent.name: path for path in long_path(course.grading).glob(f"submitted/*/{lab}")}
    if sys.getfilesystemencoding() == "ascii" and not "".join(found).isascii():
        raise LabsError("Some students' names cannot be read under this ASCII locale. Set PYTHONUTF8=1.")
    return {
        name: found[name] for name in sorted(found) if found[name].is_dir() and not archives.is_litter(name)
    }


def stamp_of(folder: Path) -> str:
    """A digest of the files' names, sizes and times, which is far quicker than one of their content."""
    facts = [(path.name, os.lstat(path)) for path in archives.walk(folder)]
    return files.digest(
        ascii([(name, its.st_size, its.st_ctime_ns, its.st_mtime_ns) for name, its in facts]).encode()
    )


def changed(course: Course, store: Store, lab: str) -> dict[str, Seen]:
    """The folders that have been touched since they were last read, as they are now."""
    before, found = store.seen(lab), {}
    for student, folder in folders_in(course, lab).items():
        stamp = stamp_of(folder)
        if student not in before or before[student].stamp != stamp:
            found[student] = Seen(stamp, _read(folder).digest)
    return found


def _read(folder: Path) -> "Folder":
    from labkit.instructor.store import folders  # slow to load, and seldom needed

    return folders.read(folder)


def with_new_work(store: Store, lab: str, touched: dict[str, Seen]) -> list[str]:
    before = store.seen(lab)
    return [name for name, now in touched.items() if name not in before or before[name].digest != now.digest]


def take_in(course: Course, store: Store, lab: str, counting: dict[str, Entry]) -> list[Attempt]:
    """Keep the files of each new or changed folder, and return those as attempts."""
    touched, attempts = changed(course, store, lab), []
    for student in with_new_work(store, lab, touched):
        folder = _read(course.folder("submitted", student, lab))
        digests = {name: store.add_file(content) for name, content in folder.files.items()}
        attempt = Attempt(student, digests, folder.timestamp, left_out=folder.left_out)
        attempts.append(_as_edit(attempt, counting[student]) if student in counting else attempt)
    for student, seen in touched.items():
        store.add_seen(lab, student, seen)
    return attempts


def timestamp_of(entry: Entry) -> str:
    """The timestamp.txt that shows an attempt's time."""
    is_known = entry.attempt.lms_time and not entry.attempt.time_is_unsure
    return f"{entry.time} UTC" if is_known else entry.attempt.timestamp


def _as_edit(attempt: Attempt, counting: Entry) -> Attempt:
    """An edit keeps whatever it does not say anew: what the LMS said, the time, or even the files."""
    edited = counting.attempt
    files = attempt.files or edited.files
    if attempt.timestamp in ("", timestamp_of(counting)):
        return replace(edited, files=files, paths=[], left_out=attempt.left_out)
    return replace(attempt, files=files, attachment=edited.attachment, origin=edited.origin)
