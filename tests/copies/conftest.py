"""Folders as 0.1.0 left them, and a small course whose lessons a test can revise."""

import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linklab.copies import folder


@pytest.fixture
def released(tmp_path):
    """The lessons (without their pictures), assignments and handouts of 0.1.0, a folder each."""
    with zipfile.ZipFile(Path(__file__).with_name("release-0.1.0.zip")) as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released"


class Course:
    """One lesson and a student's copy of it. A source that starts with # and a space is text."""

    def __init__(self, root):
        self.lesson = root / "notebooks" / folder.FIRST_LESSON
        self.folder = root / "mine"
        self.copy = self.folder / folder.FIRST_LESSON
        self.lesson.parent.mkdir()

    @staticmethod
    def cell(source, **fields):
        return (new_markdown_cell if source[:2] == "# " else new_code_cell)(source, **fields)

    def release(self, *sources, **options):
        cells = [self.cell(source, id=f"cell-{i}") for i, source in enumerate(sources)]
        nbformat.write(new_notebook(cells=cells), self.lesson)
        return self.update(**options)

    def update(self, **options):
        return folder.update_folder(self.folder, **options)

    def edit(self, change):
        notebook = nbformat.read(self.copy, 4)
        change(notebook.cells)
        nbformat.write(notebook, self.copy)

    def type(self, place, source):
        self.edit(lambda cells: cells[place].update(source=source))

    def add(self, place, source):
        self.edit(lambda cells: cells.insert(place, self.cell(source)))

    @property
    def sources(self):
        return [cell.source for cell in nbformat.read(self.copy, 4).cells]

    @property
    def backups(self):
        return [path.read_bytes() for path in (self.folder / folder.BACKUPS).rglob("*.ipynb")]


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "bundled_folder", lambda name: tmp_path / name)
    return Course(tmp_path)
