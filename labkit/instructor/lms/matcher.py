"""The one matcher of people.

Work is tied to a person by a whole id, login or address, or by a whole name that only they have. Anything
less is an offer, which only the instructor can take up.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from labkit.instructor.lms import words
from labkit.instructor.lms.spelling import folded, in_any_order, letters_of, words_of
from labkit.instructor.store.decisions import Person, Seat

MOST_OFFERS = 3
LEAST_DIGITS = 5  # a shorter number in a longer name may be a week or a year
LONGEST_KEY = 4  # in tokens
TOKEN = re.compile(r"[^\W_]+(?:[.@'’][^\W_]+)*")
FIELD_BREAK = re.compile(r" - |[/()\[\]+]")


@dataclass(frozen=True)
class Match:
    """Whose some work is."""

    people: list[str] = field(default_factory=list)  # their ids. Only a team's work has several
    offers: list[str] = field(default_factory=list)  # where it is nobody's: whose it may be
    why_not: str = ""  # where it is nobody's for a reason beyond that


class Directory:
    """Some people, to be looked up: a roster's, or a sheet's."""

    def __init__(
        self, people: Iterable[Person], seats: Iterable[Seat] = (), by_seat_only: bool = False
    ) -> None:
        """With `by_seat_only`, work that should have a seat is nobody's without one."""
        self.people = {person.id: person for person in people}
        self.systems = {person.lms for person in self.people.values()}
        self.seats = {seat.number: seat for seat in seats}
        self.by_seat_only = by_seat_only

    def with_id(self, id_: str) -> Match:
        """Match the LMS's own id for a person."""
        return _only(self._by_id.get(folded(id_), set()))

    def with_keys(self, *keys: str) -> Match:
        """Match logins, addresses or numbers, which must agree."""
        return _only({id_ for key in keys for id_ in self._by_key.get(folded(key), ())})

    def with_name(self, name: str) -> Match:
        return _only(self._by_name.get(in_any_order(name)) or self._run_together.get(letters_of(name), set()))

    def called(self, text: str) -> Match:
        """Match text that is wholly an id, a key or a name."""
        by_key = self._by_id.get(folded(text), set()) | self._by_key.get(folded(text), set())
        if by_key:
            return _only(by_key | self._by_name.get(in_any_order(text), set()))
        return self.with_name(text)

    def named_in(self, text: str, filler: Collection[str] = ()) -> Match:
        """Match text that holds a key or a name among other things. `filler` are words that name nobody."""
        whole = self.called(text)
        if whole.people or whole.offers or not self.people:
            return whole
        text, filler = words.DATE.sub("/", text), {*words.OF_ANYONE, *filler}
        clues = [self._by_key[key] for key in self._unmistakable_keys(text, filler)]
        clues += filter(None, (self._wholly(stretch, filler) for stretch in _stretches(text, filler)))
        agreed = set.intersection(*clues) if clues else set()
        if len(agreed) == 1 and not self._has_a_strangers_key(text, min(agreed)):
            return Match(sorted(agreed))
        return Match(offers=sorted(set().union(*clues)) or self.resembling(text))

    def resembling(self, text: str) -> list[str]:
        """Those who have most words in common with some text."""
        shared = Counter(id_ for word in set(words_of(text)) for id_ in self._by_word.get(word, ()))
        most = max(shared.values(), default=0)
        closest = sorted(id_ for id_, count in shared.items() if count == most)
        return closest if len(closest) <= MOST_OFFERS else []

    def is_part_of_a_name(self, word: str) -> bool:
        return folded(word) in self._starts_of_names

    def team(self, name: str) -> list[Seat]:
        """The seats of every team that is spelt with these letters."""
        return self._by_team.get(letters_of(name), [])

    def _unmistakable_keys(self, text: str, filler: set[str]) -> Iterator[str]:
        """The keys in some text that could be nothing else. Of two that overlap, the longer is taken."""
        tokens, start = list(TOKEN.finditer(text)), 0
        while start < len(tokens):
            spans = [text[tokens[start].start() : last.end()] for last in tokens[start : start + LONGEST_KEY]]
            key = next((span for span in reversed(spans) if folded(span) in self._by_key), None)
            if key and _may_be_a_key(key, filler) and not self.is_part_of_a_name(key):
                yield folded(key)
            start += spans.index(key) + 1 if key else 1

    def _wholly(self, stretch: str, filler: set[str]) -> set[str]:
        """Those who account for every word of a stretch of text: by a key, by their name, or by both."""
        if folded(stretch) in self._by_key and _may_be_a_key(stretch.strip(), filler):
            return self._by_key[folded(stretch)]
        found = set(self._by_name.get(in_any_order(stretch), ()))
        for key in words_of(stretch):
            rest = Counter(words_of(stretch)) - Counter([key])
            for id_ in self._by_key.get(key, ()) if rest else ():
                name = Counter(words_of(self.people[id_].name))
                # A login such as lee may be a word of a stranger's name. A number may not.
                if rest == name or (rest <= name and not key.isalpha()):
                    found.add(id_)
        return found

    def _has_a_strangers_key(self, text: str, id_: str) -> bool:
        """Whether text has no key of this person's, but one just like it, as a namesake's would be."""
        keys = {folded(key) for key in self.people[id_].keys}
        tokens = {folded(token) for token in TOKEN.findall(text)}
        shapes = {_shape(key) for key in keys if len(key) > 2 and not key.isalpha()}
        return keys.isdisjoint(tokens) and not shapes.isdisjoint(map(_shape, tokens))

    @cached_property
    def _by_id(self) -> dict[str, set[str]]:
        return _index((folded(id_), id_) for id_ in self.people)

    @cached_property
    def _by_key(self) -> dict[str, set[str]]:
        return _index((folded(key), id_) for id_, person in self.people.items() for key in person.keys)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        return _index((in_any_order(person.name), id_) for id_, person in self.people.items())

    @cached_property
    def _run_together(self) -> dict[str, set[str]]:
        """People by their names with no spaces, from any word on: annlee and leeann."""
        spellings = []
        for id_, person in self.people.items():
            name = words_of(person.name)
            spellings += [("".join(name[at:] + name[:at]), id_) for at in range(len(name))]
        return _index(spellings)

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        found = []
        for id_, person in self.people.items():
            logins = [key.partition("@")[0] for key in person.keys]
            found += [(word, id_) for word in words_of(" ".join([person.name, *logins]))]
        return _index(found)

    @cached_property
    def _starts_of_names(self) -> set[str]:
        names = {word for person in self.people.values() for word in words_of(person.name)}
        return {name[:length] for name in names for length in range(1, len(name) + 1)}

    @cached_property
    def _by_team(self) -> dict[str, list[Seat]]:
        found = defaultdict(list)
        for seat in self.seats.values():
            if letters_of(seat.team):
                found[letters_of(seat.team)].append(seat)
        return dict(found)


def _only(ids: set[str]) -> Match:
    return Match(list(ids)) if len(ids) == 1 else Match(offers=sorted(ids))


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for spelling, id_ in pairs:
        if spelling:
            found[spelling].add(id_)
    return dict(found)


def _shape(key: str) -> str:
    return re.sub(r"\d", "0", key)


def _may_be_a_key(token: str, filler: set[str]) -> bool:
    """Whether a token among others can be read as a key: Lee is a name, 12 a count, and lab2 the lab."""
    if token.isdigit():
        return len(token) >= LEAST_DIGITS
    return not (token.isalpha() and token.istitle()) and words.without_number(folded(token)) not in filler


def _stretches(text: str, filler: set[str]) -> Iterator[str]:
    """Pieces of text that could each be one whole name: all of it, each field, and each run of words."""

    def as_break(token: re.Match[str]) -> str:
        is_a_word = not re.search(r"\d", token[0]) and folded(token[0]) not in filler
        return token[0] if is_a_word else "/"

    yield text
    yield from FIELD_BREAK.split(text)
    for run in FIELD_BREAK.split(TOKEN.sub(as_break, text)):
        yield run.strip(" _-.,")
