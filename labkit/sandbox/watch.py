"""The clock and the backstops, kept outside the student's process."""

import threading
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
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Watch":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    def _watch(self) -> None:
        process, step = self.running.process, self.step
        before = cpu = idle = 0.0
        with suppress(psutil.Error):
            while not self._done.wait(TICK):
                with process.oneshot():
                    now = sum(process.cpu_times()[:2])
                    # Windows and macOS call every live process "running".
                    asleep = not psutil.LINUX or process.status() not in ("running", "disk-sleep")
                    threads, memory = process.num_threads(), process.memory_info().rss
                waited = TICK * (asleep and now == before)
                if step == self.step:
                    cpu, idle = cpu + now - before, idle + waited
                else:
                    step, cpu, idle = self.step, 0.0, 0.0
                self.spent += now - before + waited
                before = now
                importing = step is None or step.activity is Activity.IMPORT
                allowed = limits.IMPORT_SECONDS if importing else self.seconds
                passed = {
                    Limit.CPU: cpu > allowed or self.spent > self.budget,
                    Limit.IDLE: idle > max(allowed, limits.IDLE_SECONDS),
                    Limit.PROCESSES: threads > limits.THREADS,
                    Limit.MEMORY: memory > 2 * limits.MEMORY,  # an unconfined process has no rlimit
                    # The process checks its own share after each step, so it knows which step to blame.
                    Limit.DISK: limits.overfull(self.running.scratch, slack=2),
                }
                for reason in filter(passed.get, passed):
                    self.stopped = (step, reason)
                    self.running.kill()
                    return
