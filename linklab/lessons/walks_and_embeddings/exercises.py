"""Exercises for the lesson on walks and embeddings."""

import numpy as np
from numpy.linalg import matrix_power

from linklab.exercises.base import exercise
from linklab.lessons.walks_and_embeddings import inputs

Array = np.ndarray
PATH = np.eye(3, k=1) + np.eye(3, k=-1)
KITE = np.array([[0.0, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]])


@exercise(
    cases=lambda: [(PATH,), (np.pad(KITE, (0, 1)),)],
    draw=inputs.walk_matrix,
    hints=[
        "Divide each row by its sum. `keepdims=True` keeps the sums as a column.",
        "First give each node without links a link to itself, with `np.diag(degrees == 0)`.",
    ],
)
def walk_matrix(adjacency: Array) -> Array:
    ways = adjacency + np.diag(adjacency.sum(axis=1) == 0)
    return ways / ways.sum(axis=1, keepdims=True)


@walk_matrix.mistake("Your columns add up to 1. It is each row, the node walked from, that must.")
def _(adjacency: Array) -> Array:
    return walk_matrix.answer(adjacency).T


@walk_matrix.mistake("A node without links gave 0 / 0. Its walker stays: put a 1 on the diagonal.")
def _(adjacency: Array) -> Array:
    return adjacency / adjacency.sum(axis=1, keepdims=True)


@walk_matrix.mistake("The walker on a node without links vanishes. Put a 1 on the diagonal there.")
def _(adjacency: Array) -> Array:
    return adjacency / np.maximum(adjacency.sum(axis=1, keepdims=True), 1)


@exercise(
    cases=lambda: [(walk_matrix.answer(PATH), 0.5), (walk_matrix.answer(KITE), 0.15)],
    draw=inputs.pagerank,
    hints=[
        "The series 1 + x + x² + … adds up to 1 / (1 - x). For a matrix, that is an inverse.",
        "`np.linalg.inv` inverts, and `np.eye(len(walk))` is I.",
    ],
)
def pagerank(walk: Array, restart: float) -> Array:
    return restart * np.linalg.inv(np.eye(len(walk)) - (1 - restart) * walk)


@pagerank.mistake("Each row must add up to 1. Multiply the inverse by `restart`.")
def _(walk: Array, restart: float) -> Array:
    return pagerank.answer(walk, restart) / restart


@pagerank.mistake("The walker goes on with chance `1 - restart`, and not `restart`.")
def _(walk: Array, restart: float) -> Array:
    return restart * np.linalg.inv(np.eye(len(walk)) - restart * walk)


@pagerank.mistake("Unlike Katz, this sum starts at t = 0, so take no I away from it.")
def _(walk: Array, restart: float) -> Array:
    return pagerank.answer(walk, restart) - restart * np.eye(len(walk))


@pagerank.mistake("`/` divides entry by entry. For a matrix, use `np.linalg.inv`.")
def _(walk: Array, restart: float) -> Array:
    return restart / (np.eye(len(walk)) - (1 - restart) * walk)


@exercise(
    cases=lambda: [(PATH, 1), (KITE, 2), (KITE, 3)],
    draw=inputs.deepwalk_matrix,
    hints=[
        "`np.linalg.matrix_power(walk, t)` is t steps. Average it for t from 1 to `length`.",
        "Divide column j by node j's share of the degrees. Then `np.maximum`, then `np.log`.",
    ],
)
def deepwalk_matrix(adjacency: Array, length: int) -> Array:
    degrees = adjacency.sum(axis=1)
    walk = adjacency / degrees[:, None]
    visits = sum(matrix_power(walk, t) for t in range(1, length + 1)) / length
    return np.log(np.maximum(visits / (degrees / degrees.sum()), 1))


def _ratios(adjacency: Array, steps: range) -> Array:
    visits = np.mean([matrix_power(walk_matrix.answer(adjacency), t) for t in steps], axis=0)
    return visits * adjacency.sum() / adjacency.sum(axis=1)


@deepwalk_matrix.mistake("You counted the walk of no steps. Here t runs from 1 to `length`.")
def _(adjacency: Array, length: int) -> Array:
    return np.log(np.maximum(_ratios(adjacency, range(length)), 1))


@deepwalk_matrix.mistake("That is the last step alone. Average all the steps from 1 to `length`.")
def _(adjacency: Array, length: int) -> Array:
    return np.log(np.maximum(_ratios(adjacency, range(length, length + 1)), 1))


@deepwalk_matrix.mistake("A ratio below 1 gives a negative log, or -inf. Raise it to 1 first.")
def _(adjacency: Array, length: int) -> Array:
    return np.log(_ratios(adjacency, range(1, length + 1)))


@deepwalk_matrix.mistake("`walk**t` works entry by entry. Use `np.linalg.matrix_power`.")
def _(adjacency: Array, length: int) -> Array:
    visits = np.mean([walk_matrix.answer(adjacency) ** (t + 1) for t in range(length)], axis=0)
    return np.log(np.maximum(visits * adjacency.sum() / adjacency.sum(axis=1), 1))


@deepwalk_matrix.mistake("You divided by the share of the start, i. Use that of the column, j.")
def _(adjacency: Array, length: int) -> Array:
    degrees, ratios = adjacency.sum(axis=1), _ratios(adjacency, range(1, length + 1))
    return np.log(np.maximum(ratios * degrees / degrees[:, None], 1))
