"""The boosted trees that BoostedClassifier uses for nodes and for links alike."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from helpers.core.features import shares
from helpers.core.preparation import by_blocks
from helpers.labels.model import ClassModel

MAX_ROWS = 15_000  # examples enough for trees this small


class Trees:
    """Learn from the rows that have a label. Calling gives each row's log-probabilities."""

    def __init__(self, table: np.ndarray, labels: np.ndarray, n_classes: int, seed: int) -> None:
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(labels >= 0))[:MAX_ROWS]
        trees = HistGradientBoostingClassifier(
            learning_rate=0.2,
            max_iter=50,
            max_leaf_nodes=8,
            min_samples_leaf=int(np.clip(len(rows) // 20, 1, 20)),
            l2_regularization=5,
            max_bins=63,
            early_stopping=False,
        )
        self.prior = np.log(shares(np.bincount(labels[rows], minlength=n_classes)[None]) + 1e-4)
        self.model = ClassModel(trees, table[rows], labels[rows], n_classes, seed)

    def __call__(self, table: np.ndarray) -> np.ndarray:
        return np.log(by_blocks(self.model, table) + 1e-4)
