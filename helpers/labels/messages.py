"""Learned messages: what each neighbour, taken alone, says about a node's class."""

import numpy as np
from scipy.special import softmax

from helpers.core.features import one_hot, row_sums
from helpers.core.graph import Graph
from helpers.labels.trees import Trees


class Messenger:
    """Trees that guess a node's class from one neighbour, and from what surrounds that neighbour.

    A message is a row of class scores, one for each entry of the adjacency matrix. `heard` holds
    the last round's. Senders are dealt into two halves, and each half's trees learn on the other:
    trees that knew a sender could work out the one label that its row leaves out.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.halves: list[Trees] = []

    def __call__(self, graph: Graph, attributes: np.ndarray, heard: np.ndarray) -> np.ndarray:
        """The messages along every link. The first call learns them."""
        receivers, senders = _ends(graph)
        table = _about_senders(graph, attributes, heard)
        half = np.random.default_rng(self.seed).integers(2, size=graph.n_nodes)[senders]
        if not self.halves:
            targets = [np.where(half == h, -1, graph.labels[receivers]) for h in (0, 1)]
            self.halves = [Trees(table, each, graph.n_classes, self.seed) for each in targets]
        messages = np.zeros(heard.shape)
        for h, trees in enumerate(self.halves):
            messages[half == h] = trees(table[half == h]) - trees.prior
        return messages


def inboxes(graph: Graph, messages: np.ndarray) -> np.ndarray:
    """For each node and class: the sum of its messages, the lowest and the highest."""
    messages = messages - messages.mean(axis=1, keepdims=True)
    table, is_linked = np.zeros((graph.n_nodes, 3 * graph.n_classes)), graph.degrees > 0
    starts = graph.adjacency.indptr[:-1][is_linked]
    table[is_linked] = np.hstack(
        [gather.reduceat(messages, starts) for gather in (np.add, np.minimum, np.maximum)]
    )
    return table


def _about_senders(graph: Graph, attributes: np.ndarray, heard: np.ndarray) -> np.ndarray:
    """Each sender's attributes and label, and the classes of its neighbours but the receiver."""
    receivers, senders = _ends(graph)
    labels = one_hot(graph.labels, graph.n_classes)

    def totals(nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Along each link, the sum of the values on the node's other links."""
        sums = [np.bincount(nodes, column, graph.n_nodes) for column in values.T]
        return np.column_stack(sums)[nodes] - values

    known = totals(senders, labels[receivers])
    columns = [
        attributes[senders],
        labels[senders],
        known,
        graph.degrees[senders] - row_sums(known),
    ]
    if heard.any():
        # Guess the unknown neighbours from all they heard, except from this sender.
        prior = np.log(labels.sum(axis=0) + 1)
        guesses = softmax(prior + totals(receivers, heard), axis=1) * ~graph.known[receivers, None]
        guessed = totals(senders, guesses).round(6)
        columns += [guessed, known + guessed]
    return np.column_stack(columns)


def _ends(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    return np.repeat(np.arange(graph.n_nodes), graph.degrees), graph.adjacency.indices
