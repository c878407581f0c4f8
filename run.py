"""Set up what is missing, then run the `labs` command.

python run.py             open the labs in JupyterLab
python run.py test        run every test; further arguments go to pytest
python run.py benchmark   time everything
python run.py --help      list the other commands
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path, cwd: Path | None = None) -> int:
    """Run a command of the environment as if the environment were activated."""
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    process = subprocess.Popen(command, cwd=cwd, env={**os.environ, "PATH": path})
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command got the same Ctrl-C, and decides what it means.


def install(requirements: str) -> None:
    """Bring .venv up to date with one file of pinned versions."""
    inputs = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(inputs).hexdigest()
    stamp, home, unfinished = (ENVIRONMENT / name for name in (f"{requirements}.done", "home", "unfinished"))
    # A moved environment points back at its old home, and pip trusts a package that it was cut off in.
    broken = (
        not PYTHON.exists() or unfinished.exists() or (home.exists() and home.read_bytes() != bytes(ROOT))
    )
    if not broken and stamp.exists() and stamp.read_text() == wanted:
        return

    print(f"Installing {requirements} into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    if broken:
        PYTHON.unlink(missing_ok=True)  # first, so that a half-cleared environment still counts as broken
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    unfinished.touch()
    pip: list[str | Path] = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--no-deps",
    ]
    if (
        not home.exists()
        and subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL).returncode
    ):
        sys.exit("This Python cannot make environments. On Debian or Ubuntu: sudo apt install python3-venv")
    for arguments in (["-r", requirements], ["--no-build-isolation", "--editable", "."]):
        if run(*pip, *arguments, cwd=ROOT):
            sys.exit("Set-up stopped; pip's reason is above. Run the same command to try again.")
    stamp.write_text(wanted)
    home.write_bytes(bytes(ROOT))
    unfinished.unlink()


def test(arguments: list[str]) -> int:
    """Run the linter, the type checker and pytest. With arguments, run pytest alone."""
    install("requirements-test.txt")
    pytest = ["-X", "utf8", "-m", "pytest"]
    steps = [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        [*pytest, "-n", "2"],
    ]
    for step in [[*pytest, *arguments]] if arguments else steps:
        if code := run(PYTHON, *step, cwd=ROOT):
            return code
    return 0


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python the user has)
        sys.exit(f"The labs need Python 3.11 or newer, and this is Python {sys.version.split()[0]}.")
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["benchmark"]:
        install("requirements-test.txt")
        return run(PYTHON, "-m", "benchmarks", *arguments[1:], cwd=ROOT)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["start", *arguments]
    return run(PYTHON, "-m", "labkit", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Set-up stopped. Run the same command to try again.")
