"""Deciding which labs to build, and which files to write."""

import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lab_utils
from lab_utils.checking import records
from labkit import files, notebook, startup
from labkit.build.compare import same_notebook, same_records
from labkit.course import Course
from labkit.errors import LabsError


def build(course: Course, labs: list[str], check: bool = False, force: bool = False) -> list[Path]:
    """Regenerate `labs`, and return the files that changed. With `check`, write nothing."""
    if not force:
        made = [path for lab in labs for path in (course.solution(lab), course.handout(lab)) if path.exists()]
        if edited := [str(path.relative_to(course.root)) for path in made if notebook.is_edited(path)]:
            raise LabsError(
                f"Someone edited {', '.join(edited)}, which `labs build` generates. "
                "Move the edit to course/, then build with --force to overwrite it."
            )
    tools = files.fingerprint(_tools(course))
    due = [lab for lab in labs if check or force or _stored_stamp(course, lab) != _stamp(course, lab, tools)]
    changed: list[Path] = []
    problems = []
    # A process for each lab: a lab's code may import anything, and leave anything behind.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(
        min(os.cpu_count() or 1, 4), spawn, startup.hurry, max_tasks_per_child=1
    ) as pool:
        for lab, job in [(lab, pool.submit(_generate, course.root, lab, course.seed)) for lab in due]:
            try:
                fresh = _changes(course, lab, *job.result())
            except LabsError as problem:
                problems.append(str(problem))
                continue
            changed += fresh
            if not check:
                for path, content in fresh.items():
                    files.write(path, content)
                files.write(
                    course.stamp(lab), json.dumps(_stamp(course, lab, tools), indent=1).encode() + b"\n"
                )
    if problems:
        raise LabsError("\n".join(problems))
    return changed


def follow_secret(course: Course, lab: str) -> None:
    """Rebuild a lab whose hidden cases were drawn from another secret, so the setting alone is enough."""
    if _stored_stamp(course, lab).get("secret") != _secret_mark(course):
        print(f"Drawing the hidden cases of {lab} from c.Labs.secret.")
        build(course, [lab])


def _generate(root: Path, lab: str, seed: str) -> list[bytes]:
    os.environ["MPLBACKEND"] = "agg"  # ready cells run in this process too, and must open no window
    from labkit.build.generate import generate  # imports nbgrader, which a build with nothing to do need not

    import matplotlib  # noqa: F401, isort: skip (it reads the variable now; the kernels must not inherit it)

    del os.environ["MPLBACKEND"]
    return generate(root, lab, seed)


def _changes(course: Course, lab: str, visible: bytes, solution: bytes, handout: bytes) -> dict[Path, bytes]:
    """The new files that differ from the stored ones by more than noise."""
    names = {entry["id"] for entry in json.loads(visible)}
    for other in course.authored:
        if other != lab and course.visible(other).exists():
            for name in names & records.read(course.visible(other)).keys():
                raise LabsError(f"course/{lab}.py: {other} has an exercise called {name} too; rename one.")
    changes = {}
    for path, new in zip(_outputs(course, lab), (visible, solution, handout), strict=True):
        try:
            old = path.read_bytes()
            if path.suffix == ".json":
                same = same_records(old, new)
            else:
                same = not notebook.is_edited(path) and same_notebook(old, new, visible)
        except (FileNotFoundError, ValueError):
            same = False
        if not same:
            changes[path] = new
    return changes


def _outputs(course: Course, lab: str) -> list[Path]:
    return [course.visible(lab), course.solution(lab), course.handout(lab)]


def _tools(course: Course) -> list[Path]:
    """Every file, besides a lab's own source, that decides what a build makes."""
    kit, utils = Path(__file__).parents[1], Path(lab_utils.__file__).parent
    return [
        *sorted(utils.rglob("*.py"), key=Path.as_posix),
        *sorted(utils.glob("data/*.csv")),
        *sorted(kit.glob("build/*.py")),
        *(kit / name for name in ("notebook.py", "settings.py", "spec.py")),
        *sorted(course.root.glob("course/data/*")),
        course.root / "requirements.txt",
    ]


def _secret_mark(course: Course) -> str:
    return course.seed[:12]


def _stamp(course: Course, lab: str, tools: str) -> dict[str, str]:
    own = files.fingerprint([course.source(lab), *_outputs(course, lab)])
    return {"lab": own, "tools": tools, "secret": _secret_mark(course)}


def _stored_stamp(course: Course, lab: str) -> dict[str, str]:
    path = course.stamp(lab)
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
