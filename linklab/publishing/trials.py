"""Does what a lesson invites its reader to do. The notebook tests run this in the lesson's kernel.

A trial has a copy of the lesson's variables, with right answers in place of the blank ones.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np
import pooch
from IPython import get_ipython
from matplotlib.figure import Figure

from helpers.explorers import Explorer
from linklab.exercises.base import Exercise
from linklab.publishing.pictures import cut_off
from linklab.publishing.quotes import NO_DOWNLOAD

solved: list[Exercise] = []
made: list[Any] = []  # the figures and explorers of the cell that is running


def watch() -> None:
    """From now on refuse to download, and complain after any cell whose pictures are at fault."""

    def refuse(*_: Any, **__: Any) -> None:
        print(NO_DOWNLOAD, file=sys.stderr)
        raise OSError(NO_DOWNLOAD)

    def complain(_: Any) -> None:
        for fault in dict.fromkeys(fault for thing in made for fault in _faults(thing)):
            print(f"Faulty picture: {fault}", file=sys.stderr)
        made.clear()

    pooch.retrieve = refuse
    _record(Figure)
    _record(Explorer)
    get_ipython().events.register("post_run_cell", complain)


def paste(exercise: Exercise) -> None:
    """Paste the solution that an exercise shows, and have it judged."""
    solved.append(exercise)
    variables = dict(get_ipython().user_ns)
    exec(exercise.source, variables)
    verdict = exercise.judge(variables[exercise.answer.__name__])
    if verdict.status != "correct":
        raise AssertionError(f"The solution fails when it is pasted into the lesson. {verdict}")


def attempt(code: str) -> None:
    """Run some code. Take each explorer that it opens to both ends of its first control."""
    answers = {exercise.answer.__name__: _students(exercise) for exercise in solved}
    exec(get_ipython().transform_cell(code), get_ipython().user_ns | answers)
    for explorer in [thing for thing in made if isinstance(thing, Explorer)]:
        name, control = next(iter(explorer.controls.items()))
        for move in [{}, {name: control.options[0]}, {name: control.options[-1]}]:
            if move:
                explorer.set(**move)
            if faults := _faults(explorer):
                raise AssertionError("\n".join(faults))
            if re.search(r"\bblank\b", explorer.note):
                raise AssertionError(f"{explorer.code}: {explorer.note}")


def _students(exercise: Exercise) -> Callable[..., Any]:
    """The least that passes the check: it takes only what was tried, and returns plain lists."""

    @wraps(exercise.answer)
    def answer(*given: Any, **keywords: Any) -> Any:
        arguments = signature(exercise.answer).bind(*given, **keywords).args
        if not exercise.has_tried(*arguments):
            kinds = [f"{type(x).__name__} {getattr(x, 'dtype', '')}".strip() for x in arguments]
            raise TypeError(f"The check of {answer.__name__} never passes {kinds}.")
        result = exercise.answer(*arguments)
        return result.tolist() if isinstance(result, np.ndarray) else result

    return answer


def _record(kind: Any) -> None:
    make = kind.__init__

    @wraps(make)
    def make_and_record(self: Any, *args: Any, **keywords: Any) -> None:
        make(self, *args, **keywords)
        made.append(self)

    kind.__init__ = make_and_record


def _faults(thing: Figure | Explorer) -> list[str]:
    if isinstance(thing, Explorer):
        faults = [thing.error] if thing.error else cut_off(thing.figure)
        return [f"{thing.code}: {fault}" for fault in faults]
    is_explorers = any(
        getattr(other, "figure", None) is thing for other in made if other is not thing
    )
    return [] if is_explorers else cut_off(thing)
