"""Exercises for the lesson on matrix alignment."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.stats import norm

from helpers.core.features import unit_rows
from linklab.exercises.base import exercise
from linklab.lessons.matrix_alignment import inputs


def _graphs() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    for n_nodes, n_attributes in [(3, 2), (6, 3), (9, 5)]:
        rng = np.random.default_rng(n_nodes)
        upper = np.triu(rng.random((n_nodes, n_nodes)) < 0.6, 1)
        x = unit_rows(rng.random((n_nodes, n_attributes)))
        yield (upper | upper.T).astype(float), x, rng.uniform(-1, 2, n_attributes).round(1)


@exercise(
    _graphs,
    draw=inputs.alignment_loss,
    hints=[
        "`np.diag(w)` is the matrix W, and `X @ np.diag(w) @ X.T` holds every pair's score.",
        "Subtract the scores from `A`, square each entry with `** 2`, and add them all up.",
    ],
)
def alignment_loss(A: np.ndarray, X: np.ndarray, w: np.ndarray) -> float:
    scores = X @ np.diag(w) @ X.T
    return np.sum((A - scores) ** 2)


@alignment_loss.mistake("You apply each weight twice. Weight one copy of `X`, not both.")
def _twice(a: np.ndarray, x: np.ndarray, w: np.ndarray) -> float:
    return alignment_loss.answer(a, x, w**2)


@alignment_loss.mistake("That is the mean of the squared errors. The loss is their sum.")
def _mean(a: np.ndarray, x: np.ndarray, w: np.ndarray) -> float:
    return alignment_loss.answer(a, x, w) / a.size


@alignment_loss.mistake("That is the norm. The loss is its square, so take no square root.")
def _root(a: np.ndarray, x: np.ndarray, w: np.ndarray) -> float:
    return np.sqrt(alignment_loss.answer(a, x, w))


@alignment_loss.mistake("You skip the diagonal. The paper's sum covers every i and j, i = j too.")
def _no_diagonal(a: np.ndarray, x: np.ndarray, w: np.ndarray) -> float:
    return alignment_loss.answer(a, x, w) - np.sum((x**2 @ w) ** 2)


@exercise(
    lambda: [(a, x, lam) for lam in (0, 0.5, 10) for a, x, _ in _graphs()],
    draw=inputs.solve_weights,
    hints=[
        "`(X.T @ X) ** 2` squares each entry, which is what Z needs. Add `lam * np.eye(d)`.",
        "`np.diag(X.T @ A @ X)` takes the diagonal. Add `lam` to each entry to get b.",
        "`np.linalg.solve(Z, b)` solves Zw = b.",
    ],
)
def solve_weights(A: np.ndarray, X: np.ndarray, lam: float) -> np.ndarray:
    Z = (X.T @ X) ** 2 + lam * np.eye(X.shape[1])
    b = np.diag(X.T @ A @ X) + lam
    return np.linalg.solve(Z, b)


def _solved(a: np.ndarray, x: np.ndarray, z: np.ndarray, in_z: Any, in_b: float) -> np.ndarray:
    return np.linalg.solve(z + in_z, np.diag(x.T @ a @ x) + in_b)


@solve_weights.mistake("Your penalty pulls the weights to zero. To pull them to one, add λ to b.")
def _to_zero(a: np.ndarray, x: np.ndarray, lam: float) -> np.ndarray:
    return _solved(a, x, (x.T @ x) ** 2, lam * np.eye(x.shape[1]), 0)


@solve_weights.mistake("You add λ to every entry of Z. It belongs on the diagonal alone.")
def _everywhere(a: np.ndarray, x: np.ndarray, lam: float) -> np.ndarray:
    return _solved(a, x, (x.T @ x) ** 2, lam, lam)


@solve_weights.mistake("You multiply XᵀX by itself as a matrix. Square each entry, with `** 2`.")
def _matrix_square(a: np.ndarray, x: np.ndarray, lam: float) -> np.ndarray:
    return _solved(a, x, x.T @ x @ x.T @ x, lam * np.eye(x.shape[1]), lam)


@solve_weights.mistake("Z holds the squares of the entries of XᵀX, and you have not squared them.")
def _no_square(a: np.ndarray, x: np.ndarray, lam: float) -> np.ndarray:
    return _solved(a, x, x.T @ x, lam * np.eye(x.shape[1]), lam)


def _scores() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    yield np.array([0, 0.15, 0.2, 0.6]), np.array([0.2, 0.8] * 50), np.array([-0.1, 0.1] * 500)
    for seed, spread in enumerate([0.02, 0.1, 0.4]):
        rng = np.random.default_rng(seed)
        scores, links, others = np.arange(-6, 13) / 10, rng.normal(0.5, 0.2, 200), 2000
        yield scores, links, rng.normal(0, spread, others)


def _uses_sample_variance(result: np.ndarray, scores: np.ndarray, *known: np.ndarray) -> bool:
    g1, g0 = (norm.logpdf(scores, part.mean(), part.std(ddof=1)) for part in known)
    return np.array_equal(result, g1 > g0)


@exercise(
    _scores,
    also_right=_uses_sample_variance,
    draw=inputs.call_links,
    hints=[
        "Write g once, as an inner function of the known scores, and call it twice.",
        "`known.mean()` is μ, and `known.var()` is σ², already squared.",
        "Return `g(link_scores) > g(non_link_scores)`.",
    ],
)
def call_links(
    scores: np.ndarray, link_scores: np.ndarray, non_link_scores: np.ndarray
) -> np.ndarray:
    def g(known: np.ndarray) -> np.ndarray:
        return -np.log(known.var()) - (scores - known.mean()) ** 2 / known.var()

    return g(link_scores) > g(non_link_scores)


@call_links.mistake("You pick the nearer mean. Each bell has its own width: use the variances.")
def _nearest(scores: np.ndarray, links: np.ndarray, others: np.ndarray) -> np.ndarray:
    return abs(scores - links.mean()) < abs(scores - others.mean())


@call_links.mistake("The term -log σ² is missing. A wider bell is also a lower one.")
def _no_height(scores: np.ndarray, links: np.ndarray, others: np.ndarray) -> np.ndarray:
    return abs(scores - links.mean()) / links.std() < abs(scores - others.mean()) / others.std()


@call_links.mistake("You use the standard deviation where the formula has the variance, σ².")
def _deviation(scores: np.ndarray, *known: np.ndarray) -> np.ndarray:
    g1, g0 = (-np.log(k.std()) - (scores - k.mean()) ** 2 / k.std() for k in known)
    return g1 > g0


@call_links.mistake("Your answers are the wrong way round. A link is where g1 is the higher.")
def _reversed(scores: np.ndarray, links: np.ndarray, others: np.ndarray) -> np.ndarray:
    return call_links.answer(scores, others, links)


@call_links.mistake("You take the log of σ. The formula has the log of the variance, σ².")
def _(scores: np.ndarray, *known: np.ndarray) -> np.ndarray:
    g1, g0 = (-np.log(k.std()) - (scores - k.mean()) ** 2 / k.var() for k in known)
    return g1 > g0
