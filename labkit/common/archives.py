"""Reading zips and folders that other people made, and writing our own zips."""

import hashlib
import io
import lzma
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from pathvalidate import sanitize_filename

TIMESTAMP = "timestamp.txt"  # nbgrader's, so no student's file may have this name
MOST_PARTS = 6
Date = tuple[int, int, int, int, int, int]
ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, OSError, EOFError, ValueError)


def is_litter(name: str) -> bool:
    """What systems and editors leave behind: __MACOSX, ._*, .DS_Store, .ipynb_checkpoints and the like."""
    return name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini") or (
        name[:1] == "." and name != ".."
    )


def safe_name(name: str) -> str:
    """A name that is one harmless path part on every system, and in a page's link."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    # No # or %, which would break a link; no leading dot, which would hide it.
    clean = str(sanitize_filename(name.replace("#", "_").replace("%", "_"), "_", max_len=110)).lstrip(". ")
    if clean == name and clean not in ("", TIMESTAMP):
        return clean
    suffix = PurePosixPath(name).suffix
    suffix = suffix if suffix[1:].isalnum() and suffix.isascii() and len(suffix) < 8 else ""
    return f"{clean.removesuffix(suffix)}~{hashlib.sha256(name.encode()).hexdigest()[:6]}{suffix}"


def safe_path(path: PurePosixPath) -> str:
    """A relative path that stays inside its folder, and is not too deep for any system."""
    return "/".join(map(safe_name, path.parts[-MOST_PARTS:]))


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


def zipped(contents: dict[str, bytes], date: Date = (1980, 1, 1, 0, 0, 0)) -> bytes:
    """The same files always give the same zip."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name, date)
            entry.create_system, entry.external_attr = 3, 0o644 << 16  # as on Unix, wherever it is made
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def walk(folder: Path) -> Iterator[Path]:
    """The files below a folder, in order. Links are listed, and never followed into."""
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield from (Path(parent, name) for name in sorted(names + links) if not is_litter(name))


def read_file(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(most, os.fstat(file.fileno()).st_size) + 1)
