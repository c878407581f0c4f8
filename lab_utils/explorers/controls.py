"""The controls of an explorer, as descriptions. Widgets are made from them when it is displayed."""

import math
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets


def _look(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "120px"}, "layout": {"width": "440px"}}


@dataclass(frozen=True)
class Slider:
    """A number. Without a `step`, it gets a round one, and the ends and the start snap to it."""

    label: str
    low: float
    high: float
    start: float
    step: float | None = None

    @property
    def stride(self) -> float:
        if self.step:
            return self.step
        rough = (self.high - self.low) / 80
        power = 10.0 ** math.floor(math.log10(rough))
        return max(size * power for size in (1, 2, 5) if size * power <= rough * 1.0001)

    def nearest(self, value: float) -> float:
        """The round stop that is nearest to a value, such as a clicked one."""
        return value if self.step else float(f"{round(value / self.stride) * self.stride:.12g}")

    @property
    def value(self) -> float:
        return self.nearest(self.start)

    def widget(self) -> widgets.Widget:
        ends = {"min": self.nearest(self.low), "max": self.nearest(self.high), "step": self.stride}
        if isinstance(self.step, int):
            return widgets.IntSlider(self.value, **ends, **_look(self.label))
        decimals = len(f"{self.stride:.12f}".rstrip("0").partition(".")[2])
        return widgets.FloatSlider(self.value, **ends, readout_format=f".{decimals}f", **_look(self.label))


@dataclass(frozen=True)
class LogSlider:
    """A positive number that spans powers of ten. Its step is in powers of ten."""

    label: str
    low: float
    high: float
    value: float
    step: float = 0.1

    def widget(self) -> widgets.Widget:
        ends = {"min": math.log10(self.low), "max": math.log10(self.high), "step": self.step}
        return widgets.FloatLogSlider(self.value, **ends, readout_format=".2g", **_look(self.label))


@dataclass(frozen=True)
class Steps:
    """A step number from 0 to `last`, to scrub through or to play."""

    label: str
    last: int
    value: int = 0

    def widget(self) -> widgets.Widget:
        return widgets.IntSlider(self.value, min=0, max=self.last, **_look(self.label))


@dataclass(frozen=True)
class Choice:
    """One of a few options."""

    label: str
    options: tuple[Any, ...]
    value: Any

    def widget(self) -> widgets.Widget:
        return widgets.Dropdown(options=self.options, value=self.value, **_look(self.label))


@dataclass(frozen=True)
class Switch:
    """On or off."""

    label: str
    value: bool = False

    def widget(self) -> widgets.Widget:
        return widgets.Checkbox(self.value, **_look(self.label))


Control = Slider | LogSlider | Steps | Choice | Switch
