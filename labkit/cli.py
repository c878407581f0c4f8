"""The `labs` command line. What each command does is in `commands`, which loads only when one runs."""

import argparse
import io
import sys
from datetime import datetime
from pathlib import Path

from labkit import startup
from labkit.errors import LabsError

TO_JUPYTERLAB = ("start", "formgrader")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def date(text: str) -> datetime:
    """A day alone means the end of that day: a due date must not fall a day early."""
    return datetime.fromisoformat(text if len(text) > 10 else f"{text}T23:59:59")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="labs", description="Learn linear regression by doing, and teach it.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, does: str, lab: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=does, description=does, allow_abbrev=False)
        if lab:
            sub.add_argument("lab", metavar="LAB", help="a lab's name, number or word: 02-cost, 02 or cost")
        return sub

    add = command(
        "start", "copy the labs to your folder and open JupyterLab, which takes any other --option=value"
    ).add_argument
    add("dir", metavar="DIR", nargs="?", type=Path, default=Path("my-labs"), help="default: my-labs")

    add = command("check", "show your progress").add_argument
    add("path", metavar="PATH", nargs="?", type=Path, help="a notebook or folder (default: my-labs)")

    add = command("build", "regenerate solutions/ and notebooks/ from course/").add_argument
    add("labs", metavar="LAB", nargs="*", help="default: all")
    add("--check", action="store_true", help="write nothing, and fail if something is stale")
    add("--force", action="store_true", help="rebuild, and overwrite generated notebooks that were edited")

    add = command("release", "write what a class receives").add_argument
    add("labs", metavar="LAB", nargs="+")
    add("-o", "--out", type=Path, required=True, help="a .zip, or a folder")
    add("--solutions", action="store_true", help="add the worked notebooks, without hidden cases")
    add("--allow-spoilers", action="store_true", help="even if one lab gives away another's answers")

    add = command("grade", "collect submissions, and grade what is new or changed", lab=True).add_argument
    add("path", metavar="PATH", nargs="?", type=Path, help="an LMS download, a folder or one notebook")
    add("--force", action="store_true", help="grade everything again")
    add("--jobs", type=positive, metavar="N", help="submissions at a time (default: two more than the cores)")
    add("--scheduler", metavar="ADDRESS", help="run the work on a Dask cluster")
    add(
        "--no-sandbox", action="store_true", help="run students' code with your own rights: trusted work only"
    )

    command("formgrader", "open nbgrader's formgrader, to mark written answers")

    add = command("due", "set a due date, or one student's extension", lab=True).add_argument
    add("when", metavar="WHEN", type=date, help="such as '2026-12-07 21:00', in the course's time zone")
    add("--student", help="extend it for this student alone")

    command("feedback", "write a page for each student", lab=True)
    command("report", "write one page on the class", lab=True)

    add = command("export", "write a CSV of grades, or fill in the LMS's own sheet", lab=True).add_argument
    add("-o", "--out", type=Path, required=True, metavar="FILE")
    add(
        "--into", type=Path, metavar="LMS.csv", help="a Canvas gradebook export or a Moodle grading worksheet"
    )
    add("--column", help="the heading of the column to fill in")
    add("--partial", action="store_true", help="also fill in scores that still wait for manual marks")

    add = command("sample", "make up a class to try these commands on", lab=True).add_argument
    add("-o", "--out", type=Path, required=True, metavar="DIR")
    add("--lms", choices=["canvas", "moodle", "blackboard", "brightspace", "plain"], default="canvas")
    add("--students", type=positive, default=30, metavar="N")
    return top


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    rest: list[str] = []
    if argv and argv[0] in TO_JUPYTERLAB and not {"-h", "--help"}.intersection(argv):
        # From the first option on, so that the 8899 of `--port 8899` is not taken for DIR.
        cut = next((index for index, word in enumerate(argv) if word.startswith("-")), len(argv))
        argv, rest = argv[:cut], argv[cut:]
    args = parser().parse_args(argv)
    args.rest = rest
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows has no ✓ otherwise

    startup.hurry()
    from labkit import commands

    try:
        return int(getattr(commands, args.command)(args) or 0)
    except (LabsError, OSError) as error:
        print(f"labs: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("labs: stopped. Run the same command to go on from here.", file=sys.stderr)
        return 130
