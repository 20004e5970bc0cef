"""Exercise: a solution, the inputs to try, and the usual mistakes."""

import inspect
import reprlib
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from IPython.display import Markdown, display
from scipy import sparse

from helpers.core.graph import Graph
from helpers.explorers.plugins import is_blank
from linklab.exercises.feedback import Feedback

Function = Callable[..., Any]


@dataclass
class Exercise:
    """One function for a student to write. Make one with the `exercise` decorator."""

    answer: Function
    cases: Callable[[], Iterable[tuple[Any, ...]]]
    hints: Sequence[str]
    observe: Function | None
    mistakes: list[tuple[Function, str]] = field(default_factory=list)
    hints_given: int = 0

    def check(self, function: Function) -> None:
        """Run your function on several inputs, and say what is wrong with it, if anything."""
        display(self.judge(function))

    def hint(self) -> None:
        """Show a hint. Run it again for the next."""
        number = self.hints_given % len(self.hints)
        self.hints_given += 1
        display(Feedback("hint", f"({number + 1} of {len(self.hints)}) {self.hints[number]}"))

    def solution(self) -> None:
        """Show one way to write the function."""
        source = inspect.getsource(self.answer)
        display(Markdown(f"```python\n{source[source.index('def ' + self.answer.__name__) :]}```"))

    def mistake(self, message: str) -> Callable[[Function], None]:
        """Decorate a wrong answer. A function that behaves just like it gets this message."""
        return lambda function: self.mistakes.append((function, message))

    def judge(self, function: Function) -> Feedback:
        """The feedback that `check` shows."""
        name = self.answer.__name__
        if not callable(function):
            return Feedback("wrong", f"Pass the function itself, as in `check({name})`.")
        results, expected = self._run(function), self._run(self.answer)
        if any(map(is_blank, results)):
            return Feedback("blank", f"Replace the `...` in `{name}`, then run this cell again.")
        failed = [i for i in range(len(expected)) if not _same(results[i], expected[i])]
        if not failed:
            return Feedback("correct", f"`{name}` is right on all {len(expected)} inputs.")

        got, wanted, inputs = results[failed[0]], expected[failed[0]], list(self.cases())[failed[0]]
        usual = (text for wrong, text in self.mistakes if _same(results, self._run(wrong)))
        message = next(usual, None) or _diagnose(got, wanted, len(failed), len(expected))
        rows = [*zip(inspect.signature(self.answer).parameters, inputs, strict=False)]
        rows += [("expected", wanted), ("yours", got)]
        return Feedback("wrong", message, "\n".join(_row(*row) for row in rows))

    def _run(self, function: Function) -> list[Any]:
        """The result or the error for each case. Cases are made afresh, in case it alters them."""
        results = []
        for inputs in self.cases():
            try:
                with np.errstate(all="ignore"):
                    result = function(*inputs)
                    if self.observe and result is not None and not is_blank(result):
                        result = self.observe(result, *inputs)
            except Exception as error:
                result = error
            results.append(result)
        return results


def exercise(
    cases: Callable[[], Iterable[tuple[Any, ...]]],
    hints: Sequence[str],
    observe: Function | None = None,
) -> Callable[[Function], Exercise]:
    """Decorate a solution. `cases()` gives tuples of arguments, the simplest first.

    Where many results are right, `observe(result, *arguments)` gives the facts to compare.
    """
    return lambda answer: Exercise(answer, cases, hints, observe)


def _same(got: Any, wanted: Any) -> bool:
    """Whether two results agree, be they numbers, arrays, collections or errors."""
    got, wanted = (x.toarray() if sparse.issparse(x) else x for x in (got, wanted))
    if got is None or isinstance(got, Exception) or isinstance(wanted, Exception):
        return type(got) is type(wanted)
    try:
        if isinstance(wanted, dict):
            return got.keys() == wanted.keys() and all(_same(got[k], wanted[k]) for k in wanted)
        if isinstance(wanted, list | tuple):
            return len(got) == len(wanted) and all(map(_same, got, wanted))
        if np.asarray(wanted).dtype.kind not in "biuf":
            return bool(np.array_equal(got, wanted))
        same_shape = np.shape(got) == np.shape(wanted)
        return same_shape and np.allclose(np.asarray(got), wanted, 1e-6, 1e-9, equal_nan=True)
    except (AttributeError, TypeError, ValueError):  # not even the right kind of thing
        return False


def _diagnose(got: Any, wanted: Any, n_failed: int, n_cases: int) -> str:
    if isinstance(got, Exception):
        line = traceback.extract_tb(got.__traceback__)[1:2]
        where = f" at `{line[0].line}`" if line and line[0].line else ""
        return f"Your function raised {type(got).__name__}{where}."
    if got is None:
        return "Your function returned nothing. Does it end with `return`?"
    shapes = [getattr(result, "shape", None) for result in (got, wanted)]
    if None not in shapes and shapes[0] != shapes[1]:
        return f"Your result has shape {shapes[0]}, but it should have shape {shapes[1]}."
    return f"Your result differs on {n_failed} of the {n_cases} inputs. Here is the first."


def _row(name: str, value: Any) -> str:
    if isinstance(value, Graph):
        text = f"{value}, with links {reprlib.repr(value.links.tolist())}"
    else:
        with np.printoptions(precision=4, threshold=60, suppress=True, legacy="1.25"):
            text = str(value.toarray() if sparse.issparse(value) else value)[:600]
    return f"{name:>12}: " + text.replace("\n", "\n" + " " * 14)
