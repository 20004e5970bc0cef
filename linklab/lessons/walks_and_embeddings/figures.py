"""Still pictures for the lesson on walks and embeddings."""

import numpy as np

from helpers import Graph
from helpers.plots import COLOURS, Network, new_figure, show


def show_spectrum(graph: Graph, stretch: np.ndarray, places: np.ndarray) -> None:
    """A graph drawn at two of its eigenvectors, beside the smallest eigenvalues."""
    figure = new_figure(3.6)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    network = Network(left, graph.class_names, "Placed by eigenvectors 2 and 3")
    network.update(places * np.sign(places[0]), graph.labels, graph.links)  # either sign is valid
    right.bar(np.arange(1, 13), stretch[:12], color=COLOURS[0])
    right.set(xlabel="eigenvector", ylabel="stretch λ", xticks=range(1, 13))
    show(figure, "Two eigenvectors lay the teams out in their ring. Six have little stretch.")
