"""Work that models would repeat when many of them are fitted on folds of one graph."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")
_done: ContextVar[dict[Callable, deque]] = ContextVar("done")


@contextmanager
def sharing() -> Iterator[None]:
    """Within this block, and nowhere else, `shared` remembers its results."""
    token = _done.set({})
    try:
        yield
    finally:
        _done.reset(token)


def shared(work: Callable[..., Result], subject: Any, *rest: Any, keep: int = 1) -> Result:
    """`work(subject, *rest)`, unless one of its last `keep` results is for this very subject and
    an equal rest. Nobody may change the subject or the result."""
    done = _done.get({}).setdefault(work, deque(maxlen=keep))
    for earlier, arguments, result in done:
        if earlier is subject and _are_equal(arguments, rest):
            return result
    done.append((subject, rest, work(subject, *rest)))
    return done[-1][2]


def _are_equal(first: tuple, second: tuple) -> bool:
    return len(first) == len(second) and all(map(np.array_equal, first, second))
