"""Clocks and tables."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object], times: int) -> float:
    return min(seconds(work) for _ in range(times))


def start(folder: Path, *words: object) -> subprocess.Popen[bytes]:
    """Start `python -m ...`, with its output dropped."""
    command = [sys.executable, "-m", *map(str, words)]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def finish(*processes: subprocess.Popen[bytes]) -> None:
    for process in processes:
        if process.wait():
            raise RuntimeError(f"{process.args!r} failed")


def command(folder: Path, *words: object) -> float:
    """The seconds that a whole command takes."""
    return seconds(lambda: finish(start(folder, *words)))


def table(headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()
