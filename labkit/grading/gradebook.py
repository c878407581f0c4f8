"""Opening nbgrader's gradebook, and the one table that we add to it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from filelock import FileLock
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import parse_utc

from labkit import files
from labkit.course import Course
from labkit.errors import LabsError
from labkit.grading.folders import Origin, Submission

FORMAT = 1
# Beside nbgrader's tables, so that one transaction holds a submission's grades and its result.
RESULTS = sql.Table(
    "labs_result",
    sql.MetaData(),
    sql.Column("lab", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("content", sql.Text, nullable=False),  # the digest of the files last examined
    sql.Column("scored", sql.Text),  # the digest of the files that the grades belong to
    sql.Column("version", sql.Text, nullable=False),
    sql.Column("receipt", sql.Text, nullable=False),
    sql.Column("result", sql.Text, nullable=False),
)
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment)
)


@dataclass
class Entry:
    """What is known of a submission besides its result."""

    student: str
    content: str
    timestamp: str
    origin: Origin

    @classmethod
    def of(cls, submission: Submission) -> "Entry":
        return cls(submission.student, submission.digest, submission.timestamp, submission.origin)

    @property
    def receipt(self) -> str:
        return json.dumps({"timestamp": self.timestamp, **asdict(self.origin)})


@contextmanager
def opened(course: Course) -> Iterator[Any]:
    """nbgrader's own Gradebook, with our table in it."""
    course.grading.mkdir(exist_ok=True)
    folders = course.config.CourseDirectory
    try:
        if (url := sql.make_url(folders.db_url)).drivername == "sqlite" and url.database:
            _create(Path(url.database))
        with api.Gradebook(folders.db_url, folders.get("course_id") or "default_course") as gradebook:
            RESULTS.create(gradebook.engine, checkfirst=True)
            if (gradebook.db.scalar(sql.select(sql.func.max(RESULTS.c.format))) or 0) > FORMAT:
                raise LabsError("A newer regression-labs wrote this gradebook. Update to open it.")
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise LabsError(f"The gradebook cannot be used: {error.orig}.") from error


def _create(path: Path) -> None:
    """Make a new gradebook whole. nbgrader makes it in steps, and never finishes one that was cut off."""
    with FileLock(path.with_name(".gradebook.lock")):
        if path.exists():
            return
        from alembic.runtime.migration import MigrationContext  # slow to import, and needed this once
        from alembic.script import ScriptDirectory

        engine = sql.create_engine("sqlite://")
        with engine.connect() as connection:
            api.Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
            connection.commit()
            files.write(path, connection.connection.serialize())
        engine.dispose()


def moment(timestamp: str) -> Any:
    """A timestamp as nbgrader reads it, or None."""
    try:
        return parse_utc(timestamp) if timestamp else None
    except (ValueError, OverflowError):
        return None


def examined(gradebook: Any, lab: str) -> dict[str, tuple[str, str, str]]:
    """Each student's (content, version, receipt) when last examined."""
    theirs = SUBMISSIONS.join(api.Assignment.__table__)
    graded = set(
        gradebook.db.scalars(
            sql.select(SUBMISSIONS.c.student_id).select_from(theirs).where(api.Assignment.name == lab)
        )
    )
    wanted = RESULTS.c["student", "scored", "content", "version", "receipt"]
    return {
        row.student: (row.content, row.version, row.receipt)
        for row in gradebook.db.execute(sql.select(*wanted).where(RESULTS.c.lab == lab))
        if row.student in graded or not row.scored  # grades that someone removed are made again
    }
