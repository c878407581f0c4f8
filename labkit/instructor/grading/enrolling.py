"""The steps that say who is who, for the whole term."""

from labkit.common.errors import LabsError
from labkit.instructor.grading.open_lab import OpenLab
from labkit.instructor.grading.open_term import OpenTerm
from labkit.instructor.lms.sheets import Sheet
from labkit.instructor.store import decisions as did
from labkit.instructor.store.decisions import TERM, Step


def enrol(term: OpenTerm, sheet: Sheet, called: str, lab: str) -> Step:
    """Add a sheet's people to the roster. With `lab`, also keep what it says of that assignment alone."""
    if not sheet.places or sheet.no_roster:
        raise LabsError(f"{called} {sheet.no_roster or 'names nobody'}.")
    decision = did.Enrol([place.person for place in sheet.places], lab, sheet.seats if lab else [])
    return term.take(Step(TERM, f"took the roster from {called}", [decision]))


def clear_roster(term: OpenTerm) -> Step:
    return term.take(Step(TERM, "cleared the roster", [did.ClearRoster()]))


def take_times(lab: OpenLab, sheet: Sheet, called: str) -> Step | None:
    """Keep a sheet's times of submission, if a penalty needs them and they are new."""
    if not (
        lab.term.settings.penalty and lab.scored.deadlines.due and any(seat.handed_in for seat in sheet.seats)
    ):
        return None
    collections = [entry.step.id for student in lab.record.students.values() for entry in student.entries]
    last = max(lab.record.sheets, default=0)
    if lab.record.sheets.get(last) == sheet.seats and last > max(collections, default=0):
        return None
    return lab.take(f"took the times of submission from {called}", did.SetTimes(sheet.seats))


def join(term: OpenTerm, names: list[str]) -> Step:
    ids = _ids(term, names)
    if len(ids) < 2:
        raise LabsError("Name at least two different ids.")
    return term.take(Step(TERM, f"joined {', '.join(term.roster.group(ids))}", [did.Join(ids)]))


def unjoin(term: OpenTerm, names: list[str]) -> Step:
    ids, roster = _ids(term, names), term.roster
    joined = [id_ for id_ in ids if id_ in roster.joined]
    if not joined:
        raise LabsError(f"Nothing is joined with {' or '.join(names)}.")
    return term.take(Step(TERM, f"parted {', '.join(roster.group(joined))}", [did.Unjoin(joined)]))


def _ids(term: OpenTerm, names: list[str]) -> list[str]:
    return list(dict.fromkeys(id_ for name in names for id_ in _ids_of(term, name)))


def _ids_of(term: OpenTerm, name: str) -> list[str]:
    """What to join for one name: an id of some work, that id in one lab, or a person on the roster."""
    roster = term.roster
    if name in roster.joined:
        return [name]
    lab, _, student = name.partition("/")
    if student in term.students:
        return [f"{term.lab(lab).name}/{student}"]
    listed = [name] if name in roster.people else roster.directory(TERM).called(name).people
    if name not in term.students | roster.added:
        if not listed:
            raise LabsError(f"{name!r} is nobody's id. Use those of `labs export --all` or `labs roster`.")
        return listed
    # A download's own number may be somebody else's on the roster. Then the work is meant.
    owners = {lab: term.lab(lab).students.owners.get(name) for lab in term.given} if listed else {}
    return [f"{lab}/{name}" for lab, theirs in owners.items() if theirs not in (None, listed)] or [name]
