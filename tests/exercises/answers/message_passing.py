"""The exercises of the lesson on message passing, solved again one message at a time."""

from itertools import product

import numpy as np


def messages(step, weights):
    """Each receiver, sender, input column and output column."""
    return product(*map(range, [*step.shape, *weights.shape]))


def layer(step, values, weights):
    totals = np.zeros((len(step), weights.shape[1]))
    for i, j, a, b in messages(step, weights):
        totals[i, b] += step[i, j] * values[j, a] * weights[a, b]
    return [[max(total, 0) for total in row] for row in totals]


def numerical_gradient(loss, weights, nudge):
    def at(row, column, change):
        moved = weights.copy()
        moved[row, column] += change
        return loss(moved)

    rows, columns = map(range, weights.shape)
    return [[(at(a, b, nudge) - at(a, b, -nudge)) / nudge / 2 for b in columns] for a in rows]


def weight_gradient(step, values, weights, upstream):
    output, slopes = layer(step, values, weights), np.zeros(weights.shape)
    for i, j, a, b in messages(step, weights):
        if output[i][b]:
            slopes[a, b] += upstream[i, b] * step[i, j] * values[j, a]
    return slopes


def value_gradient(step, values, weights, upstream):
    output, slopes = layer(step, values, weights), np.zeros(values.shape)
    for i, j, a, b in messages(step, weights):
        if output[i][b]:
            slopes[j, a] += upstream[i, b] * step[i, j] * weights[a, b]
    return slopes
