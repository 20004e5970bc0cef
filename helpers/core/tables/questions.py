"""What reading raises when an input can be understood in more than one way."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Reading(NamedTuple):
    """One way to understand an input: the arguments that choose it, and what they give."""

    arguments: dict[str, Any]
    meaning: str = ""

    def __str__(self) -> str:
        call = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"{call}: {self.meaning}" if self.meaning else call


class Question(ValueError):
    """An error that lists its own remedies, so that a form can offer them as a menu.

    >>> print(Question("Is row 1 a header?", [Reading({"header": True}, "yes")]))
    Is row 1 a header? Give one of:
        header=True: yes
    """

    def __init__(self, text: str, readings: Iterable[Reading]) -> None:
        self.text, self.readings = text, list(readings)
        super().__init__(self.text, self.readings)

    @property
    def arguments(self) -> list[str]:
        """The names of the arguments that settle it."""
        return list(dict.fromkeys(name for reading in self.readings for name in reading.arguments))

    def __str__(self) -> str:
        lines = "".join(f"\n    {reading}" for reading in self.readings)
        return f"{self.text} Give one of:{lines}" if lines else self.text
