"""Which cell of one version of a notebook is which cell of another."""

import re
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from linklab.copies.notebooks import Cell

Key = Callable[[Cell], Hashable]
LEAST_LIKENESS = 0.5


def content(cell: Cell) -> tuple[str, str]:
    """What a cell says, apart from the line ends and last spaces that editors change."""
    lines = [line.rstrip() for line in cell["source"].splitlines()]
    return cell["cell_type"], "\n".join(lines).strip("\n")


def exercise(cell: Cell) -> str | None:
    """The name of the exercise that a cell checks, if it checks one."""
    found = re.search(r"\bexercises\.(\w+)\.check\(", cell["source"])
    return found[1] if found and cell["cell_type"] == "code" else None


def identity(cell: Cell) -> str | None:
    """A cell's id. It survives editing, but means nothing between releases of a lesson."""
    return cell.get("id") or cell["metadata"].get("id")


def match(cells: Sequence[Cell], others: Sequence[Cell], keys: Sequence[Key]) -> dict[int, int]:
    """Pair the cells one to one: by each key in turn, and then the most alike of those left."""
    pairs: dict[int, int] = {}

    def unpaired() -> list[tuple[int, int]]:
        free = sorted(set(range(len(others))) - set(pairs.values()))
        return [(i, j) for i in range(len(cells)) if i not in pairs for j in free]

    def take(candidates: list[tuple[int, int]]) -> None:
        for i, j in candidates:
            if i not in pairs and j not in pairs.values():
                pairs[i] = j

    for key in keys:
        ours, theirs = [key(cell) for cell in cells], [key(cell) for cell in others]
        take([(i, j) for i, j in unpaired() if ours[i] and ours[i] == theirs[j]])
    likeness = {(i, j): _likeness(cells[i], others[j]) for i, j in unpaired()}
    alike = [pair for pair in likeness if likeness[pair] >= LEAST_LIKENESS]
    take(sorted(alike, key=lambda pair: -likeness[pair]))
    return pairs


def _likeness(cell: Cell, other: Cell) -> float:
    """The share of their words that two cells have in common. Blank exercises all look alike."""
    if cell["cell_type"] != other["cell_type"] or exercise(cell) != exercise(other):
        return 0
    ours, theirs = (re.findall(r"\w+", each["source"]) for each in (cell, other))
    return SequenceMatcher(None, ours, theirs, autojunk=False).quick_ratio()
