"""Brightspace: <number>-<number> - <who> - <date>/<file>, and its sheet of grades.

No sheet has those numbers. Each site sets its own <who>: a name, perhaps with a user name or student number.
"""

import re
from dataclasses import replace
from datetime import datetime

from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.sheets import Sheet, SheetRow, Wanted
from labkit.instructor.lms.system import FOLDERS, Listing, MadeUp, Placed, System, as_time
from labkit.instructor.lms.table import Row, Table
from labkit.instructor.store.attempts import Attempt, Origin
from labkit.instructor.store.decisions import Person

YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
PATHS = [
    re.compile(
        FOLDERS + r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- "
        rf"(?P<date>(?:(?!- )[^/]){{0,40}}?{YEAR}(?:(?! - )[^/]){{3,30}})(?:/| - )(?P<file>.+)"
    ),
    re.compile(
        FOLDERS
        + rf"(?P<id>\d+)-\d+_(?P<name>[^/]+?)_(?P<date>[^/_]{{3,30}}{YEAR}[^/_]{{3,12}})[/_](?P<file>.+)"
    ),
]
DATE = re.compile(
    r"(?:(?P<day_first>\d\d?)\.? )?(?P<month>[A-Za-z]{3,})\.?(?: (?P<day>\d\d?))?,? "
    r"(?P<year>\d{4}),?\s(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?"
)
MONTHS = "january february march april may june july august september october november december"
COLUMN = re.compile(r"(?P<title>.*) Points Grade(?: <.*>)?", re.IGNORECASE)
KEY_COLUMNS = ["username", "orgdefinedid"]
LAST_COLUMN = "end-of-line indicator"


class Brightspace(System):
    name = "Brightspace"
    own_file = "index.html"
    how_to_return = "In the assignment's submissions, choose Add Feedback Files."

    def place(self, listing: Listing) -> list[Placed]:
        placed = []
        for match in filter(None, map(_parse, listing.paths)):
            time, who = _time(match["date"]), (match["id"], match["file"], match["name"])
            where = Placed(match.string, *who, time, batch=match["date"], is_unordered=True)
            placed.append(replace(where, time_is_unsure=time is None))
        return placed

    def identify(self, student: str, origin: Origin, directory: Directory) -> Match:
        return directory.named_in(origin.name)

    def read_sheet(self, table: Table, wanted: Wanted | None) -> Sheet | None:
        header = table.find_header(_is_header)
        if header is None:
            return None
        keys, emails = header.columns(*KEY_COLUMNS), header.columns("email")
        names = header.columns("last name", "first name")
        sheet = Sheet([], [header], [*keys, *names, *emails, *header.columns(LAST_COLUMN)])
        for row in table.below(header):
            if ids := list(filter(None, (row[index].removeprefix("#") for index in keys))):
                name, addresses = ", ".join(row[index] for index in names), [row[index] for index in emails]
                sheet.places.append(SheetRow(row, Person(ids[0], name, self.name, ids + addresses)))
        if wanted:
            sheet.find_column(table, COLUMN, wanted)
            sheet.take_maximum_from_heading(r"(?i)MaxPoints:\s*([\d.,]+)")
        return sheet

    def feedback_paths(self, attempt: Attempt, file: str) -> list[str]:
        matches = filter(None, map(_parse, attempt.paths))
        return [f"{match.string[match.end('folders') : match.end('date')]}/{file}" for match in matches]

    def sample_path(self, lab: str, student: MadeUp, file: str) -> str:
        time = student.time
        date = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M} {'AP'[time.hour // 12]}M"
        return f"{1000 + student.number}-4242 - {student.name} - {date}/{file}"


SYSTEM = Brightspace()


def _is_header(row: Row) -> bool:
    return bool(row.columns(LAST_COLUMN) and row.columns(*KEY_COLUMNS))


def _parse(path: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(path) for pattern in PATHS)), None)


def _time(text: str) -> datetime | None:
    """Read a date in English. Not by its first three letters: Finnish calls November marraskuu."""
    date = DATE.fullmatch(text)
    if date is None:
        return None
    months = [
        number for number, name in enumerate(MONTHS.split(), 1) if name.startswith(date["month"].lower())
    ]
    hour, day = int(date["hour"]), int(date["day"] or date["day_first"] or 0)
    if date["half"]:
        hour = hour % 12 + 12 * (date["half"] in "Pp")
    return as_time(int(date["year"]), months[0], day, hour, int(date["minute"]), 0) if months else None
