"""Who is who across a term: the roster, and the ids that the instructor has joined."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.system import system_of
from labkit.instructor.store import decisions as did
from labkit.instructor.store.attempts import Origin
from labkit.instructor.store.decisions import Decision, Person, Seat, Step, in_force


@dataclass
class Roster:
    people: dict[str, Person] = field(default_factory=dict)
    seats: dict[str, dict[str, Seat]] = field(default_factory=lambda: defaultdict(dict))  # by lab and person
    joined: dict[str, list[str]] = field(default_factory=dict)  # each id's group, in the order given
    added: set[str] = field(default_factory=set)  # through nbgrader

    @classmethod
    def of(cls, steps: list[Step]) -> "Roster":
        roster = cls()
        for step in in_force(steps):
            for decision in step.decisions:
                roster._apply(decision)
        return roster

    def directory(self, lab: str) -> Directory:
        return Directory(self.people.values(), self.seats[lab].values())

    def group(self, ids: list[str]) -> list[str]:
        """These ids, with all that are joined to them."""
        return list(dict.fromkeys(same for id_ in ids for same in self.joined.get(id_, [id_])))

    def _apply(self, decision: Decision) -> None:
        match decision:
            case did.Enrol(people, lab, seats):
                # Nobody is taken off, because a sheet may hold one section only.
                self.people |= {person.id: person for person in people}
                self.seats[lab] |= {seat.person: seat for seat in seats if lab}
            case did.ClearRoster():
                self.people.clear()
                self.seats.clear()
            case did.AddStudent(student, is_in_class=True):
                self.added.add(student)
            case did.AddStudent(student):
                self.added.discard(student)
            case did.Join(ids):
                self.joined |= dict.fromkeys(self.group(ids), self.group(ids))
            case did.Unjoin(ids):
                for id_ in self.group(ids):
                    self.joined.pop(id_, None)


def students_of_term(steps: list[Step]) -> set[str]:
    """The ids that have work in some lab. `steps` hold every collection, removal and undo."""
    collected, removed = set(), set()
    for step in in_force(steps):
        for decision in step.decisions:
            if isinstance(decision, did.Collect):
                collected |= {(step.lab, attempt.student) for attempt in decision.attempts}
            elif isinstance(decision, did.Remove):
                removed.add((step.lab, decision.student))
    return {student for _, student in collected - removed}


@dataclass(frozen=True)
class People:
    """Says whose work is whose in one lab. The instructor's joins come first, and then the matcher."""

    lab: str
    roster: Roster
    directory: Directory
    of_term: Callable[[], set[str]]  # every id that has work in some lab

    def match(self, student: str, origin: Origin) -> Match:
        joined = self._on_roster(self.joined_with(student))
        return (
            joined
            if joined.people or joined.offers
            else system_of(origin).identify(student, origin, self.directory)
        )

    def owners(self, student: str, origin: Origin) -> list[str]:
        """Whose work this is, by ids that last the term. Only a team's has several."""
        joined = self.joined_with(student)
        match = self._on_roster(joined) if joined else self.match(student, origin)
        if match.people:
            return match.people
        id_ = joined[0] if joined else student
        lasts = bool(joined) or system_of(origin).lasts_the_term(student, self.of_term)
        return [id_ if lasts and id_ not in self.directory.people else f"{self.lab}/{student}"]

    def person_called(self, text: str) -> str | None:
        """The one person whom an id, a login or a name means, if the roster or a join says."""
        joined = self.joined_with(text)
        match = self._on_roster(joined or [text])
        if match.people:
            return match.people[0]
        return joined[0] if joined and not match.offers else None

    def joined_with(self, student: str) -> list[str]:
        return self.roster.joined.get(f"{self.lab}/{student}") or self.roster.joined.get(student, [])

    def _on_roster(self, ids: list[str]) -> Match:
        """The person whom these ids all mean. Only the roster's own ids can make two people one."""
        own = [id_ for id_ in ids if id_ in self.directory.people]
        called = {person for id_ in ids if id_ not in own for person in self.directory.called(id_).people}
        if own and called <= set(own):
            return Match(own[:1])
        return (
            Match(sorted(called)) if len(called) == 1 and not own else Match(offers=sorted({*own, *called}))
        )
