"""Imports point one way."""

import ast

from tests.support.course import ROOT

# Each part may import only itself and the parts on earlier lines.
LAYERS = [
    "lab_utils.checking lab_utils.data lab_utils.moments lab_utils.style",
    "lab_utils lab_utils.plots lab_utils.diagnose lab_utils.quiet_tensorflow",
    "lab_utils.explorers",
    "labkit labkit.errors labkit.files labkit.archives labkit.markup labkit.notebook labkit.spec"
    " labkit.startup",
    "labkit.course labkit.settings labkit.sandbox labkit.workspace",
    "labkit.build labkit.submission",
    "labkit.grading labkit.progress labkit.release labkit.sample",
    "labkit.lms",
    "labkit.reports",
    "labkit.commands",
    "labkit.cli",
    "labkit.__main__",
]
RANK = {part: rank for rank, line in enumerate(LAYERS) for part in line.split()}
# nbgrader_config.py has one call to make, and that call installs our grader.
ALLOWED = {("labkit.settings", "labkit.grading")}


def part_of(module):
    two = ".".join(module.split(".")[:2])
    return (
        two
        if two in RANK or (ROOT / two.replace(".", "/")).with_suffix(".py").exists()
        else module.split(".")[0]
    )


def imports():
    for path in [*ROOT.glob("lab_utils/**/*.py"), *ROOT.glob("labkit/**/*.py")]:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    if name.startswith(("lab_utils", "labkit")):
                        yield module, name


def test_imports_point_downwards():
    pairs = {(part_of(module), part_of(name)) for module, name in imports()}
    assert {(a, b) for a, b in pairs if a != b and RANK[b] >= RANK[a]} == ALLOWED


def test_the_sandbox_never_judges():
    used = {name for module, name in imports() if module.startswith("labkit.sandbox")}
    assert used and not [name for name in used if "judge" in name or "Cases" in name]
