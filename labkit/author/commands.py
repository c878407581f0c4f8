"""The author's command."""

from argparse import Namespace

from labkit.author import build as builder
from labkit.common.course import Course, choose


def build(args: Namespace) -> bool:
    course = Course.here()
    labs = [choose(name, course.authored) for name in args.labs] or course.authored
    report = builder.build(course, labs, check=args.check, force=args.force)
    for path in report.changed:
        done = "wrote" if path.exists() else "removed"
        print("stale:" if args.check else done, path.relative_to(course.root).as_posix())
    if report.prose_list:
        print("listed the changed prose in", report.prose_list.relative_to(course.root).as_posix())
    if not report.changed:
        print("Everything is up to date.")
    for lab in report.old_stills:
        print(f"An explorer in {lab} no longer looks like its picture in the solution.")
        print(f"  That does no harm. `labs build {lab} --force` redraws it.")
    return bool(args.check and report.changed)
