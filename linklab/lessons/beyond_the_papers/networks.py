"""The network that diffusion races."""

import numpy as np

from helpers.core.features import shares
from helpers.core.graph import Graph
from linklab.neural import LINEAR, RELU, NeuralNetwork, gcn_step, own_step


def gcn(graph: Graph, smoothing: bool = True, relu: bool = True) -> np.ndarray:
    """A label for every node, from a two-layer network with 16 hidden units and dropout."""
    words = shares(graph.attributes).astype(np.float32)
    step = gcn_step(graph) if smoothing else own_step(graph)
    hidden = RELU if relu else LINEAR
    network = NeuralNetwork([[step], [step]], words.shape[1], graph.n_classes, hidden)
    return network.fit(words, graph.labels, dropout=0.5).scores(words).argmax(axis=1)
