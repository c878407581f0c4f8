"""Commands that say who is who."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from labkit.common.course import Course
from labkit.common.errors import LabsError
from labkit.instructor.commands.terminal import say, say_list, say_step
from labkit.instructor.grading import changes, enrolling, folder
from labkit.instructor.grading.open_term import OpenTerm
from labkit.instructor.lms.system import read_sheet
from labkit.instructor.lms.table import Table


def roster(args: Namespace) -> None:
    if args.clear and args.sheet:
        raise LabsError("--clear takes no sheet. Clear the roster first, then give the sheet.")
    with _term_to_change() as opened:
        if args.clear:
            say_step(enrolling.clear_roster(opened))
        elif args.sheet:
            _take_sheet(opened, args)
        else:
            for person in opened.roster.people.values():
                say(f"{person.id}  {person.name}")
        print(f"The roster has {len(opened.roster.people)} people.")


def _take_sheet(opened: OpenTerm, args: Namespace) -> None:
    table, lab = Table(args.sheet), opened.lab(args.lab).name if args.lab else ""
    sheet = read_sheet(table, None)
    say_step(enrolling.enrol(opened, sheet, args.sheet.name, lab))
    if sheet.seats and not lab:
        print(
            "For teams, namesakes, blind marking or a late penalty, give a lab's own worksheet, and its name."
        )
    if table.may_misspell:
        print(f"It was read as {table.encoding}. If that misspells names, save it as CSV UTF-8.")


def join(args: Namespace) -> None:
    with _term_to_change() as opened:
        say_step((enrolling.unjoin if args.undo else enrolling.join)(opened, args.ids))


@contextmanager
def _term_to_change() -> Iterator[OpenTerm]:
    """Open every lab, since who is who decides extensions, pairs and times in each."""
    with folder.to_change(Course.here()) as opened:
        labs = [opened.lab(name) for name in opened.given]
        before = [lab.scored.everyone for lab in labs]
        yield opened
        for lab, earlier in zip(labs, before, strict=True):
            say_list(f"Scores that changed in {lab.name}:", changes.between(earlier, lab.scored.everyone))
