"""Checks on input. Each returns the value in the form that the algorithms rely on."""

from collections.abc import Collection
from inspect import signature
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def check_range(name: str, value: Any, low: float, high: float = np.inf) -> None:
    """Refuse a setting that is not a number from low to high."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        span = f"of {low} or more" if high == np.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be a number {span}, not {value!r}.")


def check_count(name: str, value: Any, low: int = 0, high: float = np.inf) -> None:
    """Refuse a setting that is not a whole number from low to high."""
    if not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    check_range(name, value, low, high)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a setting that is not one of the choices."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def takes(function: Any, n_arguments: int, *keywords: str) -> bool:
    """Whether this can be called with so many arguments, and these keywords."""
    try:
        signature(function).bind(*[None] * n_arguments, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def as_integers(values: ArrayLike, name: str, remedy: str) -> np.ndarray:
    """Return whole numbers as a new integer array."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. {remedy}") from None
    is_whole = array.dtype.kind in "iub" or (
        array.dtype.kind == "f" and np.isfinite(array).all() and (array % 1 == 0).all()
    )
    if array.size and not is_whole:
        raise ValueError(f"{name} must be integers, not {array.dtype} values. {remedy}")
    return array.astype(np.int64)


def holds_text(values: Any) -> bool:
    """Whether some of the values may be text, and so names rather than numbers."""
    try:
        return np.asarray(values).dtype.kind in "UO"
    except ValueError:  # rows of unequal length, which as_integers reports
        return False


def as_nodes(nodes: ArrayLike, n_nodes: int | None, name: str) -> np.ndarray:
    """Return an array of node numbers, each of which is in the graph."""
    array = as_integers(nodes, name, "Number the nodes from 0, or give names to read_graph.")
    if array.size and array.min() < 0:
        raise ValueError(f"Node {array.min()} in {name} is negative: number the nodes from 0.")
    if array.size and n_nodes is not None and array.max() >= n_nodes:
        raise ValueError(
            f"Node {array.max()} in {name} is out of range: "
            f"the graph has {n_nodes} nodes, numbered from 0."
        )
    return array


def as_pairs(pairs: ArrayLike, n_nodes: int | None, name: str = "pairs") -> np.ndarray:
    """Return pairs of node numbers as an (m, 2) array."""
    return in_twos(as_nodes(pairs, n_nodes, name), name)


def in_twos(array: np.ndarray, name: str) -> np.ndarray:
    """Refuse an array that is not a list of pairs."""
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"{name} must have shape (m, 2), one pair a row, not {array.shape}.")
    return array.reshape(-1, 2)


def as_matrix(values: Any, n_nodes: int, name: str) -> Matrix:
    """Return a read-only copy of a table of finite numbers with a row for each node."""
    dtype = np.float32 if getattr(values, "dtype", None) == np.float32 else np.float64
    try:
        matrix = values if sparse.issparse(values) else np.array(values, dtype=dtype, order="C")
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a table of numbers. read_graph turns text and categories into one."
        ) from None
    if matrix.ndim != 2 or matrix.shape[0] != n_nodes:
        raise ValueError(
            f"{name} must have shape ({n_nodes}, d), one row a node, not {matrix.shape}."
        )
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix, dtype=dtype, copy=True)
        matrix.sum_duplicates()
        matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)  # for scikit-learn
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        node = np.flatnonzero(~np.isfinite(matrix.sum(axis=1)))[0]
        raise ValueError(
            f"{name} hold NaN or infinity, first at node {node}. Fill in or drop those values."
        )
    return read_only(matrix)


def as_labels(labels: ArrayLike, n_nodes: int) -> np.ndarray:
    """Return a read-only copy of the labels."""
    remedy = "Number the classes from 0, and use -1 for unknown."
    array = as_integers(labels, "labels", remedy)
    if array.shape != (n_nodes,):
        raise ValueError(f"labels must have shape ({n_nodes},), one a node, not {array.shape}.")
    if array.min(initial=0) < -1:
        raise ValueError(f"labels include {array.min()}. {remedy}")
    return read_only(array)


def as_sides(sides: ArrayLike, n_nodes: int) -> np.ndarray:
    """Return a read-only copy of each node's side."""
    remedy = f"Give 0 or 1 for each of the {n_nodes} nodes."
    array = as_integers(sides, "sides", remedy)
    if array.shape != (n_nodes,) or not np.isin(array, [0, 1]).all():
        raise ValueError(f"sides does not divide the nodes in two. {remedy}")
    return read_only(array)


def as_names(names: Any, count: int, name: str) -> np.ndarray:
    """Return a read-only array of so many names; by default the numbers from 0."""
    array = np.arange(count) if names is None else np.fromiter(names, dtype=object)
    if len(array) != count:
        raise ValueError(f"{name} must hold {count} names, not {len(array)}.")
    return read_only(array)


def read_only(matrix: Matrix) -> Matrix:
    """Lock an array's values, so that graphs can share it."""
    (matrix if isinstance(matrix, np.ndarray) else matrix.data).setflags(write=False)
    return matrix
