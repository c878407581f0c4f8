"""`labs grade` against an unmodified `nbgrader autograde`, on a class that is new in each run."""

import random
import tempfile
from pathlib import Path

from benchmarks.timing import command, finish, seconds, start, table
from labkit import sample
from tests.support.course import UNMODIFIED, TestCourse
from tests.support.labs import RUNNABLE

CLASS, SAMPLE = 200, 20
SEED = random.randrange(10**6)


def a_class(folder: Path, lab: str, count: int, unmodified: bool = False) -> TestCourse:
    """A course with submissions. nbgrader alone gets a gradebook ready-made, and only undamaged files."""
    course = TestCourse.copied_to(Path(tempfile.mkdtemp(dir=folder)))
    for student in sample.students(course, lab, count, SEED, troubles=not unmodified):
        course.hand_in(student.login, student.content, lab)
    if unmodified:
        (course.root / "nbgrader_config.py").write_text(UNMODIFIED)
        command(course.root, "nbgrader", "generate_assignment", lab, "--force")
    return course


def row(lab: str) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def nbgrader(count: int, processes: int) -> float:
            roots = [a_class(folder, lab, count, unmodified=True).root for _ in range(processes)]
            return seconds(lambda: finish(*[start(root, "nbgrader", "autograde", lab) for root in roots]))

        # The difference between two batches leaves nbgrader's start-up out. Ours stays in.
        their_one = nbgrader(1, 1)
        theirs = (nbgrader(1 + SAMPLE, 1) - their_one) / SAMPLE
        pair = (nbgrader(1 + SAMPLE, 2) - nbgrader(1, 2)) / (2 * SAMPLE)
        our_one = command(a_class(folder, lab, 1).root, "labkit", "grade", lab)
        course = a_class(folder, lab, CLASS)
        whole = command(course.root, "labkit", "grade", lab)
        assert len(course.rows(lab)) == CLASS
    ours = whole / CLASS
    times = [f"{whole:.1f} s", f"{ours * 1e3:.0f} ms", f"{theirs * 1e3:.0f} ms"]
    return [
        lab,
        *times,
        f"**{theirs / ours:.0f}×**",
        f"{pair / ours:.0f}×",
        f"{our_one:.1f} s, {their_one:.1f} s",
    ]


def main(labs: list[str] = RUNNABLE) -> None:
    headings = ["Lab", f"Ours, {CLASS}", "Each", "nbgrader, each", "Ratio", "To two nbgraders"]
    table([*headings, "One submission: ours, nbgrader"], map(row, labs))
