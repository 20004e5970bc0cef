"""A copy follows the lesson from release to release, and its owner loses nothing."""

import json
import os
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linklab.copies import folder
from linklab.copies.colab import install_cell
from linklab.copies.definitions import HEADING
from linklab.copies.merging import ALONE, BOTH, merge
from linklab.copies.notebooks import code_cell

TITLE, TEXT = "# Degrees", "# A node's degree is the number of its links."
STUB = 'def degree(links):\n    """Count."""\n    return ...\n\n\nexercises.degree.check(degree)'
ANSWER = STUB.replace("...", "len(links)")
URL = "https://example.org/linklab.whl"


def test_a_lesson_that_was_only_run_is_replaced_without_a_backup(course):
    course.release(TITLE, "x = 1")
    course.edit(lambda cells: cells[1].update(execution_count=7, metadata={"scrolled": True}))
    course.add(2, "")
    assert course.release(TEXT, "y = 2") == {folder.REPLACED: [folder.FIRST_LESSON]}
    assert course.sources == [TEXT, "y = 2"] and not course.backups


def test_answers_and_added_cells_follow_their_neighbours_through_three_releases(course):
    course.release(TITLE, STUB, TEXT)
    course.type(1, ANSWER)
    course.add(3, "# My note")
    before = course.copy.read_bytes()
    revised = TEXT.replace("the number", "the count")
    assert course.release(revised, "# New", TITLE, STUB) == {folder.MERGED: [folder.FIRST_LESSON]}
    assert course.sources == [revised, "# My note", "# New", TITLE, ANSWER]
    assert course.backups == [before]

    course.release(STUB.replace("Count", "Count them"), revised)
    assert course.sources == [ANSWER.replace("Count", "Count them"), revised, "# My note"]
    assert len(course.backups) == 2 and before in course.backups


def test_a_current_lesson_is_not_touched_however_it_was_edited(course):
    course.release(TITLE, STUB)
    course.edit(lambda cells: cells.pop(0))
    before = course.copy.read_bytes()
    assert course.update() == {} and course.copy.read_bytes() == before


def test_an_answer_is_found_after_an_editor_has_changed_every_id(course):
    course.release(TITLE, STUB)
    course.type(1, "degree = len\nexercises.degree.check(degree)")
    course.edit(lambda cells: [cell.update(id=f"other-{i}") for i, cell in enumerate(cells)])
    course.release(TEXT, STUB)
    assert course.sources == [TEXT, "degree = len\nexercises.degree.check(degree)"]


@pytest.mark.parametrize("new", [STUB.replace("(links)", "(graph)"), STUB.replace("...", "0, ...")])
def test_when_changes_clash_both_versions_are_kept(course, new):
    course.release(STUB)
    course.type(0, ANSWER)
    course.release(new)
    assert course.sources == [new, BOTH, ANSWER]


def test_an_answer_never_takes_the_place_of_another_exercise(course):
    course.release(TITLE, STUB)
    course.type(1, ANSWER)
    other = STUB.replace("degree", "size")
    course.release(TITLE, other)
    assert course.sources == [TITLE, ALONE, ANSWER, other]


def test_a_students_code_keeps_the_definitions_that_the_lesson_drops(course):
    course.release(TITLE, "import math\nimport os\nside = math.sqrt(9)\nscale = 1")
    course.add(2, "%time area = [side * scale for _ in 'a']")
    course.release("scale = 2", TITLE)
    assert course.sources[2] == f"{HEADING}\nimport math\nside = math.sqrt(9)"


def test_outputs_attachments_tags_and_the_choice_of_kernel_are_kept(course):
    course.release(TITLE, STUB, TEXT)
    notebook = json.loads(course.copy.read_bytes())
    title, answer, text = notebook["cells"]
    title.update(source="![](attachment:a.png)", attachments={"a.png": {"image/png": "AAAA"}})
    answer.update(source=ANSWER, outputs=[{"output_type": "stream", "name": "stdout", "text": "Ł"}])
    text["metadata"]["tags"] = ["revise"]
    notebook["metadata"]["kernelspec"] = {"name": "mine", "display_name": "Mine"}
    course.copy.write_text(json.dumps(notebook), encoding="utf-8-sig")
    course.release(TITLE, STUB, TEXT, "x = 1")
    now = json.loads(course.copy.read_bytes())
    assert now["cells"][0]["attachments"] == title["attachments"]
    assert now["cells"][1]["outputs"] == answer["outputs"]
    assert now["cells"][2]["metadata"]["tags"] == ["revise"]
    assert now["metadata"]["kernelspec"]["name"] == "mine"


