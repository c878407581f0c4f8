"""Explorers for the model: a line and its residuals."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from lab_utils import plots, style
from lab_utils.explorers.controls import Slider
from lab_utils.explorers.learner import call, shaped
from lab_utils.explorers.live import Explorer, new_figure
from lab_utils.moments import Bowl, columns, sample


def explore_line(
    predict: Callable[..., Any], x: ArrayLike, y: ArrayLike, xlabel: str = "x", ylabel: str = "y"
) -> Explorer:
    """Move a line by w and b, and watch its residuals."""
    x, y = columns(x, y)
    w_range, b_range = Bowl.of(x, y).window()
    rows = sample(len(x))
    x, y = x[rows], y[rows]

    figure = new_figure()
    ax = figure.subplots()
    plots.points(ax, x, y, xlabel, ylabel)
    ax.margins(0.05, 0.3)
    ax.autoscale_view()
    ax.set_autoscale_on(False)
    gaps = LineCollection([], colors=style.ERROR, linewidths=1)
    ax.add_collection(gaps)
    (line,) = ax.plot([], [], color=style.MODEL, linewidth=2)
    order = np.argsort(x)

    def update(w: float, b: float) -> str:
        predictions = call(predict, x, w, b, read=shaped(len(x)))
        line.set_data(x[order], predictions[order])
        gaps.set_segments(list(plots.gaps(x, y, predictions)))
        return f"w = {w:g}, b = {b:g}. The typical miss is {np.abs(predictions - y).mean():,.4g}."

    controls = {"w": Slider("slope w", *w_range, 0), "b": Slider("intercept b", *b_range, y.mean())}
    return Explorer(figure, controls, update, [gaps, line], "The data, your line and the gaps between them.")
