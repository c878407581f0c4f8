"""A note for each limit of the sandbox that a copy met."""

from labkit.common import notebook
from labkit.grader.verdicts import Verdict
from labkit.sandbox.limits import WORDS, Limit
from labkit.sandbox.protocol import Activity, Job, Step
from labkit.sandbox.supervise import Observed, Surroundings

DEFINITIONS_ONLY = "after those stops, only definitions, imports, assignments and checks were run"


def of_runs(runs: list[Observed], verdicts: dict[str, Verdict]) -> tuple[list[str], list[str]]:
    """The notes on limits that ended some code, and those on limits that only cut its output short."""
    stops: list[str] = []
    cuts: list[str] = []
    for run in runs:
        for step, limit in [*run.stops.items(), *run.survived]:
            if step.activity is not Activity.CAUSE:
                notes = cuts if limit is Limit.CELL_TEXT else stops
                notes.append(f"{_place(run.job, step)} {WORDS[limit]}")
        if run.definitions_only:
            stops.append(DEFINITIONS_ONLY)
        for name, trial in run.trials.items():
            errors = [outcome.get("error", "") for outcome in (trial.visible or []) + (trial.hidden or [])]
            if not verdicts[name].passed and any(error.startswith("PermissionError") for error in errors):
                stops.append(f"{name} asked for a file, a program or the network, which the sandbox denies")
    return list(dict.fromkeys(stops)), list(dict.fromkeys(cuts))


def of_files(beside: Surroundings) -> list[str]:
    """The note on files that were handed in, and did not fit beside the notebook."""
    if not beside.left_out:
        return []
    names = ", ".join(beside.left_out[:3])
    if len(beside.left_out) > 3:
        names += f" and {len(beside.left_out) - 3} more"
    return [f"ran it without {names}, past the limit on the files beside a notebook"]


def _place(job: Job, step: Step) -> str:
    first_line = notebook.comparable(job.program[step.cell].source).partition("\n")[0]
    return step.exercise[:60] or f"the cell that starts `{first_line[:40]}`"
