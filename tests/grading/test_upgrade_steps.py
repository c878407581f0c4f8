"""The changelog's steps, with a real `git pull` over an instructor's edited settings."""

import re
import subprocess
import zipfile

import pytest

from tests.grading import test_format_2, test_migration
from tests.support.course import LAB, ROOT, TestCourse, needs_sandbox

FORMAT_1, FORMAT_2 = "892848b", "8b8015c"
STEPS = re.search(r"(?s)### Upgrading.*?```sh\n(.*?)```", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1]
EDITS = {
    '"UTC"': '"America/New_York"',
    'method = "none"': 'method = "zero"',
    'secret = ""': 'secret = "our class"',
}


def git(folder, *words):
    return subprocess.run(["git", "-C", folder, *words], capture_output=True, check=True).stdout


has_history = (
    subprocess.run(["git", "-C", ROOT, "cat-file", "-e", FORMAT_1], capture_output=True).returncode == 0
)
pytestmark = [
    needs_sandbox,
    pytest.mark.skipif(not has_history, reason="this checkout lacks the releases' commits"),
]


def test_the_settings_file_is_as_it_was_released():
    assert (ROOT / "nbgrader_config.py").read_bytes() == git(ROOT, "show", f"{FORMAT_2}:nbgrader_config.py")


@pytest.mark.parametrize(
    ("release", "steps", "term"),
    [(FORMAT_1, STEPS, test_migration), (FORMAT_2, "git pull", test_format_2)],
    ids=["0.1.0", "0.2.0"],
)
def test_a_pull_keeps_the_settings_and_every_score(tmp_path, release, steps, term):
    origin, course = tmp_path / "origin", TestCourse(tmp_path / "course")
    git(tmp_path, "clone", "--shared", "--bare", ROOT, origin)
    git(origin, "branch", "--force", "upgrade", "HEAD")
    git(tmp_path, "clone", "--shared", "--branch", "upgrade", origin, course.root)
    git(course.root, "reset", "--hard", release)
    config = course.root / "nbgrader_config.py"
    settings = config.read_text()
    for old, new in EDITS.items():
        settings = settings.replace(old, new)
    config.write_text(settings)
    with zipfile.ZipFile(term.STORED / "grading.zip") as archive:
        archive.extractall(course.grading)
    if release == FORMAT_1:
        test_migration.set_times(course)
        course.solution(LAB).write_text("as that release's build left it, with the class's hidden cases")
        assert subprocess.run(["git", "pull"], cwd=course.root, capture_output=True).returncode != 0

    subprocess.run(["bash", "-ec", steps], cwd=course.root, capture_output=True, check=True)
    assert git(course.root, "rev-parse", "HEAD") == git(ROOT, "rev-parse", "HEAD")
    assert git(course.root, "status", "--short") == b" M nbgrader_config.py\n"
    assert config.read_text() == settings
    term.assert_whole(course)
