"""The figures of a report on a user's own graph, of any size and with any classes."""

from collections.abc import Callable, Collection
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.core.graph import Graph
from helpers.plots.charts import Curves
from helpers.plots.layouts import layout, sample_nodes
from helpers.plots.network import Network
from helpers.plots.style import COLOURS, GREY, INK, new_figure, plain, short

MOST_CLASSES = 7
MOST_EVIDENCE = 10


class Sample:
    """A `Network` of all or part of a graph, whose title says which. Rare classes share a look."""

    def __init__(self, axes: Axes, graph: Graph, columns: int = 4, **key: str) -> None:
        self.nodes = sample_nodes(graph)
        self.part = graph.subgraph(self.nodes)
        self.positions = layout(self.part)
        self.looks, names = _looks(graph, graph.labels, np.arange(graph.n_classes))
        share = "All" if len(self.nodes) == graph.n_nodes else f"A sample: {len(self.nodes)} of"
        self.network = Network(axes, names, f"{share} {graph.n_nodes:,} nodes", columns, **key)
        titles = self.part.display_names
        self.network.who = self.part.node_names if titles is None else titles

    def update(
        self,
        labels: np.ndarray,
        dashed: Any = (),
        explain: Callable[[int], str] | None = None,
        **masks: np.ndarray,
    ) -> None:
        """Labels, masks, the `dashed` pairs and the node to `explain` are the whole graph's."""
        place = pd.Index(self.nodes).get_indexer(np.ravel(dashed)).reshape(-1, 2)
        marks: dict[str, Any] = {mark: mask[self.nodes] for mark, mask in masks.items()}
        marks["dashed"] = place[(place >= 0).all(axis=1)]
        marks["explain"] = explain and (lambda node: explain(int(self.nodes[node])))
        self.network.update(
            self.positions, self.looks[labels[self.nodes]], self.part.links, **marks
        )


def prediction_figure(result: Any, n_links: int = 10) -> Figure:
    """The graph that `complete` was given, with its predicted labels and likeliest new links."""
    figure, given = new_figure(4.2), result.given
    best = [*map(result.number, result.links[["source", "target"]].to_numpy()[:n_links].flat)]
    key = {"ring": "predicted label"} if given.known.any() else {"unknown": "node"}
    sample = Sample(figure.subplots(), given, 5, dashed="suggested link", **key)
    sample.update(result.graph.labels, best, ring=result.graph.known & ~given.known)
    return figure


def surroundings_figure(result: Any, node: Any, other: Any = None) -> Figure:
    """A node, or a pair, among the neighbours that count most, beside the strongest evidence."""
    ends = [result.number(end) for end in ([node] if other is None else [node, other])]
    table, figure = result.evidence(*ends), new_figure(4.0)
    figure.suptitle(
        plain(fill(table.attrs["about"], 90)), x=0.01, ha="left", size=10, weight="bold"
    )
    left, right = figure.subplots(1, 2, width_ratios=[7, 3])
    neighbours = table.loc[table["kind"] == "neighbour", "number"]
    _draw_surroundings(left, result, ends, neighbours[~neighbours.isin(ends)][:MOST_EVIDENCE])

    strongest = table.head(MOST_EVIDENCE)
    names = [
        short(result.title(row.number))
        if row.kind == "neighbour"
        else f"{short(row.evidence)}: {row.value}"
        for row in strongest.itertuples()
    ]
    colours = np.where(strongest["effect"] > 0, INK, GREY)
    right.barh(range(len(names)), strongest["effect"], height=0.6, color=colours)
    right.set_yticks(range(len(names)), names)
    right.axvline(0, color=GREY, linewidth=0.8)
    measure = "probability" if other is None else "score"
    right.set(
        xlabel=f"effect on the {measure}\nagainst ←   → for", ylim=(MOST_EVIDENCE - 0.4, -0.6)
    )
    right.spines["left"].set_visible(False)
    right.tick_params(axis="y", length=0)
    right.locator_params(axis="x", nbins=4)
    return figure


