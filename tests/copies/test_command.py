"""The linklab command: copies of the lessons, and what it loads."""

import subprocess
import sys
from unittest.mock import Mock

import pytest

from helpers.core.resources import bundled_folder
from linklab import command
from linklab.command import main
from linklab.copies import folder as lessons


@pytest.fixture
def lab(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ["JUPYTERHUB_USER", "JUPYTERHUB_API_URL"]:
        monkeypatch.delenv(name, raising=False)
    started = Mock(return_value=Mock(wait=lambda: 0))
    monkeypatch.setattr(lessons.subprocess, "Popen", started)
    return started


def test_lessons_are_copied_without_assignments_and_opened_with_this_python(lab, tmp_path):
    assert main([]) == 0
    expected = {path.name for path in bundled_folder("notebooks").glob("*.ipynb")}
    assert {path.name for path in (tmp_path / "my-lessons").rglob("*.ipynb")} == expected
    arguments = lab.call_args.args[0]
    assert arguments[0] == sys.executable and arguments[-1].endswith("00_start_here.ipynb")


def test_running_again_keeps_edits_and_restores_what_is_missing(lab, tmp_path):
    main(["mine", "--no-open"])
    edited, deleted = sorted((tmp_path / "mine").glob("*.ipynb"))[:2]
    edited.write_text("my work", encoding="utf-8")
    deleted.unlink()
    assert main(["mine", "--no-open"]) == 0
    assert edited.read_text(encoding="utf-8") == "my work" and deleted.exists()
    lab.assert_not_called()


def test_under_jupyterhub_it_only_copies(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "s001")
    assert main([]) == 0
    assert (tmp_path / "my-lessons/00_start_here.ipynb").exists()
    lab.assert_not_called()


def test_a_file_in_place_of_the_folder_is_refused(lab, tmp_path, capsys):
    (tmp_path / "notes").write_text("keep", encoding="utf-8")
    assert main(["notes"]) == 1
    assert "is a file" in capsys.readouterr().err


def test_without_nbgrader_the_message_names_the_extra(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    assert main(["assign", "links", "--out", "unused"]) == 1
    assert "[instructor]" in capsys.readouterr().err


def test_help_and_a_students_seed_load_no_library():
    code = """
import contextlib, sys
import linklab.coursework.personal
from linklab.command import main
with contextlib.suppress(SystemExit):
    main(["--help"])
print({"numpy", "nbgrader", "IPython", "psutil"} & {*sys.modules})
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "linklab grade" in printed and printed.endswith("set()\n")
