"""Each student's feedback page: a single file that needs no network and runs no script."""

from pathlib import Path

from labkit.common import files
from labkit.common.archives import safe_name
from labkit.common.course import Course
from labkit.instructor.reports import feedback
from labkit.instructor.reports.feedback import Feedback
from labkit.instructor.reports.rendering import render
from labkit.instructor.scoring.standing import Standing
from labkit.instructor.store.outline import Outline


def as_page(told: Feedback) -> bytes:
    return render("feedback.html", told=told)


def path_of(course: Course, lab: Outline, standing: Standing) -> Path:
    """Where nbgrader keeps its own. An id from a roster has never been a folder's name."""
    student = standing.student if standing.chosen else safe_name(standing.student)
    return course.folder("feedback", student, lab.name) / f"{lab.name}.html"


def write(course: Course, lab: Outline, standings: list[Standing]) -> list[Path]:
    """Write a page for everyone who handed something in, or has a score."""
    paths = []
    for standing in standings:
        if standing.has_work_or_score:
            paths.append(path_of(course, lab, standing))
            files.write(paths[-1], as_page(feedback.of(lab, standing)))
    return paths
