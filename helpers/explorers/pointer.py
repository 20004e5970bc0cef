"""Where a reader is pointing, by mouse or by keyboard, and what a click there means."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.explorers.edits import Nodes, Pairs
from helpers.plots.network import Network
from helpers.plots.targets import Cells, Target, targets

ARROWS = {"ArrowRight": 1, "ArrowUp": 1j, "ArrowLeft": -1, "ArrowDown": -1j}
PAGES = {"PageDown": 1, "PageUp": -1}


class Pointer:
    """The item in hand. Pixels are matplotlib's, from the bottom left."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.target: Target | None = None
        self.item: Any = None
        self.pixel = np.zeros(2)
        self.first: tuple[int, np.ndarray] | None = None  # the node that starts a pair

    def move(self, x: float, y: float, links: bool = False) -> None:
        """Take the nearest item within reach. A link counts, if asked for, where no node does."""
        self.target, point = None, np.array([x, y])
        for target in targets(self.figure):
            if target.axes.bbox.padded(3).contains(x, y):
                self._take(target, *target.spots(), point, target.reach * (0.7 if links else 1))
                if links and not self.target and isinstance(target, Network):
                    self._take(target, *target.link_spots(point), point, 5)

    def press(self, key: str) -> None:
        """An arrow goes to the nearest item that way, and a page key to the next in turn."""
        panels = [(target, *target.spots()) for target in targets(self.figure)]
        if key == "Escape":
            self.target = self.first = None
        elif panels and (key in ARROWS or key in PAGES):
            places = np.vstack([pixels for _, _, pixels in panels]) @ [1, 1j]
            offsets = places - self.pixel @ [1, 1j]
            if not self.target:
                chosen = 0
            elif key in PAGES:
                chosen = (int(np.abs(offsets).argmin()) + PAGES[key]) % len(places)
            else:
                ahead = offsets / ARROWS[key]
                costs = np.where(ahead.real > 0.1, ahead.real + 2 * np.abs(ahead.imag), np.inf)
                chosen = int((costs if costs.min() < np.inf else np.abs(offsets)).argmin())
            for panel in panels:
                self._take(*panel, np.array([places[chosen].real, places[chosen].imag]), 1e-6)

    def pick(self, edit: Nodes | Pairs) -> Any:
        """The node or pair that a click completes, if any."""
        first, self.first = self.first, None
        is_node = isinstance(self.item, int)
        if not self.target or (isinstance(edit, Nodes) and not is_node):
            return None
        if isinstance(edit, Nodes):
            return self.item
        if is_node and not first:
            self.first = self.item, self.pixel
            return None
        if isinstance(self.target, Cells) and self.target.row != self.target.column:
            return None
        return tuple(sorted((first[0], self.item) if first and is_node else self.item))

    def answer(self) -> dict[str, Any]:
        """What the page should show: text under a panel, and rings, at shares of the picture."""
        pixels = [self.pixel] if self.target else []
        try:
            text = self.target.describe(self.item) if self.target else ""
        except Exception as error:  # it may run a student's code
            text = f"{type(error).__name__}: {error}"
        if self.first:
            pixels += [self.first[1]]
            text = text and f"{text}\nNow choose the other end for node {self.first[0]}."
        size = self.figure.bbox.size
        return {
            "text": text[:1].upper() + text[1:],
            "panel": float(self.target.axes.bbox.intervalx.mean() / size[0]) if self.target else 0,
            "rings": [[x, 1 - y] for x, y in (np.reshape(pixels, (-1, 2)) / size).tolist()],
        }

    def _take(self, target: Target, items: Any, pixels: Any, point: Any, reach: float) -> None:
        distances = np.hypot(*(pixels - point).T)
        if distances.min(initial=np.inf) < reach:
            item = items[distances.argmin()].tolist()
            self.target, self.pixel = target, pixels[distances.argmin()]
            self.item = tuple(item) if isinstance(item, list) else item
