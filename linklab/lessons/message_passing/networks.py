"""The networks that the lesson races."""

import numpy as np
from sklearn.linear_model import RidgeClassifier

from helpers.core.features import dense, shares
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation
from linklab.neural import LINEAR, RELU, Layer, NeuralNetwork, gcn_step, own_step

RATE = 0.02


def listener(graph: Graph, hidden: Layer = RELU, seed: int = 0) -> NeuralNetwork:
    """Hear yourself and your neighbours' mean, side by side; combine the two; then decide."""
    own, mean = own_step(graph), shares(graph.adjacency).astype(np.float32)
    if hidden not in (RELU, LINEAR):
        own, mean = dense(own), dense(mean)  # as in the exercises
    plan = [[own, mean], [own], [own]]
    return NeuralNetwork(plan, graph.attributes.shape[1], graph.n_classes, hidden, seed=seed)


def network(graph: Graph, seed: int = 0) -> np.ndarray:
    """A label for every node, from a `listener` trained on the known ones."""
    model = listener(graph, seed=seed).fit(graph.attributes, graph.labels, rate=RATE)
    return model.scores(graph.attributes).argmax(axis=1)


def topics(graph: Graph) -> Graph:
    """The graph with its words condensed into 32 topics, which a network reads far faster."""
    table = Preparation(graph.attributes, n_topics=32).topics(graph.attributes)
    return Graph.from_links(graph.links, graph.n_nodes, table / table.std(), graph.labels)


def deep_gcn(graph: Graph, depth: int = 2, seed: int = 0) -> np.ndarray:
    """A label for every node, from a graph convolutional network with so many layers."""
    values = graph.attributes.astype(np.float32)
    model = NeuralNetwork([[gcn_step(graph)]] * depth, values.shape[1], graph.n_classes, seed=seed)
    return model.fit(values, graph.labels, 60).scores(values).argmax(axis=1)


def smoothing_only(graph: Graph, depth: int = 2) -> np.ndarray:
    """The same steps with no weights between them, and then a linear model."""
    step, values = gcn_step(graph), graph.attributes.astype(float)
    for _ in range(depth):
        values = step @ values
    return RidgeClassifier().fit(values[graph.known], graph.labels[graph.known]).predict(values)
