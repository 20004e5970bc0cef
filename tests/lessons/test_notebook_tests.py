"""The notebook tests can fail: on a broken algorithm, a drifted figure, and a skip in CI."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

ROOT = Path(__file__).parents[2]


def nbval(folder, notebook, **environment):
    shutil.copy(ROOT / "conftest.py", folder)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "-rsfE"]
    return subprocess.run(
        [*command, "--nbval-cell-timeout=120", "--color=no", notebook],
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize(
    ("lesson", "module", "fault", "complaint"),
    [
        (
            "02_the_generator.ipynb",
            "data/generator.py",
            "draw_classes = lambda links, n, homophily, rng: np.arange(links.shape[0]) % n",
            "Cell outputs differ",
        ),
        (
            "00_start_here.ipynb",  # only its prose depends on the vote
            "labels/vote.py",
            "NeighbourVote.predict = lambda self, graph: graph.labels.clip(0)",
            "The text says",
        ),
    ],
    ids=["outputs", "prose"],
)
def test_a_broken_algorithm_fails_its_lesson(tmp_path, lesson, module, fault, complaint):
    for folder in ["helpers", "linklab", "data"]:  # the kernel imports the copy beside its notebook
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with (tmp_path / "helpers" / module).open("a", encoding="utf-8") as source:
        source.write(f"\n{fault}\n")
    result = nbval(tmp_path, shutil.copy(ROOT / "notebooks" / lesson, tmp_path))
    assert result.returncode == 1
    assert complaint in result.stdout
    assert " passed" in result.stdout, "The cells before the fault should pass"


@pytest.mark.parametrize(("ci", "code", "outcome"), [("", 0, "skipped"), ("true", 1, "error")])
def test_absent_downloads_skip_a_lesson_except_in_ci(tmp_path, ci, code, outcome):
    cell = new_code_cell("from helpers import DatasetUnavailable")
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "lesson.ipynb")
    result = nbval(tmp_path, "lesson.ipynb", CI=ci, LINKLAB_DATA=str(tmp_path / "empty"))
    assert result.returncode == code
    assert outcome in result.stdout.splitlines()[-1]
    assert "needs data sets that are not in the cache" in result.stdout


@pytest.mark.parametrize("own", ["helpers.py", "helpers/__init__.py"])
def test_the_first_cell_notices_a_students_own_helpers(tmp_path, own):
    cells = nbformat.read(ROOT / "notebooks" / "00_start_here.ipynb", 4).cells
    check = next(cell.source for cell in cells if cell.cell_type == "code")
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("raise SystemExit('This must not run')", encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", check]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert f"{Path(own)} hides the course's helpers" in result.stderr
