"""Still pictures for the lesson on graphs and homophily."""

import numpy as np

from helpers.core.graph import Graph
from helpers.core.metrics import adjusted_homophily, chance_homophily, homophily
from helpers.plots import INK, ScoreBars, new_figure, plain, show
from linklab.staging import show_small_graph as show_small_graph


def show_homophily(graphs: dict[str, Graph], alt: str) -> None:
    """Each graph's homophily beside its chance level."""
    figure = new_figure(height=1.9)
    panels = figure.subplots(1, len(graphs), sharey=True, squeeze=False)[0]
    for axes, (name, graph) in zip(panels, graphs.items(), strict=True):
        bars = ScoreBars(axes, ["observed", "chance", "adjusted"], "homophily", ["chance"], name)
        bars.update([homophily(graph), chance_homophily(graph), adjusted_homophily(graph)])
    show(figure, alt)


def show_mixing(graphs: dict[str, Graph], alt: str) -> None:
    """Each graph's mixing matrix: the share of each class's links that lead to each class."""
    figure = new_figure(height=3.4)
    widths = [graph.n_classes + 1 for graph in graphs.values()]
    panels = figure.subplots(1, len(graphs), width_ratios=widths, squeeze=False)[0]
    for axes, (name, graph) in zip(panels, graphs.items(), strict=True):
        members = np.eye(graph.n_classes)[graph.labels] * graph.known[:, None]
        counts = members.T @ graph.adjacency @ members
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.5 else INK
            axes.text(column, row, f"{share:.2f}", color=colour, ha="center", va="center", size=8)
        ticks = range(graph.n_classes)
        names = [
            f"{plain(name).replace('_', ' ')} ({i})" for i, name in enumerate(graph.class_names)
        ]
        axes.set(xticks=ticks, yticks=ticks, yticklabels=names, title=plain(name))
        axes.set(xlabel="neighbour's class", ylabel="node's class")
    show(figure, alt)
