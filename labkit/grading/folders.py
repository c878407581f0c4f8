"""grading/submitted/, in nbgrader's layout, and grading/history/, which keeps every version of it."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from labkit import archives, files
from labkit.course import Course
from labkit.submission.reading import FILE_SIZE

TIMESTAMP = "timestamp.txt"  # nbgrader's
ORIGIN = ".origin.json"  # ours; a student's file never starts with a dot
MOST_FILES = 200


@dataclass
class Origin:
    """What a download said about a submission."""

    lms: str = ""
    lms_id: str = ""
    name: str = ""
    late: bool = False


@dataclass
class Submission:
    student: str
    files: dict[str, bytes]
    timestamp: str = ""
    origin: Origin = field(default_factory=Origin)

    @property
    def digest(self) -> str:
        total = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            total.update(f"{name!a}{len(content)}".encode())
            total.update(content)
        return total.hexdigest()


def students(course: Course, lab: str) -> list[str]:
    submitted = course.grading / "submitted"
    found = [path.name for path in submitted.iterdir() if (path / lab).is_dir()] if submitted.is_dir() else []
    return sorted(name for name in found if not archives.is_litter(name))


def origin(course: Course, student: str, lab: str) -> Origin:
    path = course.folder("submitted", student, lab) / ORIGIN
    return Origin(**json.loads(path.read_bytes())) if path.is_file() else Origin()


def load(course: Course, student: str, lab: str) -> Submission:
    folder = course.folder("submitted", student, lab)
    # A link could point at the solutions. Notebooks come first, in case a whole project was handed in.
    paths = [path for path in archives.walk(folder) if path.is_file() and not path.is_symlink()]
    paths.sort(key=lambda path: (path.name != TIMESTAMP, path.suffix != ".ipynb"))
    found, room = {}, 4 * FILE_SIZE
    for path in paths[:MOST_FILES]:
        if room > 0:
            found[path.relative_to(folder).as_posix()] = content = archives.read_file(path, FILE_SIZE)
            room -= len(content)
    timestamp = found.pop(TIMESTAMP, b"").decode("utf-8-sig", "replace").strip()
    return Submission(student, found, timestamp, origin(course, student, lab))


def keep(course: Course, lab: str, submission: Submission) -> Path:
    """Copy a submission to the history, under a name that comes from its content."""
    folder = course.folder("history", submission.student, lab) / submission.digest[:12]
    for name, content in submission.files.items():
        if not (folder / name).exists():
            files.write(folder / name, content)
    return folder


def store(course: Course, lab: str, new: Submission) -> None:
    """Make `new` the student's submission. The one that it replaces moves to the history."""
    folder = course.folder("submitted", new.student, lab)
    staged = folder.with_name(f".{lab}.partial")
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    extras = {ORIGIN: json.dumps(asdict(new.origin)).encode()} if new.origin.lms else {}
    if new.timestamp:
        extras[TIMESTAMP] = new.timestamp.encode()
    for name, content in (new.files | extras).items():
        (staged / name).write_bytes(content)
    if folder.exists():
        # Moved whole, since it may hold more than `load` reads.
        history = course.folder("history", new.student, lab)
        history.mkdir(parents=True, exist_ok=True)
        folder.rename(history / f"replaced-{len(list(history.iterdir())) + 1}")
    staged.rename(folder)
