"""Whose file is whose in a download: as an LMS named them, or else by its folders and the roster."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from labkit.common.errors import LabsError
from labkit.grader.bundle import Lab
from labkit.instructor.lms import own_folders, words
from labkit.instructor.lms.download import Download
from labkit.instructor.lms.layouts import Layout
from labkit.instructor.lms.matcher import Directory
from labkit.instructor.lms.system import AttemptsByStudent, Listing, Placed, Reader, System, recognise


@dataclass(frozen=True)
class Known:
    """Who is known before a download is read."""

    collected: AttemptsByStudent
    in_term: set[str]
    roster: Directory
    ids: dict[str, str]  # of each person's work in this lab


@dataclass(frozen=True)
class Placing:
    lms: str
    students: dict[str, list[Placed]]
    classes: list[str]  # the folders that were read as several students'


def place(download: Download, lab: Lab, known: Known, by: str | None) -> Placing:
    """Give each file its student. Any that has none is noted in `download.unplaced`."""

    def by_lms() -> tuple[System, list[Placed]]:
        return recognise(Listing([] if by else download.paths, download.read, lab.name, known.roster))

    system, placed = by_lms()
    if not placed:
        for name in [name for name in download.paths if name.lower().endswith(".zip")]:
            download.unpack_if(name, partial(_is_a_class, lab, known.roster, name))
        system, placed = by_lms()
    found = _from_lms(system, placed, known) if placed else _from_folders(download, lab, known, by)

    accounted_for = {where.path for theirs in found.students.values() for where in theirs}
    for name in download.paths:
        if name not in accounted_for and PurePosixPath(name).name != system.own_file:
            download.unplaced[name] = "its name does not say whose it is"
    if not found.students:
        listed = "".join(f"\n  {name}: {why}" for name, why in list(download.unplaced.items())[:20])
        raise LabsError(
            f"{download.source} holds no submission that can be placed. "
            f"Name each notebook, or the folder that it is in, after its student.{listed}"
        )
    return found


def _from_lms(system: System, placed: list[Placed], known: Known) -> Placing:
    by_id = defaultdict(list)
    students: dict[str, list[Placed]] = defaultdict(list)
    for where in placed:
        by_id[where.id].append(where)
    ids = system.student_ids(known.collected, by_id)
    for lms_id, theirs in by_id.items():
        students[ids[lms_id]] += theirs
    return Placing(system.name, students, [])


def _from_folders(download: Download, lab: Lab, known: Known, by: str | None) -> Placing:
    keys = own_folders.KeyFinder(known.roster, download.paths, lab.name)
    layout = Layout(lab, download.read, known.collected, by, keys.person_in)
    placed = layout.place(download.paths, _own_name(download.source.resolve(), layout.vocabulary))
    placed = keys.under_their_owners(placed, known.ids)
    return Placing(
        "", own_folders.by_student(placed, known.collected, known.in_term, layout.vocabulary), layout.classes
    )


def _is_a_class(lab: Lab, roster: Directory, name: str, paths: list[str], read: Reader) -> bool:
    """Whether a zip within the download holds several students' work."""
    system, placed = recognise(Listing(paths, read, lab.name, roster))
    if placed and (not system.has_bare_names or len({where.id for where in placed}) > 1):
        return True
    return Layout(lab, read).may_be_class(paths, words.stem(name))


def _own_name(source: Path, vocabulary: words.Vocabulary) -> str:
    """What a download is called. A lone file that has only the lab's name goes by its folder."""
    if source.is_dir():
        return source.name
    if source.suffix.lower() == ".zip":
        return source.stem
    if vocabulary.student(words.stem(source.name)):
        return ""
    return next((folder.name for folder in source.parents if vocabulary.student(folder.name)), "")
