"""Where submissions are examined: on this machine's cores, or on a Dask cluster. The work is the same."""

import os
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Protocol, TypeVar

from labkit import files
from labkit.errors import LabsError
from labkit.sandbox.launch import Confined, Unconfined
from labkit.submission.examine import Result, examine, prove
from labkit.submission.lab import Lab

Tag = TypeVar("Tag")
Files = dict[str, bytes]


class Pool(Protocol):
    width: int

    def submit(self, handed_in: Files) -> Any: ...

    def first_done(self, futures: list[Any]) -> Iterable[Any]: ...

    def close(self) -> None: ...


def results(pool: Pool, work: Iterable[tuple[Tag, Files]]) -> Iterator[tuple[Tag, Result]]:
    """Results as they finish. Few are in flight at once, so memory does not grow with the class."""
    flying: dict[Any, Tag] = {}

    def land() -> Iterator[tuple[Tag, Result]]:
        for future in pool.first_done(list(flying)):
            yield flying.pop(future), future.result()

    for tag, handed_in in work:
        flying[pool.submit(handed_in)] = tag
        if len(flying) >= 4 * pool.width:
            yield from land()
    while flying:
        yield from land()


class Local:
    def __init__(self, lab: Lab, protected: Path, sandbox: bool, jobs: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.width = jobs or cores + 2  # so that no core waits while results are being judged
        self._lab, self._threads = lab, ThreadPoolExecutor(self.width)
        self._launcher = Confined(lab.preload, protected) if sandbox else Unconfined(lab.preload)
        self._proved = self._threads.submit(prove, lab, self._launcher)

    def submit(self, handed_in: Files) -> Future[Result]:
        self._proved.result()
        return self._threads.submit(examine, self._lab, handed_in, self._launcher)

    def first_done(self, futures: list[Any]) -> Iterable[Any]:
        return wait(futures, return_when=FIRST_COMPLETED).done

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._launcher.close()


class Cluster:
    """Files go out and results come back in messages, so the workers need no disk in common with us."""

    def __init__(self, lab: Lab, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise LabsError('--scheduler needs Dask. In the course folder: pip install ".[dask]"') from None
        try:
            self._client = distributed.Client(address, timeout=10)
        except (OSError, ValueError) as error:
            raise LabsError(f"No Dask scheduler answers at {address}: {error}") from None
        self._distributed, self._code = distributed, code_version()
        self.width = max(2, sum(self._client.nthreads().values()))
        if not self._client.nthreads():
            print(f"Waiting for a worker to join {address}.")
        # A task, not scattered data, so that the scheduler can send it again when a worker dies.
        self._lab = self._client.submit(_same, lab, pure=False)

    def submit(self, handed_in: Files) -> Any:
        # As pairs: Dask looks into a dict's values, and a student chooses the names.
        return self._client.submit(
            _examine_on_worker,
            self._lab,
            self._code,
            [*handed_in],
            [*handed_in.values()],
            pure=False,
            retries=2,
        )

    def first_done(self, futures: list[Any]) -> Iterable[Any]:
        try:
            done = list(self._distributed.wait(futures, return_when="FIRST_COMPLETED").done)
            self._client.gather([future for future in done if future.status != "finished"])
        except (self._distributed.KilledWorker, CancelledError, OSError) as error:
            raise LabsError(
                f"The cluster failed: {error!r}. Run the same command to go on from here."
            ) from None
        return done

    def close(self) -> None:
        self._client.close()


def code_version() -> str:
    """Of the code that runs and judges a submission, which must be the same on every machine."""
    top = Path(__file__).parents[2]
    patterns = ["lab_utils/**/*.py", "lab_utils/data/*.csv", "labkit/sandbox/*.py", "labkit/submission/*.py"]
    return files.fingerprint(
        path for pattern in patterns for path in sorted(top.glob(pattern), key=Path.as_posix)
    )


_on_worker: dict[tuple[str, ...], Confined] = {}
_on_worker_lock = threading.Lock()


def _same(lab: Lab) -> Lab:
    return lab


def _examine_on_worker(lab: Lab, code: str, names: list[str], contents: list[bytes]) -> Result:
    with _on_worker_lock:
        key = (code, lab.version)
        if key not in _on_worker:
            if code != code_version():
                raise LabsError(
                    "A Dask worker has another version of regression-labs. Install this one there."
                )
            with ExitStack() as on_failure:
                launcher = on_failure.enter_context(closing(Confined(lab.preload)))
                prove(lab, launcher)
                on_failure.pop_all()
            _on_worker[key] = launcher
    return examine(lab, dict(zip(names, contents, strict=True)), _on_worker[key])
