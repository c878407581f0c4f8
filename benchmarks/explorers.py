"""Each slider's move against rebuilding and saving its figure; the cost surface; the browser."""

import io
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import best, seconds, table
from lab_utils import data, plots
from lab_utils.moments import Bowl
from tests.support import browser
from tests.support.course import LAB, Work
from tests.support.labs import RUNNABLE, Opening, settings, worked


def rebuild(opening: Opening) -> None:
    """What `interact` does on each move: make the figure, fill it in, and save a PNG. No widgets are made."""
    explorer = opening()
    explorer.update(**{name: control.value for name, control in explorer.controls.items()})
    explorer.figure.savefig(io.BytesIO(), format="png")


def moves(explorer: Any) -> dict[str, float]:
    """The median time of a move of each control, across its range, picture encoding included."""
    medians = {}
    for name, widget in explorer.inputs.items():
        start, times = widget.value, []
        for value in (settings(widget, 21) * 10)[:21]:
            if value != widget.value:
                times.append(seconds(partial(setattr, widget, "value", value)))
        widget.value = start
        medians[name] = statistics.median(times)
    return medians


def row(lab: str, opening: Opening) -> list[str]:
    redraw = statistics.median(seconds(partial(rebuild, opening)) for _ in range(5))
    rows = max(len(a) for a in opening.arguments if getattr(a, "ndim", 0))
    cells = [f"{lab[:2]} `{opening.function.__name__}`", f"{redraw * 1e3:.0f}"]
    for variant in (opening, opening.enlarged(10 * rows), opening.enlarged(1_000_000)):
        start = time.perf_counter()
        explorer = variant()
        explorer.draw()
        opens, move = time.perf_counter() - start, max(moves(explorer).values())
        cells.append(f"{opens * 1e3:.0f}, {move * 1e3:.1f} ({redraw / move:.0f}×)")
    return cells


def surface(name: str, x: np.ndarray, y: np.ndarray) -> list[str]:
    cost = worked(LAB)[0]["compute_cost"]
    W, B, _ = plots.surface(Bowl.of(x, y))
    loop = best(lambda: [[cost(x, y, w, b) for w in W[0]] for b in B[:, 0]], 3)
    ours = best(lambda: plots.surface(Bowl.of(x, y)), 50)
    return [name, f"{loop * 1e3:.1f}", f"{ours * 1e3:.3f}", f"{loop / ours:.0f}×"]


def key_to_picture() -> list[float]:
    """Milliseconds from a key press to the frame after the new picture loads, timed inside the page."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lab.ipynb").write_bytes(bytes(Work()))
        with browser.server("start", folder, cwd=folder) as address, browser.page() as tab:
            tab.goto(address("lab/tree/lab.ipynb"))
            lab = browser.Lab(tab, "lab.ipynb")
            lab.run("import numpy")
            lab.run("def compute_cost")
            output = lab.run("explore_cost(")
            output.locator("img[title]").evaluate(
                """image => {
                    window.times = [];
                    let pressed;
                    addEventListener('keydown', event => pressed = event.timeStamp, true);
                    image.addEventListener('load', () => pressed && requestAnimationFrame(
                        () => times.push(performance.now() - pressed)));
                }"""
            )
            for done in range(30):
                tab.wait_for_timeout(150)
                output.get_by_role("slider").first.press("ArrowRight")
                tab.wait_for_function(f"times.length > {done}")
            return list(tab.evaluate("times"))


def main(labs: list[str] = RUNNABLE) -> None:
    table(
        ["Explorer", "Rebuild, ms", "Opens, moves, ms", "At 10× the rows", "At a million rows"],
        (row(lab, opening) for lab in labs for opening in worked(lab)[1]),
    )
    sets = {"six houses": data.houses().values(), "Engel": data.engel().values()}
    table(
        ["100×100 surface", "Double loop, ms", "Moments, ms", "Ratio"],
        (surface(n, *xy) for n, xy in sets.items()),
    )
    if browser.CHROMIUM:
        times = key_to_picture()
        print(f"Key press to picture: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms.\n")
