"""Format 2 kept events in attempts.db, results in the gradebook, and hidden cases in cases/."""

import json
import re
import sqlite3
from collections import defaultdict
from dataclasses import replace
from typing import Any

import msgspec

from labkit.grader.verdicts import Result
from labkit.instructor.grading.batch import count_students
from labkit.instructor.store import decisions as did
from labkit.instructor.store.attempts import Attempt
from labkit.instructor.store.database import Graded, Store
from labkit.instructor.store.decisions import Source, Step


def carry_events(store: Store) -> dict[str, dict[str, str]]:
    """Make each event a step of the same number. Returns the digests of what we had put into submitted/."""
    ids: dict[str, dict[int, int]] = defaultdict(dict)
    for lab, number, time, text in store.db.execute("SELECT * FROM event ORDER BY rowid").fetchall():
        step = replace(_step(lab, json.loads(text), ids[lab]), number=number, time=time)
        ids[lab][number] = store.add_step(step).id
    return {lab: json.loads(text) for lab, text in store.db.execute("SELECT lab, json FROM shown")}


def _step(lab: str, event: dict[str, Any], ids: dict[int, int]) -> Step:
    match event:
        case {"Collection": stored}:
            attempts = msgspec.convert(stored["attempts"], list[Attempt])
            says = f"collected {count_students(attempts)} from {stored['source']}"
            source = Source.UPGRADE if stored["via"] == "format 1" else Source.COMMAND
            return Step(lab, says, [did.Collect(attempts, by_hand=stored["via"] == "submitted")], source)
        case {"Choice": {"student": student, "attempt": attempt}}:
            choice = did.Choose(student, attempt and msgspec.convert(attempt, Attempt))
            return Step(lab, f"chose {'an' if attempt else 'the latest'} attempt for {student}", [choice])
        case {"Removal": {"student": student}}:
            return Step(lab, f"removed {student}", [did.Remove(student)])
    number = event["Undo"]["number"]
    return Step(lab, f"undid step {number}", [did.Undo(ids[number])])


def results(db: sqlite3.Connection, lab: str) -> list[Graded]:
    """A lab's results, oldest first, under their old ids."""
    query = (
        "SELECT id, student, attempt, work, lab_version, result FROM labs_result WHERE lab = ? ORDER BY id"
    )
    return [
        Graded(student, attempt, work, version, "", "", read_result(text), id_)
        for id_, student, attempt, work, version, text in db.execute(query, [lab])
    ]


def read_result(text: str) -> Result:
    stored = json.loads(text)
    for verdict in stored["exercises"].values():
        if needs := re.match(
            r"it needs ([A-Za-z]\w*)", verdict.get("doubt", "")
        ):  # it had no field of its own
            verdict["missing_module"] = needs[1]
    return Result.from_json(stored)
