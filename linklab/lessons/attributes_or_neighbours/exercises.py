"""Exercises for the lesson on attributes or neighbours."""

from collections.abc import Callable
from math import comb

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.attributes_or_neighbours import inputs
from linklab.lessons.attributes_or_neighbours.inputs import copy_the_left


@exercise(
    cases=lambda: [
        (np.array([0, 1, 1, 0]), np.array([0, 1, 0, 0]), np.array([1, 0, 0, 0], bool)),
        (np.array([2, 0, 1, 1, 2]), np.array([2, 0, 2, 0, 2]), np.array([1, 1, 0, 0, 0], bool)),
        (np.array([0, 1, 1]), np.array([1, 1, 0]), np.array([0, 1, 0], bool)),
    ],
    draw=inputs.hidden_accuracy,
    hints=[
        "`guesses == truth` says which guesses are right, and `~known` which nodes are hidden.",
        "Index the first array with the second, and take the mean.",
    ],
)
def hidden_accuracy(truth: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> float:
    is_right = guesses == truth
    return is_right[~known].mean()


@hidden_accuracy.mistake("You scored the known nodes too, which are free marks. Leave them out.")
def _(truth: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> float:
    return np.mean(guesses == truth)


@hidden_accuracy.mistake("You scored only the known nodes. The hidden ones are `~known`.")
def _(truth: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> float:
    return hidden_accuracy.answer(truth, guesses, ~known)


@hidden_accuracy.mistake("Divide by the number of hidden nodes, not of all nodes.")
def _(truth: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> float:
    return np.mean((guesses == truth) & ~known)


def _votes() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    path = np.eye(4, k=1) + np.eye(4, k=-1)
    return [
        (path, np.array([0, 0.5, 0.5, 1]), np.array([1, 0, 0, 1], bool)),
        (1 - np.eye(4), np.array([1, 1, 0, 0.2]), np.array([1, 1, 1, 0], bool)),
        (np.pad(path, (0, 1)), np.array([0.3, 1, 0.6, 0.9, 0.5]), np.arange(5) == 1),
    ]


@exercise(
    cases=_votes,
    draw=inputs.vote_sweep,
    hints=[
        "`adjacency @ votes` adds up each node's neighbours' votes. Divide by the degrees.",
        "`np.where(keep, votes, average)` leaves some nodes as they were. Which ones must it?",
    ],
)
def vote_sweep(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    degrees = adjacency.sum(axis=1)
    average = adjacency @ votes / np.maximum(degrees, 1)
    return np.where(known | (degrees == 0), votes, average)


@vote_sweep.mistake("The known nodes changed their votes. They must keep them.")
def _(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    return vote_sweep.answer(adjacency, votes, known & False)


@vote_sweep.mistake("That is the sum of the neighbours' votes. Divide it by the node's degree.")
def _(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.where(known, votes, adjacency @ votes)


@vote_sweep.mistake("A node without neighbours got 0 / 0. Let it keep the vote that it had.")
def _(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.where(known, votes, adjacency @ votes / adjacency.sum(axis=1))


@vote_sweep.mistake("A node without neighbours now votes 0, for no reason. Let it keep its vote.")
def _(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.where(known, votes, adjacency @ votes / np.maximum(adjacency.sum(axis=1), 1))


@vote_sweep.mistake("Later nodes saw new votes. Read from the old array, and write to a copy.")
def _(adjacency: np.ndarray, votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    for node in np.flatnonzero(~known):
        votes = vote_sweep.answer(adjacency, votes, np.arange(len(votes)) != node)
    return votes


@exercise(
    cases=lambda: [(0.8, 3), (0.7, 1), (0.6, 5), (0.3, 7), (0.5, 9)],
    draw=inputs.majority_right,
    hints=[
        "Exactly `r` of the `k` agree with probability `comb(k, r) * h**r * (1 - h)**(k - r)`.",
        "A majority is any `r` from `k // 2 + 1` up to and including `k`. Add those up.",
    ],
)
def majority_right(h: float, k: int) -> float:
    return sum(comb(k, r) * h**r * (1 - h) ** (k - r) for r in range(k // 2 + 1, k + 1))


@majority_right.mistake("You left out the case in which all agree: `range` stops before its end.")
def _(h: float, k: int) -> float:
    return majority_right.answer(h, k) - h**k


@majority_right.mistake("Any `r` of the neighbours may be those who agree: use `comb(k, r)`.")
def _(h: float, k: int) -> float:
    return sum(h**r * (1 - h) ** (k - r) for r in range(k // 2 + 1, k + 1))


@majority_right.mistake("`k // 2` neighbours are less than half. Start from one more.")
def _(h: float, k: int) -> float:
    return sum(comb(k, r) * h**r * (1 - h) ** (k - r) for r in range(k // 2, k + 1))


@exercise(
    cases=lambda: [
        (copy_the_left, np.array([0, 0, 1, 1]), [np.array([0, 2]), np.array([1, 3])]),
        (copy_the_left, np.array([1, 1, 1, 0, -1, 0, 0]), [*np.array([[0, 3], [1, 5], [2, 6]])]),
        (copy_the_left, np.array([0, 0, 0, 0, 0, 1]), [*np.array([[0, 2, 4], [1, 3, 5]])]),
    ],
    draw=inputs.cross_validate,
    hints=[
        "For each fold, copy `labels`, set the fold's to -1, and pass the copy to `predict`.",
        "Compare `predict(...)[fold]` with `labels[fold]`, and average over the folds.",
    ],
)
def cross_validate(predict: Callable, labels: np.ndarray, folds: list) -> float:
    scores = []
    for fold in folds:
        fewer = labels.copy()
        fewer[fold] = -1
        scores.append(np.mean(predict(fewer)[fold] == labels[fold]))
    return float(np.mean(scores))


@cross_validate.mistake("A perfect score: `predict` saw the answers. Set the fold's labels to -1.")
def _(predict: Callable, labels: np.ndarray, folds: list) -> float:
    return 1.0


@cross_validate.mistake("You erased the answers along with the fold. Hide it in `labels.copy()`.")
def _(predict: Callable, labels: np.ndarray, folds: list) -> float:
    scores = []
    for fold in folds:
        labels[fold] = -1
        scores.append(np.mean(predict(labels)[fold] == labels[fold]))
    return float(np.mean(scores))


@cross_validate.mistake("That is the first fold's score alone. Is `return` inside the loop?")
def _(predict: Callable, labels: np.ndarray, folds: list) -> float:
    return cross_validate.answer(predict, labels, folds[:1])


@cross_validate.mistake("You pooled the folds. They may differ in size: average their scores.")
def _(predict: Callable, labels: np.ndarray, folds: list) -> float:
    scores = [cross_validate.answer(predict, labels, [fold]) for fold in folds]
    return float(np.average(scores, weights=[len(fold) for fold in folds]))


@cross_validate.mistake("Earlier folds stay hidden. Make a fresh copy for each fold.")
def _(predict: Callable, labels: np.ndarray, folds: list) -> float:
    fewer, scores = labels.copy(), []
    for fold in folds:
        fewer[fold] = -1
        scores.append(np.mean(predict(fewer)[fold] == labels[fold]))
    return float(np.mean(scores))
