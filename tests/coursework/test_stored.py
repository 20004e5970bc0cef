"""What users stored with a release opens in this one. Never rewrite the files in tests/stored."""

import json
import shutil
from pathlib import Path

import pytest

from linklab.coursework import runner
from linklab.coursework.assignment import load_assignment

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parents[1].glob("stored/format-*")), ids=lambda path: path.name
)


def regraded(course):
    """The rows of grades.csv. The stored notebooks kept the source's markers, so are released."""
    for student, row in course.grade().items():
        if "solution or test markers" in row["status"]:
            course.mark(student, "held for review", mark="ok")
    return list(course.grade().values())


def test_a_grading_folder_gives_the_same_grades_without_running_anything(
    stored, course, monkeypatch
):
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    grades, marks = course.table("grades.csv"), course.table("marks.csv")
    monkeypatch.delattr(runner, "run_steps")
    assert regraded(course) == grades
    assert course.table("marks.csv")[: len(marks)] == marks
    assert "Say more." in course.page("feedback/s001")


def test_submissions_earn_the_same_grades_when_run_again(stored, course):
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    grades = course.table("grades.csv")
    shutil.rmtree(course.out / "results/runs")
    assert regraded(course) == grades


def test_handouts_still_have_their_questions_and_points(stored):
    for name, points in json.loads((stored / "assignments.json").read_bytes()).items():
        assert points.items() <= {(cell.name, cell.points) for cell in load_assignment(name).cells}


def test_a_late_batch_keeps_the_scores_of_those_who_are_not_in_it(stored, course, quick, capsys):
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    before = course.table("grades.csv")
    shutil.rmtree(course.work / "s001")
    assert regraded(course) == before
    assert [row["toy"] for row in course.table("upload.csv")] == ["9.5", ""]
    course.mark("s001", "why", mark="2")
    assert course.grade()["s001"]["score"] == "10"
    shutil.copytree(stored / "work", course.work, dirs_exist_ok=True)
    assert regraded(course)[0]["status"] == "ok" and "LOWERED" not in capsys.readouterr().out


def test_older_sources_and_submissions_have_their_imports_moved(stored, course):
    old = "from helpers.course.coursework.personal import seed_for"
    course.source["cells"][0]["source"] += f"\n{old}"
    (handout,) = course.assign("s001")
    assert "linklab.coursework.personal" in json.dumps(handout) and old not in json.dumps(handout)
    handout["cells"][0]["source"] = course.source["cells"][0]["source"]
    course.hand_in("s001.ipynb", handout, own=f"{old}\nanswer = 7 * seed", why="YOUR ANSWER HERE")
    row = course.grade()["s001"]
    assert row["score"] == "8" and "error" not in row["status"] and "edited" not in row["status"]
