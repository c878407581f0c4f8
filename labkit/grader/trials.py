"""Running one copy of a lab, and judging each exercise. Observing happens in the student's process.

A quick run comes first: the repaired notebook, cut down to what its checks depend on. An answer that
fails there is run again as a kernel would run it, unless nothing else in the notebook could matter.
"""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

from lab_utils.checking.judge import first_failure, judge, unearned
from lab_utils.checking.messages import evidence_on_hidden, explain, explain_hidden, explain_unearned
from lab_utils.checking.records import Cases, Inputs, Outcome
from labkit.common import notebook
from labkit.grader import reading
from labkit.grader.bundle import Bundle
from labkit.grader.repair import Repaired, program_of
from labkit.grader.verdicts import Cause, State, Verdict
from labkit.sandbox.launch import Launcher
from labkit.sandbox.limits import REASONS
from labkit.sandbox.protocol import Activity, Job, Pace, Step
from labkit.sandbox.supervise import Observed, Surroundings, Trial, supervise

NO_MODULE = "ModuleNotFoundError: No module named "
# A skipped cell may have written the file, or imported the submodule.
OF_SURROUNDINGS = ("ModuleNotFound", "ImportError", "FileNotFound", "OSError", "AttributeError: module")
UNREADABLE_CELL = ("SyntaxError", "IndentationError", "TabError")


class Reached(IntEnum):
    """How far an answer got in one run. Of several runs, the furthest counts."""

    NOTHING = auto()
    A_LIMIT = auto()
    AN_ERROR = auto()
    A_WRONG_VALUE = auto()
    A_SHORTCUT = auto()
    HIDDEN_CASES = auto()
    THE_END = auto()


@dataclass(frozen=True)
class Finding:
    reached: Reached
    verdict: Verdict
    is_final: bool = False  # whether another way of running the notebook must give the same


@dataclass(frozen=True)
class Assessment:
    verdicts: dict[str, Verdict]
    stops: list[str]  # a note for each limit that was met
    shown: dict[int, dict[str, Any]]  # what the cells that ran whole printed, by their place in the repair


def assess(bundle: Bundle, work: Repaired, beside: Surroundings, launcher: Launcher) -> Assessment:
    lab = bundle.lab
    quick = Job(program_of(lab, work.items), Pace.QUICK, list(lab.records), find_causes=bundle.find_causes)
    seen, findings = _findings(bundle, quick, beside, launcher)
    if unsettled := [name for name, finding in findings.items() if not finding.is_final]:
        faithful = quick._replace(program=work.as_handed_in, pace=Pace.FAITHFUL, exercises=unsettled)
        for name, finding in _findings(bundle, faithful, beside, launcher)[1].items():
            findings[name] = max(findings[name], finding, key=lambda finding: finding.reached)

    saved_passes = reading.saved_passes([item.cell for item in work.items if item.cell])
    verdicts = {
        name: _in_context(name, finding, work.answer_of(lab, name), work, seen, name in saved_passes)
        for name, finding in findings.items()
    }
    return Assessment(verdicts, _limits_met(quick, seen, verdicts), seen.cells)


def _limits_met(job: Job, seen: Observed, verdicts: dict[str, Verdict]) -> list[str]:
    notes = [
        f"{_place(job, step)} {REASONS[reason]}"
        for step, reason in seen.stops.items()
        if step.activity is not Activity.CAUSE
    ]
    for name, trial in seen.trials.items():
        errors = [outcome.get("error", "") for outcome in trial.visible or []]
        if not verdicts[name].passed and any(error.startswith("PermissionError") for error in errors):
            notes.append(f"{name} asked for a file, a program or the network, which the sandbox denies")
    return list(dict.fromkeys(notes))


def _findings(
    bundle: Bundle, job: Job, beside: Surroundings, launcher: Launcher
) -> tuple[Observed, dict[str, Finding]]:
    def hidden_inputs(seen: Observed) -> dict[str, list[Inputs]]:
        passing = [name for name, trial in seen.trials.items() if _passes(bundle, name, trial.visible)]
        return {name: bundle.hidden[name].inputs for name in passing if name in bundle.hidden}

    seen = supervise(launcher, job, beside, hidden_inputs, bundle.lab.seconds)
    findings = {name: _finding(bundle, name, trial, seen.stops) for name, trial in seen.trials.items()}
    for name, finding in findings.items():
        if finding.reached is Reached.HIDDEN_CASES and not finding.is_final and not job.last_check:
            # Later code may have changed a list or a module, so stop the notebook at the check itself.
            cut_short = job._replace(exercises=[name], last_check=seen.trials[name].last_check)
            again = _findings(bundle, cut_short, beside, launcher)[1][name]
            findings[name] = max(finding, again, key=lambda finding: finding.reached)
    return seen, findings


