"""What nbgrader_config.py calls to make a folder a regression-labs course."""

import sys
from pathlib import Path

from traitlets.config import Config

from labkit.author.layout import lay_out


def configure(config: Config, config_file: str) -> None:
    """Lay the course out, and send nbgrader's own grading through ours."""
    root = Path(config_file).resolve().parent
    lay_out(config, root)
    config.Labs.root = str(root)
    config.ExportApp.plugin_class = "labkit.instructor.nbgrader.export.Export"
    if "nbgrader.converters" in sys.modules:  # our commands read these settings too, and must start quickly
        from labkit.instructor.nbgrader import commands

        commands.install()
        (root / "grading").mkdir(exist_ok=True)
