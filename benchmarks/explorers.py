"""Each slider's move against rebuilding and saving its figure: python -m benchmarks.explorers [LAB...]"""

import io
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from tests.support.labs import LABS, Opening, settings, worked


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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


def main(labs: list[str]) -> None:
    print(
        "| Lab | Explorer | Opens | Rebuild | Slowest control | Ratio | 10× rows: opens, moves | 10⁶ rows |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for lab in labs:
        for opening in worked(lab)[1]:
            redraw = statistics.median(seconds(partial(rebuild, opening)) for _ in range(5))
            rows = max(len(a) for a in opening.arguments if getattr(a, "ndim", 0))
            sizes = []
            for variant in (opening, opening.enlarged(10 * rows), opening.enlarged(1_000_000)):
                start = time.perf_counter()
                explorer = variant()
                explorer.draw()
                opens = time.perf_counter() - start
                sizes.append((opens, *max(moves(explorer).items(), key=lambda item: item[1])))
            (opens, name, move), *large = sizes
            print(
                f"| {lab[:2]} | `{opening.function.__name__}` | {opens * 1e3:.0f} ms | {redraw * 1e3:.0f} ms "
                f"| {name}: {move * 1e3:.1f} ms | {redraw / move:.0f}× | "
                + " | ".join(f"{o * 1e3:.0f} ms, {m * 1e3:.1f} ms" for o, _, m in large)
                + " |"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or LABS)
