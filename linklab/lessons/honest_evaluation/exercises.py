"""Exercises for the lesson on honest evaluation."""

from typing import Any

import numpy as np
from scipy.stats import hypergeom

from linklab.exercises.base import exercise
from linklab.lessons.honest_evaluation import inputs

Array = np.ndarray


@exercise(
    cases=lambda: [
        (np.array([3, 1]), np.array([2, 0])),
        (np.array([2, 1, 0]), np.array([1, 0, 0])),
        (np.array([0.9, 0.2]), np.array([0.1, 0.5, 0.2, 0.95, 0.3])),
    ],
    draw=inputs.auc,
    hints=[
        "`link_scores[:, None] > non_link_scores` holds the result of every contest.",
        "Take its mean, and add half the mean of the same table made with `==`.",
    ],
)
def auc(link_scores: Array, non_link_scores: Array) -> float:
    wins = link_scores[:, None] > non_link_scores
    ties = link_scores[:, None] == non_link_scores
    return wins.mean() + ties.mean() / 2


@auc.mistake("You counted a tie as a loss. It is worth half a win.")
def _(link_scores: Array, non_link_scores: Array) -> float:
    return (link_scores[:, None] > non_link_scores).mean()


@auc.mistake("You counted a tie as a win, so a model that scores every pair 0 would be perfect.")
def _(link_scores: Array, non_link_scores: Array) -> float:
    return (link_scores[:, None] >= non_link_scores).mean()


@auc.mistake("That is the share of contests that the non-link wins. Turn the comparison round.")
def _(link_scores: Array, non_link_scores: Array) -> float:
    return auc.answer(non_link_scores, link_scores)


def _sampling_cases() -> list[tuple[Any, ...]]:
    paths = [
        (np.eye(n, k=1) + np.eye(n, k=-1), size)
        for n, size in [(7, 15), (9, 26), (12, 50), (60, 800)]
    ]
    return [(adjacency, size, np.random.default_rng(0)) for adjacency, size in paths]


def _faults(pairs: Any, adjacency: Array, size: int, rng: Any) -> dict[str, bool]:
    u, v = np.sort(pairs, axis=1).T
    free = np.triu(adjacency == 0, k=1)
    # In an even draw, a node's count leaves this range once in a million tries.
    n_free, n_own = free.sum(), (free | free.T).sum(axis=1)
    low, high = hypergeom.interval(1 - 1e-6, n_free, np.maximum(n_own, 1), size)
    n_drawn = np.bincount([*u, *v], minlength=len(free))
    return {
        "favours some nodes": bool(size > 100 and ((n_drawn < low) | (n_drawn > high)).any()),
        "holds a link": bool(adjacency[u, v].any()),
        "holds a self-loop": bool((u == v).any()),
        "holds a repeat": len(set(zip(u, v, strict=True))) < len(u),
    }


@exercise(
    cases=_sampling_cases,
    draw=inputs.sample_non_links,
    hints=[
        "`np.triu(adjacency == 0, k=1)` is true once for each unlinked pair of different nodes.",
        "List them with `np.argwhere`, and draw rows with `rng.choice(..., replace=False)`.",
    ],
    observe=_faults,
)
def sample_non_links(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    candidates = np.argwhere(np.triu(adjacency == 0, k=1))
    return rng.choice(candidates, size, replace=False)


@sample_non_links.mistake("A pair came twice. Draw without replacement; (u, v) is also (v, u).")
def _(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    return rng.choice(np.argwhere(np.triu(adjacency == 0, k=1)), size)


@sample_non_links.mistake("You paired a node with itself. Leave out the diagonal.")
def _(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    return rng.choice(np.argwhere(np.triu(adjacency == 0)), size, replace=False)


@sample_non_links.mistake("Some of your non-links are links. Draw only where `adjacency` is 0.")
def _(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    return sample_non_links.answer(0 * adjacency, size, rng)


@exercise(
    cases=lambda: [(0.9, 0.1, 100, 100), (0.9, 0.1, 100, 100_000), (0.5, 0.002, 40, 5_000)],
    draw=inputs.expected_precision,
    hints=[
        "Turn each rate into a count: links found, and false alarms.",
        "Precision is the links found, over everything that was called a link.",
    ],
)
def expected_precision(recall: float, alarm_rate: float, n_links: int, n_non_links: int) -> float:
    found, false_alarms = recall * n_links, alarm_rate * n_non_links
    return found / (found + false_alarms)


@expected_precision.mistake("That holds only for a balanced test. Multiply each rate by its count.")
def _(recall: float, alarm_rate: float, n_links: int, n_non_links: int) -> float:
    return recall / (recall + alarm_rate)


@expected_precision.mistake("Divide by all the pairs called: the false alarms and the links found.")
def _(recall: float, alarm_rate: float, n_links: int, n_non_links: int) -> float:
    return recall * n_links / (alarm_rate * n_non_links)


@exercise(
    cases=lambda: [
        (np.array([[0, 1], [1, 2]]), np.array([[1, 2], [0, 2]])),
        (np.array([[0, 1], [3, 2], [2, 4]]), np.array([[1, 0], [2, 3], [2, 4], [0, 4]])),
        (np.array([[0, 1], [2, 3]]), np.array([[0, 3], [1, 2]])),
    ],
    draw=inputs.count_leaks,
    hints=[
        "A link has no direction. `frozenset(pair)` is the same whichever end comes first.",
        "Put the training links in a set, and count the test pairs that are in it.",
    ],
)
def count_leaks(train_links: Array, test_pairs: Array) -> int:
    seen = {frozenset(link) for link in train_links}
    return sum(frozenset(pair) in seen for pair in test_pairs)


@count_leaks.mistake("You missed the links that are written the other way round: (1, 0) is (0, 1).")
def _(train_links: Array, test_pairs: Array) -> int:
    return len(set(map(tuple, train_links)) & set(map(tuple, test_pairs)))


@count_leaks.mistake("`pair in array` is true if just one number matches. Compare whole pairs.")
def _(train_links: Array, test_pairs: Array) -> int:
    return sum(pair in train_links for pair in test_pairs)
