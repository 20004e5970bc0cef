"""A short verdict, put into words and shown as a coloured card."""

import re
import reprlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from helpers.core.graph import Graph
from linklab.exercises import values

LOOKS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "blank": ("✎ Your turn.", "#98A1AB"),
    "hint": ("Hint", "#56B4E9"),
}
MASKS = "`&`, `|` and `~` do not take floats such as 1.0. Make a mask first, with `> 0`."
POWER = "`^` is not a power, which is `**`. It is “exclusive or”, and does not take floats."
ADVICE = {  # for errors that say little to a beginner, by some of their words
    "'bitwise_and' not supported": MASKS,
    "'bitwise_or' not supported": MASKS,
    "'invert' not supported": MASKS,
    "'bitwise_xor' not supported": POWER,
    "operand type(s) for ^": POWER,
    "keeps on drawing": "The loop never ends. Can it reach every value that it needs?",
    "Cannot cast ufunc": "An array of integers cannot take fractions in place. Make a new array.",
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A message, in which `backticks` mark code, and any details to show beneath it."""

    status: str
    message: str
    details: str = ""

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        heading, colour = LOOKS[self.status]
        message = re.sub(r"`(.+?)`", r"<code>\1</code>", escape(self.message))
        details = f'<pre style="margin:8px 0 0;background:none">{escape(self.details)}</pre>'
        # Lab keeps only plain colours in the styles of a notebook that has not been run.
        style = f"border-left:4px solid {colour};padding:8px 12px;max-width:810px"
        return (
            f'<div class="mathjax_ignore tex2jax_ignore" style="{style};background:{colour}1F">'
            f"<b>{heading}</b> {message}{details if self.details else ''}</div>"
        )


def diagnose(function: Callable[..., Any], got: Any, wanted: Any) -> str:
    """What is wrong with an error, or with a result of the wrong form, or else nothing."""
    if isinstance(got, Exception):
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        own = [frame for frame in traceback.extract_tb(got.__traceback__) if frame.filename == file]
        where = f" at `{own[-1].line}`" if own and own[-1].line else ""
        advice = next((text for sign, text in ADVICE.items() if sign in str(got)), "")
        return f"Your function raised {type(got).__name__}{where}. {advice}".strip()
    if got is None:
        return "Your function returned nothing. Does it end with `return`?"
    return values.misshapen(got, wanted)


def contrast(got: Any, wanted: Any) -> str:
    """Where to look, in two results of the same form that disagree."""
    if isinstance(got, dict) and isinstance(wanted, dict):
        names = [f"“{name}”" for name in wanted if not values.same(got.get(name), wanted[name])]
        return f"Compare {' and '.join(names)} below." if names else ""
    if isinstance(got, set) and isinstance(wanted, list):
        return "It is a set, which has no order. Return a list."
    try:
        mine, right = (np.asarray(values.plain(x), dtype=float) for x in (got, wanted))
    except (TypeError, ValueError):
        return ""
    if mine.shape != right.shape:
        return ""
    if not np.isfinite(mine).all():
        return "It holds `nan` or `inf`. Did you divide by zero, or take the mean of nothing?"
    if values.same(mine, 100 * right):
        return "It is a percentage. Give a share, from 0 to 1."
    if any(values.same(mine, right.round(digits)) for digits in (2, 3, 4, 5)):
        return "It has been rounded. Return every digit."
    if not right.ndim:
        return ""
    worst = np.unravel_index(np.argmax(abs(mine - right)), right.shape)
    return f"At `{list(map(int, worst))}` it has {mine[worst]:g}, in place of {right[worst]:g}."


def table(rows: list[tuple[str, Any]]) -> str:
    """Named values, one under another."""
    width = max(len(name) for name, _ in rows)
    indent = "\n" + " " * (width + 2)
    return "\n".join(
        f"{name:>{width}}: " + _text(value).replace("\n", indent) for name, value in rows
    )


def _text(value: Any) -> str:
    if isinstance(value, Graph):
        return f"{value!r}, with links {reprlib.repr(value.links.tolist())}"
    if isinstance(value, np.random.Generator):
        return "a seeded random generator"
    if callable(value):
        return f"a function. {value.__doc__ or ''}"
    with np.printoptions(precision=4, threshold=150, suppress=True, legacy="1.25"):
        if isinstance(value, tuple) and any(
            np.ndim(part) > 1 for part in value if isinstance(part, np.ndarray)
        ):
            return "\n".join(map(_text, value))
        return (repr if isinstance(value, str) else str)(values.plain(value))[:900]
