"""Use the labs on Windows as a learner and an instructor would.

    .venv/Scripts/python scripts/try_windows.py [STEP...]

Run it only in a copy of the checkout, such as wine.sh makes: it replaces my-labs and grading.
"""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import traceback
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from labkit.common.machine import long_path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = str(Path(sys.base_prefix, "python.exe"))
LAB = "02-cost"
CREATE_NO_WINDOW = 0x08000000
# Ctrl-C goes to every process of a console, so the command gets a console of its own, with this in it.
AT_A_CONSOLE = """\
import os, signal, subprocess, sys, threading
signal.signal(signal.SIGINT, lambda *_: None)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stdout)
threading.Thread(target=lambda: os.read(0, 1) and os.kill(0, signal.CTRL_C_EVENT), daemon=True).start()
os._exit(command.wait())
"""
MAX_PATH = r"""
import os, sys
def refuse(event, arguments):
    if event in ("open", "os.mkdir", "os.chdir", "os.rename", "os.remove", "os.scandir", "os.listdir"):
        for path in arguments[:2]:
            if isinstance(path, str | os.PathLike) and len(os.path.abspath(path)) >= 260:
                if event == "os.chdir" or not os.fspath(path).startswith("\\\\?\\"):
                    raise OSError(2, "The filename or extension is too long", path, 206)
sys.addaudithook(refuse)
"""
PIPES: dict[str, Any] = {
    "stdout": subprocess.PIPE,
    "stderr": subprocess.STDOUT,
    "encoding": "utf-8",
    "errors": "replace",
}


def run_py(*words: str, code: int = 0) -> str:
    done = subprocess.run([PYTHON, "run.py", *words], input="", **PIPES)
    assert done.returncode == code, f"run.py {' '.join(words)} gave {done.returncode}:\n{done.stdout}"
    return str(done.stdout)


def expect(wanted: str, said: str) -> None:
    assert wanted in said, f"{wanted!r} is not in:\n{said}"


def wait_for(ready: Callable[[], object], command: subprocess.Popen[str]) -> None:
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline and command.poll() is None:
        with suppress(OSError):
            if ready():
                return
        time.sleep(0.2)
    raise AssertionError("the command never got that far; see console.log")


@contextmanager
def ended_by_ctrl_c(words: list[str], last_words: str) -> Iterator[subprocess.Popen[str]]:
    """Run a command, press Ctrl-C after the block, and see that none of its processes is left."""
    command = [PYTHON, "-c", AT_A_CONSOLE, PYTHON, "run.py", *words]
    with open("console.log", "wb") as log:
        console = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True, creationflags=CREATE_NO_WINDOW
        )
    try:
        yield console
    finally:
        family = psutil.Process(console.pid).children(recursive=True) if console.poll() is None else []
        with suppress(subprocess.TimeoutExpired):
            console.communicate("\n", timeout=90)
        left = []
        for process in psutil.wait_procs(family, timeout=20)[1]:
            with suppress(psutil.NoSuchProcess):
                left.append(process.cmdline())
                process.kill()
    said = Path("console.log").read_text("utf-8", "replace")
    assert not left, f"still running: {left}"
    assert "Traceback" not in said, said
    expect(last_words, said)


