"""The course's time zone. Times are kept as nbgrader keeps them: in UTC, with no zone attached."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

# What nbgrader's exchange writes after a time, through %Z: letters, or where a zone has none, +08 or -0330.
ZONE = re.compile(r"(?<=\d) +([A-Za-z]{3,5}|[+-]\d\d(?::?\d\d)?|\w+/[\w/+-]+)$")


@dataclass(frozen=True)
class Clock:
    zone: ZoneInfo

    def in_utc(self, time: datetime) -> datetime:
        """A time with no zone of its own is on the course's clock."""
        return time.replace(tzinfo=time.tzinfo or self.zone).astimezone(UTC).replace(tzinfo=None)

    def show(self, utc: datetime) -> str:
        return f"{utc.replace(tzinfo=UTC).astimezone(self.zone):%Y-%m-%d %H:%M:%S %Z}"

    def parse_timestamp(self, text: str) -> datetime | None:
        """A timestamp.txt, or None if it is not a time in a zone that we can be sure of."""
        import dateutil.parser  # slow to load, and most commands read no timestamp

        named = ZONE.search(text)
        try:
            bare = text[: named.start()] if named else text
            time = dateutil.parser.parse(bare, default=datetime.min)
            if time.year == datetime.min.year:
                return None
            if not named:
                return self.in_utc(time.replace(tzinfo=time.tzinfo or UTC))
            for fold in (0, 1):  # the name tells the two halves of autumn's repeated hour apart
                local = time.replace(tzinfo=self.zone, fold=fold)
                if local.tzname() == named[1]:
                    return self.in_utc(local)
            return self.in_utc(time.replace(tzinfo=_fixed_zone(named[1])))
        except (ValueError, OverflowError, KeyError, OSError):
            return None


def _fixed_zone(name: str) -> tzinfo:
    """Raises for other letters, which could be anywhere: IST is India, Ireland or Israel."""
    if name in ("UTC", "GMT"):
        return UTC
    if "/" in name:
        return ZoneInfo(name)
    digits = name[1:].replace(":", "")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return timezone(-offset if name[0] == "-" else offset)
