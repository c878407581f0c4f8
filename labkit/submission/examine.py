"""One submission's result. Observing happens in the student's process, and judging here."""

import re
from dataclasses import dataclass, field
from typing import Any

from lab_utils.checking.judge import first_failure, judge
from lab_utils.checking.messages import explain, explain_hidden
from labkit import notebook
from labkit.errors import LabsError
from labkit.sandbox.launch import Launcher
from labkit.sandbox.limits import REASONS
from labkit.sandbox.supervise import Check, Observed, supervise
from labkit.submission import display, reading
from labkit.submission.lab import Lab, essence
from labkit.submission.reading import Unreadable
from labkit.submission.repair import Repaired, repair


@dataclass
class Result:
    """All but `notebook` is stored in the gradebook as JSON, so a change here needs a new format there."""

    status: str  # graded, repaired, stopped, unreadable or missing
    notes: list[str]
    exercises: dict[str, dict[str, Any]] = field(default_factory=dict)  # state, mistake, message, code
    written: dict[str, str | None] = field(default_factory=dict)  # absent: blank; None: not found
    own_code: list[str] = field(default_factory=list)
    notebook: bytes = b""


def examine(lab: Lab, files: dict[str, bytes], launcher: Launcher) -> Result:
    if not files:
        return Result("missing", ["no file was handed in"])
    try:
        return assess(lab, choose(lab, files), launcher)
    except Unreadable as reason:
        return Result("unreadable", [str(reason)])
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
        # One odd file must not end the batch. A failing machine raises something else, and does end it.
        return Result("unreadable", [f"the grader failed on it with {type(error).__name__}"])


def prove(lab: Lab, launcher: Launcher) -> None:
    """Refuse to grade where the lab's own answers fail, as when TensorFlow is missing: all would score 0."""
    for verdict in examine(lab, {f"{lab.name}.ipynb": lab.worked}, launcher).exercises.values():
        if verdict["state"] != "passed":
            raise LabsError(
                f"The answers of {lab.name} itself fail on this machine, so nothing was graded. "
                f"Are its libraries installed?\n{verdict['message']}"
            )


def choose(lab: Lab, files: dict[str, bytes]) -> Repaired:
    """Of all the files, the copy of this lab with the most work in it."""
    copies, problems, damaged = {}, [], []
    for name, content in reading.unpacked(files):
        try:
            if isinstance(content, Unreadable):
                raise content
            cells = reading.cells_of(name, content)
        except Unreadable as reason:
            damaged.append(f"{name}: {reason}")
            continue
        votes = reading.labs_in(cells, lab.owners)
        if not votes:
            problems.append(f"{name}: it holds none of the exercises of {lab.name}")
        elif votes[lab.name] < max(votes.values()):
            problems.append(f"{name}: it is {votes.most_common(1)[0][0]}, not {lab.name}")
        else:
            copies[name] = repair(lab, cells)
    if not copies:
        raise Unreadable("; ".join((damaged + problems)[:5]))

    def merit(name: str) -> tuple[Any, ...]:
        # On a tie, the higher number is the later copy: "lab (2)", or Canvas's attachment id.
        numbers = [int(digits) for digits in re.findall(r"\d{1,18}", name)]
        return len(copies[name].attempted), not reading.is_script(name), numbers, name

    best = max(copies, key=merit)
    work = copies[best]
    if damaged and not work.attempted:
        raise Unreadable(f"{best} is untouched, and the work may be in {damaged[0]}")
    if reading.is_script(best):
        work.notes = ["found the answers in a script"]
    if passed_over := [name for name in copies if name != best] + [d for d in damaged if ".ipynb" in d]:
        work.notes.insert(
            0, f"graded {best}, which holds the most work, and not {', '.join(passed_over[:5])}"
        )
    return work