def start() -> None:
    shutil.rmtree("my-labs", ignore_errors=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def get(path: str, data: bytes | None = None) -> bytes:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return bytes(direct.open(f"http://127.0.0.1:{port}/{path}?token=trial", data).read())

    options = ["--no-browser", f"--port={port}", "--IdentityProvider.token=trial"]
    with ended_by_ctrl_c(options, "Shutting down 1 kernel") as command:
        wait_for(lambda: b"jupyter-config-data" in get("lab"), command)
        expect("Welcome to regression-labs", get("api/contents/Welcome.ipynb").decode())
        get("api/kernels", b"{}")


def check() -> None:
    from tests.support.course import Work, cost

    mine = Path("my-labs", LAB, f"{LAB}.ipynb")
    mine.write_bytes(bytes(Work().answer(cost("return np.mean((w * x + b - y) ** 2)"))))
    expect("✗ compute_cost: exactly twice", run_py("check", str(mine), code=1))
    mine.write_bytes(bytes(Work()))
    expect("✓ compute_cost", run_py("check"))
    expect("up to date", run_py("update"))


def notebooks() -> None:
    """The welcome notebook's progress cell, then a solved lab from its first cell to `hand_in`."""
    from tests.support.kernel import kernel

    welcome = json.loads(Path("my-labs/Welcome.ipynb").read_bytes())
    with kernel(ROOT / "my-labs") as run:
        expect("✓ compute_cost", run("".join(welcome["cells"][-1]["source"])).text)
    mine = ROOT / "my-labs" / LAB / f"{LAB}.ipynb"
    cells = [cell for cell in json.loads(mine.read_bytes())["cells"] if cell["cell_type"] == "code"]
    with kernel(mine.parent, mine) as run:
        replies = [run("".join(cell["source"])) for cell in cells]
    assert not any(reply.raised for reply in replies), [reply.text for reply in replies if reply.raised]
    expect("✓ compute_cost", replies[-1].text)


@contextmanager
def paths_of_260_at_most() -> Iterator[None]:
    """Windows refuses a longer path by default. Wine does not, so each Python of .venv is made to."""
    hook = Path(sys.prefix, "Lib/site-packages/max_path.pth")
    hook.write_text(f"import sys; exec({MAX_PATH!r}, {{}})")
    try:
        yield
    finally:
        hook.unlink()


def scores(lab: str = LAB) -> dict[str, str]:
    run_py("export", lab, "-o", "grades.csv")
    with open("grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row["score"] for row in csv.DictReader(file)}


@paths_of_260_at_most()
def grade() -> None:
    from tests.support.course import FULL, Work, cost, zipped

    shutil.rmtree(long_path(ROOT / "grading"), ignore_errors=True)
    deep = "/".join(["a folder with a name that goes on and on and on, as names do"] * 5)
    download = {
        f"zoë/{LAB}.ipynb": Work(),
        f"bo/{LAB}.ipynb": Work().answer(cost("return np.mean((w * x + b - y) ** 2)")),
        f"loops/{LAB}.ipynb": Work().add("while True: pass"),
        f"deep/{deep}/{LAB}.ipynb": Work().answer("from mine import compute_cost"),
        f"deep/{deep}/mine.py": cost("return ((w * x + b - y) ** 2).mean() / 2").encode(),
    }
    Path("download.zip").write_bytes(zipped(download))
    expect("cannot be confined", run_py("grade", LAB, "download.zip", code=1))
    run_py("grade", LAB, "download.zip", "--no-sandbox")
    found = scores()
    assert found == {"zoë": f"{FULL}", "bo": f"{FULL - 4}", "loops": f"{FULL}", "deep": f"{FULL}"}, found
    expect("(0 new or changed)", run_py("grade", LAB, "--no-sandbox"))
    expect("Wrote 4 pages", run_py("feedback", LAB, "--no-sandbox"))
    expect("Wrote", run_py("report", LAB, "--no-sandbox"))


def stop_grading() -> None:
    record, before = Path("grading/attempts.db"), scores()
    written = record.stat().st_mtime_ns
    with ended_by_ctrl_c(["grade", LAB, "--no-sandbox", "--force", "--jobs=1"], "labs: stopped") as command:
        wait_for(lambda: record.stat().st_mtime_ns != written, command)
    run_py("grade", LAB, "--no-sandbox")
    assert scores() == before


def update_packages() -> None:
    """A change to pyproject.toml is installed in a copy of .venv, whose launchers must then still work."""
    with open("pyproject.toml", "a", encoding="utf-8") as project:
        project.write(f"# {time.time()}\n")
    said = run_py("update")
    expect("Installing", said)
    assert "Set-up stopped" not in said, said
    expect("usage: labs", subprocess.run([ROOT / ".venv/Scripts/labs.exe", "-h"], input="", **PIPES).stdout)


def tensorflow() -> None:
    from tests.support.kernel import kernel

    with kernel(ROOT / "my-labs") as run:
        step = "from lab_utils.installing import install_tensorflow; install_tensorflow()"
        expect("TensorFlow is installed", run(step).text)
        use = "import lab_utils.quiet_tensorflow, tensorflow as tf; print(float(tf.square(3.0)))"
        expect("9.0", run(use).text)


STEPS = [start, check, notebooks, grade, stop_grading, update_packages, tensorflow]


def main(names: list[str]) -> int:
    os.chdir(ROOT)
    sys.path.insert(0, str(ROOT))
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    failed = 0
    for step in [step for step in STEPS if step.__name__ in names] or STEPS:
        try:
            step()
            print(f"passed  {step.__name__}", flush=True)
        except Exception:
            failed += 1
            print(f"FAILED  {step.__name__}\n{traceback.format_exc()}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
