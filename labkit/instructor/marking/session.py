"""From one request of the page to its reply."""

from collections.abc import Callable
from typing import Any

import msgspec

from labkit.instructor.grading import folder
from labkit.instructor.marking.classroom import Classroom
from labkit.instructor.marking.steps import Marking, Refused
from labkit.instructor.marking.views import Presence, View, Viewer

MOVES = ("", "unmarked", "next", "previous")


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    tab: str
    action: str = ""
    id: str = ""  # of a step
    part: str = ""
    pile: str = ""
    names: bool = False
    members: dict[str, str] = {}  # those who are ticked, each as they were seen
    seen: str = ""  # of an item, or of an offer
    item: str = ""
    points: str = ""
    comment: str = ""
    unedited: list[str] = []  # which of those two were left as they were shown

    @classmethod
    def from_json(cls, sent: Any) -> "Request":
        """Raises ValueError for anything that our page does not send."""
        request = msgspec.convert(sent, cls)
        if request.action not in MOVES and not 0 < len(request.id) <= 64:
            raise ValueError("id")
        return request


class Session:
    def __init__(self, read_class: Callable[[], Classroom]) -> None:
        self._read_class, self._presence = read_class, Presence()
        self.room = read_class()

    def answer(self, marker: str, request: Request) -> dict[str, str]:
        """The view to show. With it, "refused" says why a step was not made."""
        part, pile, refusal = request.part, request.pile, ""
        self._refresh()
        if request.action not in MOVES:
            try:
                part, pile = self._take_step(marker, request)
            except Refused as refused:
                refusal = str(refused)
        view = View(self.room, self._presence, Viewer(marker, request.tab, request.names))
        return view.page(part, pile, request.action) | {"refused": refusal}

    def close(self) -> None:
        self._refresh()
        self.room.publish()
        self.room.close()

    def _refresh(self) -> None:
        if not self.room.is_current:
            stale, self.room = self.room, self._read_class()
            stale.close()

    def _take_step(self, marker: str, request: Request) -> tuple[str, str]:
        while True:
            with folder.locked(self.room.lab.course):
                if self.room.is_current:  # or else we have waited for a grader
                    return _make(Marking(self.room, marker, request.id), request)
            self._refresh()


def _make(step: Marking, request: Request) -> tuple[str, str]:
    """Returns the part and the pile to show."""
    if step.is_made:
        return request.part, request.pile
    if request.action == "undo":
        name, key = step.undo()
        return name, key or request.pile
    stack = step.room.stacks.get(request.part)
    if stack is None or request.pile not in stack.places:
        raise Refused("Not saved: that work has been replaced or taken out since it was shown.")
    part, pile = stack.part, stack.piles[stack.places[request.pile]]
    match request.action:
        case "toggle":
            step.toggle(part, pile, request.members, request.item)
        case "type":
            points = None if "points" in request.unedited else request.points
            comment = None if "comment" in request.unedited else request.comment
            step.type_in(part, pile, request.members, points, comment)
        case "confirm":
            step.confirm(part, pile, request.members, request.seen)
        case "edit" | "remove":
            remove = request.action == "remove"
            step.edit_item(part, request.item, request.seen, request.points, request.comment, remove)
        case _:
            raise Refused(f"{request.action[:20]!r} is nothing that a marker can do.")
    return request.part, request.pile
