"""Exercises for the lesson on scoring links."""

import numpy as np

from helpers.core.graph import Graph
from linklab.exercises.base import exercise
from linklab.lessons.scoring_links import inputs

Array = np.ndarray


def _adjacencies() -> list[tuple[Array]]:
    graphs = [
        ([(0, 1), (1, 2), (2, 3), (3, 0)], 4),
        ([(0, 1), (0, 2), (0, 3), (2, 3), (3, 4)], 5),
        ([(0, 1), (1, 2)], 5),
    ]
    return [(Graph.from_links(*graph).adjacency.toarray(),) for graph in graphs]


def _off_diagonal(scores: Array, adjacency: Array) -> Array:
    """A node's score with itself means nothing, so any value will do there."""
    return np.where(np.eye(len(adjacency)), 0, scores)


@exercise(
    cases=_adjacencies,
    draw=inputs.common_neighbours,
    hints=[
        "`adjacency[u, k] * adjacency[k, v]` is 1 just when `k` is a neighbour of both.",
        "Adding that up over every `k` is what a matrix product does.",
    ],
    observe=_off_diagonal,
)
def common_neighbours(adjacency: Array) -> Array:
    return adjacency @ adjacency


@common_neighbours.mistake("`*` and `**` work entry by entry. The matrix product is `@`.")
def _(adjacency: Array) -> Array:
    return adjacency * adjacency


@common_neighbours.mistake("That says whether a pair shares a neighbour. Say how many it shares.")
def _(adjacency: Array) -> Array:
    return adjacency @ adjacency > 0


@exercise(
    cases=_adjacencies,
    draw=inputs.adamic_adar,
    hints=[
        "Make a weight for each node. `np.maximum(degrees, 2)` keeps the logarithm above zero.",
        "Put the weights between the two factors: `adjacency @ np.diag(weights) @ adjacency`.",
    ],
    observe=_off_diagonal,
)
def adamic_adar(adjacency: Array) -> Array:
    weights = 1 / np.log(np.maximum(adjacency.sum(axis=1), 2))
    return adjacency @ np.diag(weights) @ adjacency


@adamic_adar.mistake("A node with one link gave 1 / log(1). Use `np.maximum(degrees, 2)`.")
def _(adjacency: Array) -> Array:
    return adjacency @ np.diag(1 / np.log(adjacency.sum(axis=1))) @ adjacency


@adamic_adar.mistake("You weighted by an end of the pair. Weight the neighbour in the middle.")
def _(adjacency: Array) -> Array:
    return adjacency @ adjacency / np.log(np.maximum(adjacency.sum(axis=1), 2))


@adamic_adar.mistake("That is resource allocation, 1 / degree. Adamic–Adar takes the logarithm.")
def _(adjacency: Array) -> Array:
    return adjacency / np.maximum(adjacency.sum(axis=1), 1) @ adjacency


@exercise(
    cases=_adjacencies,
    draw=inputs.jaccard,
    hints=[
        "`degrees[:, None] + degrees` adds the two degrees of every pair.",
        "That sum counts each common neighbour twice. Subtract them once to get the union.",
    ],
    observe=_off_diagonal,
)
def jaccard(adjacency: Array) -> Array:
    shared, degrees = adjacency @ adjacency, adjacency.sum(axis=1)
    either = degrees[:, None] + degrees - shared
    return shared / np.maximum(either, 1)


@jaccard.mistake("The sum of the degrees counts each common neighbour twice. Subtract them once.")
def _(adjacency: Array) -> Array:
    degrees = adjacency.sum(axis=1)
    return adjacency @ adjacency / np.maximum(degrees[:, None] + degrees, 1)


@jaccard.mistake("Two nodes without neighbours gave 0 / 0. Their score should be 0.")
def _(adjacency: Array) -> Array:
    shared, degrees = adjacency @ adjacency, adjacency.sum(axis=1)
    return shared / (degrees[:, None] + degrees - shared)


@exercise(
    cases=lambda: [
        (np.array([[3.0, 4], [4, 3], [0, 2]]), np.array([0, 0, 1]), np.array([[0, 1], [0, 2]])),
        (np.triu(np.ones((4, 4))), np.array([2, 1, 2, 0]), np.array([[0, 2], [1, 3], [2, 3]])),
    ],
    draw=inputs.pair_features,
    hints=[
        "Divide each row by its length, `np.linalg.norm(attributes, axis=1, keepdims=True)`.",
        "With `u, v = pairs.T`, the cosines are `(unit[u] * unit[v]).sum(axis=1)`.",
    ],
)
def pair_features(attributes: Array, labels: Array, pairs: Array) -> Array:
    u, v = pairs.T
    unit = attributes / np.linalg.norm(attributes, axis=1, keepdims=True)
    cosine = (unit[u] * unit[v]).sum(axis=1)
    return np.column_stack([cosine, np.where(labels[u] == labels[v], 1, -1)])


@pair_features.mistake("Labels that differ should give -1, as in the paper, and not 0.")
def _(attributes: Array, labels: Array, pairs: Array) -> Array:
    return np.maximum(pair_features.answer(attributes, labels, pairs), 0)


@pair_features.mistake("That is a dot product. For a cosine, scale each row to length 1 first.")
def _(attributes: Array, labels: Array, pairs: Array) -> Array:
    same = pair_features.answer(attributes, labels, pairs)[:, 1]
    return np.column_stack([attributes[pairs].prod(axis=1).sum(axis=1), same])


@exercise(
    cases=lambda: [
        (np.array(is_link, bool), np.array(called, bool))
        for is_link, called in [
            ([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]),
            ([1, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0]),
            ([1, 1, 0, 0], [0, 0, 0, 0]),
        ]
    ],
    draw=inputs.precision_recall,
    hints=[
        "Both have the same top line: `np.sum(is_link & called)`, the links that were found.",
        "Precision divides by the pairs called, and recall by the real links.",
    ],
)
def precision_recall(is_link: Array, called: Array) -> tuple[float, float]:
    found = np.sum(is_link & called)
    return found / max(called.sum(), 1), found / is_link.sum()


@precision_recall.mistake("They are swapped. Precision divides by the pairs that were called.")
def _(is_link: Array, called: Array) -> tuple[float, float]:
    return precision_recall.answer(is_link, called)[::-1]


@precision_recall.mistake("When nothing is called, precision is 0 / 0. Return 0 for it.")
def _(is_link: Array, called: Array) -> tuple[float, float]:
    return np.sum(is_link & called) / called.sum(), np.sum(is_link & called) / is_link.sum()
