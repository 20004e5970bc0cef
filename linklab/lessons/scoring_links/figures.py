"""Still pictures for the lesson on scoring links."""

from collections.abc import Mapping

import pandas as pd

from helpers.plots import Curves, new_figure, plain, show


def show_precision_recall(panels: Mapping[str, Mapping[str, pd.DataFrame]], alt: str) -> None:
    """A panel for each graph, with a curve for each model's table of precision and recall."""
    figure = new_figure(3.8)
    grid = figure.subplots(1, len(panels), squeeze=False)
    for axes, (title, tables) in zip(grid.flat, panels.items(), strict=True):
        curves = Curves(axes, list(tables), "recall", "precision", title=plain(title))
        for line, table in zip(curves.lines, tables.values(), strict=True):
            steady = table.iloc[19:]  # over the first few pairs, precision only jumps about
            line.set(data=(steady["recall"], steady["precision"]), markevery=0.12)
        axes.relim()
        axes.autoscale_view()
        axes.set(xlim=(0, None), ylim=(0, None))
    show(figure, alt)
