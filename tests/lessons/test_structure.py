"""What every committed lesson holds. nbval checks that the outputs and figures are true."""

import inspect
import re
from importlib import import_module

import nbformat
import pytest

from linklab.exercises.base import Exercise
from linklab.publishing import quotes
from linklab.publishing.publish import lessons

every_notebook = pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("path", lessons()[1:], ids=lambda path: path.stem)


def cells(path, cell_type=None):
    return [cell for cell in nbformat.read(path, 4).cells if cell_type in (None, cell.cell_type)]


def text(path, cell_type):
    return "\n\n".join(cell.source for cell in cells(path, cell_type))


def is_explorer(cell):
    shown = [output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", [])]
    return any(re.match(r"\w+Explorer\(", line) for line in shown)


@every_lesson
def test_has_every_section(path):
    prose = text(path, "markdown")
    headings = re.findall(r"^## (.+)", prose, re.M)
    assert {"Objectives", "Notation", "Recap"} <= set(headings)
    assert headings[-1] == "Further reading"
    assert "Prerequisites" in prose
    assert re.search(r"\d+ minutes", prose)


@every_notebook
def test_each_explorer_has_a_question_before_and_a_folded_answer_after(path):
    notebook = cells(path)
    places = [i for i, cell in enumerate(notebook) if is_explorer(cell)]
    assert places
    for i in places:
        assert "**Question" in notebook[i - 1].source, notebook[i].source
        assert re.search(r"<details>\s*<summary>", notebook[i + 1].source), notebook[i].source


@every_lesson
def test_has_three_exercises_that_are_blank_and_match_their_solutions(path):
    module = import_module(f"linklab.lessons.{path.stem[3:]}.exercises")
    exercises = {k: v for k, v in vars(module).items() if isinstance(v, Exercise)}
    assert len(exercises) >= 3
    for name, exercise in exercises.items():
        cell = next((c for c in cells(path, "code") if f".{name}.check(" in c.source), None)
        assert cell, f"The lesson never checks {name}"
        assert "Your turn" in str(cell.outputs)
        stub = re.search(rf"def {name}\((.*?)\):", cell.source, re.S)[1]
        parameters = re.findall(r"(?:^|,)\s*(\w+)", stub)
        assert parameters == list(inspect.signature(exercise.answer).parameters)


@every_notebook
def test_every_quoted_figure_is_tied(path):
    prose = text(path, "markdown")
    assert quotes.untied(prose) == []
    assert prose.count("<!--=") == len(quotes.TIE.findall(prose)), "A tie follows no figure"
    assert not re.findall(r"^<!--.*?-->.*\w.*", re.sub(r"(?<=-->)<!--.*?-->", "", prose), re.M), (
        "Markdown is not rendered on a line that starts with a comment"
    )


@every_notebook
def test_every_invitation_has_code_for_the_notebook_test_to_run(path):
    for paragraph in text(path, "markdown").split("\n\n"):
        offers_a_call = re.search(r"[Yy]our\s+own.*`\w+\(", paragraph, re.S)
        if "Try it" in paragraph or offers_a_call:
            assert quotes.invitations(paragraph), paragraph


@every_notebook
def test_imports_from_helpers_and_its_own_folder_alone(path):
    imported = re.findall(r"^(?:from|import) (linklab\S*)", text(path, "code"), re.M)
    assert all(name.startswith(f"linklab.lessons.{path.stem[3:]}") for name in imported), imported


@every_notebook
def test_was_run_from_top_to_bottom_and_reads_well_without_a_kernel(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert len(cell.source.splitlines()) <= 25, f"Too long for half a screen:\n{cell.source}"
        assert "NBVAL_" not in cell.source and not cell.metadata.get("tags")
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", output
            if "image/png" in output.get("data", {}):
                assert output.metadata.get("image/png", {}).get("alt"), cell.source


@every_notebook
def test_stores_no_widget_and_no_path_of_this_machine(path):
    stored = re.sub(r'"image/png": "[^"]*"', "", path.read_text(encoding="utf-8"))
    assert "application/vnd.jupyter.widget" not in stored
    assert not re.findall(r"(?<![\w.])/(?:home|Users|tmp|work|root)/|\b[A-Z]:\\\\Users", stored)


@every_notebook
def test_links_to_other_lessons_lead_somewhere(path):
    targets = set(re.findall(r"\]\((?!https?:|#)([^)#]+)", text(path, "markdown")))
    assert targets <= {lesson.name for lesson in lessons()}, "Students' copies hold only lessons"
