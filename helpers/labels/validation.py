"""How a classifier holds out known labels, and chooses among its own settings."""

from typing import TypeVar

import numpy as np

from helpers.core.features import one_hot
from helpers.core.graph import likeliest
from helpers.core.splits import deal_folds

Option = TypeVar("Option")
N_FOLDS = 5
ENOUGH = 1_500  # held-out nodes: more would hardly change a choice


def label_folds(labels: np.ndarray, seed: int, enough: float = ENOUGH) -> list[np.ndarray]:
    """Known nodes to hold out, a fifth of each class at a time, but never a class's last."""
    nodes = np.flatnonzero(labels >= 0)
    nodes = nodes[np.bincount(labels[nodes])[labels[nodes]] > 1]
    # With two labels a class, two folds keep the classes in balance where five would not.
    n_folds = min(N_FOLDS, np.bincount(labels[nodes]).max(initial=0))
    n_folds = max(n_folds, int(len(nodes) / (2 * enough)))
    return deal_folds(nodes, n_folds, classes=labels[nodes], enough=enough, seed=seed)


def losses(probabilities: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """1 for a wrong label, plus the squared error of the probabilities, which is less noisy."""
    errors = probabilities - one_hot(labels, probabilities.shape[1])
    return (likeliest(probabilities) != labels) + (errors**2).sum(axis=1)


def simplest_good(losses_by_option: dict[Option, np.ndarray]) -> Option:
    """Go through the options, simplest first, and move to any that wins by a standard error."""
    best, *others = losses_by_option
    for option in others:
        gains = losses_by_option[best] - losses_by_option[option]
        if len(gains) > 1 and gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-9:
            best = option
    return best
