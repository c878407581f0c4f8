"""The content ids of earlier handouts' prose, by which it is known in a notebook that lost its ids.

`labs build` keeps the list. It lies inside the package, so it goes wherever labkit goes.
"""

import platform
from functools import cache
from pathlib import Path

from labkit.common import files

FOLDER = Path("labkit", "common", "earlier_prose")  # from the top of a course


@cache
def prose() -> set[str]:
    """Return the ids that came with this copy of labkit."""
    return listed_in(Path(__file__).parents[2])


def listed_in(root: Path) -> set[str]:
    """Return the ids that the course at `root` has kept."""
    ids: set[str] = set()
    for path in (root / FOLDER).glob("[!.]*.txt"):
        ids.update(path.read_text(encoding="utf-8").split())
    return ids


def remember(root: Path, ids: set[str]) -> Path | None:
    """Add ids to the list of the course at `root`. Returns the file that changed, if any was new."""
    new = ids - listed_in(root)
    if not new:
        return None
    # Each clone writes a file of its own, so a pull never brings a change to the same one.
    clone = files.digest(f"{platform.node()} {root.resolve()}".encode(errors="replace"))[:10]
    path = root / FOLDER / f"{clone}.txt"
    kept = path.read_text(encoding="utf-8").split() if path.exists() else []
    files.write(path, "".join(f"{each}\n" for each in [*kept, *sorted(new)]).encode())
    return path
