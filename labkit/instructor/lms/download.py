"""A folder, a zip or a single file, as one list of paths. None of those is ever used as a path here."""

import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from labkit.common import archives
from labkit.common.errors import LabsError
from labkit.common.machine import long_path
from labkit.grader.reading import FILE_SIZE
from labkit.instructor.lms.system import Reader

MOST_BYTES = 8 * 2**30
MOST_ENTRIES = 100_000
# Of a zip within the download, which then stays one student's file. A full disk is no such damage.
DAMAGE = tuple(error for error in archives.ERRORS if error is not OSError)


class Download(ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.source, self.unplaced = path, dict[str, str]()  # path: why
        self._files: dict[str, Path | tuple[zipfile.ZipFile, zipfile.ZipInfo]] = {}
        self._size = 0
        if not path.exists():
            raise LabsError(f"{path} does not exist.")
        if path.is_dir():
            path = long_path(path)
            self._add_files({file.relative_to(path).as_posix(): file for file in archives.walk(path)})
        elif path.suffix.lower() == ".zip":
            try:
                self._add_zip(self.enter_context(archives.open_zip(path)), "")
            except archives.ERRORS as error:
                raise LabsError(f"{path} cannot be opened as a zip ({error}). Download it again.") from None
        else:
            self._add_files({path.name: path.resolve()})

    @property
    def paths(self) -> list[str]:
        return list(self._files)

    def read(self, name: str) -> bytes:
        """A damaged download is refused whole: what could not be unpacked would count as an empty file."""
        file = self._files[name]
        if isinstance(file, Path):
            return archives.read_file(file, FILE_SIZE)
        try:
            return archives.read(*file, FILE_SIZE)
        except archives.ERRORS as error:
            raise LabsError(
                f"{name} in {self.source} cannot be unpacked ({error}). Download it again."
            ) from None

    def unpack_if(self, name: str, is_wanted: Callable[[list[str], Reader], bool]) -> None:
        """Put a folder in place of a zip, if `is_wanted` of the paths in it and a way to read them."""
        file = self._files[name]
        with suppress(*DAMAGE), ExitStack() as unless_wanted:
            inner = file if isinstance(file, Path) else unless_wanted.enter_context(_spooled(*file))
            archive = unless_wanted.enter_context(archives.open_zip(inner))
            entries = {str(path): entry for path, entry in archives.entries(archive) if _stays_inside(path)}
            if sum(entry.file_size for entry in entries.values()) > MOST_BYTES:
                return
            if is_wanted(list(entries), lambda path: archives.read(archive, entries[path], FILE_SIZE)):
                del self._files[name]
                self._add_zip(archive, f"{name[: -len('.zip')]}/")
                self.push(unless_wanted.pop_all())

    def _add_files(self, found: dict[str, Path]) -> None:
        for name, file in found.items():
            if file.is_symlink() or not file.is_file():
                self.unplaced[name] = "it is a link"
            else:
                self._files[name] = file

    def _add_zip(self, archive: zipfile.ZipFile, folder: str) -> None:
        self._size += sum(entry.file_size for entry in archive.infolist())
        if len(self._files) + len(archive.infolist()) > MOST_ENTRIES or self._size > MOST_BYTES:
            raise LabsError(
                f"{self.source} unpacks to more than {MOST_BYTES // 2**30} GiB or {MOST_ENTRIES:,} files."
            )
        for path, entry in archives.entries(archive):
            if not _stays_inside(path):
                self.unplaced[str(path)] = "its path leads out of the archive"
            elif stat.S_ISLNK(entry.external_attr >> 16):
                self.unplaced[str(path)] = "it is a link"
            else:
                name = PurePosixPath(folder, path)
                while str(name) in self._files:  # a zip may hold one name twice
                    name = name.with_stem(f"{name.stem}+")
                self._files[str(name)] = archive, entry


def _stays_inside(path: PurePosixPath) -> bool:
    return not path.is_absolute() and ".." not in path.parts


def _spooled(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    """A zip's own entries cannot be read from the middle without unpacking all that comes before."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    spooled = tempfile.SpooledTemporaryFile(FILE_SIZE)  # noqa: SIM115
    with archive.open(entry) as file:
        shutil.copyfileobj(file, spooled)
    return spooled
