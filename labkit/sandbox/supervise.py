"""Getting every outcome that a submission can give, however its process behaves.

When a step hangs, crashes or hits a limit, a fresh process runs the notebook again without that step.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lab_utils.checking.records import Inputs, Outcome
from labkit.sandbox import limits
from labkit.sandbox.launch import Launcher, Running
from labkit.sandbox.watch import Watch

TRIES = 60
STOPS_BEFORE_DEFINITIONS_ONLY = 3


@dataclass(frozen=True)
class Check:
    step: str  # "visible <exercise>" or "hidden <exercise>"
    name: str
    inputs: list[Inputs]
    probe: str | None


@dataclass
class Observed:
    """What came back. All of it is the student's word, and none of it is a score."""

    cells: dict[int, dict[str, Any]] = field(default_factory=dict)
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    stops: dict[str, str] = field(default_factory=dict)  # step: a key of limits.REASONS


class Stopped(Exception):
    pass


def supervise(
    launcher: Launcher,
    program: list[dict[str, Any]],
    first: list[Check],
    then: Callable[[Observed], list[Check]],
    seconds: float,
) -> Observed:
    """Run the cells and the `first` checks, and only afterwards send the checks that `then` asks for.

    So nothing that is shown to anyone was made by a process that had seen the later inputs.
    """
    seen, spent, budget = Observed(), 0.0, 30 + 10 * seconds
    died: set[str] = set()

    def open_among(checks: list[Check]) -> list[Check]:
        return [check for check in checks if check.step not in seen.outcomes | seen.stops]

    for _ in range(TRIES):
        in_cells = sum(step.startswith("cell") for step in seen.stops)
        hurried = in_cells >= STOPS_BEFORE_DEFINITIONS_ONLY or spent > budget
        cells = {"cells": program, "skip": list(seen.stops), "definitions_only": hurried}
        with launcher.start() as running, Watch(running, seconds, budget) as watch:
            try:
                _exchange(running, watch, cells, open_among(first), seen)
                if later := open_among(then(seen)):
                    _exchange(running, watch, {}, later, seen)
                return seen
            except Stopped as stop:
                step, reason = watch.stopped or (watch.step, stop.args[0])
                # The system may kill an innocent process, so a death counts only when it happens again.
                if reason != "crash" or step in died:
                    seen.stops[step] = reason
                died.add(step)
        if (spent := spent + watch.spent) > 3 * budget:
            break
    return seen


def _exchange(
    running: Running, watch: Watch, request: dict[str, Any], checks: list[Check], seen: Observed
) -> None:
    asked = {check.step: len(check.inputs) for check in checks}
    announced, room = set(), limits.ALL_MESSAGES
    try:
        running.outgoing.write(json.dumps({**request, "checks": list(map(vars, checks))}).encode() + b"\n")
        running.outgoing.flush()
        while True:
            line = running.incoming.readline(limits.MESSAGE)
            if len(line) == limits.MESSAGE or (room := room - len(line) - 1000) < 0:
                raise Stopped("output")
            match json.loads(line):
                case {"at": str(step)} if step not in announced and (
                    step in asked or _is_cell_step(step, request)
                ):
                    announced.add(step)
                    watch.step = step
                case {"cell": int(index)} as shown if "cells" in request:
                    seen.cells[index] = shown
                case {"check": str(step), "outcomes": list(outcomes)} if _well_formed(
                    outcomes, asked.get(step)
                ):
                    seen.outcomes[step] = outcomes
                case {"end": True}:
                    return
                case {"stop": str(reason)} if reason in limits.REASONS:
                    raise Stopped(reason)
                case _:
                    raise Stopped("crash")
    except (OSError, ValueError, RecursionError):
        raise Stopped("crash") from None


def _is_cell_step(step: str, request: dict[str, Any]) -> bool:
    kind, _, place = step.partition(" ")
    return kind in ("parse", "import", "cell", "draw") and 0 <= int(place.split(" ")[0]) < len(
        request.get("cells", "")
    )


def _well_formed(outcomes: list[Any], count: int | None) -> bool:
    def fits(key: str, value: Any) -> bool:
        if key in ("changed", "borrowed"):
            return isinstance(value, list) and all(isinstance(name, str) for name in value)
        return key == "value" or isinstance(value, str)

    return len(outcomes) == count and all(
        isinstance(outcome, dict)
        and len(outcome.keys() & {"value", "error", "unwritten"}) == 1
        and outcome.get("unwritten") != ""
        and all(map(fits, outcome, outcome.values()))
        for outcome in outcomes
    )
