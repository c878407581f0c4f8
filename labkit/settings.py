"""The nbgrader settings that make a folder a regression-labs course. nbgrader_config.py applies them."""

import os
import sys
import sysconfig
from pathlib import Path

from traitlets.config import Config

STUB = "# Your code goes here, in place of the next line.\nraise NotAttempted()"
WRITTEN_STUB = "*Double-click this cell, and write your answer in place of this line.*"


def lay_out(config: Config, root: Path) -> Config:
    """Folders, stubs and the steps that make a learner's notebook: all that an unmodified nbgrader needs."""
    folders = config.CourseDirectory
    folders.root = str(root)
    folders.source_directory, folders.release_directory = "solutions", "notebooks"
    for step in ("submitted", "autograded", "feedback"):
        folders[f"{step}_directory"] = os.path.join("grading", step)
    folders.db_url = "sqlite:///" + str(root / "grading" / "gradebook.db").replace("%", "%25").replace(
        "?", "%3F"
    )
    # nbgrader runs `alembic` by name to create a gradebook.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", os.defpath)])

    config.ClearSolutions.code_stub = {"python": STUB}
    config.ClearSolutions.text_stub = WRITTEN_STUB
    ours = {"HandOutBugs", "Seal"}
    steps = "LockCells ClearSolutions HandOutBugs ClearOutput CheckCellMetadata ComputeChecksums SaveCells"
    steps += " ClearHiddenTests ComputeChecksums CheckCellMetadata Seal"
    config.GenerateAssignment.preprocessors = [
        f"{'labkit.build.preprocessors' if step in ours else 'nbgrader.preprocessors'}.{step}"
        for step in steps.split()
    ]
    return config


def configure(config: Config, config_file: str) -> None:
    """Lay the course out, and send nbgrader's own grading through ours."""
    root = Path(config_file).resolve().parent
    lay_out(config, root)
    config.Labs.root = str(root)
    config.ExportApp.plugin_class = "labkit.reports.export.ForNbgrader"
    if "nbgrader" in sys.modules:  # the other commands read these settings too, and must start quickly
        from labkit.grading import takeover

        takeover.install()
        (root / "grading").mkdir(exist_ok=True)
