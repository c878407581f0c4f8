"""One run of the grader on a lab, as `labs grade` and `nbgrader autograde` both start it."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from labkit.author import build
from labkit.common.course import Course
from labkit.common.errors import LabsError
from labkit.grader import container, pools
from labkit.grader.bundle import Lab
from labkit.instructor import bundles
from labkit.instructor.attempts.submissions import Submissions
from labkit.instructor.grading import folder
from labkit.instructor.grading.score import as_counted

if TYPE_CHECKING:
    from labkit.instructor.grading.batch import Summary


@dataclass(frozen=True)
class Options:
    force: bool = False
    sandbox: bool = True
    jobs: int | None = None
    scheduler: str | None = None
    only: Callable[[str], bool] = lambda student: True
    progress: Callable[[int, int], None] = lambda done, total: None

    @classmethod
    def given(cls, args: Namespace, course: Course) -> "Options":
        sandbox = not args.no_sandbox and course.config.Labs.get("sandbox", True)
        return cls(sandbox=sandbox, jobs=args.jobs, scheduler=args.scheduler)


def grade(
    course: Course, name: str, options: Options, change: Callable[[Submissions], None] = lambda _: None
) -> tuple[Lab, "Summary"]:
    """Take in submitted/, let `change` add to the record, and bring the gradebook up to date with it."""
    if options.scheduler and not options.sandbox:
        raise LabsError(
            "Work on a cluster is always confined, or it could reach the scheduler. Drop --no-sandbox."
        )
    build.require_current(course, name)
    published = bundles.published(course, name)
    with (
        folder.to_change(course, published.lab) as submissions,
        # These two load the lab's libraries on other cores, while this one collects and loads nbgrader.
        closing(pool_for(course, published.lab, options)) as pool,
        closing(bundles.Drawing(course, published)) as drawing,
    ):
        submissions.take_in_submitted()
        change(submissions)
        submissions.show()
        if not submissions.events:
            raise LabsError(
                f"No submission of {name} is in grading/submitted/. Name a folder or a zip to collect."
            )
        from labkit.instructor.grading import gradebook, policy
        from labkit.instructor.grading.batch import Batch

        with gradebook.opened(course) as book:
            batch = Batch(book, submissions, replace(drawing.bundle(), with_notebook=True))
            wanted = filter(options.only, submissions.chosen)
            due = [student for student in wanted if options.force or batch.is_due(student)]
            counted = as_counted(published.lab, policy.dropped(book.db, name))
            return counted, batch.run(pool, due, options.progress)


def require_no_faults(summary: "Summary") -> None:
    if summary.faults:
        listed = "".join(f"\n  {student}: {fault}" for student, fault in list(summary.faults.items())[:10])
        raise LabsError(
            f"The grader itself failed on {len(summary.faults)} of the submissions. The fault is ours. "
            f"Nothing was stored for those, and the next run tries them again.{listed}"
        )


def pool_for(course: Course, lab: Lab, options: Options) -> pools.Pool:
    if options.scheduler:
        return pools.Cluster(options.scheduler)
    if options.sandbox:
        return container.LocalOrContainer(course, lab, options.jobs)
    return pools.Local(lab, course.root, sandbox=False, jobs=options.jobs)
