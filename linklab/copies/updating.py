"""Bring one notebook up to date.

A copy records in its metadata the cells that it began with, which tells a student's work from the
course's. Copies from 0.1.0 have no record, so that release's cells are kept beside this file.
"""

import gzip
import json
from functools import cache
from pathlib import Path

from linklab.copies.colab import INSTALL_ID
from linklab.copies.matching import content, identity
from linklab.copies.merging import is_edited, merge
from linklab.copies.moved import rewrite_cells
from linklab.copies.notebooks import Cell, Notebook, code_cell, parse

RECORD = "linklab_original"


def fresh_copy(lesson: Notebook) -> Notebook:
    """The lesson with a record of its cells."""
    fields = ["id", "cell_type", "metadata", "source"]
    cells = [{key: cell[key] for key in fields if key in cell} for cell in lesson["cells"]]
    # As one string, it takes one line of the file and no editor rearranges it.
    return lesson | {"metadata": lesson["metadata"] | {RECORD: json.dumps({"cells": cells})}}


def with_new_imports(cells: list[Cell]) -> list[Cell]:
    code = [cell["source"] if cell["cell_type"] == "code" else "" for cell in cells]
    return [
        cell | {"source": source or cell["source"]}
        for cell, source in zip(cells, rewrite_cells(code), strict=True)
    ]


def original_of(copy: Notebook, name: str, lesson: Notebook) -> list[Cell] | None:
    """The cells that a copy began with, or None if it has nothing of the lesson but its name."""
    if recorded := parse(str(copy["metadata"].get(RECORD)).encode(errors="replace")):
        return recorded["cells"]
    present = {content(cell) for cell in copy["cells"]}

    def shared(cells: list[Cell]) -> int:
        return len(present & {content(cell) for cell in cells})

    likeliest = max(_first_release().get(name, []), lesson["cells"], key=shared)
    return likeliest if shared(likeliest) else None


def updated(copy: Notebook, original: list[Cell], lesson: Notebook) -> tuple[Notebook, bool]:
    """The copy brought up to date with the lesson, and whether it held work of the student's."""
    if INSTALL_ID not in map(identity, lesson["cells"]):  # a copy for Colab stays one
        install = [cell for cell in original if identity(cell) == INSTALL_ID]
        lesson = lesson | {"cells": [code_cell("") | cell for cell in install] + lesson["cells"]}
    mine = with_new_imports(copy["cells"])
    if list(map(content, original)) == list(map(content, lesson["cells"])):
        return copy | {"cells": mine}, True
    original = with_new_imports(original)
    result = fresh_copy(lesson)
    result["metadata"] |= copy["metadata"] | {RECORD: result["metadata"][RECORD]}
    if not is_edited(mine, original):
        return result, False
    return result | {"cells": merge(mine, original, lesson["cells"])}, True


@cache
def _first_release() -> dict[str, list[Cell]]:
    return json.loads(
        gzip.decompress(Path(__file__).with_name("lessons-0.1.0.json.gz").read_bytes())
    )
