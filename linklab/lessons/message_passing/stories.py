"""The generated graphs of the lesson on message passing."""

import networkx as nx
import numpy as np

from helpers.core.features import shares
from helpers.core.graph import Graph

WIDE, HIGH = 16, 10
GUESTS = [(1, 1), (3, 3), (2, 1), (4, 2)]  # of each colour, round hosts 0 to 3
N_HOSTS = 6
STANDINGS = ["fits in", "stands out"]


def town() -> tuple[Graph, np.ndarray]:
    """Houses on a grid of streets, in eight districts like a chessboard's; and their places."""
    x, y = np.divmod(np.arange(WIDE * HIGH), HIGH)
    links = np.argwhere(abs(x - x[:, None]) + abs(y - y[:, None]) == 1)
    graph = Graph.from_links(links, labels=(x // 4 + y // 5) % 2, class_names=["tea", "coffee"])
    return graph, np.column_stack([x, y])


def parties() -> tuple[Graph, np.ndarray]:
    """Four hosts amid their guests, one in a ring of six and one in a ring of three; and places."""
    centres = [complex(2.9 * (host // 2), -2.9 * (host % 2)) for host in range(N_HOSTS)]
    places, labels = centres.copy(), [0] * N_HOSTS
    friends = nx.empty_graph(N_HOSTS)
    for host, counts in enumerate(GUESTS):
        nx.add_star(friends, [host, *range(len(labels), len(labels) + sum(counts))])
        places += list(centres[host] + _circle(sum(counts)))
        labels += [0] * counts[0] + [1] * counts[1]
    for host, size in [(4, 6), (5, 3)]:
        nx.add_cycle(friends, [host, *range(len(labels), len(labels) + size - 1)])
        places[host], *others = centres[host] + _circle(size)
        places += others
        labels += [0] * (size - 1)
    graph = Graph.from_links(list(friends.edges), labels=labels, class_names=["tea", "coffee"])
    return graph, np.column_stack([np.real(places), np.imag(places)])


def _circle(size: int) -> np.ndarray:
    return 1j * np.exp(2j * np.pi * np.arange(size) / size)


def club(n_nodes: int = 600, n_tastes: int = 1, seed: int = 0) -> Graph:
    """People with random tastes and about four random friends each."""
    rng = np.random.default_rng(seed)
    links = [np.column_stack([np.arange(n_nodes), rng.permutation(n_nodes)]) for _ in range(2)]
    graph = Graph.from_links(np.vstack(links), n_nodes)
    return with_tastes(graph, rng.normal(size=(n_nodes, n_tastes)))


def with_tastes(graph: Graph, tastes: np.ndarray) -> Graph:
    """Somebody fits in if their tastes and their friends' mean have a positive dot product."""
    agreement = (tastes * (shares(graph.adjacency) @ tastes)).sum(axis=1)
    labels = 1 * (agreement <= 0)
    return Graph.from_links(graph.links, graph.n_nodes, tastes, labels, class_names=STANDINGS)
