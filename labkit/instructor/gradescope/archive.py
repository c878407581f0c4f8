"""The zip that Gradescope builds its image from."""

import io
import stat
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from labkit.common.course import Course
from labkit.grader import installation
from labkit.grader.bundle import Bundle
from labkit.instructor import bundles
from labkit.instructor.gradescope import results
from labkit.instructor.gradescope.run import BUNDLE
from labkit.instructor.grading import giving
from labkit.instructor.grading.open_lab import OpenLab

SCRIPTS = ("setup.sh", "run_autograder", "fetch_python.py")


def class_bundle(lab: OpenLab) -> Bundle:
    """The very bundle that `labs grade` uses in this course."""
    with giving.edition_of(lab) as edition:
        cases = bundles.HiddenCases(edition, lab.outline, lab.store, lab.seed())
        with closing(cases):
            return cases.put_into(bundles.read(edition, lab.name))


def pack(course: Course, bundle: Bundle) -> bytes:
    contents = installation.contents(course, bundle.lab) | {
        BUNDLE: bundle.to_json(),
        "unfinished.json": results.to_json(bundle.lab, results.UNFINISHED, results.UNFINISHED),
        # The instructor's own, so that the same pins apply and the same syntax is accepted.
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
    }
    for name in SCRIPTS:
        # Reading as text turns the line ends of a Windows checkout into the ones that bash needs.
        contents[name] = Path(__file__).with_name(name).read_text("utf-8").encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or unzip ignores the mode of a zip that was made on Windows
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
