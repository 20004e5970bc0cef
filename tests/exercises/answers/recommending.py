"""The exercises of the lesson on recommending, solved again with plain loops or scikit-learn."""

from itertools import product

import numpy as np
from sklearn.linear_model import ridge_regression


def path_weights(X):
    weights = np.zeros((X.shape[1], X.shape[1]))
    for viewer in X:
        for i, j in product(np.flatnonzero(viewer), repeat=2):
            weights[i, j] += (viewer.sum() * X[:, i].sum()) ** -0.5
    return weights


def ease_weights(X, lam):
    """A ridge regression for each film, on all the others."""
    films = range(X.shape[1])
    columns = [np.insert(ridge_regression(np.delete(X, j, 1), X[:, j], lam), j, 0) for j in films]
    return np.transpose(columns)


def mean_recall(scores, seen, held_out, k):
    recalls = []
    for row, old, wanted in zip(scores, seen, held_out, strict=True):
        ranked = sorted((j for j in range(len(row)) if not old[j]), key=row.item, reverse=True)
        recalls += [sum(wanted[ranked[:k]]) / sum(wanted)] if any(wanted) else []
    return sum(recalls) / len(recalls)
