"""A 3-D box that turns, projected onto a plain axes: an Axes3D is too slow to redraw on every move."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from lab_utils import style

TILT = np.radians(22)
GAP = np.full((1, 3), np.nan)
FLOOR = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]])
HEIGHT = 2.1  # of the box, whose floor runs from -1 to 1 both ways


def joined(curves: Sequence[np.ndarray]) -> np.ndarray:
    """Curves of (x, y, z) points as one, with a nan between them, so that one Line2D draws them all."""
    return np.concatenate([part for curve in curves for part in (curve, GAP)])


@lru_cache(256)
def _lettering(text: str, align: float) -> Path:
    """Text as an outline, which draws far faster than a Text. `align` is 0.5 to centre it, 1 to end at 0."""
    outline = TextPath((0, 0), text, size=9)
    return outline.transformed(Affine2D().translate(-align * np.asarray(outline.vertices)[:, 0].max(), -3))


class Turntable:
    """Draws the floor, the upright axis and the labels of a box, and says where points in it appear."""

    def __init__(self, ax: Axes, ranges: Sequence[tuple[float, float]], names: Sequence[str]) -> None:
        ax.set(xlim=(-2.3, 1.9), ylim=(-0.85, 2.75))
        ax.set_axis_off()
        self.names = names
        self.low, self.high = np.transpose(ranges)
        self.ticks = [
            [tick for tick in MaxNLocator(4).tick_values(low, high) if low <= tick <= high]
            for low, high in ranges
        ]
        (self.frame,) = ax.plot([], [], color=style.GREY, linewidth=0.8)
        self.labels = PathCollection(
            [], sizes=[1], offsets=np.empty((0, 2)), offset_transform=ax.transData, color=style.INK, lw=0
        )
        self.labels.set_transform(Affine2D())
        self.labels.set_clip_on(False)
        ax.add_collection(self.labels, autolim=False)
        self.artists: list[Artist] = [self.frame, self.labels]
        self.turn(0)

    def project(self, points: ArrayLike) -> np.ndarray:
        """Where (x, y, z) points in the data's units appear, as a row of across and a row of up."""
        return (self._boxed(points) @ self.view).T

    def _boxed(self, points: ArrayLike) -> np.ndarray:
        return (np.asarray(points) - self.low) / (self.high - self.low) * [2, 2, HEIGHT] - [1, 1, 0]

    def turn(self, degrees: float) -> None:
        """Look from this angle. At 0, x runs to the right and y runs away."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        self.view = np.array([[cos, sin * np.sin(TILT)], [-sin, cos * np.sin(TILT)], [0, np.cos(TILT)]])
        corner = FLOOR[np.argmin(FLOOR @ self.view[:, 0])]
        strokes = [FLOOR, np.array([corner, corner + [0, 0, HEIGHT]])]
        labels = [(self.names[2], 0.5, (corner + [0, 0, HEIGHT + 0.17]) @ self.view)]

        for tick in self.ticks[2][1:]:
            spot = corner + [0, 0, self._boxed([tick] * 3)[2]]
            strokes.append(np.array([spot, spot + [-0.04 * cos, 0.04 * sin, 0]]))
            labels.append((f"{tick:,.10g}", 1, spot @ self.view - [0.08, 0]))
        for axis in (0, 1):
            along, outward = np.eye(3)[axis], np.eye(3)[1 - axis]
            outward = outward if outward @ self.view[:, 1] < 0 else -outward  # the nearer of two edges
            away = outward @ self.view / np.linalg.norm(outward @ self.view)
            labels.append((self.names[axis], 0.5, outward @ self.view + away * [0.5, 0.12] - [0, 0.34]))
            # An edge that is seen nearly end on has no room for numbers.
            for tick in self.ticks[axis] if abs(along @ self.view[:, 0]) > 0.45 else []:
                spot = outward + along * self._boxed([tick] * 3)[axis]
                strokes.append(np.array([spot, spot + 0.05 * outward]))
                if abs(spot @ along) < 0.85:  # or it meets the other edge's number at the corner
                    labels.append((f"{tick:,.10g}", 0.5, spot @ self.view + away * [0.16, 0.12] - [0, 0.06]))

        self.frame.set_data((joined(strokes) @ self.view).T)
        self.labels.set_paths([_lettering(text, align) for text, align, _ in labels])
        self.labels.set_offsets([place for *_, place in labels])
