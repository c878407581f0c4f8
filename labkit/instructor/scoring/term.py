"""The whole term: a row for each person, with a cell for each lab."""

from collections import defaultdict
from dataclasses import dataclass, field

from labkit.grader.verdicts import Status
from labkit.instructor.scoring.lab import ScoredLab
from labkit.instructor.scoring.standing import Standing


@dataclass
class Row:
    name: str = ""
    work: dict[str, list[Standing]] = field(default_factory=lambda: defaultdict(list))  # by lab


@dataclass(frozen=True)
class Cell:
    points: float = 0.0
    state: str = ""  # where there is no score, or it is not final
    is_final: bool = True
    has_score: bool = True

    def shown(self, partial: bool) -> float | str:
        """Text unless the score is final, so that no spreadsheet or LMS takes it for one."""
        if not self.has_score:
            return self.state
        return self.points if self.is_final or partial else f"{self.state} ({self.points:g} so far)"


def rows(labs: list[ScoredLab]) -> dict[str, Row]:
    """Each person's work, by the id that lasts the term."""
    roster = labs[0].students.people.roster
    found: dict[str, Row] = defaultdict(Row, {id_: Row() for id_ in roster.people})
    absent, present = {}, set()
    for lab in labs:
        for student, standing in lab.everyone.items():
            owners = lab.students.owners_of(student)
            if not standing.has_work_or_score:
                absent[student] = owners[0]
                continue
            present.add(student)
            for owner in owners:
                found[owner].work[lab.given.name].append(standing)
                found[owner].name = standing.name or found[owner].name
    for student in absent.keys() - present:
        found.setdefault(absent[student], Row())
    for person in roster.people.values():
        found[person.id].name = person.name
    return dict(sorted(found.items()))


def cell(work: list[Standing]) -> Cell:
    """What one person's work in one lab comes to. Missing work adds nothing, and is final."""
    if not work:
        return Cell(state=Status.MISSING, has_score=False)
    standing = work[0]
    if len({each.shared_from or each.student for each in work}) > 1:
        return Cell(state="several submissions", is_final=False, has_score=False)
    if standing.score is None:
        return Cell(state=standing.status, is_final=standing.status is Status.MISSING, has_score=False)
    state = "unmarked" if standing.unmarked else "to mark again"
    return Cell(standing.score, Status.WAITING if standing.waits else state, is_final=not standing.unfinished)
