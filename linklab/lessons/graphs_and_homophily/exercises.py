"""Exercises for the lesson on graphs and homophily."""

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.graphs_and_homophily import inputs


def _labelled_graphs() -> list[tuple[np.ndarray, np.ndarray]]:
    graphs = [
        ([[0, 1], [0, 2], [0, 3], [2, 3]], [0, 0, 1, 0]),
        ([[0, 1], [1, 2], [2, 3], [3, 4], [1, 4]], [0, 1, 1, 2, 2, 0]),
        ([[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5]], [0, 0, 0, 1, 1, 1]),
        ([[0, 1], [0, 2]], [1, 0, 0]),
    ]
    return [(np.array(links), np.array(labels)) for links, labels in graphs]


@exercise(
    cases=lambda: [(links, len(labels)) for links, labels in _labelled_graphs()],
    draw=inputs.adjacency_matrix,
    hints=[
        "Start from `np.zeros((n_nodes, n_nodes))`, and put a 1 in it for each link.",
        "`links[:, 0]` and `links[:, 1]` can index rows and columns at once. Do it both ways.",
    ],
)
def adjacency_matrix(links: np.ndarray, n_nodes: int) -> np.ndarray:
    matrix = np.zeros((n_nodes, n_nodes))
    matrix[links[:, 0], links[:, 1]] = 1
    matrix[links[:, 1], links[:, 0]] = 1
    return matrix


@adjacency_matrix.mistake("Each link appears only once. If i is linked to j, so is j to i.")
def _(links: np.ndarray, n_nodes: int) -> np.ndarray:
    matrix = np.zeros((n_nodes, n_nodes))
    matrix[links[:, 0], links[:, 1]] = 1
    return matrix


@adjacency_matrix.mistake("A node without links has gone missing. Take the size from `n_nodes`.")
def _(links: np.ndarray, n_nodes: int) -> np.ndarray:
    return adjacency_matrix.answer(links, links.max() + 1)


@adjacency_matrix.mistake("`matrix[links]` picks whole rows. Give rows and columns apart.")
def _(links: np.ndarray, n_nodes: int) -> np.ndarray:
    matrix = np.zeros((n_nodes, n_nodes))
    matrix[links] = 1
    return matrix


@exercise(
    cases=_labelled_graphs,
    draw=inputs.same_class_share,
    hints=[
        "`labels[links[:, 0]]` is the label at the first end of every link.",
        "The mean of an array of `True` and `False` is the share that are `True`.",
    ],
)
def same_class_share(links: np.ndarray, labels: np.ndarray) -> float:
    is_same = labels[links[:, 0]] == labels[links[:, 1]]
    return is_same.mean()


@same_class_share.mistake("That is a count. Divide it by the number of links.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return same_class_share.answer(links, labels) * len(links)


@same_class_share.mistake("You divided by the number of nodes. It is a share of the links.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return same_class_share.answer(links, labels) * len(links) / len(labels)


@same_class_share.mistake("That is the share of links whose ends differ. Count those that agree.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return 1 - same_class_share.answer(links, labels)


@same_class_share.mistake("You compared the nodes' numbers. Look up their labels first.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return np.mean(links[:, 0] == links[:, 1])


@exercise(
    cases=_labelled_graphs,
    draw=inputs.chance_share,
    hints=[
        "`labels[links].ravel()` lists the label at every link end: twice as many as the links.",
        "`np.bincount` counts each class. Turn the counts into shares, square them and add up.",
    ],
)
def chance_share(links: np.ndarray, labels: np.ndarray) -> float:
    ends = labels[links].ravel()
    shares = np.bincount(ends) / len(ends)
    return np.sum(shares**2)


@chance_share.mistake("You used each class's share of the nodes. Use its share of the link ends.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return np.sum((np.bincount(labels) / len(labels)) ** 2)


@chance_share.mistake("Each link has two ends, so divide the counts by twice the number of links.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return 4 * chance_share.answer(links, labels)


@chance_share.mistake("The shares always add up to 1. Both ends must match, so square each share.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return 1.0


@chance_share.mistake("One over the number of classes is right only if they have equal shares.")
def _(links: np.ndarray, labels: np.ndarray) -> float:
    return 1 / len(set(labels))


@exercise(
    cases=lambda: [
        (0.7, np.array([0.4, 0.5, 0.8, 0.6])),
        (0.5, np.array([0.5, 0.5, 0.25, 0.75, 0.0])),
        (0.9, np.linspace(0.3, 0.6, 19)),
    ],
    draw=inputs.p_value,
    hints=[
        "Count the shuffles whose homophily is at least the real one.",
        "The real labelling is one more of the arrangements: add 1 above and below the line.",
    ],
)
def p_value(real: float, shuffled: np.ndarray) -> float:
    return (1 + np.sum(shuffled >= real)) / (1 + len(shuffled))


@p_value.mistake("Count the real labelling as one of the arrangements, so that p is never 0.")
def _(real: float, shuffled: np.ndarray) -> float:
    return (shuffled >= real).mean()


@p_value.mistake("A shuffle that ties with the real value counts too: use `>=`.")
def _(real: float, shuffled: np.ndarray) -> float:
    return (1 + np.sum(shuffled > real)) / (1 + len(shuffled))


@p_value.mistake("That is the other tail. Count the shuffles at or above the real value.")
def _(real: float, shuffled: np.ndarray) -> float:
    return p_value.answer(-real, -shuffled)
