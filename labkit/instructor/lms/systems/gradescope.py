"""Gradescope's export: a folder for each submission, and one file that says whose each is, and from when."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from labkit.common.archives import safe_name
from labkit.common.errors import LabsError
from labkit.instructor.lms.matcher import Directory, Match
from labkit.instructor.lms.spelling import words_of
from labkit.instructor.lms.system import AttemptsByStudent, Listing, MadeUp, Placed, System
from labkit.instructor.store.attempts import Origin, origin_of

METADATA = "submission_metadata.yml"
SUBMITTED = re.compile(r"(?P<export>(?:[^/]*/)*?)(?P<folder>submission_\d+)/(?P<file>.+)")
# Gradescope sometimes ends the YAML document between two entries.
DOCUMENT_MARKER = re.compile(rb"^(\.\.\.|---)[ \t]*\r?$", re.MULTILINE)


class Gradescope(System):
    name = "Gradescope"
    own_file = METADATA

    def place(self, listing: Listing) -> list[Placed]:
        """Give each member of a group the group's files."""
        exports = defaultdict(list)
        for match in filter(None, map(SUBMITTED.fullmatch, listing.paths)):
            exports[match["export"] + METADATA].append(match)
        placed: list[Placed] = []
        for metadata in sorted(exports.keys() & set(listing.paths)):
            entries = _entries(metadata, listing.read(metadata))
            for match in exports[metadata]:
                placed += _for_each_submitter(match, entries.get(match["folder"], {}))
        return _by_email_where_the_sid_fails(placed)

    def student_ids(self, collected: AttemptsByStudent, files: dict[str, list[Placed]]) -> dict[str, str]:
        ids = self.seen_before(collected, files)
        for sid in files.keys() - ids.keys():
            email = files[sid][0].email
            is_anothers = email and origin_of(collected.get(sid, [])).email
            ids[sid] = safe_name(email if is_anothers else sid)
        return ids

    def identify(self, student: str, origin: Origin, directory: Directory) -> Match:
        match = directory.with_keys(origin.email, origin.lms_id)
        if not match.people:
            return Match(offers=match.offers or directory.resembling(origin.name))
        # Students type their own sid, so alone it is not enough for somebody with quite another name.
        shares_a_name = set(words_of(origin.name)) & set(words_of(directory.people[match.people[0]].name))
        return (
            match if shares_a_name or directory.with_keys(origin.email).people else Match(offers=match.people)
        )

    def sample_path(self, lab: str, student: MadeUp, file: str) -> None:
        return None


SYSTEM = Gradescope()


def _for_each_submitter(match: re.Match[str], entry: dict[str, Any]) -> Iterator[Placed]:
    for person in entry.get(":submitters") or []:
        sid, email, name = (_text(person.get(key)) for key in (":sid", ":email", ":name"))
        if sid or email:
            time = _time(entry, posixpath.join(match["export"], match["folder"]))
            yield Placed(match.string, sid, match["file"], name, time, email=email.lower())


def _entries(path: str, content: bytes) -> dict[str, Any]:
    import yaml  # every command loads this module, and few need these

    from labkit.grader.reading import FILE_SIZE

    if len(content) > FILE_SIZE:
        raise LabsError(f"{path} is larger than {FILE_SIZE // 2**20} MiB.")
    try:
        # This loader makes only text, lists and dicts, so a student id keeps its leading zeros.
        entries = yaml.load(DOCUMENT_MARKER.sub(b"", content), yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise LabsError(f"{path} is damaged. Export the submissions again.\n{error}") from None
    if not isinstance(entries, dict) or not all(map(_is_an_entry, entries.values())):
        raise LabsError(f"{path} does not list submitters as Gradescope does. Export the submissions again.")
    return entries


def _is_an_entry(entry: object) -> bool:
    return isinstance(entry, dict) and all(isinstance(each, dict) for each in entry.get(":submitters", ""))


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""


def _time(entry: dict[str, Any], folder: str) -> datetime:
    import dateutil.parser

    try:
        time = dateutil.parser.parse(_text(entry.get(":created_at")))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)  # YAML's rule for a time with no zone
    except (ValueError, OverflowError):
        raise LabsError(f"{METADATA} gives {folder} no time that can be read, as :created_at.") from None


def _by_email_where_the_sid_fails(placed: list[Placed]) -> list[Placed]:
    """Students may type their own sid, so it can be blank, or the same for two people."""
    emails = defaultdict(set)
    for where in placed:
        emails[where.id].add(where.email)
    return [
        where if where.id and len(emails[where.id]) == 1 else replace(where, id=where.email or where.id)
        for where in placed
    ]
