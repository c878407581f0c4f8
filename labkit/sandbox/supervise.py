"""Getting every outcome that a notebook can give, however its process behaves.

When a step hangs, crashes or hits a limit, a fresh process runs the notebook again without that step.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lab_utils.checking.records import Inputs, Outcome
from labkit.common.errors import GraderFault, LabsError
from labkit.common.machine import long_path
from labkit.sandbox import limits
from labkit.sandbox.launch import Launcher, Running
from labkit.sandbox.limits import Limit
from labkit.sandbox.protocol import Activity, Job, Step
from labkit.sandbox.watch import Watch

TRIES = 60
STOPS_BEFORE_DEFINITIONS_ONLY = 3


@dataclass(frozen=True)
class Surroundings:
    """The files beside a notebook, by their safe relative paths, and which folder the notebook is in."""

    files: dict[str, bytes] = field(default_factory=dict)
    folder: str = "."
    left_out: list[str] = field(default_factory=list)  # handed in too, but past a limit


@dataclass
class Trial:
    """What became of one exercise."""

    last_check: Step | None = None
    visible: list[Outcome] | None = None  # None if that check was stopped
    hidden: list[Outcome] | None = None
    is_defined: bool = True  # False if its check found nothing of that name
    self_contained: bool = False
    missing_modules: list[str] = field(default_factory=list)
    rests_on: list[str] = field(default_factory=list)  # the other exercises that its code uses
    lacked: str = ""  # what it needed of the environment that was imitated, and the imitation does not have


@dataclass
class Observed:
    """What came back. All of it is the student's word, and none of it is a score."""

    job: Job
    trials: dict[str, Trial]
    cells: dict[int, dict[str, Any]] = field(default_factory=dict)
    stops: dict[Step, Limit] = field(default_factory=dict)  # the steps that were left out, and why
    survived: list[tuple[Step, Limit]] = field(default_factory=list)  # limits after which the run went on
    definitions_only: bool = False  # whether so much was stopped that most statements were left out
    used_a_stand_in: bool = False  # for something of the environment that was imitated


class Stopped(Exception):
    pass


def supervise(
    launcher: Launcher,
    job: Job,
    surroundings: Surroundings,
    hidden_inputs: Callable[[Observed], dict[str, list[Inputs]]],
    seconds: float,
) -> Observed:
    """Run a notebook with its visible checks, and only afterwards send the inputs that `hidden_inputs` gives.

    So nothing that is shown to anyone was made by a process that had seen those.
    """
    if sys.platform == "win32":
        surroundings = _shallow(surroundings)
    spent, budget = 0.0, 30 + 10 * seconds
    stops: dict[Step, Limit] = {}
    died: set[Step | None] = set()
    for _ in range(TRIES):
        in_cells = sum(step.activity is Activity.RUN for step in stops)
        hurried = in_cells >= STOPS_BEFORE_DEFINITIONS_ONLY or spent > budget
        seen = Observed(job, {name: Trial() for name in job.exercises}, stops=stops, definitions_only=hurried)
        request = {**job._asdict(), "skip": list(stops), "definitions_only": hurried}
        with launcher.start() as running, Watch(running, seconds, budget) as watch:
            _furnish(long_path(Path(running.scratch)), surroundings)
            talk = _Conversation(running, watch, job, seen)
            try:
                talk.ask(request | {"folder": surroundings.folder}, talk.hear_of_notebook)
                if inputs := hidden_inputs(seen):
                    talk.ask(inputs, talk.hear_of_hidden_cases)
                return seen
            except Stopped as stop:
                step, reason = watch.stopped or (watch.step, stop.args[0])
                _require_room(running.scratch)
                if step is None and None in died:
                    raise GraderFault("a process died twice before it was given any code") from None
                # The system may kill an innocent process, so a death counts only when it happens again.
                if step and (reason is not Limit.CRASH or step in died):
                    stops[step] = reason
                died.add(step)
        spent += watch.spent
        if spent > 3 * budget:
            break
    return seen


def _shallow(surroundings: Surroundings) -> Surroundings:
    """Without its outermost folders, since Windows cannot work in one whose path passes 260 characters."""
    files, folder = surroundings.files, surroundings.folder
    while len(folder) > 100:
        top, _, folder = folder.partition("/")
        inside = [name for name in files if name.startswith(f"{top}/")]
        files = {name.partition("/")[2]: files[name] for name in inside}
    return Surroundings(files, folder or ".")


def _furnish(scratch: Path, surroundings: Surroundings) -> None:
    """No student's code has run yet, so nothing in the folder can lead a path astray."""
    (scratch / surroundings.folder).mkdir(parents=True, exist_ok=True)
    for name, content in surroundings.files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(content)
    owner = scratch.stat()
    if sys.platform == "linux" and owner.st_uid != os.geteuid():  # the process is a user of its own
        for path in scratch.rglob("*"):
            os.chown(path, owner.st_uid, owner.st_gid)


