"""Exercises for the lesson on your own graph."""

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.your_own_graph import inputs

Pairs = list[tuple[str, str]]


@exercise(
    cases=lambda: [
        ([("s1", "s2"), ("s2", "s1")],),
        ([("s1", "s2"), ("s3", "s3"), ("s3", "s2")],),
        ([("007", " 7"), ("7", "007"), ("NA", "NA ")],),
    ],
    draw=inputs.clean_links,
    hints=[
        "Strip each name first. Then put the two in order, so that both directions look the same.",
        "A `set` merges repeats, and `sorted` turns it back into a list.",
    ],
)
def clean_links(rows: Pairs) -> Pairs:
    pairs = [(source.strip(), target.strip()) for source, target in rows]
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


@clean_links.mistake("A link and its reverse both survive. Put each pair's names in order.")
def _(rows: Pairs) -> Pairs:
    return sorted({(a.strip(), b.strip()) for a, b in rows if a.strip() != b.strip()})


@clean_links.mistake("A node is linked to itself. Drop the rows whose two names are the same.")
def _(rows: Pairs) -> Pairs:
    return sorted({(min(a.strip(), b.strip()), max(a.strip(), b.strip())) for a, b in rows})


@clean_links.mistake("A stray space has made two nodes out of one. Strip the names first.")
def _(rows: Pairs) -> Pairs:
    return sorted({(min(row), max(row)) for row in rows if row[0] != row[1]})


@clean_links.mistake("Strip the names before you compare them, or a self-link slips through.")
def _(rows: Pairs) -> Pairs:
    pairs = [(a.strip(), b.strip()) for a, b in rows if a != b]
    return sorted({(min(pair), max(pair)) for pair in pairs})


@exercise(
    cases=lambda: [
        (np.array([0.9, 0.6, 0.8, 0.55]), np.array([True, False, False, True]), 0.7),
        (np.array([0.5, 0.75, 0.75, 0.9, 0.6]), np.array([False, True, True, False, False]), 0.75),
    ],
    draw=inputs.coverage_and_accuracy,
    hints=[
        "`confidence >= level` is a mask of the nodes answered. Its mean is the coverage.",
        "Index `is_right` with that mask before you take its mean.",
    ],
)
def coverage_and_accuracy(
    confidence: np.ndarray, is_right: np.ndarray, level: float
) -> tuple[float, float]:
    is_answered = confidence >= level
    return is_answered.mean(), is_right[is_answered].mean()


@coverage_and_accuracy.mistake("Your accuracy counts every node. Score only those answered.")
def _(confidence: np.ndarray, is_right: np.ndarray, level: float) -> tuple[float, float]:
    return (confidence >= level).mean(), is_right.mean()


@coverage_and_accuracy.mistake("Declining is not an error. Divide by the number answered.")
def _(confidence: np.ndarray, is_right: np.ndarray, level: float) -> tuple[float, float]:
    return (confidence >= level).mean(), (is_right & (confidence >= level)).mean()


@coverage_and_accuracy.mistake("A confidence equal to the level is enough: use `>=`.")
def _(confidence: np.ndarray, is_right: np.ndarray, level: float) -> tuple[float, float]:
    return (confidence > level).mean(), is_right[confidence > level].mean()


@exercise(
    cases=lambda: [
        (np.array([[0, 2], [1, 1], [0, 0]]), np.array([[0.75, 0.25], [0.25, 0.75]])),
        (np.array([[3, 0], [1, 2]]), np.array([[0.8, 0.2], [0.4, 0.6]])),
    ],
    draw=inputs.friends_evidence,
    hints=[
        "`mixing[1] / mixing[0]` holds the factor for one friend of each class.",
        "Take its log. One matrix product then adds up every node's friends.",
    ],
)
def friends_evidence(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    return counts @ np.log(mixing[1] / mixing[0])


@friends_evidence.mistake("That is the evidence for class 0. Turn the ratio the other way up.")
def _(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    return -friends_evidence.answer(counts, mixing)


@friends_evidence.mistake("Factors multiply, so it is their logs that add up.")
def _(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    return counts @ (mixing[1] / mixing[0])


@friends_evidence.mistake("A row of `mixing` is the node's own class. Divide rows, not columns.")
def _(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    return friends_evidence.answer(counts, mixing.T)


@friends_evidence.mistake("Friends of class 0 are evidence too, the other way.")
def _(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    return counts[:, 1] * np.log(mixing[1, 1] / mixing[0, 1])
