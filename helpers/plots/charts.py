"""Scores beside their baselines, as bars and as curves."""

from collections.abc import Collection, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.limits import make_room, widened
from helpers.plots.style import COLOURS, GREY, INK, MARKERS, legend_below, plain


class ScoreBars:
    """A bar for each method, with its score written beside it. Baselines are grey and hatched.

    The axis runs over `limits`, and further while a score lies beyond them.
    """

    def __init__(
        self,
        axes: Axes,
        names: Sequence[str],
        xlabel: str,
        baselines: Collection[str] = (),
        title: str = "",
        limits: tuple[float, float] = (0, 1),
        digits: int = 2,
    ) -> None:
        self.axes, self.limits, self.digits = axes, limits, digits
        rows = range(len(names))
        self.bars = axes.barh(rows, 0, height=0.62, color=COLOURS[0])
        self.texts = [axes.text(0, row, "", va="center", in_layout=False) for row in rows]
        for bar, name in zip(self.bars, names, strict=True):
            if name in baselines:
                bar.set(facecolor="#C9CFD6", edgecolor="white", hatch="//", linewidth=0)
        # An unseen score at the far end makes the layout leave room for the real ones.
        widest = f" {limits[1]:.{digits}f} "
        axes.text(1 / 1.2, 0.5, widest, transform=axes.transAxes, alpha=0)
        axes.set_yticks(rows, [plain(name) for name in names])
        axes.set(xlabel=plain(xlabel), title=plain(title), ylim=(len(names) - 0.4, -0.6))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        self.base = axes.axvline(0, color=GREY, linewidth=0.8)
        self._span(*limits)

    def update(self, scores: Collection[float]) -> None:
        """Set the scores, in the order of the names. NaN shows as "n/a"."""
        low, high = widened(self.limits, list(scores))
        if (low, high) != self.span:
            self._span(low, high)
        start = max(low, 0)
        for bar, text, score in zip(self.bars, self.texts, scores, strict=True):
            end = float(score) if np.isfinite(score) else start
            bar.set(x=start, width=end - start)
            text.set_x(max(end, start))
            text.set_text(" n/a" if np.isnan(score) else f" {score:z.{self.digits}f}")

    def _span(self, low: float, high: float) -> None:
        self.span = low, high
        ticks = np.linspace(low, high, 5 if low == -high else 4 if low < 0 else 3)
        if self.span != self.limits:
            ticks = np.array(MaxNLocator(3).tick_values(low, high))
        self.axes.set_xticks(ticks[(ticks >= low) & (ticks <= high)])
        self.axes.set_xlim(low, high + 0.2 * (high - low))
        self.axes.spines["bottom"].set_bounds(low, high)
        self.base.set_xdata([max(low, 0)] * 2)


class Curves:
    """A curve for each method, and a cursor. Baselines are grey, with broken lines.

    Other keywords go to `axes.set`. Give `xlim` and `ylim`, so that the axes keep still. They
    widen while a value lies beyond them.
    """

    def __init__(
        self,
        axes: Axes,
        names: Sequence[str],
        xlabel: str,
        ylabel: str,
        baselines: Collection[str] = (),
        columns: int = 2,
        **settings: Any,
    ) -> None:
        self.axes = axes
        looks, dashes = cycle(zip(COLOURS, MARKERS, strict=True)), cycle(["--", ":", "-."])
        self.cursor = axes.axvline(np.nan, color=INK, linewidth=0.8)
        self.lines = [axes.plot([], [], label=plain(name), linewidth=1.8)[0] for name in names]
        for line, name in zip(self.lines, names, strict=True):
            if name in baselines:
                line.set(color="#6B747E", linestyle=next(dashes), linewidth=1.4)
            else:
                colour, marker = next(looks)
                line.set(color=colour, marker=marker, markersize=4.5)
        axes.set(xlabel=plain(xlabel), ylabel=plain(ylabel), **settings)
        axes.grid(axis="y", color=GREY, alpha=0.25)
        legend_below(axes, self.lines, columns)

    def update(self, x: Any, curves: Collection[Any], cursor: float = np.nan) -> None:
        """Set the curves, in the order of the names. A single number makes a level line."""
        for line, y in zip(self.lines, curves, strict=True):
            is_level = np.ndim(y) == 0
            line.set_data(*(([0, 1], [y, y]) if is_level else (x, np.broadcast_to(y, len(x)))))
            line.set_transform(self.axes.get_yaxis_transform() if is_level else self.axes.transData)
            if line.get_linestyle() != "-":  # a baseline of one point would not show
                line.set_marker("_" if len(x) == 1 and not is_level else "")
            line.set_markevery([] if is_level else len(x) // 16 + 1)
        self.cursor.set_xdata([cursor, cursor])
        self.axes.relim()
        self.axes.autoscale_view()
        heights = np.concatenate([np.asarray(line.get_ydata(), float) for line in self.lines])
        make_room(self.axes, x=[*x, cursor], y=heights)
