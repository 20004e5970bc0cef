"""Attributes of any kind and scale, made fit for a linear model and for comparing two nodes."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from helpers.core.checks import Matrix
from helpers.core.features import blocks, dense, reciprocal, row_sizes, side_by_side, unit_rows

SAMPLE = 20_000  # nodes enough to measure the columns on
MAX_DEVIATIONS = 6  # an outlier is pulled in to this many standard deviations


class Preparation:
    """Measure one graph's columns, and then give three views of any attributes with those columns.

    Columns of small counts, or mostly of zeros, are words. The rest are numbers, which every view
    standardises and puts first.

    >>> attributes = np.array([[1000.0, 0], [3000.0, 1]])
    >>> Preparation(attributes).topics(attributes).tolist()
    [[-1.0, -0.5], [1.0, 0.5]]
    """

    def __init__(self, attributes: Matrix, seed: int = 0, n_topics: int = 128) -> None:
        rows = np.random.default_rng(seed).permutation(attributes.shape[0])[:SAMPLE]
        sample = attributes[np.sort(rows)].astype(float)
        if not len(rows):
            sample = np.zeros((1, attributes.shape[1]))
        size, uses = sample.shape[0], (sample != 0).sum(axis=0)
        typical = np.where(uses, np.sqrt((sample * sample).sum(axis=0) * reciprocal(uses)), 1)
        is_count = (dense(sample.min(axis=0)) == 0) & (typical == typical.clip(1, 3))
        self.is_word = is_count | (uses <= size / 2)

        numbers = dense(sample[:, ~self.is_word])
        self.mean = numbers.mean(axis=0)
        self.spread = (numbers - numbers[:1]).std(axis=0)  # exactly 0 for a constant
        self.unit = (typical.clip(1, 3) * reciprocal(typical))[self.is_word]
        self.rarity = 1 + np.log((1 + size) / (1 + uses[self.is_word]))
        self.length = np.sqrt(uses[self.is_word].sum() / size)  # in balance with the numbers

        self.directions = None
        if attributes.shape[1] > n_topics:
            weighted = self._weighted(sample)
            self.directions = randomized_svd(weighted, n_topics, n_iter=2, random_state=seed)[2].T
        self.centre = self._topics(sample).mean(axis=0)

    def scaled(self, attributes: Matrix) -> Matrix:
        """Every column, with a typical count of 1 to 3 for each word. Sparse stays sparse."""
        return by_blocks(self._scaled, attributes)

    def weighted(self, attributes: Matrix) -> Matrix:
        """Every column, with the words as TF-IDF: rare ones count more, and long texts no more."""
        return by_blocks(self._weighted, attributes)

    def topics(self, attributes: Matrix) -> np.ndarray:
        """A dense, centred table of at most `n_topics` columns.

        A narrow table is only scaled. A wider one gives way to the main directions of its
        weighted view (latent semantic analysis).
        """
        return by_blocks(lambda rows: self._topics(rows) - self.centre, attributes)

    def _topics(self, attributes: Matrix) -> np.ndarray:
        if self.directions is None:
            return self._scaled(dense(attributes))
        return self._weighted(attributes) @ self.directions

    def _scaled(self, attributes: Matrix) -> Matrix:
        return self._beside_numbers(attributes, self._words(attributes, self.unit))

    def _weighted(self, attributes: Matrix) -> Matrix:
        words = unit_rows(self._words(attributes, self.unit * self.rarity))
        return self._beside_numbers(attributes, self.length * words)

    def _words(self, attributes: Matrix, factors: np.ndarray) -> Matrix:
        words = attributes[:, self.is_word] * factors
        return words.tocsr() if sparse.issparse(words) else words

    def _beside_numbers(self, attributes: Matrix, words: Matrix) -> Matrix:
        numbers = (dense(attributes[:, ~self.is_word]) - self.mean) * reciprocal(self.spread)
        return side_by_side(numbers.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS), words).astype(np.float32)


def by_blocks(function: Callable[[Matrix], Matrix], matrix: Matrix) -> Matrix:
    """Apply a function to a few rows at a time, so that its temporary arrays stay small."""
    parts = [function(matrix[rows]) for rows in list(blocks(row_sizes(matrix))) or [slice(0)]]
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)
