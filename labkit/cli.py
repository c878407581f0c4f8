"""The `labs` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import argparse
import sys
from pathlib import Path

from labkit.errors import LabsError


def start(args: argparse.Namespace) -> int:
    from labkit import workspace

    welcome = workspace.prepare(args.dir)
    print(f"Your labs are in {args.dir.resolve()}. Press Ctrl-C twice here to stop JupyterLab.")
    return workspace.open_jupyterlab(args.dir, f"/lab/tree/{welcome.name}", args.rest)


def build(args: argparse.Namespace) -> int:
    from labkit.build import command
    from labkit.course import Course, choose

    course = Course.here()
    labs = [choose(name, course.authored) for name in args.labs] or course.authored
    changed = command.build(course, labs, check=args.check, force=args.force)
    for path in changed:
        print("stale:" if args.check else "wrote", path.relative_to(course.root).as_posix())
    if not changed:
        print("Everything is up to date.")
    return int(args.check and bool(changed))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="labs")
    sub = parser.add_subparsers(required=True)
    p = sub.add_parser("start")
    p.set_defaults(run=start)
    p.add_argument("dir", nargs="?", type=Path, default=Path("my-labs"))
    p = sub.add_parser("build")
    p.set_defaults(run=build)
    p.add_argument("labs", nargs="*")
    p.add_argument("--check", action="store_true")
    p.add_argument("--force", action="store_true")
    args, rest = parser.parse_known_args(argv)
    args.rest = rest
    try:
        return int(args.run(args))
    except LabsError as error:
        print(f"labs: {error}", file=sys.stderr)
        return 1
