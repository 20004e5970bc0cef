"""A toy assignment that is cheap to run, and a class that hands it in."""

import csv
import json
import runpy
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest

from linklab.command import main
from linklab.coursework import runner
from linklab.coursework.confinement import is_available

MOCK = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/grading.py")))


def cell(name, source, kind, points=None, cell_type="code"):
    flags = {"grade": points is not None, "solution": kind == "answer", "locked": kind != "answer"}
    grading = {"grade_id": name, "schema_version": 3, "task": False, **flags}
    grading |= {} if points is None else {"points": points}
    made = {"cell_type": cell_type, "id": name, "source": source, "metadata": {"nbgrader": grading}}
    return made | ({"outputs": [], "execution_count": None} if cell_type == "code" else {})


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def toy_source():
    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION"
    cells = [
        cell("set-up", 'student_id = "s001"\nseed = sum(map(ord, student_id))', "given"),
        cell("double", solution, "answer"),
        cell(
            "double-1",
            "# Doubles\nassert double(1) == 2\n" + hidden("assert double(4321) == 8642"),
            "test",
            3,
        ),
        cell("own", "answer = seed * 7", "answer"),
        cell("own-1", "# Your number\n" + hidden("assert abs(answer - 7 * seed) < 1"), "test", 5),
        {"cell_type": "markdown", "id": "prompt", "metadata": {}, "source": "Say why."},
        cell("why", "The model answer.", "answer", 2, "markdown"),
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


class Course:
    """An instructor's folder: a source notebook, a roster, submissions and grades."""

    mock, cell, hidden = MOCK, staticmethod(cell), staticmethod(hidden)

    def __init__(self, folder):
        self.folder, self.source, self.name = folder, toy_source(), str(folder / "toy.ipynb")
        self.roster, self.work, self.out = folder / "roster.csv", folder / "work", folder / "out"

    def assign(self, *students):
        """Each student's handout."""
        self.folder.joinpath("toy.ipynb").write_text(json.dumps(self.source), encoding="utf-8")
        self.roster.write_text("\n".join(["id", *students]), encoding="utf-8")
        assert (
            self.run("assign", self.name, "--roster", self.roster, "--out", self.folder / "to") == 0
        )
        paths = [next((self.folder / "to" / student).glob("*.ipynb")) for student in students]
        return [json.loads(path.read_bytes()) for path in paths]

    def hand_in(self, name, handout, **changes):
        """The solution, with some cells changed, as the file of this name."""
        notebook = MOCK.solved(handout, self.source)
        for each in notebook["cells"]:
            each["source"] = changes.get(each["id"].replace("-", "_"), each["source"])
        return self.write(name, notebook)

    def write(self, name, notebook):
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")
        return path

    def command(self, *options):
        options += () if is_available() else ("--trust",)
        return ["grade", self.name, self.work, "--roster", self.roster, "--out", self.out, *options]

    def grade(self, *options):
        assert self.run(*self.command(*options)) == 0
        return {row["student"]: row for row in self.table("grades.csv")}

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def mark(self, student, question, **cells):
        """Type in a row of marks.csv, adding it if need be."""
        rows = self.table("marks.csv")
        row = next((r for r in rows if (r["student"], r["question"]) == (student, question)), None)
        if row is None:
            rows.append(row := {"student": student, "question": question})
        row.update(cells)
        with (self.out / "marks.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    def batch(self, name):
        """Start another folder of submissions."""
        self.work = self.folder / name
        self.work.mkdir(exist_ok=True)

    def page(self, name):
        return (self.out / f"{name}.html").read_text(encoding="utf-8")

    @staticmethod
    def run(*arguments):
        return main([str(argument) for argument in arguments])


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def outcomes_by_code():
    return {}


@pytest.fixture
def quick(monkeypatch, outcomes_by_code):
    """Run the same code once in the whole session, for tests of what happens after the run."""
    run_steps = runner.run_steps

    def remembered(steps, *arguments):
        key = tuple((step.role, step.code) for step in steps)
        if key not in outcomes_by_code:
            outcomes_by_code[key] = run_steps(steps, *arguments)
        return deepcopy(outcomes_by_code[key])

    monkeypatch.setattr(runner, "run_steps", remembered)
