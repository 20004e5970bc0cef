"""Carry a student's work from the lesson that they were given into the lesson as it is now."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import count, pairwise

from linklab.copies.definitions import statements, with_definitions
from linklab.copies.matching import content, exercise, identity, match
from linklab.copies.notebooks import Cell, text_cell

BOTH = "*The cell above has been revised. Below is your version, from the earlier lesson.*"
ALONE = "*Below is a cell that you edited, from an earlier version of this lesson.*"


def is_edited(copy: list[Cell], original: list[Cell]) -> bool:
    """Whether a student did more than run the lesson, which can leave an empty cell behind."""

    def work(cells: list[Cell]) -> list[tuple]:
        written = [cell for cell in cells if cell["source"].strip()]
        return [(content(cell), cell["metadata"].get("tags") or []) for cell in written]

    return work(copy) != work(original)


def merge(copy: list[Cell], original: list[Cell], lesson: list[Cell]) -> list[Cell]:
    """The lesson's cells, with all that the copy's owner has changed in the original or added."""
    copy = [cell for cell in copy if cell["source"].strip()]
    # An answer is better known by its id than by its check, which a student may repeat elsewhere.
    came_from = match(copy, original, [content, identity, exercise])
    became = match(original, lesson, [content, exercise])
    cells = list(lesson)
    after: dict[int, list[Cell]] = defaultdict(list)
    place = -1  # the lesson's cell that the student's next one follows

    for i, mine in enumerate(copy):
        if i not in came_from:
            after[place].append(mine)
            continue
        old = original[came_from[i]]
        if came_from[i] not in became:
            if content(mine) != content(old):
                after[place] += [text_cell(ALONE), mine]
            continue
        place = became[came_from[i]]
        new = lesson[place]
        if content(mine) in (content(old), content(new)):
            if (tags := mine["metadata"].get("tags")) and tags != old["metadata"].get("tags"):
                cells[place] = new | {"metadata": new["metadata"] | {"tags": tags}}
        elif (source := _merge_cell(mine, old, new)) is not None:
            cells[place] = mine | {"source": source, "id": new.get("id")}
        else:
            after[place] += [text_cell(BOTH), mine]

    merged = after[-1] + [cell for i, first in enumerate(cells) for cell in (first, *after[i])]
    return _with_unique_ids(with_definitions(merged, original, lesson), cells)


def _merge_cell(mine: Cell, old: Cell, new: Cell) -> str | None:
    """One source with both the student's changes and the course's, or None if they clash."""
    if content(old) == content(new):
        return mine["source"]
    if mine["cell_type"] != new["cell_type"] or _signatures(old) != _signatures(new):
        return None
    lines = old["source"].splitlines()
    changes = sorted(_changes(lines, mine) | _changes(lines, new))
    for (start, end, _), (next_start, _, _) in pairwise(changes):
        if next_start < end or next_start == start:
            return None
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    source = "\n".join(lines)
    return source if mine["cell_type"] != "code" or statements(source) else None


def _signatures(cell: Cell) -> list[str]:
    return re.findall(r"^def (.*?)\):", cell["source"], re.MULTILINE | re.DOTALL)


def _changes(lines: list[str], cell: Cell) -> set[tuple[int, int, tuple[str, ...]]]:
    """Each stretch of the lines that differs in the cell, and what stands there instead."""
    now = cell["source"].splitlines()
    steps = SequenceMatcher(None, lines, now, autojunk=False).get_opcodes()
    return {(i, j, tuple(now[k:m])) for step, i, j, k, m in steps if step != "equal"}


def _with_unique_ids(cells: list[Cell], lessons_own: list[Cell]) -> list[Cell]:
    """The lesson's cells keep their ids, and the others keep theirs where these are free."""
    taken = {cell.get("id") for cell in lessons_own} | {None}
    unique = []
    for cell in cells:
        name = cell.get("id")
        if name is None or not any(cell is own for own in lessons_own):
            spare = (f"kept-{number}" for number in count(1))
            while name in taken:
                name = next(spare)
            taken.add(name)
        unique.append(cell | {"id": name})
    return unique