def assess(lab: Lab, work: Repaired, launcher: Launcher) -> Result:
    def hidden_checks(seen: Observed) -> list[Check]:
        return [
            Check(f"hidden {name}", name, cases.inputs, lab.records[name].probe)
            for name, cases in lab.hidden.items()
            if (outcomes := seen.outcomes.get(f"visible {name}"))
            and first_failure(lab.records[name], lab.records[name].visible, outcomes) is None
        ]

    visible = [Check(f"visible {r.id}", r.id, r.visible.inputs, r.probe) for r in lab.records.values()]
    seen = supervise(launcher, _program(lab, work), visible, hidden_checks, lab.seconds)
    exercises = {name: _verdict(lab, work, name, seen) for name in lab.records}

    stops = list(
        dict.fromkeys(f"{_place(work, step)} {REASONS[reason]}" for step, reason in seen.stops.items())
    )
    stops += [f"{name} was never reached" for name, verdict in exercises.items() if verdict.pop("unreached")]
    return Result(
        "stopped" if stops else "repaired" if work.notes else "graded",
        stops + work.notes,
        exercises,
        {name: display.prose(answer) if answer else None for name, answer in work.written.items()},
        [
            notebook.split_hidden(item.cell.source)[0]
            for item in work.items
            if item.slot is None and item.cell and item.cell.kind == "code"
        ],
        display.graded_notebook(lab, work, seen.cells, exercises),
    )


def _program(lab: Lab, work: Repaired) -> list[dict[str, Any]]:
    """One entry for each item, so that an index means the same on both sides."""
    program: list[dict[str, Any]] = []
    for item in work.items:
        if item.slot in lab.steps:
            program.append(lab.steps[item.slot])
        elif item.slot is not None and lab.roles[item.slot] == "test":
            program.append({"check": lab.cells[item.slot]["id"]})
        elif (
            item.cell and item.cell.kind == "code" and (item.slot is None or lab.roles[item.slot] == "answer")
        ):
            program.append({"source": item.cell.source})
        else:
            program.append({})
    return program


def _verdict(lab: Lab, work: Repaired, name: str, seen: Observed) -> dict[str, Any]:
    record, slot = lab.records[name], lab.slots[name + notebook.ANSWER_SUFFIX]
    index, item = next((index, item) for index, item in enumerate(work.items) if item.slot == slot)
    verdict = {
        "state": "wrong",
        "mistake": None,
        "code": item.cell.source if item.cell else "",
        "unreached": False,
    }
    outcomes, hidden = seen.outcomes.get(f"visible {name}"), seen.outcomes.get(f"hidden {name}")
    if outcomes:
        judged = judge(record, outcomes)
        verdict |= {"state": judged.state, "message": explain(record, judged, outcomes)}
        if judged.state == "wrong" and judged.mistake:
            verdict["mistake"] = judged.mistake.name
        failure = reading.text_of(seen.cells.get(index, {}).get("error"))
        if judged.state != "passed" and not item.cell:
            verdict |= {"state": "not attempted", "message": f"○ {name}: its cell is not in the submission."}
        elif judged.state != "passed" and failure.startswith(("SyntaxError", "IndentationError", "TabError")):
            verdict |= {
                "state": "wrong",
                "message": f"✗ {name}: Python cannot read its cell.\n  {failure[:400]}",
            }
        if judged.state != "passed" or name not in lab.hidden:
            return verdict
        if hidden:
            right = first_failure(record, lab.hidden[name], hidden) is None
            return verdict if right else verdict | {"state": "wrong", "message": explain_hidden(record)}
    stop = seen.stops.get(f"visible {name}") or seen.stops.get(f"hidden {name}")
    message = (
        f"✗ {name}: it {REASONS[stop]}." if stop else f"✗ {name}: other code stopped it from being checked."
    )
    return verdict | {"state": "stopped", "message": message, "unreached": not stop}


def _place(work: Repaired, step: str) -> str:
    kind, _, where = step.partition(" ")
    if kind in ("visible", "hidden"):
        return where
    cell = work.items[int(where.split(" ")[0])].cell if where else None
    return f"the cell that starts `{essence(cell.source).partition(chr(10))[0][:40]}`" if cell else "a cell"
