"""The secrets in the markers' links. They last, so that a page can finish a save after a restart."""

import hmac
import secrets

from labkit.common.course import Course
from labkit.common.errors import LabsError
from labkit.instructor.store.decisions import INSTRUCTOR


class Links:
    def __init__(self, course: Course, lab: str, markers: list[str], renew: bool = False) -> None:
        for name in markers:
            if not name.strip() or not name.isprintable() or name.casefold() == INSTRUCTOR:
                raise LabsError(
                    f"{name!r} cannot be a marker's name. The first link is the {INSTRUCTOR}'s own."
                )
        path = course.grading / "marking-secret"
        path.touch(mode=0o600)
        if renew or not path.read_bytes():
            path.write_text(secrets.token_hex(32))
        self._secret, self._lab = path.read_bytes(), lab
        self.tokens = {name: self._signed(f"marker {name}")[:32] for name in [INSTRUCTOR, *markers]}

    def marker_with(self, token: str) -> str | None:
        mine = (
            name for name, each in self.tokens.items() if hmac.compare_digest(each.encode(), token.encode())
        )
        return next(mine, None)

    def disguise(self, student: str) -> str:
        """Says nothing of who they are, and nor does the order of these."""
        return self._signed(f"student {student}")[:12]

    def _signed(self, text: str) -> str:
        return hmac.new(self._secret, f"{self._lab} {text}".encode(errors="replace"), "sha256").hexdigest()
