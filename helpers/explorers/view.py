"""An explorer's widgets, and the still picture that stands in for them."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import ipywidgets as widgets
import numpy as np
from anywidget import AnyWidget
from IPython.display import display
from traitlets import Bytes, Unicode

from helpers.core.progress import has_reader
from helpers.explorers.controls import Choice, Slider
from helpers.explorers.edits import Nodes, Pairs
from helpers.plots.style import still


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Picture(AnyWidget):
    """A PNG that reports the pointer and the keys."""

    _esm, _css = _read("picture.js"), _read("explorer.css")
    value = Bytes().tag(sync=True)
    alt = Unicode().tag(sync=True)
    hint = Unicode().tag(sync=True)  # empty if there is nothing to point at


class View:
    """The controls, the picture, and under them the numbers, the buttons and the line of code."""

    def __init__(
        self,
        controls: dict[str, Slider | Choice],
        clicks: dict[str, Nodes | Pairs],
        alt: str,
        buttons: Iterable[widgets.Button],
    ) -> None:
        self.widgets = {name: control.widget() for name, control in controls.items()}
        for name, widget in self.widgets.items():
            widget.description = controls[name].label
        actions = [(edit.action, name) for name, edit in clicks.items()]
        self.tool = widgets.Dropdown(description="Click to", options=actions)
        self.picture, self.readout, self.code = Picture(alt=alt), widgets.HTML(), widgets.HTML()
        self.grid = widgets.GridBox().add_class("linklab-controls")
        self.replaced: dict[str, str] = {}
        self._arrange()
        footer = widgets.HBox([self.readout, *buttons, self.code]).add_class("linklab-footer")
        classes = ["linklab", "mathjax_ignore", "tex2jax_ignore"]
        self.box = widgets.VBox([self.grid, self.picture, footer], _dom_classes=classes)

    def replace(self, replaced: dict[str, str]) -> None:
        """Disable these controls, and name what each has given way to."""
        if replaced != self.replaced:
            self.replaced = replaced
            self._arrange()

    def _arrange(self) -> None:
        shown = dict(self.widgets)
        for name, widget in self.widgets.items():
            widget.disabled = name in self.replaced
            if widget.disabled:
                label, options = widget.description, [self.replaced[name]]
                shown[name] = widgets.Dropdown(description=label, options=options, disabled=True)
        self.grid.children = [*shown.values(), *[self.tool] * (len(self.tool.options) > 1)]

    def write(self, error: str, note: str, numbers: dict[str, Any], code: str) -> None:
        notices = {"error": error, "note": note}
        parts = [f'<div class="linklab-{k}">{escape(v)}</div>' for k, v in notices.items() if v]
        parts += [
            f'<span class="linklab-number">{escape(name)}: <b>{escape(rounded(value))}</b></span>'
            for name, value in numbers.items()
        ]
        self.readout.value = f'<div role="status">{" ".join(parts)}</div>'
        self.code.value = (
            f'<code class="linklab-code" title="Click to select">{escape(code)}</code>'
        )

    def bundle(self, pixels: np.ndarray, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """What a notebook is given: the widgets, and these pixels for a reader with no kernel."""
        data, metadata = still(pixels, self.picture.alt)
        if has_reader():
            png, width = b64encode(data["image/png"]).decode(), metadata["image/png"]["width"]
            spare = Template(_read("spare.html"))
            html = spare.substitute(png=png, alt=escape(self.picture.alt), width=width)
            display({"text/html": html}, raw=True)
        # Written out, because ipywidgets 7 has no method that gives it.
        widget = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        data |= {"application/vnd.jupyter.widget-view+json": widget, "text/plain": text}
        _, for_colab = self.picture._repr_mimebundle_() or ({}, {})
        return data, metadata | for_colab


def rounded(value: Any) -> str:
    return f"{value:z.2f}" if isinstance(value, float | np.floating) else str(value)
