"""From the files that a student handed in to lists of cells."""

import io
import json
import re
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import PurePosixPath
from typing import Any

from labkit import archives

FILE_SIZE = 50 * 2**20
TEXT_SIZE = 1_000_000
CELLS = 2000
NOT_WORK = {"lab_utils", "labkit", "site-packages", "run.py"}  # the rest of a release, zipped up with the lab

DEFINES = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]{1,80})?=(?!=))", re.MULTILINE)
CHECKS = re.compile(r"^check\((\w+)\)", re.MULTILINE)


class Unreadable(Exception):
    """Why a file, or a whole submission, cannot be graded."""


@dataclass
class HandedIn:
    """A cell as a student saved it."""

    kind: str  # code or markdown
    source: str
    grade_id: str = ""
    id: str = ""
    outputs: Any = None
    attachments: Any = None
    defines: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.source = self.source.encode(errors="replace").decode().replace("\r\n", "\n")
        code = textwrap.dedent(self.source) if self.source[:1].isspace() else self.source
        self.defines = {function or name for function, name in DEFINES.findall(code)}


def unpacked(files: dict[str, bytes]) -> Iterator[tuple[str, bytes | Unreadable]]:
    """Each file, with a zip replaced by the notebooks and scripts in it."""
    for name, content in files.items():
        if len(content) > FILE_SIZE:
            yield name, Unreadable(f"it is larger than {FILE_SIZE // 2**20} MiB")
        elif name.lower().endswith(".zip"):
            try:
                with archives.open_zip(io.BytesIO(content)) as archive:
                    wanted = {
                        path: entry
                        for path, entry in archives.entries(archive)
                        if path.suffix.lower() in (".ipynb", ".py") and not NOT_WORK.intersection(path.parts)
                    }
                    if len(wanted) > 200 or sum(entry.file_size for entry in wanted.values()) > 2 * FILE_SIZE:
                        raise zipfile.BadZipFile(
                            f"it unpacks to over {FILE_SIZE // 2**19} MiB or 200 notebooks"
                        )
                    if not wanted:
                        raise zipfile.BadZipFile("it holds no notebook")
                    for path, entry in wanted.items():
                        yield f"{name}/{path}", archives.read(archive, entry, FILE_SIZE)
            except archives.ERRORS as error:
                yield name, Unreadable(f"the zip cannot be used: {error}")
        else:
            yield name, content


def cells_of(name: str, content: bytes) -> list[HandedIn]:
    if not content.strip():
        raise Unreadable("the file is empty")
    if content.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    cells = _script(content) if is_script(name) else _notebook(name, content)
    if len(cells) > CELLS or sum(len(cell.source) for cell in cells) > TEXT_SIZE:
        raise Unreadable(f"it has over {CELLS:,} cells or {TEXT_SIZE:,} characters in its cells")
    return [cell for cell in cells if cell.source.strip()]


def is_script(name: str) -> bool:
    return name.lower().endswith(".py")


def _notebook(name: str, content: bytes) -> list[HandedIn]:
    try:
        raw = json.loads(content)
    except (ValueError, RecursionError) as error:
        if ".ipynb" not in name.lower() and not content.startswith(b"{"):
            raise Unreadable(f"a {PurePosixPath(name).suffix or 'nameless'} file is not a notebook") from None
        raise Unreadable(f"its JSON is cut off or damaged ({error})") from None
    if not isinstance(raw, dict) or not isinstance(raw.get("cells"), list):
        raise Unreadable("it is JSON, but not a notebook")
    cells = []
    for cell in raw["cells"][: CELLS + 1]:
        match cell:
            case {"source": str() | list() as source}:
                grade_id = ""
                match cell.get("metadata"):
                    case {"nbgrader": {"grade_id": str(marked)}}:
                        grade_id = marked
                kind = "code" if cell.get("cell_type") == "code" else "markdown"
                extras = cell.get("outputs"), cell.get("attachments")
                cells.append(HandedIn(kind, text_of(source), grade_id, str(cell.get("id", "")), *extras))
    return cells


def text_of(value: Any) -> str:
    """A notebook's text, which may be stored as one string or as a list of lines."""
    if isinstance(value, list):
        return "".join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""


def _script(content: bytes) -> list[HandedIn]:
    """Cut a script at its cell markers, and around each definition and check."""
    try:
        lines = decode_source(content).split("\n")
    except (SyntaxError, ValueError) as error:
        raise Unreadable(f"Python cannot read it as a script ({error})") from None
    chunks: list[list[str]] = [[]]
    for before, line in zip(["", *lines], lines, strict=False):
        marker = re.match(r"# (In\[.*\]:|%%)", line)
        starts = re.match(r"def |class |@|check\(", line) and not before.startswith("@")
        if marker or starts or CHECKS.match(before):
            chunks.append([])
        if not marker:
            chunks[-1].append(line)
    return [HandedIn("code", "\n".join(chunk).strip("\n")) for chunk in chunks]


def labs_in(cells: list[HandedIn], owners: dict[str, str]) -> Counter[str]:
    """How many exercises of each lab these cells define or check. Metadata may be gone; names are not."""
    names = {name for cell in cells for name in [*cell.defines, *CHECKS.findall(cell.source), cell.grade_id]}
    return Counter(owners[name] for name in sorted(names) if name in owners)
