"""The kit from which an explorer is made: controls wired to an algorithm and a plot."""

from helpers.explorers.base import Explorer
from helpers.explorers.controls import Choice, Slider

__all__ = ["Choice", "Explorer", "Slider"]
