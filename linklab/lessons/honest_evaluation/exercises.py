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


@auc.mistake("Each link plays just one non-link. It must play them all.")
def _(link_scores: Array, non_link_scores: Array) -> float:
    n = min(len(link_scores), len(non_link_scores))
    return np.mean(np.sign(link_scores[:n] - non_link_scores[:n]) + 1) / 2


def _sampling_cases() -> list[tuple[Any, ...]]:
    paths = [
        (np.eye(n, k=1) + np.eye(n, k=-1), size)
        for n, size in [(7, 15), (9, 26), (12, 50), (60, 800)]
    ]
    return [(adjacency, size, np.random.default_rng(0)) for adjacency, size in paths]


def _is_uneven(u: Array, v: Array, adjacency: Array) -> bool:
    """Whether some node, or the later half of the nodes, has too many pairs or too few."""

    def counts(first: Array, second: Array) -> Array:
        by_node = np.bincount([*first, *second], minlength=len(adjacency))
        return np.append(by_node, np.sum(first >= len(adjacency) // 2))

    free, n_drawn = np.nonzero(np.triu(adjacency == 0, k=1)), counts(u, v)
    # In an even draw, a count leaves this range once in a million tries.
    low, high = hypergeom.interval(1 - 1e-6, len(free[0]), counts(*free), len(u))
    return bool(np.any((n_drawn < low) | (n_drawn > high)))


def _faults(pairs: Any, adjacency: Array, size: int, rng: Any) -> dict[str, bool]:
    ordered = np.sort(pairs, axis=1)
    u, v = ordered.astype(int).T
    return {
        "holds integers": ordered.dtype.kind in "iu",
        "favours some nodes": size > 100 and _is_uneven(u, v, adjacency),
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


@sample_non_links.mistake("Some pairs are likelier than others. Give them all the same chance.")
def _(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    return rng.permutation(np.argwhere(np.triu(adjacency == 0, k=1))[:size])


@sample_non_links.mistake("Node numbers must be integers, to index with. Use `dtype=int`.")
def _(adjacency: Array, size: int, rng: np.random.Generator) -> Array:
    return sample_non_links.answer(adjacency, size, rng).astype(float)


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
        (np.array([[0, 1]]), np.array([[0, 1], [1, 0]])),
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
    seen = set(map(tuple, train_links))
    return sum(tuple(pair) in seen for pair in test_pairs)


_in_array = count_leaks.mistake(
    "`pair in array` is true if just one number matches. Compare whole pairs."
)
_in_array(lambda train, test: sum(pair in train for pair in test))
_in_array(lambda train, test: sum(pair in train or pair[::-1] in train for pair in test))


@count_leaks.mistake("A pair that the test lists twice leaks twice. Count its rows.")
def _(train_links: Array, test_pairs: Array) -> int:
    return len(set(map(frozenset, train_links)) & set(map(frozenset, test_pairs)))


@count_leaks.mistake("Count a test pair once, however often the training links list it.")
def _(train_links: Array, test_pairs: Array) -> int:
    return sum(count_leaks.answer([link], test_pairs) for link in train_links)
