"""Exercises for the lesson that goes beyond the papers."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.beyond_the_papers import inputs

PATH = np.array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])
KITE = np.array([[0.0, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]])


@exercise(
    cases=lambda: [(PATH,), (KITE,)],
    draw=inputs.step_matrix,
    hints=[
        "The degrees are the sums of the rows.",
        "`np.outer(degrees, degrees)` holds the product of the two degrees for every pair.",
    ],
)
def step_matrix(adjacency: np.ndarray) -> np.ndarray:
    degrees = adjacency.sum(axis=1)
    return adjacency / np.sqrt(np.outer(degrees, degrees))


@step_matrix.mistake("That divides by one end's degree only. Use both ends, under a square root.")
def _(adjacency: np.ndarray) -> np.ndarray:
    return adjacency / adjacency.sum(axis=1, keepdims=True)


@step_matrix.mistake("The square root is missing, so values would fade with every step.")
def _(adjacency: np.ndarray) -> np.ndarray:
    return adjacency / np.outer(adjacency.sum(axis=1), adjacency.sum(axis=1))


@step_matrix.mistake("`degrees * degrees` pairs each node with itself. Use `np.outer`.")
def _(adjacency: np.ndarray) -> np.ndarray:
    return adjacency / adjacency.sum(axis=1)


def _terms(step: np.ndarray, values: np.ndarray, s: float) -> list[np.ndarray]:
    return [s**k * np.linalg.matrix_power(step, k) @ values for k in range(11)]


@exercise(
    cases=lambda: [
        (step_matrix.answer(PATH), np.array([1.0, 0, 0]), 0.5),
        (step_matrix.answer(KITE), np.array([1.0, -2, 0, 3]), 0.9),
        (step_matrix.answer(KITE), np.array([1.0, -2, 0, 3]), -0.7),
    ],
    draw=inputs.smooth,
    hints=[
        "Loop over k from 0 to 10. Add `s**k * values` to a total, then take a step.",
        "A step is `values = step @ values`. Add up `abs(s)**k` too, and divide by that.",
    ],
)
def smooth(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    total = np.zeros(values.shape)
    for k in range(11):
        total += s**k * values
        values = step @ values
    return total / sum(abs(s) ** k for k in range(11))


@smooth.mistake("That is the weighted sum. Divide it by the total size of the weights.")
def _(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    return np.sum(_terms(step, values, s), axis=0)


@smooth.mistake("Negative weights cancel in your divisor. Add up `abs(s)**k` there.")
def _(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    return np.sum(_terms(step, values, s), axis=0) / np.sum(s ** np.arange(11))


@smooth.mistake("One step is missing: k runs from 0 to 10 inclusive, which is `range(11)`.")
def _(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    return np.sum(_terms(step, values, s)[:10], axis=0) / np.sum(abs(s) ** np.arange(10))


@smooth.mistake("`step**k` works entry by entry. Take k steps with `@`, one at a time.")
def _(step: np.ndarray, values: np.ndarray, s: float) -> np.ndarray:
    return sum((s * step) ** k for k in range(11)) @ values / np.sum(abs(s) ** np.arange(11))


def _f1(cut: float, scores: np.ndarray, is_link: np.ndarray) -> float:
    is_called = scores >= cut
    return 2 * is_link[is_called].sum() / (is_called.sum() + is_link.sum())


@exercise(
    also_right=lambda cut, *data: _f1(cut, *data) > max(_f1(c, *data) for c in data[0]) - 1e-9,
    cases=lambda: [
        (np.array([0.4, 0.3, 0.2, 0.1]), np.array([1, 1, 0, 0], bool)),
        (np.array([0.1, 0.45, 0.3, 0.05, 0.4, 0.2, 0.02]), np.array([0, 1, 0, 0, 0, 1, 0], bool)),
        (np.arange(9, 0, -1) / 10, np.array([1, 0, 1, 1, 0, 0, 0, 0, 1], bool)),
    ],
    draw=inputs.best_cut,
    hints=[
        "Sort best first, with `np.argsort(-scores)`. Then `np.cumsum` counts the links found.",
        "After k pairs, F1 is 2 * found / (k + all links). Return the score at the best k.",
    ],
)
def best_cut(scores: np.ndarray, is_link: np.ndarray) -> float:
    order = np.argsort(-scores)
    found, called = np.cumsum(is_link[order]), np.arange(1, len(scores) + 1)
    return scores[order][np.argmax(2 * found / (called + is_link.sum()))]


@best_cut.mistake("That is the best F1 itself. Return the score at which it is reached.")
def _(scores: np.ndarray, is_link: np.ndarray) -> float:
    return _f1(best_cut.answer(scores, is_link), scores, is_link)


@best_cut.mistake("That cut catches every link, whatever the false alarms. F1 counts both.")
def _(scores: np.ndarray, is_link: np.ndarray) -> float:
    return scores[is_link].min()


def _most_accurate(order: Callable, scores: np.ndarray, is_link: np.ndarray) -> float:
    return max(order(scores), key=lambda cut: np.mean((scores >= cut) == is_link))


for _order in (list, sorted, partial(sorted, reverse=True)):  # each breaks a tie its own way
    best_cut.mistake("That cut has the best accuracy, which the many non-links decide. Use F1.")(
        partial(_most_accurate, _order)
    )
