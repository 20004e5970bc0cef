"""The linklab command: copies of the lessons, and what it loads."""

import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from helpers.core.resources import bundled_folder
from linklab.command import main
from linklab.copies import lab as launcher


@pytest.fixture
def lab(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ["JUPYTERHUB_USER", "JUPYTERHUB_API_URL"]:
        monkeypatch.delenv(name, raising=False)
    started = Mock(return_value=Mock(wait=lambda: 0))
    monkeypatch.setattr(launcher.subprocess, "Popen", started)
    return started


def test_lessons_are_copied_without_assignments_and_opened_with_this_python(lab, tmp_path):
    assert main([]) == 0
    expected = {path.name for path in bundled_folder("notebooks").glob("*.ipynb")}
    assert {path.name for path in (tmp_path / "my-lessons").rglob("*.ipynb")} == expected
    arguments = lab.call_args.args[0]
    assert arguments[0] == sys.executable and "/00_start_here.ipynb" in " ".join(arguments)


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
    monkeypatch.setitem(sys.modules, "nbgrader", None)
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


@pytest.mark.parametrize(
    "line",
    [
        "mine --port 9000 --no-browser",
        "--port 9000 mine --no-browser",
        "--port 9000 --no-browser mine",
    ],
)
def test_other_options_go_to_jupyterlab(lab, tmp_path, line):
    assert main(line.split()) == 0
    assert "jupyterlab --port 9000 --no-browser --" in " ".join(lab.call_args.args[0])
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("user", "given", "times"), [(0, [], 1), (0, ["--allow-root"], 1), (1000, [], 0)]
)
def test_root_is_allowed_and_neither_address_nor_token_is_set(lab, monkeypatch, user, given, times):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    main(given)
    options = [option.partition("=")[0] for option in lab.call_args.args[0][4:]]
    ours = ["--LabApp.default_url", "--ServerApp.root_dir"]
    assert sorted(options) == ours + ["--allow-root"] * times


@pytest.mark.parametrize("line", ["one two", "--no-open --port=9000", "grde links work"])
def test_a_line_that_makes_no_sense_writes_nothing(lab, tmp_path, line):
    with pytest.raises(SystemExit):
        main(line.split())
    assert not list(tmp_path.iterdir())


def test_a_bad_url_is_refused_before_anything_is_written(lab, tmp_path, capsys):
    assert main(["--install-from", "linklab"]) == 1
    assert "https://" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_any_name_can_be_printed_to_a_file(tmp_path):
    command = [sys.executable, "-m", "linklab", tmp_path / "Łukasz", "--no-open"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łukasz" in printed.decode()


def test_a_file_that_another_program_holds_is_named_with_the_remedy(monkeypatch, capsys):
    held = PermissionError(13, "Access is denied", ".partial", 5, "grades.csv")
    monkeypatch.setattr("linklab.copies.folder.update_folder", Mock(side_effect=held))
    assert main(["--no-open"]) == 1
    assert "grades.csv. If it is open in Excel" in capsys.readouterr().err
