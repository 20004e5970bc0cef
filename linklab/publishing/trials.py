"""Does what a lesson invites its reader to do. The notebook tests run this in the lesson's kernel.

A trial has a copy of the lesson's variables, with the solutions pasted over the blank exercises.
"""

import re
import sys
from functools import wraps
from typing import Any

import pooch
from IPython import get_ipython
from matplotlib.figure import Figure

from helpers.explorers import Explorer
from linklab.publishing.pictures import cut_off
from linklab.publishing.quotes import NO_DOWNLOAD

pasted: list[str] = []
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


def paste(exercise: Any) -> None:
    """Paste the solution that an exercise shows, and have it judged."""
    name = exercise.answer.__name__
    pasted.append(getattr(exercise, "source", f"{name} = exercises.{name}.answer"))
    verdict = exercise.judge(_variables()[name])
    if verdict.status != "correct":
        raise AssertionError(f"The solution fails when it is pasted into the lesson. {verdict}")


def attempt(code: str) -> None:
    """Run some code. Take each explorer that it opens to both ends of its first control."""
    exec(get_ipython().transform_cell(code), _variables())
    for explorer in [thing for thing in made if isinstance(thing, Explorer)]:
        name, control = next(iter(explorer.controls.items()))
        for move in [{}, {name: control.options[0]}, {name: control.options[-1]}]:
            if move:
                explorer.set(**move)
            if faults := _faults(explorer):
                raise AssertionError("\n".join(faults))
            if re.search(r"\bblank\b", explorer.note):
                raise AssertionError(f"{explorer.code}: {explorer.note}")


def _variables() -> dict[str, Any]:
    variables = dict(get_ipython().user_ns)
    exec("\n".join(pasted), variables)
    return variables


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
