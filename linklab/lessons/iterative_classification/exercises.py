"""Exercises for the lesson on iterative classification."""

from typing import Any

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.iterative_classification import inputs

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


@exercise(
    cases=_states,
    draw=inputs.sweep_in_turn,
    hints=[
        "Copy `labels`, then loop over `np.flatnonzero(~known)`.",
        "`adjacency[node] @ labels` adds up the neighbours' labels. Read from the copy that you "
        "are changing, so that later nodes see the new labels.",
    ],
)
def sweep_in_turn(
    adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float
) -> Array:
    labels = labels.copy()
    for node in np.flatnonzero(~known):
        score = evidence[node] + trust * adjacency[node] @ labels
        labels[node] = 1 if score > 0 else -1
    return labels


@exercise(
    cases=_states,
    draw=inputs.sweep_together,
    hints=[
        "`adjacency @ labels` adds up the neighbours' labels for every node at once.",
        "One `np.where` turns scores into 1 or -1, and another puts the known labels back.",
    ],
)
def sweep_together(
    adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float
) -> Array:
    scores = evidence + trust * adjacency @ labels
    return np.where(known, labels, np.where(scores > 0, 1, -1))


sweep_in_turn.mistake("Every node saw the old labels. Each should see the changes made before it.")(
    sweep_together.answer
)
sweep_together.mistake("Later nodes saw new labels. Here every node must see only the old ones.")(
    sweep_in_turn.answer
)


def _add_shared_mistakes(sweep: Any) -> None:
    @sweep.mistake("A known label changed. Update only the nodes that are not `known`.")
    def _(adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float) -> Array:
        return sweep.answer(adjacency, evidence, labels, known & False, trust)

    @sweep.mistake("The neighbours count at full weight. Multiply their sum by `trust`.")
    def _(adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float) -> Array:
        return sweep.answer(adjacency, evidence, labels, known, 1)

    @sweep.mistake("You averaged the neighbours' labels. The rule adds them up.")
    def _(adjacency: Array, *others: Any) -> Array:
        return sweep.answer(adjacency / np.maximum(adjacency.sum(axis=1), 1)[:, None], *others)

    @sweep.mistake("A score of exactly 0 must give -1. Only a score above 0 gives 1.")
    def _(adjacency: Array, evidence: Array, *others: Any) -> Array:
        return sweep.answer(adjacency, evidence + 1e-9, *others)

    @sweep.mistake("Your labels are 0 and 1, like False and True. Here they must be -1 and 1.")
    def _(adjacency: Array, evidence: Array, labels: Array, known: Array, trust: float) -> Array:
        return np.where(known, labels, sweep.answer(adjacency, evidence, labels, known, trust) > 0)


_add_shared_mistakes(sweep_in_turn)
_add_shared_mistakes(sweep_together)


@exercise(
    cases=lambda: [
        (np.array([[4.0], [2], [5]]), _path(3), np.array([1, 0, 1]), 2),
        (np.eye(4)[:, :2], 1 - np.eye(4), np.array([0, 0, 2, 1]), 3),
        (np.array([[1.0], [3], [2]]), _path(3), np.array([0, 1, 0]), 3),
    ],
    draw=inputs.relational_features,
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


@relational_features.mistake("The attributes come first, and then the counts.")
def _(attributes: Array, adjacency: Array, labels: Array, n_classes: int) -> Array:
    return np.hstack([adjacency @ np.eye(n_classes)[labels], attributes])


@exercise(
    cases=lambda: [
        (history,)
        for history in [
            [(1, -1), (1, 1), (1, 1)],
            [(1, -1), (-1, 1), (1, -1)],
            [(1, -1), (1, 1)],
            [(1, 1), (1, 1), (1, 1)],
            [(1, 1), (1, -1), (1, 1), (-1, -1)],
            [(1, 1), (1, -1), (-1, -1), (-1, 1), (1, -1)],
        ]
    ],
    draw=inputs.stop_reason,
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


@stop_reason.mistake("Only the newest labelling matters. Did that one come before?")
def _(history: list[tuple[int, ...]]) -> str:
    reason = stop_reason.answer(history)
    return reason.replace("carry on", "oscillating") if len(set(history)) < len(history) else reason
