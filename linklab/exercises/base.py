"""Exercise: a solution, the inputs to try, and the usual mistakes."""

import inspect
import io
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from IPython.display import Markdown, display
from numpy.random import Generator, default_rng

from helpers.explorers.plugins import is_blank
from linklab.exercises import values
from linklab.exercises.feedback import Feedback, contrast, diagnose, table
from linklab.exercises.source import as_pasted

Function = Callable[..., Any]
Inputs = tuple[Any, ...]

SIZES = [size for size in (2, 3, 4, 5, 6, 8, 11, 15) for _ in range(10)]  # of the random inputs


class Rationed(Generator):
    """A generator that gives out, so that a loop which draws for ever ends in an error."""

    def __init__(self, rng: Generator, n_draws: int) -> None:
        super().__init__(rng.bit_generator)
        self._draws = iter(range(n_draws))

    def __getattribute__(self, name: str) -> Any:
        if name[0] != "_" and next(self._draws, None) is None:
            raise RuntimeError("The function keeps on drawing random numbers.")
        return super().__getattribute__(name)


@dataclass(frozen=True)
class Outcome:
    """What came of one call."""

    result: Any  # or the error
    facts: Any  # what is compared: the result, or what `observe` saw in it
    altered: list[str]  # the arguments that the call changed

    def matches(self, other: "Outcome") -> bool:
        """Whether two calls did the same."""
        return values.same(self.facts, other.facts) and self.altered == other.altered


