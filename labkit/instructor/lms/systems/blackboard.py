"""Blackboard: <assignment>_<user name>_attempt_<time>_<file>, with a receipt; and its sheet of grades."""

import re
from os.path import commonprefix

from labkit.common.errors import LabsError
from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.sheets import Sheet, SheetRow, Wanted
from labkit.instructor.lms.system import FOLDERS, Listing, MadeUp, Placed, System, as_time
from labkit.instructor.lms.table import Row, Table
from labkit.instructor.store.attempts import Origin
from labkit.instructor.store.decisions import Person

PATH = re.compile(
    FOLDERS + r"(?P<stem>[^/]+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<user>.+)\)\s*$")
COLUMN = re.compile(r"(?P<title>.*?) ?\[[^\[\]]*\] ?\|(?P<id>\d+)")
FIRST_COLUMNS = ["last name", "first name", "username", "student id"]
NOT_POINTS = re.compile(r"(Percentage|Complete/Incomplete)\] ?\|", re.IGNORECASE)


class Blackboard(System):
    name = "Blackboard"

    def place(self, listing: Listing) -> list[Placed]:
        matches = _attempts(listing.paths)
        # The assignment and the user name may both hold underscores. A receipt says where they part.
        start = _start_of_user_name([match["stem"] for match in matches], listing)
        names = {}
        for match in matches:
            if receipt := _receipt(match, listing):
                names[match["stem"]] = receipt["user"], receipt["name"]
                start = len(match["stem"]) - len(receipt["user"])
        placed = []
        for match in matches:
            user, name = names.get(match["stem"], (match["stem"][start:], ""))
            if time := as_time(*map(int, match["time"].split("-"))):
                placed.append(Placed(match.string, user, match["file"], name, time))
        return placed

    def identify(self, student: str, origin: Origin, directory: Directory) -> Match:
        find = directory.with_id if self.name in directory.systems else directory.with_keys
        match = find(origin.lms_id)
        return match if match.people else Match(offers=directory.resembling(f"{origin.name} {student}"))

    def read_sheet(self, table: Table, wanted: Wanted | None) -> Sheet | None:
        header = table.find_header(_is_header)
        if header is None:
            return None
        # The first four columns are the same in any language.
        last, first, user, number = (header.headings.get(name, at) for at, name in enumerate(FIRST_COLUMNS))
        others = [index for index in range(len(header.cells)) if not COLUMN.fullmatch(header[index])]
        sheet = Sheet([], [header], others[:6], empty=["", "-", "Needs Grading", "In Progress"])
        for row in table.below(header):
            if row[user]:
                keys = [row[index] for index in (user, number) if index in others]
                sheet.places.append(
                    SheetRow(row, Person(row[user], f"{row[last]}, {row[first]}", self.name, keys))
                )
        if wanted:
            sheet.find_column(table, COLUMN, wanted)
            if shown := NOT_POINTS.search(sheet.heading):
                raise LabsError(
                    f"The column {sheet.heading!r} shows {shown[1]}, so Blackboard may misread points in it. "
                    "Set its Primary Display to Score, and export the sheet again."
                )
            sheet.take_maximum_from_heading(r"\[[^\[\]:]*: *(\d[\d.,]*)[^\[\]]*\] ?\|")
        return sheet

    def sample_path(self, lab: str, student: MadeUp, file: str) -> str:
        return f"{lab}_{student.login}_attempt_{student.time:%Y-%m-%d-%H-%M-%S}_{file}"


SYSTEM = Blackboard()


def _is_header(row: Row) -> bool:
    return row.columns(*FIRST_COLUMNS)[:3] == [0, 1, 2] or any(map(COLUMN.fullmatch, row.cells))


def _attempts(paths: list[str]) -> list[re.Match[str]]:
    """The paths that Blackboard named. It translates "attempt", so any word that all share will do."""
    matches = list(filter(None, map(PATH.fullmatch, paths)))
    if english := [match for match in matches if match["word"] == "attempt"]:
        return english
    stems = {match["stem"] for match in matches}
    has_a_receipt = any(match["file"] is None for match in matches)
    is_one_assignment = len(stems) > 1 and "_" in commonprefix(list(stems))
    has_one_word = len({match["word"] for match in matches}) == 1
    return matches if has_one_word and (has_a_receipt or is_one_assignment) else []


def _receipt(match: re.Match[str], listing: Listing) -> re.Match[str] | None:
    if match["file"]:
        return None
    receipt = RECEIPT.match(listing.read(match.string).decode("utf-8-sig", "replace").partition("\n")[0])
    return receipt if receipt and match["stem"].endswith(f"_{receipt['user']}") else None


def _start_of_user_name(stems: list[str], listing: Listing) -> int:
    """Where the user names begin: after the lab's name, the word after the last space, or what all share."""
    shared = commonprefix(stems)
    if shared.startswith(f"{listing.lab}_"):
        return len(listing.lab) + 1
    usual = (shared.find("_", shared.rfind(" ")) if " " in shared else shared.rfind("_")) + 1
    # But never in the middle of user names that are on the roster, as with j_doe and j_roe.
    for start in (underscore.end() for underscore in re.finditer("_", shared)):
        if all(listing.roster.with_keys(stem[start:]).people for stem in stems) and start < usual:
            return start
    return usual
