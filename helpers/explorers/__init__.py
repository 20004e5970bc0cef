"""The kit from which an explorer is made: controls wired to an algorithm and a plot."""

from helpers.explorers.base import Explorer
from helpers.explorers.controls import Choice, Slider
from helpers.explorers.edits import Nodes, Pairs, flip, rewire
from helpers.explorers.graphs import Data

__all__ = ["Choice", "Data", "Explorer", "Nodes", "Pairs", "Slider", "flip", "rewire"]
