"""The notebook tests fail when they should, and skip no more than they must."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

ROOT = Path(__file__).parents[2]


def nbval(folder, *arguments, **environment):
    shutil.copy(ROOT / "conftest.py", folder)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-v"]
    return subprocess.run(
        [*command, "--nbval-cell-timeout=120", "--color=no", *arguments],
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
    result = nbval(tmp_path, "-x", shutil.copy(ROOT / "notebooks" / lesson, tmp_path))
    assert result.returncode == 1
    assert complaint in result.stdout
    assert " passed" in result.stdout, "The cells before the fault should pass"


def ran(source, printed=None):
    outputs = [new_output("stream", name="stdout", text=f"{printed}\n")] if printed else []
    return new_code_cell(source, outputs=outputs, execution_count=1)


def outcomes(folder, cells, *options, **environment):
    """The steps of a made-up lesson that did not pass, and the whole report."""
    nbformat.write(new_notebook(cells=cells), folder / "lesson.ipynb")
    report = nbval(folder, *options, "lesson.ipynb", **environment).stdout
    steps = dict(re.findall(r"^lesson.*?::([\w ]+?) (?:<- \S+ )?([A-Z]{5,})", report, re.M))
    assert steps["Start"] == "PASSED", report
    return {name: outcome for name, outcome in steps.items() if outcome != "PASSED"}, report


@pytest.mark.parametrize(("ci", "outcome"), [("", "SKIPPED"), ("true", "FAILED")])
def test_absent_downloads_skip_only_what_needs_them_and_nothing_in_ci(tmp_path, ci, outcome):
    load = "try: sizes['texas'] = load('texas').n_nodes\nexcept DatasetUnavailable: pass"
    cells = [
        ran("from helpers import DatasetUnavailable, load_dataset as load"),
        ran(f"sizes = {{}}\n{load}"),
        ran("total = sum(sizes.values())\nprint(total)", 187),
        ran("sizes = [load('karate').n_nodes]\nprint(sizes)", [34]),
        ran("print(sizes)", [50]),
        ran("total / 0"),
        new_markdown_cell("Texas has 187<!--= total --> pages, and karate 34<!--= sizes[0] -->."),
    ]
    found, report = outcomes(tmp_path, cells, CI=ci, LINKLAB_DATA=str(tmp_path / "empty"))
    lacking = dict.fromkeys(["Cell 1", "Cell 2", "Quoted figures"], outcome)
    assert found == lacking | {"Cell 4": "FAILED", "Cell 5": "FAILED"}
    assert "The text says" not in report


@pytest.mark.parametrize(
    ("options", "failed"), [([], ["Cell 1"]), (["--exact"], ["Cell 0", "Cell 1", "Quoted figures"])]
)
def test_a_last_digit_may_slip_by_one(tmp_path, options, failed):
    cells = [
        ran("print('ICA 0.80')", "ICA 0.79"),
        ran("print('ICA 0.80')", "ICA 0.78"),
        new_markdown_cell("It scores 79%<!--= 0.8 -->."),
    ]
    assert list(outcomes(tmp_path, cells, *options)[0]) == failed


SCENE = """
from types import SimpleNamespace
from helpers.explorers import Explorer, Slider
from helpers.plots import new_figure

class DotExplorer(Explorer):
    controls, plugins = {"x": Slider("x", 0, 1, 0.5)}, {"f": abs}
    def build(self, figure):
        (self.dot,) = figure.add_subplot(xlim=(0, 1), ylim=(0, 1)).plot([], [], "o")
    def draw(self, x, f, seed):
        self.dot.set_data([x], [f(x)])
        return {"x": x}

def exercise(source):
    def judge(f):
        return SimpleNamespace(status="correct" if f(1) == 0.5 else "wrong")
    exec(source, scope := {"unit": 1})
    answer = scope[source[4:].partition("(")[0]]
    calls = {"judge": judge, "check": lambda f: None, "has_tried": lambda x: x == x.real}
    return SimpleNamespace(source=source, answer=answer, **calls)

exercises = SimpleNamespace(
    half=exercise("def half(x): return x / 2"), split=exercise("def split(x): return x * unit / 2")
)
"""


def test_solutions_are_pasted_and_invitations_are_taken_up(tmp_path):
    invited = [
        "`DotExplorer(f=half)`",
        "`DotExplorer(f=lambda x: 2 * x)`",  # leaves the picture, at the slider's far end
        "`DotExplorer(f=lambda x: x / 0)`",
        "`DotExplorer(f=lambda x: ...)`",
        "`half(1j)`<!--try-->",
        "Draw a tall bar.<!--try new_figure().add_subplot(ylim=(0, 1)).bar(0, 2) -->",
    ]
    cells = [
        ran(SCENE),
        ran("def half(x): ...\nexercises.half.check(half)"),
        new_markdown_cell(" ".join(invited)),
        ran("def split(x): ...\nexercises.split.check(split)"),
        ran("print(exercises.split.answer(2j))  # or your own split", "1j"),
        ran("print(half(1))", "None"),
    ]
    found, report = outcomes(tmp_path, cells)
    refused = [f"Invitation {number} before cell 2" for number in range(2, 7)]
    assert list(found) == [*refused, "Solution to split", "Cell 3 with your own"]
    assert "leaves panel 1 at (1, 2)" in report
    assert "ZeroDivisionError" in report


@pytest.mark.parametrize("own", ["helpers.py", "helpers/__init__.py"])
def test_the_first_cell_notices_a_students_own_helpers(tmp_path, own):
    cells = nbformat.read(ROOT / "notebooks" / "00_start_here.ipynb", 4).cells
    check = next(cell.source for cell in cells if cell.cell_type == "code")
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("raise SystemExit('This must not run')", encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", check]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert f"{Path(own)} hides the course's helpers" in result.stderr
