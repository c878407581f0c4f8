"""The explorer for gradient descent: the line, the path and the cost curve, all at one step."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lab_utils import plots, style
from lab_utils.explorers.controls import Slider, Steps
from lab_utils.explorers.learner import call, shaped
from lab_utils.explorers.live import Explorer, new_figure
from lab_utils.moments import Bowl, columns, stand_in

STEPS, EARLY = 150, 15


def explore_descent(
    gradient_descent: Callable[..., Any],
    x: ArrayLike,
    y: ArrayLike,
    w: float = 0,
    b: float = 0,
    xlabel: str = "x",
    ylabel: str = "y",
) -> Explorer:
    """Choose α, then play or scrub through your descent from (w, b)."""
    x, y = columns(x, y)
    rows = stand_in(x, y)
    truth = Bowl.of(*rows)
    limit = 2 / np.linalg.eigvalsh(truth.curvature)[-1]
    window = _window(truth, w, b)
    excess = max(float(truth.height(w, b)) - truth.floor, 1e-6 * truth.y_spread**2)

    figure = new_figure(9, 5.8)
    (fit, above), (start, tail) = figure.subplots(2, 2, height_ratios=(3, 2))
    plots.points(fit, x, y, xlabel, ylabel, label="data")
    ends = np.array([x.min(), x.max()])
    fit.plot(ends, np.polyval([truth.w, truth.b], ends), "--", color=style.TRUTH, label="best line")
    fit.update_datalim(np.column_stack([ends, np.polyval([w, b], ends)]))
    fit.margins(0.05, 0.15)
    fit.set(xlim=fit.get_xlim(), ylim=fit.get_ylim(), title="The line")
    (line,) = fit.plot([], [], color=style.MODEL, linewidth=2)
    plots.contour(above, *rows, window=window)
    above.set_title("The path")

    start.axhline(truth.floor, color=style.TRUTH, linestyle="--")
    start.set(title="The cost: start", xlabel="step", ylabel="cost J", xticks=range(0, EARLY + 1, 3))
    start.set(xlim=(-0.4, EARLY + 0.4), ylim=(truth.floor - 0.1 * excess, truth.floor + 2 * excess))
    tail.set(title="The cost: tail", xlabel="step", ylabel="cost still to lose\n(log scale)", yscale="log")
    tail.set(xlim=(EARLY, STEPS + 3), ylim=(1e-5 * excess, 100 * excess))
    tail.minorticks_off()

    panels = (above, start, tail)
    done = [ax.plot([], [], color=style.MODEL, linewidth=1.2)[0] for ax in panels]
    to_come = [ax.plot([], [], color="0.75", linewidth=1)[0] for ax in panels]
    now = [ax.plot([], [], "o", color=style.INK)[0] for ax in panels]
    for artists, label in ((done, "your descent"), (now, "this step"), (to_come, "steps to come")):
        artists[0].set_label(label)
    figure.legend(loc="outside lower center", ncols=6, frameon=False)

    @lru_cache(maxsize=1)  # scrubbing replays one run
    def run(alpha: float) -> tuple[np.ndarray, np.ndarray]:
        return call(gradient_descent, *rows, w, b, alpha, STEPS, read=_histories)

    def update(alpha: float, step: int) -> str:
        costs, path = run(alpha)
        # A runaway path is cut short: far outside the window it shows nothing and is slow to draw.
        near = (np.abs(path - np.mean(window, axis=1)) < 3 * np.ptp(window, axis=1)).all(axis=1)
        steps = np.arange(STEPS + 1)
        curves = (
            np.where(near[:, None], path, np.nan),
            np.column_stack([steps, costs.clip(max=truth.floor + 1e3 * excess)]),
            np.column_stack([steps, (costs - truth.floor).clip(1e-9 * excess, 1e9 * excess)]),
        )
        for curve, past, future, dot in zip(curves, done, to_come, now, strict=True):
            past.set_data(*curve[: step + 1].T)
            future.set_data(*curve[step:].T)
            dot.set_data(*curve[step : step + 1].T)
        line.set_data(ends, np.polyval(curves[0][step], ends))

        if np.abs([*path[step], costs[step]]).max() < 1e100:
            state = f"w = {path[step, 0]:,.5g}, b = {path[step, 1]:,.5g}, cost {costs[step]:,.6g}"
        else:
            state = "the numbers have run off the chart"
        verdict = _verdict(truth, costs, path, alpha, limit)
        return f"α = {alpha:.3g}, step {step}: {state}. The lowest cost is {truth.floor:,.6g}.\n{verdict}"

    # Even notches, because the most instructive values of α lie close together on both sides of the limit.
    rough = Slider("learning rate α", 0, 1.3 * limit, limit / 3.1)
    notch = rough.stride
    controls: dict[str, Slider | Steps] = {
        "alpha": Slider(rough.label, notch, notch * round(rough.high / notch), rough.value, notch),
        "step": Steps("step", STEPS, 2),
    }
    description = "Your descent in four views: the line, its path on the contour, the cost's start and tail."
    return Explorer(figure, controls, update, [line, *to_come, *done, *now], description)


def _histories(result: Any) -> tuple[np.ndarray, np.ndarray]:
    _, _, costs, path = result
    return shaped(STEPS + 1)(costs), shaped(STEPS + 1, 2)(path)


def _window(truth: Bowl, w: float, b: float) -> plots.Window:
    """Ranges of w and b that hold every stable path from (w, b), however it bounces across the valley."""
    bottom = np.array([truth.w, truth.b])
    directions = np.linalg.eigh(truth.curvature).eigenvectors.T
    along, across = (direction * (direction @ ([w, b] - bottom)) for direction in directions)
    corners = bottom + np.array([across, -across, along + across, along - across])
    margin = np.maximum(0.25 * np.ptp(corners, axis=0), 0.01 * np.ptp(truth.window(), axis=1))
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    return (low[0], high[0]), (low[1], high[1])


def _verdict(truth: Bowl, costs: np.ndarray, path: np.ndarray, alpha: float, limit: float) -> str:
    """How the whole run goes, in words."""
    rounding = 1e-9 * truth.y_spread**2
    steps = np.diff(path[:4], axis=0)
    right_steps = [-alpha * truth.slope(*point) for point in path[:3]]
    if not (
        np.allclose(steps, right_steps, rtol=1e-4, atol=1e-9 * np.ptp(truth.window(), axis=1))
        and np.allclose(costs[:4], truth.height(*path[:4].T), rtol=1e-4, atol=rounding)
    ):
        return "These are not quite gradient descent's steps and costs. check(gradient_descent) can say more."
    if alpha >= limit:
        return (
            "This α diverges: each step leaps over the valley and lands higher up the other side. "
            f"Your code is fine, and this is worth seeing. Slide α below {limit:.3g} and it will settle."
        )
    above = costs[-1] - truth.floor
    if above <= 0.001 * truth.floor + rounding:
        return f"By step {STEPS} this run has all but reached the bottom."
    manner = "zigzags across the valley" if alpha > limit / 2 else "goes steadily downhill"
    return f"This run {manner}, and at step {STEPS} is still {above:,.6g} above the bottom."
