"""The parts of a picture at which a reader can point."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage


class Target:
    """A panel of items that can say what they are. An item is a node's number, or a pair."""

    noun = "a node"  # for the hint under the picture
    reach = 18.0  # how near an item the pointer must come, in pixels
    who: Any = None  # a name for each node

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        axes.target = self  # type: ignore[attr-defined]

    def spots(self) -> tuple[np.ndarray, np.ndarray]:
        """Every item, and its pixel."""
        raise NotImplementedError

    def describe(self, item: Any) -> str:
        """Who or what the item is, and the sum behind it."""
        raise NotImplementedError

    def name(self, noun: str, number: int, count: int) -> str:
        """What to call one of `count` nodes."""
        name = str(self.who[number] if np.shape(self.who) == (count,) else number)
        return f"{noun} {number}" if name == str(number) else f"{noun} {number} (“{name}”)"


def targets(figure: Figure) -> list[Target]:
    """The figure's networks and matrices."""
    return [axes.target for axes in figure.axes if hasattr(axes, "target") and axes.get_visible()]


class Cells(Target):
    """A matrix, as in `Cells(axes.imshow([[0]], "Blues", vmin=0, vmax=1), "node", "word")`.

    `row` and `column` say what those stand for. Where they are the same, a cell is a pair of nodes.
    """

    noun, reach = "a cell", np.inf

    def __init__(self, image: AxesImage, row: str = "node", column: str = "node") -> None:
        super().__init__(image.axes)
        self.image, self.row, self.column = image, row, column
        self.rows = self.columns = np.arange(0)

    def update(
        self,
        values: Any,
        explain: Callable[[int, int], str] | None = None,
        order: Any = None,
    ) -> None:
        """Draw the values, with the nodes in this `order`. `explain(row, column)` gives the sum."""
        self.values, self.explain = np.asarray(values), explain
        height, width = self.values.shape
        self.rows = np.arange(height) if order is None else np.asarray(order)
        self.columns = self.rows if self.row == self.column else np.arange(width)
        shown = self.values[self.rows][:, self.columns]
        self.image.set_data(self.image.to_rgba(shown, bytes=True))  # colours resample faster
        self.image.set_extent((-0.5, len(self.columns) - 0.5, len(self.rows) - 0.5, -0.5))

    def spots(self) -> tuple[np.ndarray, np.ndarray]:
        down, across = np.indices((len(self.rows), len(self.columns))).reshape(2, -1)
        pixels = self.axes.transData.transform(np.column_stack([across, down]))
        return np.column_stack([self.rows[down], self.columns[across]]), pixels

    def describe(self, item: Any) -> str:
        (row, column), (height, width) = item, self.values.shape
        first = self.name(self.row, row, height)
        second = self.name(self.column, column, width if self.row == self.column else -1)
        if self.explain:
            return f"{first} and {second}\n{self.explain(row, column)}"
        return f"{first} and {second}: {float(self.values[item]):z.3g}"
