"""Writing and fingerprinting files."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """A kill or a full disk at any moment leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        os.replace(partial, path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def fingerprint(paths: Iterable[Path]) -> str:
    return digest(b"\0".join(path.read_bytes() for path in paths if path.is_file()))[:20]
