"""What a student handed in at one time, and what the download said about it."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from labkit.common import files
from labkit.common.clock import Clock


@dataclass(frozen=True)
class Origin:
    """What a download said about a student."""

    lms: str = ""
    lms_id: str = ""
    name: str = ""
    late: bool = False
    anonymous: bool = False  # the id is then no user's
    has_namesake: bool = False  # in the same download, so the name is not one group's
    email: str = ""


@dataclass(frozen=True)
class Attempt:
    student: str
    files: dict[str, str]  # path: the digest of its content
    timestamp: str = ""  # the text of a timestamp.txt
    lms_time: str = ""  # kept as the LMS gave it, so that a time zone can be corrected afterwards
    attachment: int = 0  # Canvas gives no time, but its ids rise
    origin: Origin = field(default_factory=Origin)
    paths: list[str] = field(default_factory=list)  # in the download
    section: str = ""  # of the class, where a folder's name gave it
    time_is_unsure: bool = False  # the download gave a time in a form that we cannot rely on
    left_out: int = 0  # files past an attempt's limits

    @cached_property
    def work(self) -> str:
        """A digest of the content, whatever the files are called."""
        return files.digest(" ".join(sorted(self.files.values())).encode())

    @cached_property
    def digest(self) -> str:
        """A digest of the content and the files' names."""
        return files.digest(json.dumps(self.files, sort_keys=True).encode())

    def time(self, clock: Clock) -> datetime | None:
        """When it was handed in, in UTC."""
        if self.lms_time:
            return clock.in_utc(datetime.fromisoformat(self.lms_time))
        return clock.parse_timestamp(self.timestamp) if self.timestamp else None


def origin_of(attempts: list[Attempt]) -> Origin:
    """What an LMS last said of one student. An anonymous download never replaces one with names."""
    from_an_lms = [attempt.origin for attempt in attempts if attempt.origin.lms]
    named = [origin for origin in from_an_lms if not origin.anonymous]
    return (named or from_an_lms or [Origin()])[-1]
