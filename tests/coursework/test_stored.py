"""What users stored with a release opens in this one. Never rewrite the files in tests/stored."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import read_graph
from linklab.coursework import runner
from linklab.coursework.assignment import load_assignment

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parents[1].glob("stored/format-*")), ids=lambda path: path.name
)


def test_a_grading_folder_gives_the_same_grades_without_running_anything(
    stored, course, monkeypatch
):
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    grades, marks = course.table("grades.csv"), course.table("marks.csv")
    monkeypatch.delattr(runner, "run_steps")
    assert list(course.grade().values()) == grades
    assert course.table("marks.csv") == marks
    assert "Say more." in course.page("feedback/s001")


def test_submissions_earn_the_same_grades_when_run_again(stored, course):
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    grades = course.table("grades.csv")
    shutil.rmtree(course.out / "results/runs")
    assert list(course.grade().values()) == grades


def test_handouts_still_have_their_questions_and_points(stored):
    for name, points in json.loads((stored / "assignments.json").read_bytes()).items():
        assert points.items() <= {(cell.name, cell.points) for cell in load_assignment(name).cells}


def test_a_saved_result_is_read_back(stored):
    graph = read_graph(stored / "saved/graph.graphml", label="class")
    assert graph.node_names.tolist() == ["007", "NA", "Zoë", "=x", "e"]
    assert graph.class_names[graph.labels].tolist() == list("aaabb")
    assert graph.n_links == 7
