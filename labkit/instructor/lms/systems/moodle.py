"""Moodle: <name>_<number>_assignsubmission_file/<file>, and its grading worksheet.

The number holds for one assignment only, and a team's may equal some participant's.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from labkit.common.archives import safe_name
from labkit.common.errors import LabsError
from labkit.instructor.lms import sheets
from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.sheets import NUMBER, Sheet, SheetRow, Wanted
from labkit.instructor.lms.spelling import folded, in_any_order, letters_of
from labkit.instructor.lms.system import FOLDERS, AttemptsByStudent, Listing, MadeUp, Placed, System
from labkit.instructor.lms.table import Row, Table
from labkit.instructor.store.attempts import Attempt, Origin, origin_of
from labkit.instructor.store.decisions import Person, Seat

# The team of those who have no group has no number.
PATH = re.compile(
    FOLDERS + r"(?P<name>[^/]+?)(?:_(?P<id>\d*))?_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
NAMESAKE = re.compile(r"(.+) \(\d+\)")  # how we tell namesakes apart, within one lab
PARTICIPANT = re.compile(r"([^\d,;]{2,30}?)\s?(\d+)")
FIRST_UPLOAD = "Upload this before any feedback files. Moodle skips a second upload from the same export."
SECOND_UPLOAD = (
    "This worksheet was filled in before. If you uploaded that, Moodle will skip this second upload, as it "
    "does any row whose grade changed after the export. Export the worksheet afresh, and fill that in."
)


class Moodle(System):
    name = "Moodle"
    times_are_in_sheet = True
    how_to_return = (
        'Upload the grading worksheet first. Then choose "Upload multiple feedback files in a zip".'
    )

    def place(self, listing: Listing) -> list[Placed]:
        return [
            Placed(each.string, each["id"] or each["name"], each["file"], each["name"], batch=each["folders"])
            for each in filter(None, map(PATH.fullmatch, listing.paths))
        ]

    def student_ids(self, collected: AttemptsByStudent, files: dict[str, list[Placed]]) -> dict[str, str]:
        """Students go by name, which lasts the term. Namesakes get the number too."""
        ids = self.seen_before(collected, files)
        new = {number: safe_name(theirs[0].name) for number, theirs in files.items() if number not in ids}
        earlier = [student for student, attempts in collected.items() if origin_of(attempts).lms]
        uses = Counter(name.casefold() for name in [*earlier, *new.values()])
        for number, name in new.items():
            ids[number] = name if uses[name.casefold()] == 1 else f"{name} ({safe_name(number)})"
        return ids

    def identify(self, student: str, origin: Origin, directory: Directory) -> Match:
        if team := _members(origin.name, directory):
            return Match([seat.person for seat in team])
        seat = directory.seats.get(origin.lms_id)
        if seat and _is_seated(origin.name, seat):
            return Match([seat.person])
        if directory.by_seat_only and directory.seats:
            why = "the row with that number has another name" if seat else "no row has that number or team"
            return Match(why_not=f"{why} (is this the worksheet of another assignment?)")
        match = directory.with_name(origin.name)
        if match.people and not NAMESAKE.fullmatch(student):
            return match
        return Match(offers=match.people or match.offers or directory.resembling(origin.name))

    def lasts_the_term(self, student: str, everyone: Callable[[], set[str]]) -> bool:
        return not NAMESAKE.fullmatch(student) and not any(
            id_.startswith(f"{student} (") for id_ in everyone()
        )

    def read_sheet(self, table: Table, wanted: Wanted | None) -> Sheet | None:
        # Moodle translates its headings, so its worksheet is known by "Participant 123" in any language.
        header = table.find_header(lambda row: sum(map(bool, row.cells)) >= 4)
        if header is None:
            return None
        start = header.headings.get("identifier", header.headings[next(filter(None, header.headings))])
        rows = [row for row in table.below(header) if PARTICIPANT.fullmatch(row[start])]
        if not rows:
            return None
        columns = _find_columns(header, rows, start, wanted.heading if wanted else None)
        sheet = Sheet(
            [_place(row, columns) for row in rows],
            [header],
            list(range(len(header.cells))),
            columns.grade,
            sheets.decimal_mark(table, rows, [columns.maximum, columns.grade]),
            columns.comments,
            takes_extra_credit=False,  # it skips a grade above the maximum
            advice=FIRST_UPLOAD,
            advice_if_used=SECOND_UPLOAD,
        )
        _tell_namesakes_apart(sheet)
        if columns.name is None:
            sheet.no_roster = "names nobody. If it is from blind marking, export it once names are shown"
        return sheet

    def feedback_paths(self, attempt: Attempt, file: str) -> list[str]:
        # The number is the download's own: for a team, the other kind could reach somebody else.
        name, number = attempt.origin.name.replace("_", " "), attempt.origin.lms_id
        return [f"{name}_{number}_assignsubmission_file_/{file}"] if number.isdigit() else []

    def sample_path(self, lab: str, student: MadeUp, file: str) -> str:
        return f"{student.name}_{70 + student.number}_assignsubmission_file/{file}"

    def sample_sheet(self, lab: str, students: list[MadeUp]) -> list[list[str]]:
        headings = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed"
        rows = [[*headings.split(","), "Last modified (submission)"]]
        for each in students:
            who = [f"Participant {70 + each.number}", each.name, f"{each.login}@example.org"]
            rows.append([*who, "", "", "100.00", "Yes", f"{each.time:%A, %d %B %Y, %H:%M}"])
        return rows


SYSTEM = Moodle()


def _members(folder: str, directory: Directory) -> list[Seat]:
    """The team that a folder is named after. "Team 1.1" and "Team 11" have the same letters."""
    alike = directory.team(folder)
    if len({seat.team for seat in alike}) < 2:
        return alike
    return [seat for seat in alike if folded(seat.team.replace("_", " ")) == folded(folder)]


def _is_seated(name: str, seat: Seat) -> bool:
    """Whether the name on a folder fits the row that has its number, which alone is never enough."""
    # Under blind marking the name is the title. Older versions call a member's folder <Team>-<Full Name>.
    own = letters_of(name).removeprefix(letters_of(seat.team))
    known_as = [letters_of(seat.name), letters_of(seat.title), letters_of(seat.title) + seat.number]
    if own and own in known_as:
        return True
    # A spreadsheet may have saved the name in a code page that we misread, or with ? for some letters.
    plain_letters = {re.sub(r"[^ -~]", "?", unicodedata.normalize("NFC", each)) for each in (name, seat.name)}
    return len(plain_letters) == 1 or in_any_order(name) == in_any_order(seat.name)


@dataclass(frozen=True)
class Columns:
    identifier: int
    grade: int
    maximum: int
    name: int | None
    team: int | None
    changeable: int | None
    handed_in: int | None
    comments: int | None


def _find_columns(header: Row, rows: list[Row], start: int, heading: str | None) -> Columns:
    grade, maximum = _grade_and_maximum(header, rows, start, heading)
    if header[start].casefold() == "identifier":
        headings = ["full name", "group", "grade can be changed", "last modified (submission)"]
        return Columns(start, grade, maximum, *map(header.headings.get, [*headings, "feedback comments"]))
    # In another language, the order tells: the name comes first, and the group last before the grade.
    name, team = (start + 1, grade - 1) if grade - start > 2 else (None, None)
    # The last column is the grade's date, which is never empty or HTML, unless there are comments.
    last = len(header.cells) - 1
    has_comments = last >= maximum + 4 and any(not row[last] or row[last].startswith("<") for row in rows)
    return Columns(start, grade, maximum, name, team, None, maximum + 2, last if has_comments else None)


def _grade_and_maximum(header: Row, rows: list[Row], start: int, heading: str | None) -> tuple[int, int]:
    named, others = header.headings, [index for index in range(len(header.cells)) if index != start]
    # In any language, the maximum is one number all the way down, and the grade stands before it.
    constant = [i for i in others if len({row[i] for row in rows}) == 1 and NUMBER.fullmatch(rows[0][i])]
    if heading or "grade" in named:
        grade = sheets.column_called(header, {index: [header[index]] for index in others}, heading or "grade")
    else:
        grade = sheets.only_column(header, [index - 1 for index in constant], others, "holds the grades")
    maximum = named.get("maximum grade", grade + 1)
    if "maximum grade" not in named and maximum not in constant:
        raise LabsError(
            f"No maximum grade stands after the column {header[grade]!r}, as in a Moodle worksheet."
        )
    return grade, maximum


def _place(row: Row, columns: Columns) -> SheetRow:
    def cell(column: int | None) -> str:
        return "" if column is None else row[column]

    title, number = PARTICIPANT.findall(row[columns.identifier])[0]
    name = cell(columns.name) or row[columns.identifier]
    emails = [row[column] for column in range(columns.grade) if re.fullmatch(r"\S+@\S+", row[column])][:1]
    person = Person(emails[0] if emails else name, name, Moodle.name, emails)
    seat = Seat(person.id, number, name, cell(columns.team), title, _time(cell(columns.handed_in)))
    locked = "locked in Moodle" if cell(columns.changeable).casefold() == "no" else ""
    return SheetRow(row, person, seat, sheets.maximum(row[columns.maximum], row.line), locked)


def _time(text: str) -> str:
    """Read a time such as "Monday, 7 December 2026, 9:05 PM". Blank if it is none, or could be two."""
    import dateutil.parser  # every command loads this module, and few need that

    if not re.search(r"\d\d? [A-Za-z]{3}|[A-Za-z]{3} \d|\d{4}-\d\d-\d\d", text) or not re.search(
        r"\d:\d\d", text
    ):
        return ""
    try:
        time = dateutil.parser.parse(text, default=datetime.min)
    except (ValueError, OverflowError):
        return ""
    return str(time) if time.year > 1900 else ""


def _tell_namesakes_apart(sheet: Sheet) -> None:
    """With no addresses in the worksheet, only their numbers do, and those do not last."""
    uses = Counter(place.person.id for place in sheet.places)
    for place in sheet.places:
        if place.seat and uses[place.person.id] > 1:
            id_ = place.person.id
            sheet.no_roster = f"has {uses[id_]} rows for {id_}. Have Moodle show email addresses in it"
            place.person = replace(place.person, id=f"{id_} ({place.number})")
            place.seat = replace(place.seat, person=place.person.id)
