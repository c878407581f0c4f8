"""Reading zips and folders that other people made."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, OSError, EOFError, ValueError)


def is_litter(name: str) -> bool:
    """What systems and editors leave behind: __MACOSX, ._*, .DS_Store, .ipynb_checkpoints and the like."""
    return name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini") or (
        name[:1] == "." and name != ".."
    )


def open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")  # a Mac writes UTF-8 without saying so
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def entries(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        path = PurePosixPath(name)
        if path.name and not name.endswith("/") and not any(map(is_litter, path.parts)):
            yield path, entry


def read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    """At most one byte more than `most`, whatever size the archive claims."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound what the other methods unpack to.
        raise zipfile.BadZipFile("it is not compressed in the ordinary way (deflate)")
    with archive.open(entry) as file:
        return file.read(most + 1)


def walk(folder: Path) -> Iterator[Path]:
    """The files below a folder, in order. Links are listed, and never followed into."""
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield from (Path(parent, name) for name in sorted(names + links) if not is_litter(name))


def read_file(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(most, os.fstat(file.fileno()).st_size) + 1)
