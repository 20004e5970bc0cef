"""Exercises for the lesson on links in time."""

from functools import partial

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.links_in_time import inputs

Array = np.ndarray


@exercise(
    cases=lambda: [(np.array([3, 1, 2]), 2), (np.array([1, 2, 2, 5]), 2)],
    draw=inputs.past_rows,
    hints=[
        "Sort the times, and read off that of the last row that you must keep.",
        "Compare every time with that one. Counting starts at 0, so it is at `n_rows - 1`.",
    ],
)
def past_rows(times: Array, n_rows: int) -> Array:
    last = np.sort(times)[n_rows - 1]
    return times <= last


def _first_rows(times: Array, n_rows: int, *, stable: bool) -> Array:
    return np.argsort(np.argsort(times, kind="stable" if stable else None)) < n_rows


for _stable in (True, False):
    past_rows.mistake("That cuts through an instant. Rows at the same time must stay together.")(
        partial(_first_rows, stable=_stable)
    )


@past_rows.mistake("The rows are not always in order of time. Sort the times first.")
def _(times: Array, n_rows: int) -> Array:
    return times <= times[n_rows - 1]


@past_rows.mistake("You left out the last instant, so there are too few rows. Use `<=`.")
def _(times: Array, n_rows: int) -> Array:
    return times < np.sort(times)[n_rows - 1]


@past_rows.mistake("Those are row numbers. A mask has a True or a False for every row.")
def _(times: Array, n_rows: int) -> Array:
    return np.flatnonzero(past_rows.answer(times, n_rows))


@exercise(
    cases=lambda: [(np.array([[0, 1], [1, 2]]), np.array([[1, 0], [0, 1], [0, 2]]))],
    draw=inputs.repeat_share,
    hints=[
        "`frozenset(pair)` is the same whichever end comes first, and a set holds it once.",
        "Make a set for the past and one for the future. `&` gives what is in both.",
    ],
)
def repeat_share(past: Array, future: Array) -> float:
    before = {frozenset(pair) for pair in past}
    after = {frozenset(pair) for pair in future}
    return len(before & after) / len(after)


@repeat_share.mistake("That is a share of the future's rows. Count each pair once.")
def _(past: Array, future: Array) -> float:
    return float(np.mean([repeat_share.answer(past, [pair]) for pair in future]))


@repeat_share.mistake("That is the share of the past's pairs that return. Divide by the future's.")
def _(past: Array, future: Array) -> float:
    return repeat_share.answer(future, past)


@repeat_share.mistake("Here (1, 0) and (0, 1) are one pair. Use `frozenset`, not `tuple`.")
def _(past: Array, future: Array) -> float:
    before, after = set(map(tuple, past)), set(map(tuple, future))
    return len(before & after) / len(after)


@exercise(
    cases=lambda: [
        (np.array([[0, 1]]), np.array([2.0]), 2, 2),
        (np.array([[0, 1], [1, 0], [0, 1], [1, 2]]), np.array([0.0, 1, 2, 3]), 1, 4),
    ],
    draw=inputs.decayed_counts,
    hints=[
        "A row's worth is `0.5 ** (age / half_life)`. Add it to its pair's cell.",
        "`counts[u, v] += worth` adds only once for a repeated pair. Loop, or use `np.add.at`.",
        "Finish with `counts + counts.T`, since a row counts for both directions.",
    ],
)
def decayed_counts(pairs: Array, ages: Array, half_life: float, n_nodes: int) -> Array:
    counts = np.zeros((n_nodes, n_nodes))
    np.add.at(counts, (pairs[:, 0], pairs[:, 1]), 0.5 ** (ages / half_life))
    return counts + counts.T


@decayed_counts.mistake(
    "A pair's rows must add up, but `+=` on an index array keeps only the last."
)
def _(pairs: Array, ages: Array, half_life: float, n_nodes: int) -> Array:
    counts = np.zeros((n_nodes, n_nodes))
    counts[pairs[:, 0], pairs[:, 1]] += 0.5 ** (ages / half_life)
    return counts + counts.T


@decayed_counts.mistake("After one half-life a row is worth 1/2, not 1/e. The base is 0.5.")
def _(pairs: Array, ages: Array, half_life: float, n_nodes: int) -> Array:
    return decayed_counts.answer(pairs, ages, half_life * np.log(2), n_nodes)


@decayed_counts.mistake("Your matrix is not symmetric. Count each row at [u, v] and at [v, u].")
def _(pairs: Array, ages: Array, half_life: float, n_nodes: int) -> Array:
    counts = np.zeros((n_nodes, n_nodes))
    np.add.at(counts, (pairs[:, 0], pairs[:, 1]), 0.5 ** (ages / half_life))
    return counts


STAR = np.array([[0.0, 1, 1, 9], [1, 0, 0, 0], [1, 0, 0, 0], [9, 0, 0, 0]])


@exercise(
    cases=lambda: [(STAR, np.array([-1, 0, 0, 1]), 2, power) for power in (1, 0.5, 0)],
    draw=inputs.weighted_votes,
    hints=[
        "`labels[:, None] == np.arange(n_classes)` has a row for each node, all False if hidden.",
        "`0 ** 0` is 1, so keep the non-links at 0 with `np.where`. Then take a matrix product.",
    ],
)
def weighted_votes(weights: Array, labels: Array, n_classes: int, power: float) -> Array:
    voice = np.where(weights > 0, weights**power, 0)
    return voice @ (labels[:, None] == np.arange(n_classes))


@weighted_votes.mistake("At a power of 0 strangers vote too, since `0 ** 0` is 1. Keep them at 0.")
def _(weights: Array, labels: Array, n_classes: int, power: float) -> Array:
    return weights**power @ (labels[:, None] == np.arange(n_classes))


@weighted_votes.mistake("Hidden nodes vote for the last class, which is what the index -1 means.")
def _(weights: Array, labels: Array, n_classes: int, power: float) -> Array:
    return weighted_votes.answer(weights, labels % n_classes, n_classes, power)


@weighted_votes.mistake("Raise each weight to the power before you add them up.")
def _(weights: Array, labels: Array, n_classes: int, power: float) -> Array:
    return weighted_votes.answer(weights, labels, n_classes, 1) ** power
