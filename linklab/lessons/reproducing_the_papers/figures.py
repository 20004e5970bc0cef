"""Pictures for the lesson on reproducing the papers."""

import re

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from helpers.core.graph import Graph
from helpers.experiments.icclp_paper import METHODS
from helpers.plots.charts import ScoreBars
from helpers.plots.network import Network
from helpers.plots.style import COLOURS, GREY, INK, MARKERS, legend_below, new_figure, plain, show


def show_tables(cells: pd.DataFrame, alt: str) -> None:
    """The four tables from `beside_published`: ours filled, and the paper's hollow."""
    figure = new_figure(5.4)
    grid = figure.subplots(2, 4, sharex=True, sharey="row")
    for column, (factor, table) in enumerate(cells.groupby("factor", sort=False)):
        grid[0, column].set_title(factor.replace("_", " ").capitalize())
        grid[1, column].set_xticks(range(3), table["level"].unique())
        for i, method in enumerate(METHODS):
            axes, row = grid[i // 3, column], table[table["method"] == method]
            x, look = np.arange(3) + 0.27 * (i % 3 - 1), _look(i % 3) | {"ms": 4.5, "lw": 0.9}
            axes.errorbar(x - 0.055, row["published"], row["spread"], mfc="white", **look)
            axes.errorbar(x + 0.055, row["ours"], row["our_spread"], **look)
            axes.grid(axis="y", color=GREY, alpha=0.25)
    grid[0, 0].set(ylabel="label accuracy (CC rows)", ylim=(0.5, 1.02))
    grid[1, 0].set(ylabel="link F1 (LP rows)")
    names = ["w/o links or labels", "ICCLP", "w/ links or labels"]
    handles = [Line2D([], [], label=name, **_look(i)) for i, name in enumerate(names)]
    for name, face in [("published", "white"), ("ours", INK)]:
        handles.append(Line2D([], [], ls="", marker="o", color=INK, mfc=face, label=name))
    figure.legend(handles=handles, loc="outside lower center", ncols=5)
    show(figure, alt)


def show_means(panels: dict[str, pd.DataFrame], x: str, xlabel: str, alt: str) -> None:
    """A panel for each frame from `summarise`: mean accuracies, with their intervals."""
    figure = new_figure(3.4)
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, summary) in zip(grid, panels.items(), strict=True):
        _draw_means(axes, summary, x)
        axes.set(title=plain(title), xlabel=xlabel)
    grid[0].set_ylabel("accuracy, with 95% interval")
    handles = grid[0].get_legend_handles_labels()[0]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    show(figure, alt)


def show_pupils(graph: Graph, weights: np.ndarray, alt: str) -> None:
    """The graph of `ten_pupils`, beside the weight of each attribute."""
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2, width_ratios=[2, 1])
    x, y = [2, 3, 1.2, -0.8, 2, 6, 4.5, 7.5, 7, 5], [3, 1.4, 1.4, 1, 0, 3, 2.2, 2, 0.3, 0]
    network = Network(left, ["choir", "chess"], columns=4, ring="north bus", dashed="which?")
    _, chess, north, _ = graph.attributes.T
    marks = {"dashed": [(0, 3), (0, 6)], "ring": north > 0, "names": range(10)}
    network.update(np.column_stack([x, y]), chess.astype(int), graph.links, **marks)  # type: ignore[arg-type]
    ScoreBars(right, list(graph.attribute_names), "weight", limits=(-1, 2)).update(weights)
    show(figure, alt)


def show_words(words: pd.DataFrame, alt: str) -> None:
    """Each word's weight against its number of users, from `attribute_weights`."""
    figure = new_figure(3.2)
    axes, words = figure.subplots(), words[words["holders"] > 0]
    axes.plot(words["holders"], words["weight"], "o", ms=3.5, alpha=0.6, label="a title word")
    axes.axhline(1, color=INK, ls="--", lw=1, label="unweighted")
    for word in [words.index[0], words.index[-1]]:
        place = words.loc[word, ["holders", "weight"]]
        axes.annotate(plain(word), place, (0, 5), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="authors who use the word", ylabel="weight", ymargin=0.1)
    legend_below(axes)
    show(figure, alt)


def show_verdicts(verdicts: pd.DataFrame) -> None:
    """The claims as a table of text."""
    signs = {"holds": "✓", "does not hold": "✗", "undecided": "?", "cannot be tested": "–"}
    marked = verdicts["verdict"].map(signs) + " " + verdicts["verdict"]
    table = verdicts.assign(verdict=marked.str.replace(" ", "\N{NO-BREAK SPACE}"))
    html = table.reset_index().to_html(index=False, border=0)
    # Lab drops style sheets from a notebook that it has not run, but keeps these.
    html = re.sub("<(t[dh])>", r'<\1 style="text-align:left">', html)
    display({"text/html": html, "text/plain": verdicts.to_string()}, raw=True)


def _draw_means(axes: Axes, summary: pd.DataFrame, x: str) -> None:
    places, values = pd.factorize(summary[x])
    methods = summary["method"].unique()
    for i, method in enumerate(methods):
        chosen = (summary["method"] == method).to_numpy()
        rows, shift = summary[chosen], 0.16 * (i - (len(methods) - 1) / 2)
        margins = rows["high"] - rows["mean"]
        axes.errorbar(places[chosen] + shift, rows["mean"], margins, label=method, **_look(i))
    names = [f"{v:g}".replace("inf", "∞") if isinstance(v, float) else plain(v) for v in values]
    axes.set_xticks(range(len(values)), names, size=8.5)
    axes.set_xlim(-0.5, len(values) - 0.5)
    axes.grid(axis="y", color=GREY, alpha=0.25)


def _look(i: int) -> dict:
    return {"color": COLOURS[i], "marker": MARKERS[i], "linestyle": ""}
