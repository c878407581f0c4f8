"""A course folder: where its files are, and its settings from nbgrader_config.py."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from traitlets.config import Config, PyFileConfigLoader

from labkit import notebook
from labkit.errors import LabsError


@dataclass
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        if not Path("nbgrader_config.py").is_file():
            raise LabsError(f"{Path.cwd()} is not a course folder: it has no nbgrader_config.py.")
        return cls(Path.cwd())

    @cached_property
    def config(self) -> Config:
        try:
            return PyFileConfigLoader("nbgrader_config.py", path=str(self.root)).load_config()
        except Exception as error:
            raise LabsError(f"nbgrader_config.py: {type(error).__name__}: {error}") from error

    @property
    def seed(self) -> str:
        """What the hidden cases are drawn from. It stands for the secret, and is safe to store."""
        return hashlib.sha256(str(self.config.Labs.get("secret", "")).encode()).hexdigest()

    def in_utc(self, local: datetime) -> datetime:
        """A time on the course's clock, as nbgrader stores times: in UTC, with no zone attached."""
        name = self.config.Exchange.get("timezone", "UTC")
        try:
            zone = local.tzinfo or ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise LabsError(
                f"nbgrader_config.py: {name!r} is not a time zone such as 'Europe/Paris'."
            ) from None
        return local.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None)

    @property
    def grading(self) -> Path:
        return self.root / "grading"

    def source(self, lab: str) -> Path:
        return self.root / "course" / f"{lab}.py"

    def solution(self, lab: str) -> Path:
        return self.root / "solutions" / lab / f"{lab}.ipynb"

    def handout(self, lab: str) -> Path:
        return self.root / "notebooks" / lab / f"{lab}.ipynb"

    def visible(self, lab: str) -> Path:
        return self.root / "lab_utils" / "checking" / "visible" / f"{lab}.json"

    def stamp(self, lab: str) -> Path:
        return self.root / "solutions" / ".stamps" / f"{lab}.json"

    def folder(self, step: str, student: str, lab: str) -> Path:
        """One student's folder in nbgrader's layout: `step` is submitted, autograded, feedback or history."""
        return self.grading / step / student / lab

    @property
    def authored(self) -> list[str]:
        return sorted(path.stem for path in (self.root / "course").glob("*.py"))

    @property
    def built(self) -> list[str]:
        return list(notebook.find(self.root / "solutions"))


def choose(name: str, labs: list[str]) -> str:
    """The lab that `name` means: its whole name, its number or its word."""
    name = Path(name).stem
    matches = [lab for lab in labs if name == lab] or [lab for lab in labs if name in lab.split("-", 1)]
    if len(matches) != 1:
        raise LabsError(f"There is no lab called {name!r}. The labs are: {', '.join(labs) or 'none yet'}.")
    return matches[0]
