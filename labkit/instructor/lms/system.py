"""What we need to know of an LMS. Each module in systems/ has one subclass, and nothing else names it."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from labkit.common.archives import safe_name
from labkit.common.errors import LabsError
from labkit.instructor.lms import systems
from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.sheets import Sheet, Wanted
from labkit.instructor.lms.table import Table
from labkit.instructor.store.attempts import Attempt, Origin

FOLDERS = r"(?P<folders>(?:[^/]*/)*?)"  # someone may have unpacked a download, and zipped it up again
WORK = (".ipynb", ".py", ".zip", ".pdf", ".docx", ".json", ".ipynb.txt")

Reader = Callable[[str], bytes]
AttemptsByStudent = dict[str, list[Attempt]]  # what a lab has so far, by student, in the order of collection


@dataclass(frozen=True)
class Listing:
    """A download's paths, with what else may help to read them."""

    paths: list[str]
    read: Reader
    lab: str
    roster: Directory


@dataclass(frozen=True)
class Placed:
    """What a download says about one of its files."""

    path: str  # in the download
    id: str
    file: str | None  # in the attempt; None for a receipt
    name: str = ""
    time: datetime | None = None  # on the clock of the LMS, unless it has a zone
    late: bool = False
    attachment: int = 0
    anonymous: bool = False
    email: str = ""
    batch: str = ""  # one student's files from different batches are different attempts
    section: str = ""  # one id in two sections is two people
    time_is_unsure: bool = False  # the name has a time, in a form that we cannot read or rely on
    is_unordered: bool = False  # only a time could say whether its batch is the later


@dataclass(frozen=True)
class Upload:
    """A student's work as it bears on others': a group's may have come under several members."""

    student: str
    origin: Origin
    owner: str | None  # that member's name, if it is known
    attachment: int
    is_begun: bool


@dataclass(frozen=True)
class MadeUp:
    """A student of `labs sample`."""

    number: int
    name: str
    login: str
    time: datetime
    is_late: bool


class System:
    """By itself, this stands for work that no LMS named."""

    name = ""
    own_file = ""  # that its downloads hold, and that is no student's
    has_bare_names = False  # so another system's reading of a download comes first
    times_are_in_sheet = False
    how_to_return = ""  # what to do with the zip of feedback, if the system takes one

    def place(self, listing: Listing) -> list[Placed]:
        """The files of a download that this system named."""
        return []

    def student_ids(self, collected: AttemptsByStudent, files: dict[str, list[Placed]]) -> dict[str, str]:
        """Our id for each id of a download, so that one person stays one student across downloads."""
        seen = self.seen_before(collected, files)
        return {lms_id: seen.get(lms_id) or safe_name(lms_id) for lms_id in files}

    def seen_before(self, collected: AttemptsByStudent, files: dict[str, list[Placed]]) -> dict[str, str]:
        """Our id for those of a download's ids that came before. An address outlasts a corrected id."""
        accounts = {}
        for student, attempts in collected.items():
            for origin in (attempt.origin for attempt in attempts if attempt.origin.lms == self.name):
                accounts[origin.email or origin.lms_id, origin.anonymous] = student
        wanted = {lms_id: (first.email or lms_id, first.anonymous) for lms_id, (first, *_) in files.items()}
        return {lms_id: accounts[account] for lms_id, account in wanted.items() if account in accounts}

    def identify(self, student: str, origin: Origin, directory: Directory) -> Match:
        """Whose work this is."""
        return directory.named_in(student)

    def lasts_the_term(self, student: str, everyone: Callable[[], set[str]]) -> bool:
        """Whether an id that is on no roster means one person in every lab."""
        return True

    def superseded(self, uploads: list[Upload]) -> set[str]:
        """The students whose work must not go back, since their group's has come under another member."""
        return set()

    def read_sheet(self, table: Table, wanted: Wanted | None) -> Sheet | None:
        """The people in a sheet, and the column of the lab that is wanted. None for another system's."""
        return None

    def feedback_paths(self, attempt: Attempt, file: str) -> list[str]:
        """The paths under which the system would take a file of feedback on an attempt."""
        return []

    def sample_path(self, lab: str, student: MadeUp, file: str) -> str | None:
        """The path that a download would give a file. None if we cannot make one up."""
        return f"{student.login}/{file}"

    def sample_sheet(self, lab: str, students: list[MadeUp]) -> list[list[str]] | None:
        """The rows of a sheet to fill in."""
        return None


@cache
def every_system() -> dict[str, System]:
    found = {}
    for module in pkgutil.iter_modules(systems.__path__, f"{systems.__name__}."):
        system = importlib.import_module(module.name).SYSTEM
        found[system.name] = system
    return found


def system_of(origin: Origin) -> System:
    return every_system().get(origin.lms) or System()


def recognise(listing: Listing) -> tuple[System, list[Placed]]:
    """The system that made a download, and the files that it accounts for. With none, the list is empty."""
    # One student may hand in a file that another system named, so the one that explains most is taken.
    readings = [(system, system.place(listing)) for system in every_system().values()]
    system, placed = max(
        readings, key=lambda each: (len({where.path for where in each[1]}), not each[0].has_bare_names)
    )
    notebooks = [path for path in listing.paths if path.endswith(".ipynb")]
    is_a_stray = len({where.id for where in placed}) == 1 and is_a_minority(placed, notebooks)
    return (system, placed) if placed and not is_a_stray else (System(), [])


def read_sheet(table: Table, wanted: Wanted | None) -> Sheet:
    for system in every_system().values():
        if sheet := system.read_sheet(table, wanted):
            return sheet
    raise LabsError("This is neither a gradebook export nor a grading worksheet that we know.")


def is_a_minority(placed: list[Placed], paths: list[str]) -> bool:
    return 2 * len(placed) < sum(path.lower().endswith(WORK) for path in paths)


def as_time(*parts: int) -> datetime | None:
    """A time from its year, month, day and so on, or None if there is no such time."""
    year, month, day, hour, minute, second = parts
    try:
        return datetime(year, month, day, hour, minute, second) if 1900 < year < 9000 else None
    except ValueError:
        return None
