"""Notebooks as plain JSON, so that whatever an editor stored in one is written back as it was."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]


def parse(content: bytes) -> Notebook | None:
    """The notebook, with each cell's source as one string, or None if this is no notebook."""
    try:
        notebook = json.loads(content)
        notebook["metadata"] = {**notebook.get("metadata", {})}
        notebook["cells"] = [
            cell
            | {
                "cell_type": str(cell["cell_type"]),
                "metadata": {**cell.get("metadata", {})},
                "source": "".join(cell["source"]),
            }
            for cell in notebook["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return notebook


def serialise(notebook: Notebook) -> bytes:
    """The file's content, laid out as Jupyter does it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def write_whole(path: Path, content: bytes) -> None:
    """Write all or nothing: a file cut short would pass for a student's edit on the next run."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and os.name == "posix":
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def code_cell(source: str) -> Cell:
    blank: Cell = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, **blank}


def text_cell(source: str) -> Cell:
    return {"cell_type": "markdown", "source": source, "metadata": {}}
