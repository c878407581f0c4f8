"""An attempt as a folder of files, with nbgrader's timestamp.txt among them."""

from dataclasses import dataclass
from pathlib import Path

from labkit.common import archives, files
from labkit.common.archives import TIMESTAMP
from labkit.grader.copies import Files, rank_as_work
from labkit.grader.reading import FILE_SIZE
from labkit.instructor.store.attempts import Attempt

MOST_FILES = 200
MOST_BYTES = 4 * FILE_SIZE


@dataclass(frozen=True)
class Folder:
    files: Files
    timestamp: str
    left_out: int = 0  # files past the limits

    @property
    def digest(self) -> str:
        digests = {name: files.digest(content) for name, content in self.files.items()}
        return files.digest(f"{Attempt('', digests).digest}{self.timestamp}".encode())


def read(folder: Path) -> Folder:
    # A link could point at the solutions. Notebooks come first, in case a whole project was handed in.
    paths = [path for path in archives.walk(folder) if path.is_file() and not path.is_symlink()]
    stamps = [path for path in paths if path.parent == folder and path.name.lower() == TIMESTAMP]
    timestamp = ""
    if stamps:
        paths.remove(max(stamps))  # of two spellings, nbgrader's own
        timestamp = as_timestamp(archives.read_file(max(stamps), 200))
    found, room = {}, MOST_BYTES
    for path in sorted(paths, key=lambda path: rank_as_work(path.name))[:MOST_FILES]:
        if room > 0:
            found[path.relative_to(folder).as_posix()] = content = archives.read_file(path, FILE_SIZE)
            room -= len(content)
    return Folder(found, timestamp, len(paths) - len(found))


def as_timestamp(content: bytes) -> str:
    """The text of a timestamp.txt. An empty one leaves lateness unknown, which is not the same as none."""
    return content[:200].decode("utf-8-sig", "replace").strip() or "unknown"


def write(folder: Path, content: Folder) -> None:
    timestamp = {TIMESTAMP: content.timestamp.encode()} if content.timestamp else {}
    for name, each in (content.files | timestamp).items():
        files.write(folder / name, each)
