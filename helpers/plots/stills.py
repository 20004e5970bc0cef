"""Still pictures of small graphs and of scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.graph import Graph
from helpers.core.metrics import mean_interval
from helpers.plots import Curves, Network, ScoreBars, new_figure, plain, show


def show_worked(
    graph: Graph,
    positions: Any,
    alt: str,
    panels: Mapping[str, Any] | None = None,
    notes: Sequence[str] = (),
    **marks: tuple[str, Any],
) -> None:
    """A numbered graph to work by hand, once for each of the panels' titles and labels.

    `notes` go above the nodes. A mark is its meaning and its nodes or pairs: `ring=("known", [0])`.
    """
    panels = panels or {"": graph.labels}
    figure = new_figure(1.6 + 1.1 * ((len(panels) + 1) // 2), 8.4 if len(panels) > 1 else 6.5)
    key = {mark: meaning for mark, (meaning, _) in marks.items()}
    if graph.n_classes and np.min(list(panels.values())) < 0:
        key["unknown"] = "hidden"
    grid = figure.subplots((len(panels) + 1) // 2, min(len(panels), 2), squeeze=False)
    for axes, (title, labels) in zip(grid.flat, panels.items(), strict=True):
        network = Network(axes, graph.class_names, title, 0, **key)
        drawn = {mark: where for mark, (_, where) in marks.items()}
        network.update(positions, labels, graph.links, names=range(graph.n_nodes), **drawn)
        axes.set(xlim=(-0.1, 1.1), ylim=(-0.3, 1.35))
        for note, place in zip(notes, network.positions, strict=False):
            offset = (0, 19 if place[1] >= 0.5 else -26)
            axes.annotate(plain(note), place, offset, textcoords="offset points", ha="center")
    if handles := [*network.classes, *(network.parts[mark] for mark in key)]:
        figure.legend(
            handles=handles, loc="outside lower center", ncols=len(handles), markerscale=0.5
        )
    show(figure, alt)


def show_curves(
    panels: Mapping[str, pd.DataFrame],
    ylabel: str,
    alt: str,
    baselines: Collection[str] = (),
    **settings: Any,
) -> None:
    """A panel for each table, a curve for each column, and the index along the bottom.

    Rows that share an index are separate runs: their mean is drawn, with its 95% interval.
    """
    figure = new_figure(3.5, 8.4 if len(panels) > 1 else 6.5)
    grid = figure.subplots(1, len(panels), squeeze=False)
    for axes, (title, table) in zip(grid.flat, panels.items(), strict=True):
        runs, names = table.groupby(level=0), list(table.columns)
        means, columns = runs.mean(), 2 if len(panels) > 1 else 4
        curves = Curves(
            axes, names, str(table.index.names[0]), ylabel, baselines, columns, **settings
        )
        curves.update(means.index, means.T.to_numpy())
        for line, name in zip(curves.lines, names if len(means) < len(table) else [], strict=False):
            _, low, high = np.transpose([mean_interval(run) for _, run in runs[name]])
            axes.fill_between(means.index, low, high, color=line.get_color(), alpha=0.15, lw=0)
        axes.set_title(plain(title))
        if axes.get_xscale() == "log":
            axes.xaxis.set_major_formatter("{x:g}")
    show(figure, alt)


def show_bars(table: pd.DataFrame, alt: str, baselines: Collection[str] = ()) -> None:
    """A panel for each column of scores, with a bar for each row."""
    figure = new_figure(0.9 + 0.35 * len(table))
    grid = figure.subplots(1, table.shape[1], sharey=True, squeeze=False)
    for axes, (name, scores) in zip(grid.flat, table.items(), strict=True):
        ScoreBars(axes, list(table.index), str(name), baselines).update(scores)
    show(figure, alt)
