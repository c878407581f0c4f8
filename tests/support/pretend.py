"""A grader that runs nothing, for quick tests of what the record makes of results."""

import json
from contextlib import AbstractContextManager
from typing import NamedTuple
from unittest.mock import patch

from labkit.common import files
from labkit.grader import bundle
from labkit.grader.verdicts import Examined, Result, State, Status, Verdict
from labkit.instructor.grading import examiner
from tests.support.course import LAB, QUESTION

HANDOUT = bundle.shipped(LAB).lab
EXERCISE = "compute_cost"  # of 4 points. The others are never attempted


class Sketch(NamedTuple):
    """Stands for a notebook. Its code is blank, or passes if it starts with "right"."""

    code: str = "right"
    words: str = ""
    aside: str = ""  # something else that the student changed

    def __bytes__(self):
        return json.dumps(
            {"cells": [{"cell_type": "code", "source": f"def {EXERCISE}(): 0"}], "is": self}
        ).encode()


def result_of(contents):
    sketches = [Sketch(*json.loads(each)["is"]) for name, each in contents.items() if name.endswith(".ipynb")]
    documents = {name: files.digest(each) for name, each in contents.items() if name.endswith(".pdf")}
    if not sketches:
        return Result(Status.UNREADABLE, ["no notebook"], documents=documents)
    best = max(sketches, key=lambda each: each.code.startswith("right"))
    state = (
        State.PASSED if best.code.startswith("right") else State.WRONG if best.code else State.NOT_ATTEMPTED
    )
    exercises = dict.fromkeys(HANDOUT.records, Verdict(State.NOT_ATTEMPTED, ""))
    exercises[EXERCISE] = Verdict(state, "", best.code)
    return Result(
        Status.GRADED, [], exercises, {QUESTION: best.words} if best.words else {}, documents=documents
    )


class Examiner(AbstractContextManager):
    handout = HANDOUT

    def __init__(self, lab, options):
        self.store = lab.store

    def __exit__(self, *_):
        pass

    def examine(self, attempts):
        return [(each, Examined(result_of(self.store.files(each.files)))) for each in attempts]


def pretend_grader():
    return patch.object(examiner, "Examiner", Examiner)
