"""Exercises for the lesson on message passing. Three are parts of the course's own network."""

from collections.abc import Callable

import numpy as np

from linklab import neural
from linklab.exercises.base import exercise
from linklab.lessons.message_passing import inputs

PAIR = np.array([[0.5, 0.5], [0, 1]]), np.array([[4.0], [-2]]), np.array([[1.0, -1]])
PATH = (
    np.array([[0.5, 0.5, 0], [0.25, 0.5, 0.25], [0, 0.5, 0.5]]),
    np.array([[2.0, 0], [0, 1], [-1, 3]]),
    np.array([[1.0, -1], [-1, 2]]),
)
GRADIENT_CASES = [
    (*PAIR, np.array([[1.0, 2], [3, 4]])),
    (*PATH, np.array([[1.0, -1], [2, 0], [-3, 1]])),
]

layer = exercise(
    cases=lambda: [PAIR, PATH],
    draw=inputs.layer,
    hints=[
        "Matrices are multiplied with `@`, in the order of the formula.",
        "The relu of an array is `np.maximum(array, 0)`.",
    ],
)(neural.layer)


@layer.mistake("The relu is missing: negative entries must become 0.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return step @ values @ weights


@layer.mistake("The relu comes last, after the messages have been added up.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return step @ np.maximum(values @ weights, 0)


@layer.mistake("`np.max` finds each column's largest entry. The relu is `np.maximum`.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.max(step @ values @ weights, 0)


@layer.mistake("No message is passed. Multiply by `step` as well.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.maximum(values @ weights, 0)


@exercise(
    cases=lambda: [
        (inputs.Cubed(), np.array([[1.0]]), 0.5),
        (inputs.Cubed(), np.array([[1.0, 0], [-1, 0.5]]), 0.125),
    ],
    draw=inputs.numerical_gradient,
    hints=[
        "`for place in np.ndindex(weights.shape)` visits every entry.",
        "Make an array of zeros with `nudge` at that place. Add it to `weights`, and subtract it.",
    ],
)
def numerical_gradient(loss: Callable, weights: np.ndarray, nudge: float) -> np.ndarray:
    slopes = np.zeros(weights.shape)
    for place in np.ndindex(weights.shape):
        change = np.zeros(weights.shape)
        change[place] = nudge
        slopes[place] = (loss(weights + change) - loss(weights - change)) / (2 * nudge)
    return slopes


@numerical_gradient.mistake("The two points are two nudges apart, so divide by `2 * nudge`.")
def _(loss: Callable, weights: np.ndarray, nudge: float) -> np.ndarray:
    return 2 * numerical_gradient.answer(loss, weights, nudge)


@numerical_gradient.mistake("`/ 2 * nudge` multiplies by the nudge. Write `/ (2 * nudge)`.")
def _(loss: Callable, weights: np.ndarray, nudge: float) -> np.ndarray:
    return nudge**2 * numerical_gradient.answer(loss, weights, nudge)


@numerical_gradient.mistake("That nudges upwards only. Go both ways, which is far more exact.")
def _(loss: Callable, weights: np.ndarray, nudge: float) -> np.ndarray:
    changes = nudge * np.eye(weights.size).reshape(-1, *weights.shape)
    rises = [loss(weights + change) - loss(weights) for change in changes]
    return np.reshape(rises, weights.shape) / nudge


weight_gradient = exercise(
    cases=lambda: GRADIENT_CASES,
    draw=inputs.gradient,
    hints=[
        "The gate is `step @ values @ weights > 0`. Multiply `upstream` by it, with `*`.",
        "The layer multiplied the weights by `step @ values`. Use the transpose of that.",
    ],
)(neural.weight_gradient)

value_gradient = exercise(
    cases=lambda: GRADIENT_CASES,
    draw=inputs.gradient,
    hints=[
        "Start from the same gated `upstream` as in the last exercise.",
        "The values had `step` on their left and `weights` on their right. Transpose each.",
    ],
)(neural.value_gradient)

NO_GATE = "The gate is missing. Where the relu gave 0, no slope gets through."
AT_ZERO = "Count a sum of exactly 0 as a closed gate: use `>`."
weight_gradient.mistake(NO_GATE)(neural.LINEAR.weight_gradient)
value_gradient.mistake(NO_GATE)(neural.LINEAR.value_gradient)


@weight_gradient.mistake(AT_ZERO)
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return (step @ values).T @ (up * (step @ values @ weights >= 0))


@weight_gradient.mistake("`step` needs a transpose too, since it is not symmetric.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return values.T @ step @ (up * (step @ values @ weights > 0))


@value_gradient.mistake(AT_ZERO)
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return step.T @ (up * (step @ values @ weights >= 0)) @ weights.T


@value_gradient.mistake("Blame travels against the messages, so it needs `step.T`.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return step @ (up * (step @ values @ weights > 0)) @ weights.T


@weight_gradient.mistake("That multiplies by the relu's output. The gate is only 1 or 0.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return (step @ values).T @ (up * neural.layer(step, values, weights))


@value_gradient.mistake("The gate opens where the relu's input is positive, not `upstream`.")
def _(step: np.ndarray, values: np.ndarray, weights: np.ndarray, up: np.ndarray) -> np.ndarray:
    return step.T @ np.maximum(up, 0) @ weights.T
