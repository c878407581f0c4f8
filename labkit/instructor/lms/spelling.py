"""Comparing people's names, which each system spells in its own way."""

import re
import unicodedata
from functools import cache


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


@cache
def words_of(name: str) -> tuple[str, ...]:
    """A name's words, without the accents and punctuation that a system drops from a file's name."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return tuple(re.findall(r"[^\W_]+", re.sub("['’]", "", plain.replace("&amp;", "&")).casefold()))


def letters_of(name: str) -> str:
    return "".join(words_of(name))


def in_any_order(name: str) -> str:
    """A spelling that is the same for "Lee, Ann" and "Ann Lee"."""
    return " ".join(sorted(words_of(name)))
