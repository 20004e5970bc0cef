"""The rows that a graph was made from: weights, times and direction all live here."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.checks import read_only

NO_TIMES = "This needs times, and the graph has none. Give read_graph time=, or from_links times=."


@dataclass(frozen=True, eq=False)
class Rows:
    """A link table as arrays. A link may have many rows, and their weights add up."""

    pairs: np.ndarray  # source and target, as given
    weights: np.ndarray  # 1 where none was given
    times: np.ndarray | None  # numbers or dates

    def __post_init__(self) -> None:
        for column in (self.pairs, self.weights, self.times):
            if column is not None:
                read_only(column)

    def __len__(self) -> int:
        return len(self.pairs)

    @classmethod
    def checked(cls, pairs: np.ndarray, weights: ArrayLike | None, times: Any) -> Self:
        """The rows that are links. A self-loop is none, nor is a row of weight 0."""
        rows = cls(pairs, _as_weights(weights, len(pairs)), _as_times(times, len(pairs)))
        is_link = (pairs[:, 0] != pairs[:, 1]) & (rows.weights > 0)
        return rows if is_link.all() else rows.take(is_link)

    @property
    def ages(self) -> np.ndarray:
        """How long before the latest row each one came: in seconds, if the times are dates."""
        if self.times is None:
            raise ValueError(NO_TIMES)
        ages: np.ndarray = self.times.max() - self.times if len(self) else np.zeros(0)
        return ages / np.timedelta64(1, "s") if ages.dtype.kind == "m" else ages.astype(float)

    def take(self, which: np.ndarray) -> Self:
        """These rows, by number or by mask."""
        times = None if self.times is None else self.times[which]
        return type(self)(self.pairs[which], self.weights[which], times)

    def plus(self, pairs: np.ndarray) -> Self:
        """With a row for each of these pairs, of weight 1 and at the latest time."""
        times = self.times
        if times is not None:
            latest = times.max() if len(self) else np.zeros((), times.dtype)
            times = np.append(times, np.full(len(pairs), latest))
        weights = np.append(self.weights, np.ones(len(pairs)))
        return type(self)(np.concatenate([self.pairs, pairs]), weights, times)


def _as_weights(weights: ArrayLike | None, n_rows: int) -> np.ndarray:
    try:
        array = np.ones(n_rows) if weights is None else np.array(weights, dtype=float)
    except (TypeError, ValueError):
        raise ValueError("weights must be numbers, one for each row of links.") from None
    if array.shape != (n_rows,):
        raise ValueError(f"weights must have shape ({n_rows},), one a row, not {array.shape}.")
    if len(odd := np.flatnonzero(~np.isfinite(array) | (array < 0))):
        raise ValueError(
            f"Row {odd[0]} has the weight {array[odd[0]]}. A weight is a strength of 0 or more: "
            "drop or rescale such rows."
        )
    return array


def _as_times(times: Any, n_rows: int) -> np.ndarray | None:
    if times is None:
        return None
    if np.shape(times) != (n_rows,):
        raise ValueError(f"times must have shape ({n_rows},), one a row, not {np.shape(times)}.")
    index = pd.Index(times).infer_objects() if n_rows else pd.Index([], float)
    if index.inferred_type in ("date", "datetime", "datetime64"):
        index = pd.to_datetime(index, utc=True).tz_localize(None)
    array = index.to_numpy(copy=True)
    if array.dtype.kind not in "iufMm":
        raise ValueError("times must be numbers or dates. read_graph reads dates that are text.")
    if len(odd := np.flatnonzero(~np.isfinite(array))):
        raise ValueError(f"Row {odd[0]} has no time. Fill it in, or drop the row.")
    return array