def _require_room(scratch: str) -> None:
    """A student's write that fails on a full disk is no fault of theirs."""
    if shutil.disk_usage(scratch).free < limits.FILE_SIZE:
        raise LabsError(
            f"The disk that holds {Path(scratch).parents[1]} is full, and students' code runs there. "
            "Free some space, or name another folder in TMPDIR."
        )


class _Conversation:
    """One try. Whatever does not fit the protocol counts as a crash."""

    def __init__(self, running: Running, watch: Watch, job: Job, seen: Observed) -> None:
        self.running, self.watch, self.job, self.seen = running, watch, job, seen
        self.room = limits.ALL_MESSAGES
        self.has_run_code = False

    def ask(self, request: dict[str, Any], hear: Callable[[Any], None]) -> None:
        try:
            self.running.outgoing.write(json.dumps(request).encode() + b"\n")
            self.running.outgoing.flush()
            while True:
                match self._next_message():
                    case {"end": True}:
                        return
                    case {"stop": str(reason)}:
                        raise Stopped(Limit(reason))
                    case {"survived": str(reason)}:
                        self._note_survived(Limit(reason))
                    case {"stand_in": True}:
                        self.seen.used_a_stand_in = True
                    case {"fault": str(error)} if not self.has_run_code:  # later, a student could say so
                        raise GraderFault(f"in the sandbox, {error}")
                    case message:
                        hear(message)
        except (OSError, ValueError, RecursionError):
            raise Stopped(Limit.CRASH) from None

    def _note_survived(self, limit: Limit) -> None:
        met = (self.watch.step, limit)
        if self.watch.step and met not in self.seen.survived:
            self.seen.survived.append((self.watch.step, limit))

    def _next_message(self) -> Any:
        line = self.running.incoming.readline(limits.MESSAGE)
        self.room -= len(line) + 1000
        if len(line) == limits.MESSAGE or self.room < 0:
            raise Stopped(Limit.OUTPUT)
        return json.loads(line)

    def hear_of_notebook(self, message: Any) -> None:
        trials = self.seen.trials
        match message:
            case {"at": fields}:
                self.watch.step = step = self._step(fields)
                self.has_run_code |= step.activity is not Activity.PARSE
            case {"cell": int(index)}:
                self.seen.cells[index] = message
            case {"check": fields, "outcomes": outcomes} if outcomes is None or _well_formed(outcomes):
                step = self._step(fields)
                if step.exercise in trials:
                    trials[step.exercise] = Trial(step, outcomes, is_defined="undefined" not in message)
            case {"exercise": str(name), "self_contained": bool(contained), "missing": list(missing)} if (
                name in trials
            ):
                trials[name].self_contained, trials[name].missing_modules = contained, list(map(str, missing))
            case {"exercise": str(name), "rests_on": list(others)} if name in trials:
                trials[name].rests_on = list(map(str, others))
            case {"exercise": str(name), "lacked": str(lacked)} if name in trials:
                trials[name].lacked = lacked[:80]
            case _:
                raise Stopped(Limit.CRASH)

    def hear_of_hidden_cases(self, message: Any) -> None:
        """This process has seen hidden inputs, so nothing is taken from it but outcomes to judge."""
        match message:
            case {"at": [Activity.HIDDEN, 0, 0, str(name)]} if name in self.seen.trials:
                self.watch.step = Step(Activity.HIDDEN, exercise=name)
            case {"check": [Activity.HIDDEN, 0, 0, str(name)], "outcomes": outcomes} if (
                name in self.seen.trials and _well_formed(outcomes)
            ):
                self.seen.trials[name].hidden = outcomes
            case {"exercise": str(name), "lacked": str()} if name in self.seen.trials:
                self.seen.trials[name].lacked = "something"
            case _:
                raise Stopped(Limit.CRASH)

    def _step(self, fields: Any) -> Step:
        match fields:
            case [str(activity), int(cell), int(statement), str(exercise)] if (
                0 <= cell < len(self.job.program)
            ):
                return Step(Activity(activity), cell, statement, exercise)
        raise Stopped(Limit.CRASH)


def _well_formed(outcomes: Any) -> bool:
    return isinstance(outcomes, list) and all(map(_is_outcome, outcomes))


def _is_outcome(outcome: Any) -> bool:
    def fits(key: str, value: Any) -> bool:
        if key == "cause":
            has_fields = isinstance(value, dict) and value.keys() == {"id", "says", "advice", "line"}
            return has_fields and all(isinstance(text, str) and len(text) < 1000 for text in value.values())
        if key == "changed":
            return isinstance(value, list) and all(isinstance(name, str) for name in value)
        return key == "value" or isinstance(value, str)

    return (
        isinstance(outcome, dict)
        and len(outcome.keys() & {"value", "error", "unwritten"}) == 1
        and outcome.get("unwritten") != ""
        and all(map(fits, outcome, outcome.values()))
    )
