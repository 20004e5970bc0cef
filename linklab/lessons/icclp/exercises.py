"""Exercises for the lesson on ICCLP."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.icclp import inputs

Step = Callable[[np.ndarray], np.ndarray]


def _pupils() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    yield np.array([[1, 0.85, 0.85], [0.85, 1, 0.92], [0.85, 0.92, 1]]), np.array([0, 0, 1])
    for seed in range(3):
        rng = np.random.default_rng(seed)
        angles = rng.uniform(0, 1.5, 12)
        yield np.cos(angles[:, None] - angles), rng.integers(2 + seed, size=12)


@exercise(
    _pupils,
    draw=inputs.link_step,
    hints=[
        "`labels[:, None] == labels` compares every pair at once.",
        "`np.where(condition, 1, -1)` turns that into the same-label feature.",
        "A probability above one half is log-odds above 0. Finish with `np.fill_diagonal`.",
    ],
)
def link_step(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    same = np.where(labels[:, None] == labels, 1, -1)
    links = 10 * similarity + 0.5 * same - 8.5 > 0
    np.fill_diagonal(links, False)
    return links


def _linked(similarity: np.ndarray, same: Any, cut: float = 0) -> np.ndarray:
    return (10 * similarity + 0.5 * same - 8.5 > cut) & ~np.eye(len(similarity), dtype=bool)


@link_step.mistake("You link each pupil to themselves. Set the diagonal to False.")
def _self_links(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return link_step.answer(similarity, labels) | np.eye(len(labels), dtype=bool)


@link_step.mistake("The same-label feature is -1 where the labels differ, not 0.")
def _zero_when_different(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _linked(similarity, labels[:, None] == labels)


@link_step.mistake("You cut the log-odds at 0.5. A probability of 0.5 is log-odds of 0.")
def _cut_at_half(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _linked(similarity, np.where(labels[:, None] == labels, 1, -1), 0.5)


@link_step.mistake("`labels == labels` compares each pupil with themselves. Use `labels[:, None]`.")
def _no_pairs(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _linked(similarity, 1)


def count_links(links: np.ndarray) -> np.ndarray:
    """A node's label is 1 if it has a link, and 0 if not."""
    return np.any(links, axis=1).astype(int)


def link_the_like(labels: np.ndarray) -> np.ndarray:
    """It links every two nodes whose labels match."""
    return np.equal.outer(labels, labels) & ~np.eye(len(labels), dtype=bool)


def _loops() -> Iterator[tuple[Step, Step, np.ndarray, int]]:
    known = np.eye(4, k=3, dtype=bool)
    for rounds in (1, 2):
        yield count_links, link_the_like, known | known.T, rounds


@exercise(
    _loops,
    draw=inputs.alternate,
    hints=[
        "Before the loop, the links are `known_links`. Each round is then two lines.",
        "`a | b` is True wherever either matrix has a link.",
        "Join each round's predictions to `known_links`, not to the last round's links.",
    ],
)
def alternate(
    classify: Step, predict_links: Step, known_links: np.ndarray, rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    links = known_links
    for _ in range(rounds):
        labels = classify(links)
        links = known_links | predict_links(labels)
    return labels, links


@alternate.mistake("Your links pile up. Each round's predictions replace the last round's.")
def _piles_up(classify: Step, predict_links: Step, links: np.ndarray, rounds: int) -> tuple:
    for _ in range(rounds):
        labels = classify(links)
        links = links | predict_links(labels)
    return labels, links


def _forgets(classify: Step, predict_links: Step, links: np.ndarray, rounds: int) -> tuple:
    for _ in range(rounds):
        labels = classify(links)
        links = predict_links(labels)
    return labels, links


alternate.mistake("You lose the known links. They are facts, so every round keeps them.")(_forgets)


@alternate.mistake(
    "Your result is that of round 1. Give `classify` the latest links, and return after the loop."
)
def _one_round(classify: Step, predict_links: Step, links: np.ndarray, rounds: int) -> tuple:
    return alternate.answer(classify, predict_links, links, 1)


@alternate.mistake("`classify` must see the known links in every round, not only in the first.")
def _joins_late(classify: Step, predict_links: Step, known: np.ndarray, rounds: int) -> tuple:
    labels, links = _forgets(classify, predict_links, known, rounds)
    return labels, links | known


@alternate.mistake("Round 1 must start from the known links, and not from none.")
def _(classify: Step, predict_links: Step, known: np.ndarray, rounds: int) -> tuple:
    links = np.zeros_like(known)
    for _ in range(rounds):
        labels = classify(links)
        links = known | predict_links(labels)
    return labels, links


@alternate.mistake("You classify once too often. Return the labels of the last round.")
def _(classify: Step, predict_links: Step, known: np.ndarray, rounds: int) -> tuple:
    _, links = alternate.answer(classify, predict_links, known, rounds)
    return classify(links), links


def _beliefs() -> Iterator[tuple[np.ndarray]]:
    yield (np.array([[1.0, 0.0], [0.5, 0.5], [0.1, 0.9]]),)
    for n_classes in (2, 3, 5):
        yield (np.random.default_rng(n_classes).dirichlet(np.ones(n_classes), size=6),)


@exercise(
    _beliefs,
    draw=inputs.soft_same_label,
    hints=[
        "Two pupils agree if both are in class 0, or both in class 1, and so on: a dot product.",
        "`beliefs @ beliefs.T` holds every pair's chance `p` of agreeing.",
        "The feature is +1 with chance `p`, and -1 with chance `1 - p`. What is its mean?",
    ],
    observe=lambda result, beliefs: np.where(np.eye(len(beliefs)), 0, result),
)
def soft_same_label(beliefs: np.ndarray) -> np.ndarray:
    return 2 * beliefs @ beliefs.T - 1


@soft_same_label.mistake("That is the chance of agreeing. The feature runs from -1 to 1.")
def _chance(beliefs: np.ndarray) -> np.ndarray:
    return beliefs @ beliefs.T


@soft_same_label.mistake("That is the hard feature. Use the probabilities, without `argmax`.")
def _hard(beliefs: np.ndarray) -> np.ndarray:
    return np.where(beliefs.argmax(axis=1)[:, None] == beliefs.argmax(axis=1), 1, -1)


@soft_same_label.mistake("That works for two classes only. Add up the agreement over all classes.")
def _two_classes(beliefs: np.ndarray) -> np.ndarray:
    return np.outer(2 * beliefs[:, 1] - 1, 2 * beliefs[:, 1] - 1)
