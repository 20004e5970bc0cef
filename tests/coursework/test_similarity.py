"""Copies are held for review, and honest work is not."""

import json
import re

import pytest

from linklab.coursework.assignment import load_assignment
from linklab.coursework.similarity import Original
from linklab.coursework.submission import merge, read_cells

# The links assignment, answered without sight of its solution's wording.
HONEST = {
    "counts": """before = adjacency_of(log[log[:, 2] < 5], N_PEOPLE)
n_new = int(((adjacency_of(log[log[:, 2] == 5], N_PEOPLE) > 0) & (before == 0)).sum() / 2)
n_candidates = N_PEOPLE * (N_PEOPLE - 1) // 2 - int(before.sum() / 2)""",
    "evaluation": """def honest_evaluation(log, n_people, scorers, year):
    def game(year):
        past = adjacency_of(log[log[:, 2] < year], n_people)
        now = adjacency_of(log[log[:, 2] == year], n_people)
        links = np.argwhere(np.triu((now == 1) & (past == 0), 1))
        non_links = np.argwhere(np.triu((now == 0) & (past == 0), 1))
        return {n: auc(s(past, links), s(past, non_links)) for n, s in scorers.items()}
    results = game(year - 1)
    best = max(results, key=results.get)
    return best, game(year)[best]""",
    "brute-force": """def align_slowly(X, links, regularization):
    n, d = X.shape
    i, j = np.triu_indices(n, 1)
    table = np.column_stack([X[i] * X[j], np.ones(len(i))])
    extra = np.sqrt(regularization) * np.eye(d + 1)[:d]
    y = np.concatenate([adjacency_of(links, n)[i, j], np.sqrt(regularization) * np.ones(d)])
    return np.linalg.lstsq(np.vstack([table, extra]), y)[0]""",
}


@pytest.fixture
def judge(course):
    original = Original(load_assignment("links"))
    source = json.loads(original.assignment.path.read_bytes())

    def judge(change=str, **answers):
        """The concerns and the prints of the solution, or else of these answers."""
        notebook = json.loads(json.dumps(original.assignment.handout))
        notebook = notebook if answers else course.mock.solved(notebook, source)
        for cell in notebook["cells"]:
            cell["source"] = answers.get(cell["id"], cell["source"])
            if course.mock.grading(cell).get("solution"):
                cell["source"] = change(cell["source"])
        cells = read_cells(json.dumps(notebook).encode())
        prints = original.prints_of(merge(cells, original.assignment, "s001"))
        return original.concerns(cells, prints), prints

    judge.original = original
    return judge


def disguise(code):
    return re.sub(r"\b(past|table|links|X)\b", r"my_\1", code).replace("\n", "  # mine\n\n")


def test_the_published_answers_are_recognised_even_in_disguise(judge):
    published = "nearly all its code matches the published answers"
    assert judge()[0] == [published, published.replace("code", "text")]
    assert published in judge(disguise)[0]


def test_a_classmates_answers_are_recognised_and_short_or_honest_ones_are_not(judge):
    concerns, honest = judge(**HONEST)
    short = judge(counts=HONEST["counts"], leaks="The future is in the graph.")[1]
    prints = {"a": honest, "b": judge(disguise, **HONEST)[1], "c": short, "d": short}
    assert concerns == []
    assert judge.original.classmates(prints | {"e": judge()[1]}) == {
        "a": ["nearly all its code matches that of b"],
        "b": ["nearly all its code matches that of a"],
    }


def test_the_source_is_held_with_or_without_its_markers_until_it_is_released(course, quick):
    course.assign("s001", "s002")
    course.write("s001/toy.ipynb", course.source)
    bare = re.sub(r"###[A-Z ]+", "", json.dumps(course.source)).replace("s001", "s002")
    course.write("s002/toy.ipynb", json.loads(bare))
    course.grade()
    for student in ["s001", "s002"]:
        course.mark(student, "why", mark=2)
    first, second = course.grade().values()
    assert "markers" in first["status"] and "hidden tests" in second["status"]
    assert "hidden tests" in course.page("review") and "hidden tests" not in course.page(
        "feedback/s002"
    )
    course.mark("s001", "held for review", mark="ok")
    course.grade()
    assert [row["toy"] for row in course.table("upload.csv")] == ["10", ""]
