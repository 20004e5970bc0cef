"""Exercises for the lesson on iterative classification."""

from typing import Any

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.iterative_classification import explorers as iterative

Array = np.ndarray


def _path(n_nodes: int) -> Array:
    return np.eye(n_nodes, k=1) + np.eye(n_nodes, k=-1)


def _states() -> list[tuple[Any, ...]]:
    cases = [
        (_path(2), [0.5, -0.5], [1, -1], [], 1.0),
        (_path(4), [2, 0.3, -0.4, 0.1], [-1, 1, -1, 1], [0], 0.8),
        (1 - np.eye(4), [0.5, 0.6, -2, 0.2], [1, 1, -1, -1], [2, 3], 0.3),
        (_path(5), [-1.5, 0.2, 0.4, -0.9, 1], [-1, 1, 1, -1, 1], [], 0.35),
    ]
    return [
        (links, np.array(evidence), np.array(labels), np.isin(range(len(links)), known), trust)
        for links, evidence, labels, known, trust in cases
    ]


sweep_in_turn = exercise(
    cases=_states,
    hints=[
        "Copy `labels`, then loop over `np.flatnonzero(~known)`.",
        "`adjacency[node] @ labels` adds up the neighbours' labels. Read from the copy that you "
        "are changing, so that later nodes see the new labels.",
    ],
)(iterative.sweep_in_turn)

sweep_together = exercise(
    cases=_states,
    hints=[
        "`adjacency @ labels` adds up the neighbours' labels for every node at once.",
        "One `np.where` turns scores into 1 or -1, and another puts the known labels back.",
    ],
)(iterative.sweep_together)

sweep_in_turn.mistake("Every node saw the old labels. Each should see the changes made before it.")(
    iterative.sweep_together
)
sweep_together.mistake("Later nodes saw new labels. Here every node must see only the old ones.")(
    iterative.sweep_in_turn
)


def _add_shared_mistakes(sweep: Any) -> None:
    @sweep.mistake("A known label changed. Update only the nodes that are not `known`.")
    def _(adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float) -> Array:
        return sweep.answer(adjacency, evidence, labels, known & False, trust)

    @sweep.mistake("The neighbours count at full weight. Multiply their sum by `trust`.")
    def _(adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float) -> Array:
        return sweep.answer(adjacency, evidence, labels, known, 1)


_add_shared_mistakes(sweep_in_turn)
_add_shared_mistakes(sweep_together)


@exercise(
    cases=lambda: [
        (np.array([[4.0], [2], [5]]), _path(3), np.array([1, 0, 1]), 2),
        (np.eye(4)[:, :2], 1 - np.eye(4), np.array([0, 0, 2, 1]), 3),
        (np.array([[1.0], [3], [2]]), _path(3), np.array([0, 1, 0]), 3),
    ],
    hints=[
        "`np.eye(n_classes)[labels]` has a row for each node, with a 1 in its class's column.",
        "Multiply `adjacency` by that to count, and put the counts last with `np.hstack`.",
    ],
)
def relational_features(
    attributes: Array, adjacency: Array, labels: Array, n_classes: int
) -> Array:
    counts = adjacency @ np.eye(n_classes)[labels]
    return np.hstack([attributes, counts])


@relational_features.mistake("Those are the nodes' own labels: the answers. Count the neighbours'.")
def _(attributes: Array, adjacency: Array, labels: Array, n_classes: int) -> Array:
    return np.hstack([attributes, np.eye(n_classes)[labels]])


@relational_features.mistake("Those are the counts alone. Put the attributes in front of them.")
def _(attributes: Array, adjacency: Array, labels: Array, n_classes: int) -> Array:
    return adjacency @ np.eye(n_classes)[labels]


@relational_features.mistake("You added up class numbers. Each class needs a column of its own.")
def _(attributes: Array, adjacency: Array, labels: Array, n_classes: int) -> Array:
    return np.column_stack([attributes, adjacency @ labels])


@relational_features.mistake("A class that nobody is in still needs its column: use `n_classes`.")
def _(attributes: Array, adjacency: Array, labels: Array, n_classes: int) -> Array:
    return relational_features.answer(attributes, adjacency, labels, labels.max() + 1)


@exercise(
    cases=lambda: [
        (history,)
        for history in [
            [(1, -1), (1, 1), (1, 1)],
            [(1, -1), (-1, 1), (1, -1)],
            [(1, -1), (1, 1)],
            [(1, 1), (1, -1), (-1, -1), (-1, 1), (1, -1)],
        ]
    ],
    hints=[
        "The newest state is `history[-1]`. Tuples can be compared with `==` and found with `in`.",
        "Ask first whether it equals `history[-2]`, and then whether it is in `history[:-1]`.",
    ],
)
def stop_reason(history: list[tuple[int, ...]]) -> str:
    if history[-1] == history[-2]:
        return "converged"
    return "oscillating" if history[-1] in history[:-1] else "carry on"


@stop_reason.mistake("A state that repeats at once has converged. Test for that first.")
def _(history: list[tuple[int, ...]]) -> str:
    return stop_reason.answer(history).replace("converged", "oscillating")


@stop_reason.mistake("The newest state is always in `history`. Look in `history[:-1]`.")
def _(history: list[tuple[int, ...]]) -> str:
    return stop_reason.answer(history).replace("carry on", "oscillating")


@stop_reason.mistake("A cycle can be longer than two sweeps. Look through all the earlier states.")
def _(history: list[tuple[int, ...]]) -> str:
    return stop_reason.answer(history[-3:])
