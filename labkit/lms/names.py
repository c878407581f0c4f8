"""Whose file is this? Each system says so in the file's name."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

WORK = (".ipynb", ".py", ".zip", ".pdf", ".docx", ".json")
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905

CANVAS = re.compile(r"(?P<name>[^/]*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<file>\d+_[^/]+)")
MOODLE = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_file(?:_?/|_)(?P<file>.+)")
BLACKBOARD = re.compile(r"(?P<stem>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<month>[A-Za-z]{3})[a-z]*\.? (?P<day>\d{1,2}), (?P<year>\d{4})"
    r" (?P<hour>\d{1,2})(?P<minute>\d\d)\s(?P<half>[AP])M(?:/| - )(?P<file>.+)"
)


@dataclass(frozen=True)
class Placed:
    id: str
    file: str | None  # None for a receipt
    name: str = ""
    time: datetime | None = None  # on the clock of the LMS
    late: bool = False


Reader = Callable[[str], bytes]


def place(paths: list[str], lab: str, read: Reader, zipped: bool = True) -> tuple[str, dict[str, Placed]]:
    """The system that made a download ("" for a plain folder), and the paths that it accounts for."""
    top = _wrapper(paths)
    for prefix in dict.fromkeys(["", top]):
        inner = [path.removeprefix(prefix) for path in paths]
        for lms, parse in PARSERS.items():
            placed = parse(inner, lab, lambda path, prefix=prefix: read(prefix + path))  # type: ignore[misc]
            # Canvas's names are so bare that a few ordinary files can look like them.
            if placed and (
                lms != "Canvas" or 2 * len(placed) >= sum(path.lower().endswith(WORK) for path in inner)
            ):
                return lms, {prefix + path: where for path, where in placed.items()}
    # A zip of a class has the class's folder around it, unless that holds the lab itself and is a student's.
    inner = [path.removeprefix(top) for path in paths]
    one_students = any(path.startswith(lab) for path in inner) or (len(inner) == 1 and "/" not in inner[0])
    if one_students or not zipped:
        top = ""
    return "", {path: where for path in paths if (where := _plain(PurePosixPath(path.removeprefix(top))))}


def _wrapper(paths: list[str]) -> str:
    tops = {"".join(path.partition("/")[:2]) for path in paths}
    return top if len(tops) == 1 and (top := tops.pop()).endswith("/") else ""


def _plain(path: PurePosixPath) -> Placed | None:
    if len(path.parts) > 1:
        return Placed(path.parts[0], "/".join(path.parts[1:]))
    return Placed(path.stem, path.name) if path.suffix.lower() in WORK else None


def _canvas(paths: list[str], lab: str, read: Reader) -> dict[str, Placed]:
    placed, names = {}, defaultdict(set)
    for path in paths:
        if found := CANVAS.fullmatch(path):
            anonymous = found["name"] in ("anon", "LATE_anon")
            late = bool(found["late"]) or found["name"] == "LATE_anon"
            placed[path] = Placed(found["id"], found["file"], "" if anonymous else found["name"], late=late)
        elif found := re.fullmatch(r"(LATE_)?anon_([A-Za-z0-9]+)_(\d+_[^/]+)", path):
            placed[path] = Placed(found[2], found[3], late=bool(found[1]))
    for where in placed.values():
        names[where.id].add(where.name)
    # ann_2026_12_lab.ipynb and bo_2026_12_lab.ipynb are two people, not Canvas's user 2026.
    return placed if all(len(seen) == 1 for seen in names.values()) else {}


def _moodle(paths: list[str], lab: str, read: Reader) -> dict[str, Placed]:
    found = filter(None, map(MOODLE.fullmatch, paths))
    return {match.string: Placed(match["id"], match["file"], match["name"]) for match in found}


def _blackboard(paths: list[str], lab: str, read: Reader) -> dict[str, Placed]:
    matches = list(filter(None, map(BLACKBOARD.fullmatch, paths)))
    # The assignment and the user name may both hold underscores. A receipt says where they part;
    # without one, the assignment is the lab's name, or else what all the names share.
    shared = commonprefix([match["stem"] for match in matches]).rfind("_") + 1
    if all(match["stem"].startswith(f"{lab}_") for match in matches):
        shared = len(lab) + 1
    people = {}
    for match in matches:
        if not match["file"]:
            receipt = re.match(
                r"[^:\n]*: *(.*) \((.+)\)\s*$",
                read(match.string).decode("utf-8-sig", "replace").partition("\n")[0],
            )
            if receipt and match["stem"].endswith(f"_{receipt[2]}"):
                people[match["stem"]] = (receipt[2], receipt[1])
                shared = len(match["stem"]) - len(receipt[2])
    placed = {}
    for match in matches:
        user, name = people.get(match["stem"], (match["stem"][shared:], ""))
        if time := _time(*map(int, match["time"].split("-"))):
            placed[match.string] = Placed(user, match["file"], name, time)
    return placed


def _brightspace(paths: list[str], lab: str, read: Reader) -> dict[str, Placed]:
    placed = {}
    for match in filter(None, map(BRIGHTSPACE.fullmatch, paths)):
        month = MONTHS.index(match["month"].lower()) + 1 if match["month"].lower() in MONTHS else 0
        hour = int(match["hour"]) % 12 + 12 * (match["half"] == "P")
        if time := _time(int(match["year"]), month, int(match["day"]), hour, int(match["minute"]), 0):
            placed[match.string] = Placed(match["id"], match["file"], match["name"], time)
    return placed


def _time(*parts: int) -> datetime | None:
    try:
        return datetime(*parts)  # type: ignore[arg-type]
    except ValueError:
        return None


PARSERS = {"Moodle": _moodle, "Blackboard": _blackboard, "Brightspace": _brightspace, "Canvas": _canvas}
