"""Comparing a student's results and arguments with ours."""

from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse


def plain(value: Any) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    return value.toarray() if sparse.issparse(value) else value


def same(got: Any, wanted: Any) -> bool:
    """Whether two results agree, be they numbers, arrays, collections or errors."""
    got, wanted = plain(got), plain(wanted)
    if got is None or isinstance(got, Exception) or isinstance(wanted, Exception):
        return type(got) is type(wanted)
    try:
        if isinstance(wanted, dict):
            return got.keys() == wanted.keys() and all(same(got[k], wanted[k]) for k in wanted)
        if isinstance(wanted, list | tuple):
            is_ordered = not isinstance(got, set | frozenset | dict | str)
            return is_ordered and len(got) == len(wanted) and all(map(same, got, wanted))
        got, wanted = np.asarray(got), np.asarray(wanted)
        if wanted.dtype.kind not in "biuf":
            return bool(np.array_equal(got, wanted))
        return got.shape == wanted.shape and np.allclose(got, wanted, 1e-6, 1e-9, equal_nan=True)
    except (AttributeError, TypeError, ValueError):  # not even the right kind of thing
        return False


def misshapen(got: Any, wanted: Any) -> str:
    """What is wrong with the form of a result, whatever its values, or nothing."""
    if isinstance(wanted, tuple):
        if not isinstance(got, tuple | list | np.ndarray) or _length(got) != len(wanted):
            return f"Return {len(wanted)} things, with a comma between them."
        return next(filter(None, map(misshapen, got, wanted)), "")
    if not isinstance(wanted, np.ndarray | np.generic | Number):
        return ""
    shape = np.shape(wanted)  # type: ignore[arg-type]
    form = f"have shape {shape}" if shape else "be a single value"
    try:
        array = np.asarray(plain(got))
    except ValueError:
        return f"The rows of your result differ in length. It should {form}."
    if array.dtype.kind not in "biuf":
        return f"Your result is a {type(got).__name__}, but it should {form}, in numbers."
    if array.shape == shape:
        return ""
    found = f"has shape {array.shape}" if array.shape else "is a single value"
    return f"Your result {found}, but it should {form}."


def differ(before: Any, after: Any) -> bool:
    """Whether a call has changed an argument. A random generator is meant to change."""
    return isinstance(before, np.ndarray | list | tuple | dict) and not _equal(before, after)


def size(value: Any) -> int:
    """How many numbers a student would have to read."""
    if isinstance(value, list | tuple):
        return sum(map(size, value))
    return value.size if isinstance(value, np.ndarray) else 1


def kind(value: Any) -> tuple[Any, ...]:
    """What a function may rely on in an argument: its type, dimensions and kind of number."""
    if isinstance(value, np.ndarray):
        return "array", value.ndim, value.dtype.kind.replace("u", "i")
    if isinstance(value, Number | np.number):
        return ("number",)
    return ("function",) if callable(value) else (type(value),)


def _length(value: Any) -> int:
    return len(value) if getattr(value, "ndim", 1) else 0


def _equal(before: Any, after: Any) -> bool:
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_equal, before, after))
    if isinstance(before, np.ndarray) and before.dtype.kind == "f":
        # A change that was undone, as by `+=` and then `-=`, leaves a rounding error.
        return before.shape == after.shape and np.allclose(before, after, 1e-14, 1e-14)
    return bool(np.array_equal(before, after))
