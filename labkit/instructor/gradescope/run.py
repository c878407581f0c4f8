"""One submission, in Gradescope's container.

It is examined twice: first without the hidden cases, for all that the student sees at once, and then as
`labs grade` does it, for the points. One run would let the hidden cases show, through a note on a limit or
through which copy counts.
"""

import time
import traceback
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from labkit.common import files
from labkit.common.errors import GraderFault, LabsError
from labkit.grader import pools
from labkit.grader.bundle import Bundle, Lab
from labkit.grader.copies import Files
from labkit.grader.verdicts import Result
from labkit.instructor.gradescope import memory, results
from labkit.instructor.gradescope.results import NoResult
from labkit.instructor.store import folders

BUNDLE = "bundle.json"
# Seconds from the start. Gradescope ends a run at 600, and then shows nothing.
SHOWN_BY = 180
SCORED_BY = 480


def grade(root: Path) -> None:
    """`root` holds source/, submission/ and results/."""
    start, bundle = time.monotonic(), _bundle(root)
    handed_in, path = folders.read(root / "submission").files, root / "results" / "results.json"
    with closing(Examiner(bundle.lab, root)) as examiner:
        shown = examiner.examine(replace(bundle, hidden={}, find_causes=True), handed_in, start + SHOWN_BY)
        files.write(path, results.to_json(bundle.lab, shown, results.UNFINISHED))
        scored = examiner.examine(bundle, handed_in, start + SCORED_BY)
        files.write(path, results.to_json(bundle.lab, shown, scored))


def verify(root: Path) -> None:
    """Try the lab's own answers. No student's code runs while the image is built, so no sandbox does."""
    bundle = _bundle(root)
    with closing(pools.Local(bundle.lab, root, sandbox=False, jobs=1)) as pool:
        pool.begin(bundle)
    print(f"The worked answers of {bundle.lab.name} pass.")


def _bundle(root: Path) -> Bundle:
    return Bundle.from_json((root / "source" / BUNDLE).read_bytes())


class Examiner:
    """A pool with a deadline, which gives a reason in place of any error. Its libraries load only once."""

    def __init__(self, lab: Lab, root: Path) -> None:
        self._lab, self._root = lab, root
        self._pool: pools.Local | None = None

    def examine(self, bundle: Bundle, handed_in: Files, deadline: float) -> Result | NoResult:
        try:
            self._pool = self._pool or self._new_pool()
            self._pool.begin(bundle)
            examined = self._pool.submit(handed_in).result(timeout=deadline - time.monotonic())
            if isinstance(examined, GraderFault):
                raise examined
        except Exception as error:
            traceback.print_exc()  # Gradescope shows this to the instructor alone
            self.close()  # which ends the student's process, if it is still running
            return _in_words(error)
        return examined.result

    def _new_pool(self) -> pools.Local:
        allowed = memory.for_student(self._lab, memory.container_size())
        return pools.Local(self._lab, self._root, sandbox=True, jobs=1, memory=allowed)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None


def _in_words(error: Exception) -> NoResult:
    """An error's details may quote a worked answer or a hidden case, so they are left out."""
    if isinstance(error, TimeoutError):
        return results.OUT_OF_TIME
    if isinstance(error, LabsError):
        return results.our_fault(str(error).partition("\n")[0])
    return results.our_fault(f"Its own code raised an error ({type(error).__name__}).")
