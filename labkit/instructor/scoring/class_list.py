"""Who takes part in one lab, under which id, and with whom."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from labkit.instructor.lms.spelling import folded
from labkit.instructor.scoring.people import People
from labkit.instructor.scoring.record import Record
from labkit.instructor.scoring.standing import labelled
from labkit.instructor.store.attempts import Origin

# A download's own number for one student may be the roster's id for another. This says which is meant.
PERSON = "person/"


def as_person(id_: str) -> str:
    return PERSON + id_.removeprefix(PERSON)


@dataclass(frozen=True)
class Team:
    members: list[str]
    takes_best: bool


class ClassList:
    def __init__(self, record: Record, people: People) -> None:
        self.record, self.people = record, people
        self.with_work = {name: each for name, each in record.students.items() if each.takes_part}
        self.withdrawn = (record.ever_collected | record.students.keys()) - self.with_work.keys()

    def origin(self, student: str) -> Origin:
        return self.record.students[student].origin if student in self.record.students else Origin()

    @cached_property
    def owners(self) -> dict[str, list[str]]:
        """Whose each id with attempts is."""
        with_attempts = {name: each for name, each in self.record.students.items() if each.entries}
        return {name: self.people.owners(name, each.origin) for name, each in with_attempts.items()}

    def owners_of(self, student: str) -> list[str]:
        return self.owners.get(student) or [
            self.people.person_called(student.removeprefix(PERSON)) or student
        ]

    def name(self, student: str) -> str:
        """A student's name, in the roster's spelling if they are on it."""
        person, *others = self.owners_of(student)
        listed = self.people.roster.people.get(person)
        return listed.name if listed and listed.name and not others else self.origin(student).name

    def label(self, student: str) -> str:
        return labelled(student, self.name(student))

    def student_called(self, text: str) -> str:
        """The id that an instructor means: that of the person's work, or else the one that lasts the term.

        A decision keeps what this gave, and goes through it again, so it follows work that comes later.
        """
        name = text.removeprefix(PERSON)
        if name in self.owners and (name == text or name not in self.people.directory.people):
            return name
        person = self.people.person_called(name)
        found = self._work_of.get(person, []) if person else self._work_called.get(folded(name), [])
        found = [student for student in found if student in self.with_work] or found
        if len(found) == 1:
            return found[0]
        return as_person(person) if person in self.owners and person else person or name

    def to_keep(self, student: str) -> str:
        """How a decision names a student."""
        return student if student in self.owners else as_person(student)

    def absent(self, marked: list[str]) -> list[str]:
        """Those with no work here: whoever has a mark, and the roster, or with none, other labs' students."""
        roster = self.people.roster
        seen = {owner for owners in self.owners.values() for owner in owners}
        absent = []
        for name in [
            *marked,
            *(list(map(as_person, roster.people)) or sorted(self.people.of_term() | roster.added)),
        ]:
            student = self.student_called(name)
            if student not in self.owners and self.owners_of(student)[0] not in seen:
                seen.update(self.owners_of(student))
                absent.append(student)
        return absent

    @cached_property
    def teams(self) -> dict[str, Team]:
        """The team of each student who is paired. Whoever is removed from the lab is in none."""
        removed = {name for name, student in self.record.students.items() if student.removed}
        teams: dict[str, Team] = {}
        for pair in self.record.pairs:
            members = [
                name for name in dict.fromkeys(map(self.student_called, pair.students)) if name not in removed
            ]
            teams |= dict.fromkeys(members, Team(members, pair.takes_best))
        return teams

    def team_of(self, student: str) -> Team:
        return self.teams.get(student) or Team([student], takes_best=True)

    @cached_property
    def _work_of(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for student, owners in self.owners.items():
            for owner in owners:
                found[owner].append(student)
        return found

    @cached_property
    def _work_called(self) -> dict[str, list[str]]:
        """The ids with attempts, under whatever their download called them."""
        found = defaultdict(list)
        for student in self.owners:
            origin = self.origin(student)
            for name in {folded(student), folded(origin.name), folded(origin.email)} - {""}:
                found[name].append(student)
        return found