@pytest.mark.parametrize(
    "content",
    [b"", b"my work", b"\xff\xfe\x00", b"[]", b'{"cells": [1]}', b'{"cells": [{"source": "x'],
)
def test_what_is_not_a_notebook_is_left_alone(course, content):
    course.release(TITLE)
    course.copy.write_bytes(content)
    assert course.release(TEXT) == {folder.FOREIGN: [folder.FIRST_LESSON]}
    assert course.copy.read_bytes() == content


def test_a_students_notebook_with_the_name_of_a_new_lesson_is_left_alone(course):
    course.folder.mkdir()
    course.copy.write_text(json.dumps({"cells": [code_cell("mine = 1")]}), encoding="utf-8")
    before = course.copy.read_bytes()
    assert course.release(TITLE) == {folder.FOREIGN: [folder.FIRST_LESSON]}
    assert course.copy.read_bytes() == before


def test_only_the_students_own_notebooks_have_their_imports_rewritten(course):
    old = json.dumps({"cells": [code_cell("from helpers.explorers import ClubExplorer")]})
    names = ["week 1/Ł.ipynb", "a.py", ".hidden/a.ipynb", "env/a.ipynb", "project/a.ipynb"]
    for name in [*names, "env/pyvenv.cfg", "project/helpers/explorers.py"]:
        (course.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (course.folder / name).write_text(old, encoding="utf-8")
    assert course.release(TITLE)[folder.REWRITTEN] == names[:1]
    assert b"from linklab.lessons" in (course.folder / names[0]).read_bytes()
    assert course.backups == [old.encode()] and course.update() == {}


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("failure", [KeyboardInterrupt, PermissionError])
def test_an_interrupted_update_loses_nothing_and_can_be_finished(course, step, failure):
    course.release(TITLE, STUB)
    course.type(1, ANSWER)
    before = course.copy.read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", Mock(side_effect=[None] * (step - 1) + [failure]))
        try:
            assert folder.FAILED in course.release(TEXT, STUB)
        except KeyboardInterrupt:
            assert failure is KeyboardInterrupt
    assert course.copy.read_bytes() == before
    course.update()
    assert course.sources == [TEXT, ANSWER] and course.backups == [before]
    assert not list(course.folder.rglob("*.partial"))


def test_a_save_during_the_update_is_not_overwritten(course, monkeypatch):
    course.release(TITLE, STUB)
    course.type(1, ANSWER)
    monkeypatch.setattr(folder, "_back_up", lambda *_: course.add(0, "# Just now"))
    assert folder.FAILED in course.release(TEXT, STUB)
    assert course.sources == ["# Just now", TITLE, ANSWER]


def test_a_copy_for_colab_begins_with_one_install_cell_through_updates(course):
    course.release(TITLE, STUB)
    course.type(1, ANSWER)
    course.update(install_from=URL)
    assert course.update() == course.update(install_from=URL) == {}
    course.release(TEXT, STUB)
    assert course.sources == [install_cell(URL).source, TEXT, ANSWER]
    course.update(install_from=f"{URL}?2")
    assert course.sources == [install_cell(f"{URL}?2").source, TEXT, ANSWER]


@pytest.mark.parametrize("is_installed", [True, False])
def test_the_install_cell_hands_pip_the_url_as_it_is(monkeypatch, is_installed):
    url, pip = URL + "?a='1'&b={x};$y", Mock(return_value=Mock(returncode=0))
    monkeypatch.setattr("subprocess.run", pip)
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [Path()] * is_installed)
    exec(install_cell(url).source, {})
    expected = [sys.executable, "-m", "pip", "install", "--quiet", url]
    assert [call.args[0] for call in pip.call_args_list] == ([] if is_installed else [expected])


sources = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=4), max_size=5)


@given(sources, sources, st.data())
def test_no_line_that_a_student_wrote_is_lost(old, new, data):
    def cells(lines):
        return [code_cell("\n".join(each)) | {"id": f"c{i}"} for i, each in enumerate(lines)]

    mine = [list(lines) for lines in old] + [[]]
    for i, lines in enumerate(mine):
        if data.draw(st.booleans()):
            lines.insert(data.draw(st.integers(0, len(lines))), f"mine{i}")
    merged = merge(data.draw(st.permutations(cells(mine))), cells(old), cells(new))
    written = sorted(line for cell in merged for line in cell["source"].split() if "mine" in line)
    assert written == [line for lines in mine for line in lines if "mine" in line]
    assert len({cell["id"] for cell in merged}) == len(merged)
    assert {cell["id"] for cell in cells(new)} <= {cell["id"] for cell in merged}


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")
def test_a_lesson_that_another_program_holds_is_reported_and_updated_later(course):
    course.release(TITLE)
    with course.copy.open("rb"):
        assert folder.FAILED in course.release(TEXT)
    assert course.sources == [TITLE] and not list(course.folder.glob(".*"))
    assert folder.REPLACED in course.update()