def _draw_surroundings(axes: Axes, result: Any, ends: list[int], neighbours: pd.Series) -> None:
    """The ends on the left and their neighbours in a column, so that no names collide."""
    nodes, n_ends = np.array([*ends, *neighbours]), len(ends)
    part, labels = result.given.subgraph(nodes), result.graph.labels[nodes]
    few = part.n_classes <= MOST_CLASSES  # then each class keeps its colour from figure to figure
    classes = np.arange(part.n_classes) if few else np.unique(labels[labels >= 0])
    looks, names = _looks(part, labels, classes)
    is_predicted = ~part.known & (labels >= 0)
    key = {"ring": "predicted label"} if is_predicted.any() else {}
    key |= {"dashed": "the link in question"} if n_ends == 2 else {}
    network = Network(axes, names, "", 3 * bool(names or key), **key)

    pull = part.adjacency[n_ends:, :n_ends] @ np.array([1, -1][:n_ends])  # to one end or the other
    turns = np.argsort(np.argsort(-pull, kind="stable"))
    places = [(0, y) for y in ([0] if n_ends == 1 else [2, -2])]
    places += [(1, (len(turns) - 1) / 2 - turn) for turn in turns]
    network.update(
        places,
        looks[labels],
        part.links[(part.links < n_ends).sum(axis=1) == 1],
        dashed=[(0, 1)] * (n_ends - 1),
        ring=is_predicted,
    )
    axes.set_xlim(-1.3, 2.3)
    for place, node in enumerate(nodes):
        style: dict[str, Any] = {"xytext": (13, 0)}
        if place < n_ends:
            style = {"xytext": (-13, 0), "ha": "right", "weight": "bold"}
        name, at = short(result.title(node)), network.positions[place]
        axes.annotate(name, at, textcoords="offset points", va="center", **style)


def comparison_figure(
    summary: pd.DataFrame, metric: str = "score", baselines: Collection[str] = ()
) -> Figure:
    """`summarise`'s means and intervals: curves if one number was swept, and otherwise dots."""
    settings = list(summary.columns[: summary.columns.get_loc("mean")])
    settings = [name for name in settings if name != "method" and summary[name].nunique() > 1]
    names = list(summary["method"].unique())
    if len(settings) != 1 or summary[settings[0]].dtype.kind not in "iuf":
        return _dot_figure(summary, settings, names, metric, baselines)
    figure, setting = new_figure(3.6, 6.4), settings[0]
    table = summary.pivot(index=setting, columns="method", values=["mean", "low", "high"])
    axes = figure.subplots()
    curves = Curves(axes, names, setting.replace("_", " "), metric, baselines, columns=3)
    for line, name in zip(curves.lines, names, strict=True):
        if name not in baselines:
            band: dict[str, Any] = {"color": line.get_color(), "alpha": 0.15, "linewidth": 0}
            axes.fill_between(table.index, table["low", name], table["high", name], **band)
    curves.update(table.index, [table["mean", name] for name in names])
    return figure


def _dot_figure(
    summary: pd.DataFrame, settings: list, names: list, metric: str, baselines: Collection[str]
) -> Figure:
    """A line for each row of the summary, with a gap between settings."""
    figure = new_figure(1.3 + 0.27 * len(summary), 6.4)
    axes = figure.subplots()
    cases = summary.groupby(settings, sort=False, dropna=False).ngroup() if settings else 0
    rows = summary.assign(case=cases).sort_values("case", kind="stable")
    rows["y"] = np.arange(len(rows)) + 0.6 * rows["case"]
    for place, name in enumerate(names):
        own = rows[rows["method"] == name]
        colour = GREY if name in baselines else COLOURS[place % len(COLOURS)]
        errors = abs(own[["low", "high"]].to_numpy().T - own["mean"].to_numpy())
        axes.errorbar(own["mean"], own["y"], xerr=errors, fmt="o", color=colour)
    titles = [", ".join(map(short, row)) for row in rows[[*settings, "method"]].to_numpy()]
    axes.set_yticks(rows["y"], titles)
    axes.set(xlabel=f"{plain(metric)}: mean and 95% interval", ylim=(rows["y"].max() + 0.7, -0.7))
    axes.grid(axis="x", color=GREY, alpha=0.25)
    return figure


def _looks(graph: Graph, labels: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each class's place in the legend, with -1 on the end for no class; and the legend's names."""
    sizes = np.bincount(labels[labels >= 0], minlength=graph.n_classes)[classes]
    common = np.sort(classes[np.argsort(-sizes, kind="stable")[:MOST_CLASSES]])
    looks = np.append(np.full(graph.n_classes, MOST_CLASSES), -1)
    looks[common] = np.arange(len(common))
    return looks, [*graph.class_names[common], *["other classes"] * (len(classes) > MOST_CLASSES)]
