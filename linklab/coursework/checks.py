"""The final project's automatic checks. Students run the same ones that grade them.

A split gives a training graph and questions: nodes to label, or pairs to score. A method answers
the questions from the training graph. The truth is looked up in the whole graph.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from helpers.core.candidates import can_link
from helpers.core.graph import Graph
from helpers.core.metrics import paired_interval

MIN_NODES, MIN_LINKS, MIN_QUESTIONS, MIN_RUNS = 50, 150, 20, 10


def truth_of(graph: Graph, questions: Any) -> np.ndarray:
    """The right answers: each node's label, or whether each pair is a link."""
    questions = np.asarray(questions)
    return graph.labels[questions] if questions.ndim == 1 else graph.is_known(questions)


def check_graph(graph: Graph) -> None:
    assert isinstance(graph, Graph), "graph must be a Graph, such as read_graph returns."
    assert graph.n_nodes >= MIN_NODES and graph.n_links >= MIN_LINKS, (
        f"{graph!r} is too small: it needs {MIN_NODES} nodes and {MIN_LINKS} links."
    )


def check_no_leak(graph: Graph, split: Callable, seeds: list[int]) -> None:
    """No answer can be read off the training graph."""
    for seed in seeds[:3]:
        train, questions = _split(graph, split, seed)
        assert train.beliefs is None, "train has beliefs, which may have come from hidden labels."
        if questions.ndim == 1:
            n_shown = train.known[questions].sum()
            assert not n_shown, f"{n_shown} of the nodes to label have their label in train."
            assert train.known.any(), "train has no label left to learn from."
            if name := _telling_column(graph):
                raise AssertionError(f"The attribute {name!r} is the label under another name.")
            continue
        n_shown = train.is_known(questions).sum()
        assert not n_shown, f"{n_shown} of the pairs to score are links in train, in some order."
        assert train.n_links, "train has no link left to learn from."
        if graph.rows is not None and graph.rows.times is not None:
            assert train.rows is not None and train.rows.times is not None, "train has no times."
            is_asked = np.isin(graph.keys(graph.rows.pairs), graph.keys(questions))
            assert (graph.rows.times[is_asked] > train.rows.times.max()).all(), (
                "train holds rows from after a link that it must predict. Use split_time."
            )


def check_questions(graph: Graph, split: Callable, seeds: list[int]) -> None:
    """The questions are enough, each is asked once, and the seed decides them."""
    first, again, other = (_split(graph, split, seed)[1] for seed in [seeds[0], *seeds[:2]])
    assert np.array_equal(first, again), "The same seed must give the same split."
    keys = [each if each.ndim == 1 else graph.keys(each) for each in (first, other)]
    assert set(keys[0]) != set(keys[1]), "Another seed must give other questions."
    assert len(set(keys[0])) == len(first), "A question is asked twice, perhaps in reverse."
    assert len(first) >= MIN_QUESTIONS, f"Ask {MIN_QUESTIONS} questions or more, not {len(first)}."
    truth = truth_of(graph, first)
    assert truth.min() >= 0, "Some nodes to label have no true label to score against."
    assert len(set(truth)) > 1, "Every question has the same answer. Links need non-links too."
    assert first.ndim == 1 or can_link(graph, first).all(), (
        "Some pairs could never be links: a node with itself, or two nodes of one side."
    )


def check_answers(
    graph: Graph, split: Callable, method: Callable, score: Callable, seeds: list[int]
) -> None:
    """The method answers every question, and the score prefers the truth to guesses."""
    train, questions = _split(graph, split, seeds[0])
    truth = truth_of(graph, questions)
    assert np.isfinite(score(truth, _answers(method, train, questions))), "The score is no number."
    guesses = np.random.default_rng(0).permutation(truth)
    assert score(truth, 1 * truth) > score(truth, 1 * guesses), "A higher score must be better."


def check_rivals(
    graph: Graph, split: Callable, baseline: Callable, method: Callable, seeds: list[int]
) -> None:
    train, questions = _split(graph, split, seeds[0])
    answers = [_answers(each, train, questions) for each in (baseline, method)]
    assert not np.array_equal(answers[0], answers[1]), (
        "The method gives the very answers of the baseline."
    )


