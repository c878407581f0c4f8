"""One function for each `labs` command. Each imports only what it needs, so that it starts quickly."""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from labkit import files
from labkit.course import Course, choose
from labkit.errors import LabsError

if TYPE_CHECKING:
    from labkit.grading.standing import Standing
    from labkit.submission.lab import Lab


def start(args: Namespace) -> int:
    from labkit import workspace

    welcome = workspace.prepare(args.dir)
    print(f"Your labs are in {args.dir.resolve()}. Press Ctrl-C twice here to stop JupyterLab.")
    return workspace.open_jupyterlab(args.dir, f"/lab/tree/{welcome.name}", args.rest)


def check(args: Namespace) -> bool:
    from labkit import progress

    return not progress.check(args.path or Path("my-labs"))


def build(args: Namespace) -> bool:
    from labkit.build import command

    course = Course.here()
    labs = [choose(name, course.authored) for name in args.labs] or course.authored
    changed = command.build(course, labs, check=args.check, force=args.force)
    for path in changed:
        print("stale:" if args.check else "wrote", path.relative_to(course.root).as_posix())
    if not changed:
        print("Everything is up to date.")
    return bool(args.check and changed)


def release(args: Namespace) -> None:
    from labkit.release import release

    course = Course.here()
    labs = sorted({choose(name, course.built) for name in args.labs})
    release(course, labs, args.out, args.solutions, args.allow_spoilers)
    print(f"Wrote {args.out} with {', '.join(labs)}{' and the solutions' if args.solutions else ''}.")


def grade(args: Namespace) -> None:
    from rich import progress as bars
    from rich.console import Console

    from labkit.grading import batch
    from labkit.lms.collect import collect

    course = Course.here()
    name = choose(args.lab, course.built)
    sandbox = not args.no_sandbox and course.config.Labs.get("sandbox", True)
    options = batch.Options(args.force, sandbox, args.jobs, args.scheduler)
    with batch.alone(course, name):
        lab = batch.current_lab(course, name)
        if args.path:
            collected = collect(course, name, args.path)
            origin = f"a {collected.lms} download" if collected.lms else args.path
            whose = (
                collected.students[0]
                if len(collected.students) == 1
                else f"{len(collected.students)} students"
            )
            _say(f"Collected the work of {whose} from {origin}.")
            for path, why in collected.unplaced.items():
                _say(f"  Not placed: {path}: {why}.")
        console = Console(stderr=True)
        columns = (
            bars.TextColumn(f"Grading {name}"),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(),
        )
        with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(name, total=None)
            count, standings = batch.grade(
                course, lab, options, lambda done, total: bar.update(task, completed=done, total=total)
            )
    _summarise(lab, count, standings)


def _summarise(lab: "Lab", count: int, standings: list["Standing"]) -> None:
    from labkit.grading.standing import needing_attention

    if attention := needing_attention(standings):
        print("Needs attention:")
        for standing in attention:
            _say(f"  {standing.status:<10}  {standing.label}: {'; '.join(standing.alerts)}")
    statuses = Counter(standing.status for standing in standings).most_common()
    tally = ", ".join(f"{number} {status}" for status, number in statuses)
    print(f"{lab.name}: {tally} ({count} new or changed).")
    if scores := [standing.score for standing in standings if standing.score is not None]:
        spread = f"from {min(scores):g} to {max(scores):g} of {lab.total:g}"
        print(f"Scores run {spread}, with a median of {median(scores):g}.")
    if waiting := sum(len(standing.unmarked) for standing in standings):
        print(f"Written answers to mark: {waiting}. `labs formgrader` opens them.")


def formgrader(args: Namespace) -> int:
    from labkit import workspace

    return workspace.open_jupyterlab(Course.here().root, "/formgrader", args.rest)


def due(args: Namespace) -> None:
    from labkit.grading.standing import set_due
    from labkit.submission.lab import Lab

    course = Course.here()
    name = choose(args.lab, course.built)
    set_due(course, Lab.for_grading(course, name), when := course.in_utc(args.when), args.student)
    print(f"{name} is due at {when} UTC{f' for {args.student}' if args.student else ''}.")


def feedback(args: Namespace) -> None:
    from labkit.reports import pages

    course, lab, standings = _graded(args)
    written = pages.feedback(course, lab, standings)
    print(f"Wrote {len(written)} pages, as grading/feedback/<student>/{lab.name}/{lab.name}.html")


def report(args: Namespace) -> None:
    from labkit.reports import pages

    course, lab, standings = _graded(args)
    print(f"Wrote {pages.report(course, lab, standings).relative_to(course.root).as_posix()}")


def export(args: Namespace) -> None:
    from labkit.reports import export

    if not args.into and (args.column or args.partial):
        raise LabsError("--column and --partial go with --into.")
    _, lab, standings = _graded(args)
    if args.into:
        filled = export.into(lab, standings, args.into, args.column, args.partial)
        content, remarks, done = (
            filled.content,
            filled.remarks,
            f"{filled.count} grades under {filled.heading!r}",
        )
    else:
        content, remarks, done = (
            export.plain(lab, standings),
            export.caveats(standings),
            f"{len(standings)} students",
        )
    files.write(args.out, content)
    for what, whom in remarks.items():
        _say(f"{what}: {'; '.join(whom)}")
    _say(f"Wrote {args.out} with {done}.")


def sample(args: Namespace) -> None:
    from labkit import sample

    course = Course.here()
    for path in sample.write(course, choose(args.lab, course.built), args.out, args.lms, args.students):
        print(f"Wrote {path}")


def _graded(args: Namespace) -> tuple[Course, "Lab", list["Standing"]]:
    from labkit.grading import standing
    from labkit.submission.lab import Lab

    course = Course.here()
    lab = Lab.for_grading(course, choose(args.lab, course.built))
    return course, lab, standing.current(course, lab)


def _say(text: str) -> None:
    """Print text that students had a hand in, without the control codes that a terminal would obey."""
    print("".join(letter if letter.isprintable() else "?" for letter in text))
