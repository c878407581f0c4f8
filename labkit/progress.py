"""`labs check`: the visible checks on a learner's saved notebooks, run as the grader would run them."""

import os
import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab_utils.checking import records
from lab_utils.checking.messages import MARKS
from labkit import archives, notebook
from labkit.errors import LabsError
from labkit.sandbox.launch import Unconfined
from labkit.submission import reading
from labkit.submission.examine import assess
from labkit.submission.lab import Lab, owners
from labkit.submission.repair import repair


def check(path: Path) -> bool:
    """Print progress. Returns whether nothing is wrong: an exercise that is not attempted is not wrong."""
    if not path.exists():
        raise LabsError(f"{path} does not exist. `labs start` makes your copies of the labs.")
    paths = [file for file in archives.walk(path) if file.suffix == ".ipynb"] if path.is_dir() else [path]
    passed = total = 0
    sound = True
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as threads:
        for lines, states in threads.map(_progress, paths, [path] * len(paths)):
            for line in lines:
                print(line)
            passed, total = passed + states.count("passed"), total + len(states) - states.count("unreadable")
            sound &= set(states) <= {"passed", "not attempted"}
    if not total and sound:
        raise LabsError(f"{path} holds none of the labs' exercises.")
    if total:
        print(f"\n{passed} of {total} exercises passed.")
    return sound


def _progress(path: Path, asked: Path) -> tuple[list[str], list[str]]:
    shown = path.relative_to(asked).as_posix() if asked.is_dir() else path.name
    try:
        cells = reading.cells_of(path.name, archives.read_file(path, reading.FILE_SIZE))
    except reading.Unreadable as reason:
        return [f"{shown}: cannot be read: {reason}"], ["unreadable"]
    votes = reading.labs_in(cells, owners(records.VISIBLE))
    if not votes or votes.most_common(1)[0][0] not in notebook.shipped():
        return [], []
    lab = Lab.for_learner(votes.most_common(1)[0][0])
    work = repair(lab, cells)
    if not work.attempted and all(item.slot is not None for item in work.items):
        return [f"{shown}: not started"], ["not attempted"] * len(lab.records)

    result = assess(lab, work, Unconfined(lab.preload))
    states = [verdict["state"] for verdict in result.exercises.values()]

    def lines() -> Iterator[str]:
        yield f"{shown}: {states.count('passed')} of {len(states)} passed"
        for name, verdict in result.exercises.items():
            brief = verdict["state"] in ("passed", "not attempted")
            message = f"{MARKS[verdict['state']]} {name}" if brief else verdict["message"]
            yield textwrap.indent(message.partition("\n")[0] if asked.is_dir() else message, "  ")
        for name in lab.questions:
            yield "  ✎ written answer: " + ("written" if result.written.get(name) else "still empty")
        if result.status == "stopped":
            yield from (f"  ! {note}" for note in result.notes)

    return list(lines()), states