def check_no_peeking(graph: Graph, split: Callable, method: Callable, seeds: list[int]) -> None:
    """Given a scrambled training graph, a method that uses nothing else can only guess."""
    train, questions = _split(graph, split, seeds[0])
    truth, rng = truth_of(graph, questions), np.random.default_rng(0)
    for _ in range(4):  # one scramble can be lucky, as when it leaves a hub in place
        answers = _answers(method, _scrambled(train, rng), questions)
        by_chance = [_agreement(truth, rng.permutation(answers)) for _ in range(200)]
        if _agreement(truth, answers) <= np.quantile(by_chance, 0.99):
            return
    raise AssertionError(
        f"{getattr(method, '__name__', 'The method')} beats chance on a scrambled graph, so it "
        "knows something from outside its arguments. Compute every feature from train, inside it."
    )


def check_results(
    graph: Graph,
    split: Callable,
    methods: dict[str, Callable],
    score: Callable,
    results: pd.DataFrame,
    seeds: list[int],
) -> None:
    """The table has a row for each seed, and its first and last rows can be made again."""
    assert isinstance(results, pd.DataFrame) and set(methods) <= set(results), (
        f"results must be a DataFrame with the columns {list(methods)}."
    )
    assert len(results) == len(seeds), f"results needs a row for each of the {len(seeds)} SEEDS."
    for row in (0, -1):
        train, questions = _split(graph, split, seeds[row])
        for name, method in methods.items():
            again = score(truth_of(graph, questions), _answers(method, train, questions))
            listed = results[name].iloc[row]
            assert np.isclose(again, listed, atol=1e-4), (
                f"With seed {seeds[row]}, {name} scores {again:.4f}, but results has {listed:.4f}. "
                "Give both the same split, and fix any random_state."
            )


def check_interval(results: pd.DataFrame, gain: Any) -> None:
    assert len(results) >= MIN_RUNS, f"An interval needs {MIN_RUNS} runs or more."
    expected = paired_interval(results["method"], results["baseline"])
    assert np.shape(gain) == (3,) and np.allclose(gain, expected, atol=1e-4), (
        "gain must be (mean, low, high): the 95% interval of method minus baseline, split by split."
    )


def _split(graph: Graph, split: Callable, seed: int) -> tuple[Graph, np.ndarray]:
    made = split(graph, seed)
    assert isinstance(made, tuple) and len(made) == 2, "split must return (train, questions)."
    train, questions = made[0], np.asarray(made[1])
    assert isinstance(train, Graph) and train.n_nodes == graph.n_nodes, (
        "train must be a Graph on all the nodes."
    )
    assert questions.dtype.kind in "iu" and questions.shape[1:] in [(), (2,)] and len(questions), (
        "questions must be node numbers: a flat array of nodes, or an array of pairs."
    )
    return train, questions


def _answers(method: Callable, train: Graph, questions: np.ndarray) -> np.ndarray:
    answers = np.asarray(method(train, questions.copy()), dtype=float)
    assert answers.shape == (len(questions),) and np.isfinite(answers).all(), (
        f"A method must return {len(questions)} numbers, one a question, not shape {answers.shape}."
    )
    return answers.astype(int) if questions.ndim == 1 else answers


def _telling_column(graph: Graph) -> str:
    """An attribute with one value for each class, and no more."""
    known, labels = np.flatnonzero(graph.known), graph.labels[graph.known]
    columns = graph.attributes[known].T
    for name, column in zip(graph.attribute_names, columns, strict=True):
        values = column.toarray().ravel() if hasattr(column, "toarray") else column
        if len(set(values)) == len(set(labels)) == len(set(zip(values, labels, strict=True))):
            return str(name)
    return ""


def _scrambled(train: Graph, rng: np.random.Generator) -> Graph:
    """Each node takes another's links, attributes and label: one of its side, and as unknown."""
    kinds = 2 * (0 if train.sides is None else train.sides) + train.known
    order = np.arange(train.n_nodes)
    for kind in np.unique(kinds):
        order[kinds == kind] = rng.permutation(order[kinds == kind])
    return replace(train.subgraph(order), node_names=train.node_names)


def _agreement(truth: np.ndarray, answers: np.ndarray) -> float:
    """Accuracy for labels. For links, the sum of their ranks, which rises with the AUC."""
    return float(
        rankdata(answers)[truth].sum() if truth.dtype == bool else np.mean(truth == answers)
    )
