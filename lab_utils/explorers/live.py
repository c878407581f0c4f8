"""A figure that follows its controls.

Axes, labels and data are drawn once. A move restores that picture and draws only the moving artists
on it, then swaps the bytes of one image widget, so nothing flickers. ipywidgets sends a control's next
value only when the kernel has finished with the last, so values passed on the way are never drawn.
"""

import html
import io
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import ipywidgets as widgets
import numpy as np
import PIL.Image
from ipyevents import Event
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from traitlets import Unicode

from lab_utils.checking.observe import describe
from lab_utils.explorers.controls import Control, Steps
from lab_utils.explorers.learner import Trouble
from lab_utils.plots import display_picture

# The still is the output after the live one. This rule is part of the live widget, so it hides the
# still only while the widget works: without a kernel, the still shows.
HIDE_STILL = "<style>.jp-OutputArea-child:has(.lab-explorer) + .jp-OutputArea-child {display: none}</style>"


class Picture(widgets.Image):
    """An image whose tooltip is its text for screen readers."""

    # The browser side fails on a tooltip unless the widget has an empty description.
    description = Unicode("").tag(sync=True)


def new_figure(width: float = 9, height: float = 3.8) -> Figure:
    """A figure for an explorer, sized in inches. pyplot does not know it, so it is never shown twice."""
    figure = Figure(figsize=(width, height), dpi=100, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


class Explorer:
    """Ties controls to a figure. As the last line of a cell, it displays itself.

    `update` takes each control's value by name, changes the `moving` artists, and returns the numbers
    as a sentence. `clicks` maps an axes to a function from a clicked (x, y) to new control values.
    """

    def __init__(
        self,
        figure: Figure,
        controls: Mapping[str, Control],
        update: Callable[..., str],
        moving: Sequence[Artist],
        description: str,
        clicks: Mapping[Axes, Callable[[float, float], dict[str, Any]]] | None = None,
    ) -> None:
        self.figure, self.controls, self.update = figure, controls, update
        self.moving, self.description, self.clicks = moving, description, clicks or {}
        self.errors: list[Exception] = []  # ipywidgets swallows a callback's errors; tests read them here
        self.troubled = False
        self._held = False

    def _ipython_display_(self) -> None:
        self.draw()
        view = "application/vnd.jupyter.widget-view+json"
        display(self.widget, include=[view])
        display_picture(self._encode("PNG"), f"{self.description} {self.text}")

    @cached_property
    def inputs(self) -> dict[str, widgets.Widget]:
        """Each control's widget, by name."""
        made = {name: control.widget() for name, control in self.controls.items()}
        for widget in made.values():
            widget.observe(lambda _: None if self._held else self.draw(), "value")
        return made

    @cached_property
    def widget(self) -> widgets.Widget:
        """The controls, the picture and the readout."""
        self.picture = Picture(format="jpeg", tooltip=self.description, layout={"max_width": "100%"})
        self.readout = widgets.HTML()
        row = []
        for name, widget in self.inputs.items():
            if isinstance(self.controls[name], Steps):
                play = widgets.Play(widget.value, min=0, max=widget.max, interval=100, show_repeat=False)
                widgets.jslink((play, "value"), (widget, "value"))
                widget = widgets.HBox([play, widget])
            row.append(widget)
        if self.clicks:
            self.pointer = Event(source=self.picture, watched_events=["click"])
            self.pointer.on_dom_event(lambda event: self.click(event["dataX"], event["dataY"]))
        controls = widgets.HBox(row, layout={"flex_flow": "row wrap"})
        picture = widgets.Box([self.picture], layout={"align_items": "flex-start"})
        box = widgets.VBox([controls, picture, self.readout, widgets.HTML(HIDE_STILL)])
        return box.add_class("lab-explorer")

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        self._held = True
        try:
            for name, value in values.items():
                self.inputs[name].value = value
        finally:
            self._held = False
        self.draw()

    def click(self, across: float, down: float) -> None:
        """Act on a click, given in pixels from the picture's top left corner."""
        point = (across, self.figure.bbox.height - down)
        try:
            for ax, choose in self.clicks.items():
                if ax.bbox.contains(*point):
                    self.set(**choose(*ax.transData.inverted().transform(point)))
        except Exception as error:
            self.errors.append(error)
            raise

    def draw(self) -> None:
        """Bring the picture and the readout up to date with the controls."""
        _ = self.widget
        canvas: Any = self.figure.canvas
        canvas.restore_region(self._background)
        self.troubled = False
        try:
            with np.errstate(all="ignore"):  # a diverging run overflows, and the explorer says so itself
                self.text = self.update(**{name: widget.value for name, widget in self.inputs.items()})
                for artist in self.moving:
                    self.figure.draw_artist(artist)
        except Trouble as trouble:
            self.text, self.troubled = str(trouble), True
        except Exception as error:
            self.errors.append(error)
            self.text = f"This explorer failed, through no fault of yours: {describe(error)}"
            raise
        finally:
            self.readout.value = (
                '<div role="status" style="line-height: 1.5; min-height: 3em; max-width: 900px; '
                f'white-space: pre-wrap">{html.escape(self.text)}</div>'
            )
        self.picture.value = self._encode("JPEG", quality=92, subsampling=0)

    @cached_property
    def _background(self) -> Any:
        canvas: Any = self.figure.canvas
        for artist in self.moving:
            artist.set_animated(True)
        canvas.draw()
        return canvas.copy_from_bbox(self.figure.bbox)

    def _encode(self, kind: str, **options: Any) -> bytes:
        canvas: Any = self.figure.canvas
        pixels = PIL.Image.frombuffer(
            "RGBX", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX", 0, 1
        )
        file = io.BytesIO()
        (pixels if kind == "JPEG" else pixels.convert("RGB")).save(file, kind, **options)
        return file.getvalue()
