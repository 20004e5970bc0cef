"""Smoothing values over a graph."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from helpers.core.features import normalised, row_sums
from helpers.core.progress import progress

FAR = 0.9  # a smoothing under which all ten steps count
LARGE = 1_000_000  # links, beyond which five steps must do


def step_matrix(links: sparse.csr_array) -> sparse.csr_array:
    """The links, each divided by the root of its ends' degrees. A lone node links to itself."""
    loops = sparse.diags_array(1.0 * (row_sums(links) == 0), format="csr")
    return normalised(links + loops).astype(np.float32)


def smooth(step: sparse.csr_array, values: np.ndarray, s: float) -> np.ndarray:
    """A mean of the values 0 to 10 steps away, with weights s^k: personalised PageRank."""
    return smooth_each(step, values, [s])[0]


def smooth_each(
    step: sparse.csr_array,
    values: np.ndarray,
    smoothings: Sequence[float],
    rows: np.ndarray | slice = slice(None),
) -> list[np.ndarray]:
    """These rows of the values under each smoothing, for the price of one."""
    n_steps = 0 if not any(smoothings) else 10 if step.size <= 2 * LARGE else 5
    values = values.astype(np.float32, copy=False)
    totals = [values[rows].copy() for _ in smoothings]
    for k in progress(range(1, n_steps + 1), "Smoothing"):
        values = step @ values
        for total, s in zip(totals, smoothings, strict=True):
            total += float(s) ** k * values[rows]
    sizes = [sum(abs(float(s)) ** k for k in range(n_steps + 1)) for s in smoothings]
    return [total / size for total, size in zip(totals, sizes, strict=True)]
