"""The clock and the backstops, kept outside the student's process."""

import threading
import time
from contextlib import suppress

import psutil

from labkit.sandbox import limits
from labkit.sandbox.launch import Running
from labkit.sandbox.limits import Limit
from labkit.sandbox.protocol import Activity, Step

TICK = 0.05


class Watch:
    """Kills a process whose current step passes a limit.

    Time is the process's own CPU time, and the time for which it chose to sleep. Time spent
    waiting for a core is neither, so a busy machine stops nothing that a quiet one would finish.
    """

    def __init__(self, running: Running, seconds: float, budget: float) -> None:
        self.running, self.seconds, self.budget = running, seconds, budget
        self.step: Step | None = None
        self.stopped: tuple[Step | None, Limit] | None = None  # and the reason
        self.spent = 0.0
        self._timed: Step | None = None  # the step that `_cpu` and `_idle` are of
        self._cpu = self._idle = self._cpu_so_far = 0.0

    def __enter__(self) -> "Watch":
        _watchman.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        _watchman.remove(self)

    def look(self) -> None:
        """Add a tick to the clocks, and kill the process if it is past a limit."""
        process, step = self.running.process, self.step
        with process.oneshot():
            used = sum(process.cpu_times()[:2]) - self._cpu_so_far
            # Windows and macOS call every live process "running".
            asleep = not psutil.LINUX or process.status() not in ("running", "disk-sleep")
            threads, memory = process.num_threads(), process.memory_info().rss
        waited = TICK * (asleep and used < 1e-6)
        if step == self._timed:
            self._cpu, self._idle = self._cpu + used, self._idle + waited
        else:
            self._timed, self._cpu, self._idle = step, 0.0, 0.0
        self._cpu_so_far += used
        self.spent += used + waited
        importing = step is None or step.activity is Activity.IMPORT
        allowed = limits.IMPORT_SECONDS if importing else self.seconds
        passed = {
            Limit.CPU: self._cpu > allowed or self.spent > self.budget,
            Limit.IDLE: self._idle > max(allowed, limits.IDLE_SECONDS),
            Limit.PROCESSES: threads > limits.THREADS,
            Limit.MEMORY: memory > 2 * limits.MEMORY,  # an unconfined process has no rlimit
            # The process checks its own share after each step, so it knows which step to blame.
            Limit.DISK: limits.overfull(self.running.scratch, slack=2),
        }
        for reason in filter(passed.get, passed):
            self.stopped = (step, reason)
            self.running.kill()
            return


class _Watchman:
    """One thread that looks at every process in turn. It ends when there is none."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._since: dict[Watch, float] = {}
        self._thread: threading.Thread | None = None

    def add(self, watch: Watch) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._go_round, daemon=True)
                self._thread.start()
            self._since[watch] = time.monotonic()

    def remove(self, watch: Watch) -> None:
        with self._lock:
            del self._since[watch]

    def _go_round(self) -> None:
        while True:
            last_round = time.monotonic()
            time.sleep(TICK)
            with self._lock:
                if not self._since:
                    self._thread = None
                    return
                # Most processes end within their first tick, and are never looked at.
                due = [watch for watch, since in self._since.items() if since <= last_round]
            for watch in due:
                # Whatever goes wrong with one look, the other processes must still be watched.
                with suppress(Exception):
                    if not watch.stopped:
                        watch.look()


_watchman = _Watchman()
