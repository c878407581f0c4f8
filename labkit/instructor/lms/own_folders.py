"""Our id for each name in a download that no LMS of ours made."""

import re
from collections import defaultdict
from dataclasses import replace

from labkit.common.archives import safe_name
from labkit.instructor.lms.matcher import Directory
from labkit.instructor.lms.spelling import folded, words_of
from labkit.instructor.lms.system import AttemptsByStudent, Placed, as_time
from labkit.instructor.lms.words import Vocabulary

YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
TIME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[ T_-]+(\d\d)[-_.:h]?(\d\d)(?:[-_.:]?(\d\d))?)?(?!\d)"
)


class KeyFinder:
    """Finds people on the roster in the names of one download, whatever its shape or language."""

    def __init__(self, roster: Directory, paths: list[str], lab: str) -> None:
        self.roster = roster
        # A word that every path has is the system's, such as its word for "attempt".
        work = [set(words_of(path)) for path in paths if ".ipynb" in path.lower()]
        shared = set.intersection(*work) if len(work) > 1 else set()
        others = {
            word for word in shared if not roster.resembling(word) and not roster.is_part_of_a_name(word)
        }
        named = {person for path in paths for person in roster.resembling(path)}
        self._filler = {*words_of(lab), *(others if len(named) > 1 else ())}

    def person_in(self, name: str) -> str | None:
        return next(iter(self.roster.named_in(name, self._filler).people), None)

    def under_their_owners(self, placed: list[Placed], ids: dict[str, str]) -> list[Placed]:
        """Put each name that holds more than a key under its owner's id. `ids` has those of earlier work."""
        whole = {where.id: self.roster.called(where.id).people for where in placed}
        ids = {people[0]: name for name, people in whole.items() if people} | ids
        found = []
        for where in placed:
            person = None if whole[where.id] or where.section else self.person_in(where.id)
            if person and where.id not in ids.values():
                where = _as_attempt_of(where, ids.get(person, person))
            found.append(where)
        return found


def _as_attempt_of(where: Placed, student: str) -> Placed:
    """A time in the name puts attempts in order. It sets no penalty, since a student may have typed it."""
    found = TIME.search(where.id)
    return replace(
        where,
        id=student,
        time=as_time(*map(int, found.groups("0"))) if found else None,
        batch=f"{where.batch}/{where.id}",
        time_is_unsure=bool(found or YEAR.search(where.id)),
        is_unordered=True,
    )


def by_student(
    placed: list[Placed], collected: AttemptsByStudent, in_other_labs: set[str], vocabulary: Vocabulary
) -> dict[str, list[Placed]]:
    """Group files by student. Case does not tell people apart, and a section does."""
    spelling = {folded(name): name for name in in_other_labs}
    spelling |= {
        folded(vocabulary.student(name)): name for name in collected
    }  # an id may hold the lab's name
    spelling |= {folded(name): name for name in collected}
    sections: dict[str, set[str]] = defaultdict(set)
    for where in placed:
        sections[folded(where.id)] |= {where.section} - {""}

    def spelt(name: str) -> str:
        safe = safe_name(name)
        return safe if name in collected else spelling.setdefault(folded(safe), safe)

    students = defaultdict(list)
    for where in placed:
        name, with_section = spelt(where.id), spelt(f"{where.id} ({where.section})")
        before = {attempt.section for attempt in collected.get(name, [])} - {""}
        has_namesake = with_section in collected or len(before | sections[folded(where.id)]) > 1
        is_apart = where.section and where.section not in before and has_namesake
        students[with_section if is_apart else name].append(where)
    return students
