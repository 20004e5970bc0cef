"""The two kinds of control that an explorer offers, and how they look without a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

from helpers.plots.style import COLOURS, GREY, new_figure, pixels, plain, styled


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`: a whole number if `step` is one."""

    label: str
    low: float
    high: float
    value: float
    step: float = 0.05
    replaced_by: str = ""  # a plug-in, or "graph", that leaves this control with nothing to do

    @property
    def options(self) -> list[Any]:
        """Every value at which the slider can stop."""
        n_steps = int((self.high - self.low) / self.step + 1e-9)
        return [round(self.low + i * self.step, 9) for i in range(n_steps + 1)]

    def check(self, name: str, value: Any) -> None:
        whole = isinstance(self.step, int)
        in_range = isinstance(value, Real) and self.low <= float(value) <= self.high
        if not in_range or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{name} must be {kind} from {self.low} to {self.high}: {value!r}.")

    def widget(self) -> widgets.ValueWidget:
        bounds = {"min": self.low, "max": self.high, "step": self.step, "value": self.value}
        if isinstance(self.step, int):
            return widgets.IntSlider(**bounds)
        digits = len(np.format_float_positional(self.step).partition(".")[2])
        return widgets.FloatSlider(**bounds, readout_format=f".{digits}f")


@dataclass(frozen=True)
class Choice:
    """One of a few values: a menu if they are words, and a slider if they are numbers."""

    label: str
    options: Sequence[Any]
    value: Any
    replaced_by: str = ""

    def check(self, name: str, value: Any) -> None:
        if value not in self.options:
            raise ValueError(f"{name} must be one of {list(self.options)}: {value!r}.")

    def widget(self) -> widgets.ValueWidget:
        kind = widgets.Dropdown if isinstance(self.value, str | bool) else widgets.SelectionSlider
        return kind(options=self.options, value=self.value)


@styled
def sketch(controls: dict[str, Slider | Choice], settings: dict[str, Any]) -> np.ndarray:
    """The controls as pixels, so that a reader without a kernel sees what there is to move."""
    n_rows = (len(controls) + 1) // 2 + 1
    figure = new_figure(height=0.25 * n_rows + 0.1)
    figure.set(facecolor="#F2F4F7", layout_engine="none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 2), ylim=(n_rows - 0.3, -0.7))
    axes.set_axis_off()
    for i, (name, control) in enumerate(controls.items()):
        (y, x), value = divmod(i, 2), settings[name]
        axes.text(x + 0.04, y, plain(control.label), va="center", size=9)
        is_menu = isinstance(value, str | bool)
        text = f"{plain(value)} ▾" if is_menu else f"{value:g}"
        axes.text(x + (0.48 if is_menu else 0.85), y, text, va="center", size=9)
        if not is_menu:
            stops = control.options
            knob = np.interp(value, sorted(stops), np.linspace(0.48, 0.81, len(stops)))
            axes.plot([x + 0.48, x + 0.81], [y, y], color=GREY, lw=2, solid_capstyle="round")
            axes.plot(x + knob, y, "o", color=COLOURS[0])
    note = "A still picture. The controls move in a running notebook."
    axes.text(0.04, n_rows - 1, note, va="center", size=8.5, style="italic", color="#57606A")
    figure.canvas.draw()
    return pixels(figure)