@dataclass
class Exercise:
    """One function for a student to write. Make one with the `exercise` decorator."""

    answer: Function
    cases: Callable[[], Iterable[Inputs]]
    draw: Callable[[Generator, int], Inputs]
    hints: Sequence[str]
    observe: Function | None
    also_right: Function | None
    mistakes: list[tuple[Function, str]] = field(default_factory=list)
    hints_given: int = 0

    def check(self, function: Function) -> None:
        """Run your function on many inputs, and say what is wrong with it, if anything."""
        display(self.judge(function))

    def hint(self) -> None:
        """Show a hint. Run it again for the next."""
        number = self.hints_given % len(self.hints)
        self.hints_given += 1
        display(Feedback("hint", f"({number + 1} of {len(self.hints)}) {self.hints[number]}"))

    def solution(self) -> None:
        """Show one way to write the function."""
        display(Markdown(f"```python\n{self.source}```"))

    def mistake(self, message: str) -> Callable[[Function], None]:
        """Decorate a wrong answer. A function that behaves just like it gets this message.

        Give one message to several, if they are ways to make the same mistake.
        """
        return lambda function: self.mistakes.append((function, message))

    @cached_property
    def source(self) -> str:
        """The solution with its imports, ready to paste into any notebook."""
        return as_pasted(self.answer)

    @cached_property
    def inputs(self) -> list[Inputs]:
        """The hand-made inputs, and then the random ones, which are the same every time."""
        drawn = [self.draw(default_rng(seed), size) for seed, size in enumerate(SIZES)]
        return [*self.cases(), *drawn]

    def has_tried(self, *arguments: Any) -> bool:
        """Whether the check passes arguments of these types and dimensions, as a lesson must."""
        tried = ({values.kind(x) for x in column} for column in zip(*self.inputs, strict=True))
        return all(values.kind(x) in kinds for x, kinds in zip(arguments, tried, strict=True))

    def judge(self, function: Function) -> Feedback:
        """The feedback that `check` shows."""
        name = self.answer.__name__
        if not callable(function):
            return Feedback("wrong", f"Pass the function itself, as in `check({name})`.")
        outcomes = self._outcomes(function)
        if any(is_blank(outcome.result) for outcome in outcomes):
            return Feedback("blank", f"Replace the `...` in `{name}`, then run this cell again.")
        if failed := [i for i, outcome in enumerate(outcomes) if not self._is_right(i, outcome)]:
            return self._explain(function, outcomes, failed)
        if fault := self._misuse_of_chance(function, outcomes):
            return Feedback("wrong", fault)
        return Feedback("correct", f"`{name}` is right on all {len(outcomes)} inputs.")

    @cached_property
    def _expected(self) -> list[Outcome]:
        return [self._call(self.answer, inputs) for inputs in self.inputs]

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.answer).parameters)

    @cached_property
    def _takes_chances(self) -> bool:
        return any(isinstance(argument, Generator) for argument in self.inputs[0])

    def _outcomes(self, function: Function) -> list[Outcome]:
        """A call for each input, in silence: a student's `print` would fill many screens."""
        with redirect_stdout(io.StringIO()):
            return [self._call(function, inputs) for inputs in self.inputs]

    def _call(self, function: Function, inputs: Inputs) -> Outcome:
        arguments = [
            Rationed(x, 2000 + 20 * values.size(inputs)) if isinstance(x, Generator) else x
            for x in deepcopy(inputs)
        ]
        with warnings.catch_warnings(action="ignore"):
            try:
                result = facts = function(*arguments)
            except Exception as error:
                result = facts = error
            if self.observe and not isinstance(result, Exception):
                with suppress(Exception):  # a result of the wrong kind is then compared as it is
                    facts = self.observe(values.plain(result), *deepcopy(inputs))
        pairs = zip(self._parameters, inputs, arguments, strict=True)
        return Outcome(result, facts, [name for name, *both in pairs if values.differ(*both)])

    def _is_right(self, case: int, outcome: Outcome) -> bool:
        expected = self._expected[case]
        if outcome.altered or values.misshapen(outcome.result, expected.result):
            return False
        if values.same(outcome.facts, expected.facts):
            return True
        with suppress(Exception):
            return bool(self.also_right and self.also_right(outcome.result, *self.inputs[case]))
        return False

    def _misuse_of_chance(self, function: Function, outcomes: list[Outcome]) -> str:
        """A random function must follow its generator: one seed, one result; another, another."""
        if not self._takes_chances:
            return ""
        results = [outcome.result for outcome in outcomes]
        if not values.same([outcome.result for outcome in self._outcomes(function)], results):
            return "The same seed gave two different results. Draw from `rng`, and nothing else."
        with redirect_stdout(io.StringIO()):
            for inputs, result in zip(self.inputs, results, strict=True):
                reseeded = [default_rng(2**32) if isinstance(x, Generator) else x for x in inputs]
                if not values.same(self._call(function, tuple(reseeded)).result, result):
                    return ""
        return "Every seed gives the same result. Make your random choices with `rng`."

    def _explain(self, function: Function, outcomes: list[Outcome], failed: list[int]) -> Feedback:
        """Name the mistake if it is a usual one, and show the smallest input that fails."""
        case = min(failed, key=lambda i: values.size(self.inputs[i]))
        got, wanted = outcomes[case], self._expected[case]
        self._call(function, self.inputs[case])  # aloud, so that the student's prints match
        message = self._usual_mistake(outcomes)
        if not message and got.altered and not isinstance(got.result, Exception):
            name = got.altered[0]
            message = f"Your function changed `{name}`, which its caller still needs. Use a copy."
        message = message or diagnose(function, got.result, wanted.result)
        if not message:
            where = contrast(got.facts, wanted.facts)
            message = f"Your result is not the one expected. {where}".strip()
        rows = [*zip(self._parameters, self.inputs[case], strict=True)]
        shows_facts = isinstance(wanted.facts, dict) and isinstance(got.facts, dict)
        rows += [("expected", wanted.facts if shows_facts else wanted.result)]
        rows += [("yours", got.facts if shows_facts else got.result)]
        heading = f"It fails on {len(failed)} of the {len(outcomes)} inputs. The smallest:\n"
        return Feedback("wrong", message, heading + table(rows))

    def _usual_mistake(self, outcomes: list[Outcome]) -> str:
        # Two ways to make one mistake toss different coins, which shows on small random inputs.
        count = len(list(self.cases())) if self._takes_chances else len(outcomes)
        for message in dict.fromkeys(message for _, message in self.mistakes):
            ways = [wrong for wrong, its_message in self.mistakes if its_message == message]
            if all(
                any(mine.matches(self._call(wrong, inputs)) for wrong in ways)
                for mine, inputs in zip(outcomes, self.inputs[:count], strict=False)
            ):
                return message
        return ""


def exercise(
    cases: Callable[[], Iterable[Inputs]],
    *,
    draw: Callable[[Generator, int], Inputs],
    hints: Sequence[str],
    observe: Function | None = None,
    also_right: Function | None = None,
) -> Callable[[Function], Exercise]:
    """Decorate a solution. `cases()` gives tuples of arguments, and `draw(rng, size)` a random one.

    Where many results are right, `observe(result, *arguments)` gives the facts to compare. Where
    a few are, as at a tie, `also_right(result, *arguments)` says whether this is one of them.
    """
    return lambda answer: Exercise(answer, cases, draw, hints, observe, also_right)
