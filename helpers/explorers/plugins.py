"""A student's own functions and estimators, put into an explorer."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np
from IPython import get_ipython


class Blank(Exception):
    """The function is an exercise that the student has yet to do."""


def is_blank(outcome: Any) -> bool:
    """Whether a function's result, or its error, comes from a `...` that is still in it."""
    if isinstance(outcome, Exception):
        return "ellipsis" in str(outcome).lower()
    return any(part is ... for part in (outcome if isinstance(outcome, tuple) else [outcome]))


def guard(plugin: Any, keyword: str) -> Any:
    """The plug-in, but a function gets copies of arrays, and raises Blank(keyword) if blank."""

    def guarded(*args: Any, **keywords: Any) -> Any:
        copies = (arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args)
        try:
            result = plugin(*copies, **keywords)
        except Exception as error:
            if not is_blank(error):
                raise
            result = ...
        if is_blank(result):
            raise Blank(keyword)
        if isinstance(result, list):  # an exercise's check accepts a list for an array
            with suppress(ValueError):  # unless it is ragged
                return np.asarray(result)
        return result

    if not inspect.isfunction(plugin):
        return plugin
    wrapper: Any = wraps(plugin)(guarded)
    wrapper.is_in_notebook = _variables().get(plugin.__name__) is plugin
    return wrapper


def redefined(guarded: Any) -> Any:
    """The function that the notebook has since put under a guarded function's name, if any."""
    if not getattr(guarded, "is_in_notebook", False):
        return None
    now = _variables().get(guarded.__name__)
    return now if inspect.isfunction(now) and now is not guarded.__wrapped__ else None


def when_redefined(guarded: Any, act: Callable[[], None]) -> None:
    """Act once, after the cell in which the notebook defines this function afresh."""

    def check(_: Any) -> None:
        if redefined(guarded):
            shell.events.unregister("post_run_cell", check)
            act()

    if shell := get_ipython():
        shell.events.register("post_run_cell", check)


def as_code(plugin: Any) -> str:
    """What the notebook calls a plug-in or a graph, or else what it calls itself."""
    if plugin is None or isinstance(plugin, str):
        return repr(plugin)
    own = getattr(plugin, "__name__", "")
    for name, held in _variables().items():
        if held is plugin and name[0] != "_":
            return name
        # A solution shares its name with the student's attempt, so it needs its full one.
        if inspect.ismodule(held) and getattr(vars(held).get(own), "answer", None) is plugin:
            return f"{name}.{own}.answer"
    return own or " ".join(repr(plugin).split())


def _variables() -> dict[str, Any]:
    return dict(getattr(get_ipython(), "user_ns", {}))
