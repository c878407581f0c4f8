"""Copying a download into grading/submitted/. No path from the download is ever used as a path here."""

import hashlib
import stat
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from labkit import archives
from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading import folders
from labkit.grading.folders import Origin, Submission
from labkit.lms import names
from labkit.lms.names import Placed, Reader
from labkit.submission.reading import FILE_SIZE

MOST_BYTES = 8 * 2**30
MOST_ENTRIES = 100_000


@dataclass
class Collected:
    lms: str = ""
    students: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)  # path: why


def collect(course: Course, lab: str, path: Path) -> Collected:
    if path.resolve().is_relative_to((course.grading / "submitted").resolve()):
        raise LabsError("What is in grading/submitted/ needs no collecting: leave the path out.")
    report = Collected()
    with _opened(path, lab, report) as (paths, read):
        report.lms, placed = names.place(paths, lab, read, zipped=path.is_file())
        report.unplaced |= {name: "its name does not say whose it is" for name in paths if name not in placed}
        by_id: dict[str, dict[str, Placed]] = defaultdict(dict)
        for name, where in placed.items():
            by_id[unicodedata.normalize("NFC", where.id)][name] = where
        if not by_id:
            listed = "".join(f"\n  {name}: {why}" for name, why in list(report.unplaced.items())[:20])
            raise LabsError(f"{path} holds no submission that can be placed.{listed}")

        students = _students(course, lab, report.lms, by_id)
        for lms_id, theirs in by_id.items():
            new = _latest(course, students[lms_id], report.lms, theirs, read, report)
            old = folders.load(course, new.student, lab)
            if new.timestamp and old.timestamp.endswith(" UTC") and new.timestamp < old.timestamp:
                report.unplaced |= dict.fromkeys(theirs, "a later attempt was collected before")
            elif new != old or not course.folder("submitted", new.student, lab).exists():
                folders.store(course, lab, new)
        report.students = [students[lms_id] for lms_id in by_id]
    return report


@contextmanager
def _opened(path: Path, lab: str, report: Collected) -> Iterator[tuple[list[str], Reader]]:
    """The paths in a folder, a zip or a single file, and a way to read each."""
    if not path.exists():
        raise LabsError(f"{path} does not exist.")
    if path.is_dir() or path.suffix.lower() != ".zip":
        if path.is_dir():
            found = {file.relative_to(path).as_posix(): file for file in archives.walk(path)}
        else:  # a file that still has the lab's name belongs to the folder that it is in
            found = {
                f"{path.resolve().parent.name}/{path.name}"
                if path.name.startswith(lab)
                else path.name: path.resolve()
            }
        report.unplaced |= {
            name: "it is a link" for name, file in found.items() if file.is_symlink() or not file.is_file()
        }
        yield (
            [name for name in found if name not in report.unplaced],
            lambda name: archives.read_file(found[name], FILE_SIZE),
        )
        return

    try:
        archive = archives.open_zip(path)
    except archives.ERRORS as error:
        raise LabsError(f"{path} cannot be opened as a zip ({error}). Download it again.") from None
    with archive:
        if (
            len(archive.infolist()) > MOST_ENTRIES
            or sum(e.file_size for e in archive.infolist()) > MOST_BYTES
        ):
            raise LabsError(
                f"{path} unpacks to more than {MOST_BYTES // 2**30} GiB or {MOST_ENTRIES:,} files."
            )
        entries = {}
        for name, entry in archives.entries(archive):
            if name.is_absolute() or ".." in name.parts:
                report.unplaced[str(name)] = "its path leads out of the archive"
            elif stat.S_ISLNK(entry.external_attr >> 16):
                report.unplaced[str(name)] = "it is a link"
            else:
                while str(name) in entries:  # a zip may hold one name twice
                    name = name.with_stem(f"{name.stem}+")
                entries[str(name)] = entry

        def read(name: str) -> bytes:
            try:
                return archives.read(archive, entries[name], FILE_SIZE)
            except archives.ERRORS as error:
                report.unplaced[name] = f"it cannot be unpacked: {error}"
                return b""

        yield list(entries), read


def _safe(name: str) -> str:
    """A name that is one harmless path part on every system, and harmless in the formgrader's pages."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    # No # or %, which would break the formgrader's links; no leading dot, which would hide it.
    clean = str(sanitize_filename(name.replace("#", "_").replace("%", "_"), "_", max_len=110)).lstrip(". ")
    if clean == name and clean not in ("", folders.TIMESTAMP):
        return clean
    suffix = PurePosixPath(name).suffix if name.lower().endswith(names.WORK) else ""
    return f"{clean.removesuffix(suffix)}~{hashlib.sha256(name.encode()).hexdigest()[:6]}{suffix}"


def _students(course: Course, lab: str, lms: str, by_id: dict[str, dict[str, Placed]]) -> dict[str, str]:
    """The gradebook's name for each id in the download."""
    if lms != "Moodle":
        return {lms_id: _safe(lms_id) for lms_id in by_id}
    # Moodle numbers people anew for each assignment, so they go by name; namesakes get the number too.
    known = {
        folders.origin(course, student, lab).lms_id or f"?{student}": student
        for student in folders.students(course, lab)
    }
    called = {
        lms_id: _safe(next(iter(theirs.values())).name)
        for lms_id, theirs in by_id.items()
        if lms_id not in known
    }
    uses = Counter(name.casefold() for name in [*known.values(), *called.values()])
    return known | {
        lms_id: name if uses[name.casefold()] == 1 else f"{name} ({lms_id})"
        for lms_id, name in called.items()
    }


def _latest(
    course: Course, student: str, lms: str, theirs: dict[str, Placed], read: Reader, report: Collected
) -> Submission:
    handed_in = {name: where for name, where in theirs.items() if where.file}
    last = max((handed_in or theirs).values(), key=lambda where: where.time or datetime.min)
    submission, room = Submission(student, {}), 4 * FILE_SIZE
    if lms:
        name = "".join(letter for letter in unicodedata.normalize("NFC", last.name) if letter not in '<>"\\')
        submission.origin = Origin(lms, last.id, name, any(where.late for where in theirs.values()))
    if last.time:
        submission.timestamp = f"{course.in_utc(last.time):%Y-%m-%d %H:%M:%S} UTC"
    for path, where in sorted(handed_in.items(), key=lambda item: not item[0].endswith(".ipynb")):
        assert where.file
        if where.time != last.time:
            continue
        if not lms and PurePosixPath(where.file).name == folders.TIMESTAMP:  # from another nbgrader course
            submission.timestamp = read(path).decode("utf-8-sig", "replace").strip()
        elif room < 0 or len(submission.files) == folders.MOST_FILES:
            report.unplaced[path] = "its owner has too many files already"
        else:
            name = _safe(where.file.replace("/", " - "))
            name = name if name not in submission.files else _safe(path)
            submission.files[name] = read(path)
            room -= len(submission.files[name])
    return submission
