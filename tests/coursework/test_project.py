"""The final project: honest work on any kind of graph passes its checks, and leaks do not."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import Graph, LinkHeuristic, split_labels, split_links
from linklab.coursework import checks
from linklab.coursework.assignment import load_assignment

SEEDS = list(range(10))
LABELS = {
    "graph": 'graph = helpers.read_graph("links.csv", nodes="nodes.csv", label="smoking")',
    "split": "def split(graph, seed):\n    return helpers.split_labels(graph, 0.5, seed=seed)",
    "methods": """def baseline(train, questions):
    return np.full(len(questions), np.bincount(train.labels[train.known]).argmax())

def method(train, questions):
    return helpers.IterativeClassifier().fit(train).predict(train)[questions]

def score(truth, answers):
    return np.mean(truth == answers)""",
}


@pytest.fixture(scope="module")
def graph():
    return helpers.generate(n_nodes=120, seed=1)


def links(graph, seed):
    return split_links(graph, 0.2, seed)[:2]


def labels(graph, seed):
    return split_labels(graph, 0.5, seed=seed)


def forecast(graph, seed):
    past, future = helpers.split_time(graph)
    return past, helpers.future_pairs(past, future, seed)[0]


def neighbours(train, pairs):
    return LinkHeuristic("preferential_attachment").fit(train).decision_function(train, pairs)


def vote(train, nodes):
    return helpers.NeighbourVote().fit(train).predict(train)[nodes]


def timed(graph):
    return Graph.from_links(graph.links, times=np.random.default_rng(0).random(graph.n_links))


def two_sided(graph):
    pairs = np.random.default_rng(0).integers(40, size=(400, 2)) + [0, 40]
    return Graph.from_links(pairs, sides=np.arange(80) // 40)


def directed(graph):
    return Graph.from_links([*graph.links, *graph.links[::3, ::-1]], directed=True)


def test_projects_go_through_assign_and_grade_with_their_own_files(course):
    course.source = json.loads(load_assignment("project").path.read_bytes())
    handouts = course.assign("s001", "s002", "s003", "s004")
    course.name = "project"
    course.hand_in("s001/project.ipynb", handouts[0])
    for id, handout in zip(["s002", "s003"], handouts[1:], strict=False):
        figures = {
            each["id"].replace("-", "_"): ""
            for each in handout["cells"]
            if each["id"].endswith("figure")
        }
        course.hand_in(f"{id}/project.ipynb", handout, **LABELS, **figures)
    course.write("s004/project.ipynb", handouts[3])
    school = helpers.generate(n_nodes=100, seed=2)
    pd.DataFrame(school.links, columns=["source", "target"]).to_csv(
        course.work / "s002/links.csv", index=False
    )
    pd.DataFrame({"id": range(100), "smoking": school.labels}).to_csv(
        course.work / "s002/nodes.csv", index=False
    )
    grades = course.grade()
    assert [row["score"] for row in grades.values()] == ["40", "40", "0", "0"]
    assert "error" not in grades["s002"]["status"] and "pending" not in grades["s004"]["status"]
    assert "reads a file that is not among its data" in grades["s003"]["status"]
    assert "matches the published" in grades["s001"]["status"]

    course.batch("late")  # the data alone, which s003 had forgotten
    (course.folder / "work/s002").rename(course.work / "s003")
    (course.work / "s003/project.ipynb").unlink()
    assert [row["score"] for row in course.grade().values()] == ["40", "40", "40", "0"]


@pytest.mark.parametrize(
    ("kind", "split", "method"),
    [
        (replace, labels, vote),
        (replace, links, neighbours),
        (timed, forecast, neighbours),
        (two_sided, links, neighbours),
        (directed, links, neighbours),
    ],
)
def test_honest_work_passes(graph, kind, split, method):
    graph = kind(graph)
    checks.check_no_leak(graph, split, SEEDS)
    checks.check_questions(graph, split, SEEDS)
    checks.check_answers(
        graph, split, method, lambda truth, answers: np.mean(truth == answers), SEEDS
    )
    for seed in SEEDS:
        checks.check_no_peeking(graph, split, method, [seed])


def test_leaky_splits_fail(graph):
    named = Graph.from_links(graph.links, attributes=np.c_[3 * graph.labels], labels=graph.labels)
    for whole, split, message in [
        (graph, lambda g, seed: (g, links(g, seed)[1][:, ::-1]), "are links in train"),
        (graph, lambda g, seed: (g, labels(g, seed)[1]), "have their label in train"),
        (timed(graph), links, "Use split_time"),
        (named, labels, "label under another name"),
    ]:
        with pytest.raises(AssertionError, match=message):
            checks.check_no_leak(whole, split, SEEDS)
    with pytest.raises(AssertionError, match="Another seed"):
        checks.check_questions(graph, lambda g, _: links(g, 0), SEEDS)


def test_features_made_before_the_split_fail(graph):
    places = np.linalg.eigh(graph.adjacency.toarray())[1][:, -20:]
    for split, method in [
        (links, lambda train, pairs: places[pairs].prod(axis=1).sum(axis=1)),
        (labels, lambda train, nodes: vote(graph, nodes)),
    ]:
        with pytest.raises(AssertionError, match="outside its arguments"):
            checks.check_no_peeking(graph, split, method, SEEDS)


def test_invented_results_and_unpaired_intervals_fail(graph):
    results = pd.DataFrame(np.random.default_rng(0).random((10, 2)), columns=["baseline", "method"])
    with pytest.raises(AssertionError, match="but results has"):
        checks.check_results(graph, labels, {"method": vote}, np.dot, results, SEEDS)
    with pytest.raises(AssertionError, match="split by split"):
        checks.check_interval(results, helpers.mean_interval(results["method"]))
