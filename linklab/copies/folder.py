"""Give a student their own copy of the lessons, or bring the one that they have up to date."""

import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path

from helpers.core.resources import bundled_folder
from linklab.copies.colab import install_cell
from linklab.copies.notebooks import Notebook, parse, serialise, write_whole
from linklab.copies.updating import fresh_copy, original_of, updated, with_new_imports

FIRST_LESSON = "00_start_here.ipynb"
BACKUPS = "linklab-backups"

NEW = "New"
REPLACED = "Updated"
MERGED = "Updated, with your work carried over"
REWRITTEN = "Imports rewritten"
FOREIGN = "Left alone, as not a copy of the lesson (rename it to get the lesson)"
FAILED = "Could not be updated (close it, check that you may write there, and run this again)"


def update_folder(folder: Path, install_from: str | None = None) -> dict[str, list[str]]:
    """Update each notebook that needs it. Returns the files' names, by what became of them."""
    lessons = _lessons(install_from)
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    if folder.resolve() == bundled_folder("notebooks"):
        raise ValueError(f"{folder} holds the course's own lessons. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    done = defaultdict(list)
    for name in sorted({*lessons, *_notebooks_in(folder)}):
        try:
            if outcome := _update_file(folder, name, lessons.get(name)):
                done[outcome].append(name)
        except OSError as error:
            done[FAILED].append(f"{name} ({error.strerror or error})")
    return dict(done)


def describe(folder: Path, done: dict[str, list[str]]) -> str:
    """What `update_folder` did, in a few lines."""
    lines = [f"Your lessons are in {folder}" + ("." if done else ", and are up to date.")]
    for outcome in [NEW, REPLACED, MERGED, REWRITTEN, FOREIGN, FAILED]:
        if names := done.get(outcome):
            is_listed = len(names) <= 4 or outcome in (FOREIGN, FAILED)
            listed = ", ".join(names) if is_listed else f"{len(names)} notebooks"
            lines.append(f"  {outcome}: {listed}")
    if MERGED in done or REWRITTEN in done:
        lines.append(f"  Your files as they were before are in {folder / BACKUPS}.")
    return "\n".join(lines)


def _lessons(install_from: str | None) -> dict[str, Notebook]:
    source = bundled_folder("notebooks")
    first = [install_cell(install_from)] if install_from is not None else []
    lessons = {
        path.name: lesson | {"cells": first + lesson["cells"]}
        for path in source.glob("[!._]*.ipynb")
        if (lesson := parse(path.read_bytes()))
    }
    if FIRST_LESSON not in lessons:
        raise ValueError(f"The lessons are missing from {source}. Install Link Lab again.")
    return lessons


def _notebooks_in(folder: Path) -> Iterator[str]:
    """Each notebook's path in the folder, apart from backups and other programs' notebooks."""
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        is_foreign = "pyvenv.cfg" in files or Path(parent, "helpers").is_dir()
        if is_foreign and here != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and name != BACKUPS]
        for name in files:
            if name.lower().endswith(".ipynb") and name[0] != ".":
                yield (here / name).relative_to(folder).as_posix()


def _update_file(folder: Path, name: str, lesson: Notebook | None) -> str | None:
    path = folder / name
    if lesson and not os.path.lexists(path):
        write_whole(path, serialise(fresh_copy(lesson)))
        return NEW
    # What a link points to may be somebody else's.
    before = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    copy = parse(before)
    if copy is None:
        return FOREIGN if lesson else None

    rewritten = copy | {"cells": with_new_imports(copy["cells"])}
    original = original_of(copy, name, lesson) if lesson else None
    result, has_work = updated(copy, original, lesson) if lesson and original else (rewritten, True)
    if result == copy:
        return FOREIGN if lesson and not original else None
    if has_work:
        _back_up(folder, name, before)
    if path.read_bytes() != before:
        raise OSError("it was saved during the update")
    write_whole(path, serialise(result))
    if not has_work:
        return REPLACED
    return REWRITTEN if result == rewritten else MERGED


def _back_up(folder: Path, name: str, content: bytes) -> None:
    """Keep the file under today's date, and never in place of another."""
    for number in count(1):
        path = folder / BACKUPS / (f"{date.today()}" + (f"-{number}" if number > 1 else "")) / name
        if not path.exists():
            write_whole(path, content)
        if path.read_bytes() == content:
            return
