"""What 0.1.0 gave to students works with the course as it is now."""

import ast
import re
from pkgutil import resolve_name

import nbformat
import pytest

from helpers.core.resources import bundled_folder
from linklab.copies.folder import BACKUPS, MERGED, NEW, REPLACED, REWRITTEN, update_folder
from linklab.copies.moved import rewrite_cells

CURRENT = bundled_folder("notebooks")


def sources(path, cell_type=None):
    cells = nbformat.read(path, 4).cells
    return [cell.source for cell in cells if cell_type in (None, cell.cell_type)]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("kind", "total"), [("lessons", 12), ("assignments", 4), ("handouts", 4)])
def test_every_import_resolves_after_rewriting(released, kind, total):
    """When this fails, add the name that has moved to linklab/copies/moved.toml."""
    paths = list((released / kind).iterdir())
    assert len(paths) == total
    for path in paths:
        nodes = list(ast.walk(ast.parse("\n".join(rewrite_cells(sources(path, "code"))))))
        imported = {}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), imported)
        for node in nodes:  # exercises.degree, plots.show_rounds and the like
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                name = getattr(imported.get(node.value.id), "__name__", "")
                if name.startswith(("helpers", "linklab")):
                    resolve_name(f"{name}:{node.attr}")


def test_untouched_lessons_become_the_current_ones(released):
    lessons = released / "lessons"
    assert set(update_folder(lessons)) <= {NEW, REPLACED}
    for lesson in CURRENT.glob("*.ipynb"):
        assert sources(lessons / lesson.name) == sources(lesson)
    assert {path.name for path in lessons.iterdir()} == {p.name for p in CURRENT.glob("*.ipynb")}


def test_every_answer_and_note_is_carried_over_and_a_second_run_changes_nothing(released):
    lessons, answered = released / "lessons", {}
    for path in lessons.iterdir():
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if found := re.search(r"exercises\.(\w+)\.check\(", cell.source):
                cell.source = cell.source.replace("return ...", f"return 'my {found[1]}'")
                if "return 'my" in cell.source:
                    answered.setdefault(path.name, []).append(found[1])
        notebook.cells.insert(3, nbformat.v4.new_markdown_cell("My note"))
        nbformat.write(notebook, path)
    before = snapshot(lessons)
    (released / "handouts").rename(lessons / "handouts")

    done = update_folder(lessons)
    assert len(done[MERGED]) == len(answered) == 12 and len(done[REWRITTEN]) == 4
    for name, exercises in answered.items():
        nbformat.validate(nbformat.read(lessons / name, 4))
        cells = sources(lessons / name)
        assert cells.count("My note") == 1
        assert set(sources(CURRENT / name, "markdown")) <= set(cells)
        for exercise in exercises:
            assert any(f".{exercise}.check(" in cell for cell in sources(CURRENT / name)), exercise
            assert sum(f"'my {exercise}'" in cell for cell in cells) == 1
    assert set(before.values()) <= set(snapshot(lessons / BACKUPS).values())

    after = snapshot(lessons)
    assert update_folder(lessons) == {} and snapshot(lessons) == after
