"""Draw each explorer at every stop of its main control, for pages that have no Python."""

import json
import os
import shutil
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from PIL import Image

import helpers
import linklab
from helpers.explorers import Explorer
from helpers.explorers.view import rounded
from helpers.plots.targets import targets
from linklab.publishing.reading import is_explorer

MOST_FRAMES, MOST_SPOTS = 41, 1_000


def draw_lesson(path: Path, cache: Path) -> Path:
    """A folder with the frames of the lesson's explorers, drawn afresh if any code has changed.

    The lesson is run, so each explorer is the very one that a student sees.
    """
    notebook, folder = nbformat.read(path, as_version=4), cache.resolve() / path.stem
    cells = []
    for number, cell in enumerate(notebook.cells):
        cells += [cell] if cell.cell_type == "code" else []
        if any(map(is_explorer, cell.get("outputs", []))):
            call = f"record(Out[max(Out)], {str(folder / str(number))!r})"
            cells.append(
                new_code_cell(f"from {__name__} import record\n{call}", metadata={"ours": 1})
            )
    while cells and "ours" not in cells[-1].metadata:
        cells.pop()
    stamp, fingerprint = folder / "stamp", _fingerprint([cell.source for cell in cells])
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != fingerprint:
        print(f"Drawing {path.name}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        notebook.cells = cells
        client = NotebookClient(notebook, timeout=600)
        client.execute(cwd=path.parent, env=os.environ | {"LINKLAB_QUIET": "1"})
        stamp.write_text(fingerprint, encoding="utf-8")
    return folder


def record(explorer: Explorer, folder: str) -> None:
    """Save the explorer's picture and numbers at each stop, and leave it as it was."""
    Path(folder).mkdir()
    name = explorer.main
    control, opening = explorer.controls[name], explorer.settings[name]
    stops = list(control.options)
    if len(stops) > MOST_FRAMES:
        stops = [stops[i] for i in np.linspace(0, len(stops) - 1, MOST_FRAMES).round().astype(int)]
    stops = stops if opening in stops else sorted([*stops, opening])
    frames: list[dict[str, Any]] = []
    for stop in stops:
        explorer.set(**{name: stop})
        if explorer.error:
            raise RuntimeError(f"{explorer.code}: {explorer.error}")
        picture = Image.open(BytesIO(explorer.image.value)).convert("RGB")
        picture.save(Path(folder, f"{len(frames)}.webp"), lossless=True, method=1)
        # A script, because a page that is opened from a file may not fetch data.
        script = f"document.currentScript.spots = {json.dumps(_spots(explorer))};"
        Path(folder, f"{len(frames)}.js").write_text(script, encoding="utf-8")
        numbers = [[key, rounded(value)] for key, value in explorer.numbers.items()]
        frames.append(
            {"value": f"{stop:g}" if isinstance(stop, float) else str(stop), "numbers": numbers}
        )
    explorer.set(**{name: opening})
    about = {
        "label": control.label,
        "is_menu": isinstance(opening, str | bool),
        "plays": explorer.play == name,
        "has_more": len(explorer.controls) > 1 or bool(explorer.clicks),
        "opening": stops.index(opening),
        "size": picture.size,
        "frames": frames,
    }
    Path(folder, "about.json").write_text(json.dumps(about), encoding="utf-8")


def _spots(explorer: Explorer) -> list[tuple[int, int, str]]:
    """Each node's or cell's pixel, from the top left, and what pointing at it says."""
    spots, height = [], explorer.figure.bbox.height
    for target in targets(explorer.figure):
        items, pixels = target.spots()
        for item, (x, y) in (
            zip(items.tolist(), pixels, strict=True) if len(items) <= MOST_SPOTS else ()
        ):
            text = target.describe(tuple(item) if isinstance(item, list) else item)
            spots.append((round(x), round(height - y), text[:1].upper() + text[1:]))
    return spots


def _fingerprint(sources: list[str]) -> str:
    digest = sha256(json.dumps(sources).encode())
    for package in (helpers, linklab):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