def _passes(bundle: Bundle, name: str, outcomes: list[Outcome] | None, cases: Cases | None = None) -> bool:
    record = bundle.lab.records[name]
    cases = cases or record.visible
    return _fits(outcomes, cases) and first_failure(record, cases, outcomes or []) is None


def _fits(outcomes: list[Outcome] | None, cases: Cases) -> bool:
    return outcomes is not None and len(outcomes) == len(cases.inputs)


def _finding(bundle: Bundle, name: str, trial: Trial, stops: dict[Step, str]) -> Finding:
    record, hidden = bundle.lab.records[name], bundle.hidden.get(name)
    stop = next((reason for step, reason in reversed(stops.items()) if step.exercise == name), None)
    stopped = Verdict(State.STOPPED, f"✗ {name}: it {REASONS[stop]}.") if stop else None
    if not trial.visible or not _fits(trial.visible, record.visible):
        if stopped:
            return Finding(Reached.A_LIMIT, stopped, trial.self_contained)
        message, doubt = f"✗ {name}: other code stopped it from being checked.", "it was never reached"
        return Finding(Reached.NOTHING, Verdict(State.STOPPED, message, doubt=doubt))

    judged = judge(record, trial.visible)
    mistake = judged.mistake.name if judged.mistake and judged.state == "wrong" else None
    verdict = Verdict(State(judged.state), explain(record, judged, trial.visible), mistake=mistake)
    if cause := trial.visible[0].get("cause"):
        verdict = replace(verdict, cause=Cause(cause["id"], cause["says"], cause["advice"]))
    if not verdict.passed:
        return _visible_failure(
            verdict, trial, trial.visible[judged.case], unearned(record.visible, trial.visible)
        )
    if hidden is None or _passes(bundle, name, trial.hidden, hidden):
        return Finding(Reached.THE_END, verdict, is_final=True)
    message, evidence = explain_hidden(record), ""
    if trial.hidden and _fits(trial.hidden, hidden):
        evidence = evidence_on_hidden(record, hidden, trial.hidden)
        if unearned(hidden, trial.hidden):
            message = explain_unearned(record, "on the hidden cases, it takes its result from elsewhere.")
    failed = (
        stopped
        if stopped and trial.hidden is None
        else Verdict(State.WRONG, message, hidden_failure=evidence)
    )
    # Never final by itself: even plain definitions may read a file that a later cell has changed.
    return Finding(Reached.HIDDEN_CASES, failed, trial.self_contained and failed is stopped)


def _visible_failure(verdict: Verdict, trial: Trial, outcome: Outcome, shortcut: str | None) -> Finding:
    if shortcut:
        return Finding(Reached.A_SHORTCUT, verdict, trial.self_contained)
    if verdict.state is State.NOT_ATTEMPTED:
        return Finding(Reached.NOTHING, verdict, trial.self_contained)
    error = outcome.get("error", "")
    if module := _missing_module(trial, error):
        doubt = f"it needs {module}, which the grader does not have"
        verdict = replace(verdict, doubt=doubt, missing_module=module.partition(".")[0])
    if not error:
        return Finding(Reached.A_WRONG_VALUE, verdict, trial.self_contained)
    return Finding(Reached.AN_ERROR, verdict, trial.self_contained and not error.startswith(OF_SURROUNDINGS))


def _missing_module(trial: Trial, error: str) -> str:
    modules = trial.missing_modules
    if error.startswith(NO_MODULE):
        modules = [error.removeprefix(NO_MODULE).partition(";")[0].strip("'")]
    return modules[0][:60] if modules else ""


def _in_context(
    name: str, finding: Finding, answer: int, work: Repaired, seen: Observed, saved_a_pass: bool
) -> Verdict:
    """A verdict with what the notebook adds to it: the answer's cell, and what the student last saw."""
    cell = work.items[answer].cell
    verdict = replace(finding.verdict, code=cell.source if cell else "")
    if finding.reached >= Reached.A_SHORTCUT:
        return verdict
    if saved_a_pass and not verdict.doubt:
        verdict = replace(verdict, doubt="it fails here, but the student's saved check shows ✓")
    failure = reading.text_of(seen.cells.get(answer, {}).get("error"))
    if failure.startswith(UNREADABLE_CELL):
        message = f"✗ {name}: Python cannot read its cell.\n  {failure[:400]}"
        return replace(verdict, state=State.WRONG, message=message, mistake=None, cause=None)
    if not cell and "no cell that ran defines" in verdict.message:
        return replace(
            verdict, state=State.NOT_ATTEMPTED, message=f"○ {name}: its cell is not in the submission."
        )
    return verdict


def _place(job: Job, step: Step) -> str:
    first_line = notebook.comparable(job.program[step.cell].source).partition("\n")[0]
    return step.exercise[:60] or f"the cell that starts `{first_line[:40]}`"
