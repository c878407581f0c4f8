"""The limits on a student's process, and the words for each."""

import errno
import os
from enum import StrEnum, auto

MEMORY = 2 * 2**30  # on top of the libraries that are already loaded
FILE_SIZE = 16 * 2**20
DISK = 64 * 2**20
FILES = 200
OPEN_FILES = 128
THREADS = 512
IMPORT_SECONDS = 30  # of CPU time; importing a large library is not the student's slowness
IDLE_SECONDS = 5
CELL_TEXT = 10_000  # characters kept of what a cell prints
MESSAGE = 8 * 2**20
ALL_MESSAGES = 32 * 2**20


class Limit(StrEnum):
    CPU = auto()
    IDLE = auto()
    MEMORY = auto()
    FILE_SIZE = auto()
    DISK = auto()
    OPEN_FILES = auto()
    OUTPUT = auto()
    PROCESSES = auto()
    INPUT = auto()
    CRASH = auto()
    CELL_TEXT = auto()  # the only one that ends no code


WORDS = {
    Limit.CPU: "ran past the CPU time limit",
    Limit.IDLE: "waited past the time limit",
    Limit.MEMORY: "ran past the memory limit",
    Limit.FILE_SIZE: f"ran past the disk limit of {FILE_SIZE // 2**20} MiB for one file",
    Limit.DISK: "ran past the disk limit",
    Limit.OPEN_FILES: f"ran past the limit of {OPEN_FILES} open files",
    Limit.OUTPUT: "ran past the output limit",
    Limit.PROCESSES: "ran past the limit on processes and threads",
    Limit.INPUT: "asked for keyboard input",
    Limit.CRASH: "ended or crashed Python",
    Limit.CELL_TEXT: f"printed past the output limit, so its first {CELL_TEXT:,} characters were kept",
}
_BY_ERRNO: dict[int | None, Limit] = {
    errno.ENOMEM: Limit.MEMORY,
    errno.EFBIG: Limit.FILE_SIZE,
    errno.ENOSPC: Limit.DISK,
    errno.EMFILE: Limit.OPEN_FILES,
    errno.EAGAIN: Limit.PROCESSES,
}


def limit_behind(error: BaseException) -> Limit | None:
    """The limit that an error comes from, if it comes from one."""
    if isinstance(error, MemoryError) or type(error).__name__ == "ResourceExhaustedError":  # TensorFlow's
        return Limit.MEMORY
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno)
    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return Limit.PROCESSES
    return None


def overfull(folder: str, slack: int = 1) -> bool:
    """Whether a scratch folder holds more than `slack` times its share, or hides what it holds."""
    size, count, pending = 0, 0, [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if size > DISK * slack or count > FILES * slack:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True
    return False
