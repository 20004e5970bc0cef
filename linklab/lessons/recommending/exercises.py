"""Exercises for the lesson on recommending."""

import numpy as np

from linklab.exercises.base import exercise
from linklab.lessons.recommending import inputs

Array = np.ndarray
SEEN = np.array([[1.0, 1, 0], [0, 1, 1], [0, 1, 0], [1, 1, 1]])


@exercise(
    cases=lambda: [(SEEN,), (np.pad(SEEN, (0, 1)),)],
    draw=inputs.path_weights,
    hints=[
        "`X.T @ X` counts, for every two films, the viewers who saw both.",
        "Divide the rows of one copy of `X` by the viewers' roots. Then divide the rows of the "
        "product by the films' roots. `np.maximum(degrees, 1)` avoids 0 / 0.",
    ],
)
def path_weights(X: Array) -> Array:
    viewer_roots = np.sqrt(np.maximum(X.sum(axis=1), 1))
    film_roots = np.sqrt(np.maximum(X.sum(axis=0), 1))
    return X.T @ (X / viewer_roots[:, None]) / film_roots[:, None]


@path_weights.mistake("That counts every path as 1. Divide by the roots of the two degrees.")
def _(X: Array) -> Array:
    return X.T @ X


@path_weights.mistake(
    "You divided by the degree of film j. It is film i, the row, that is crossed."
)
def _(X: Array) -> Array:
    return path_weights.answer(X).T


@path_weights.mistake("A viewer or a film without links gave 0 / 0. Their entries should be 0.")
def _(X: Array) -> Array:
    return X.T @ (X / np.sqrt(X.sum(axis=1))[:, None]) / np.sqrt(X.sum(axis=0))[:, None]


@exercise(
    cases=lambda: [(SEEN, 1), (SEEN, 10)],
    draw=inputs.ease_weights,
    hints=[
        "`np.linalg.inv` gives P. The identity in it has a row for each film.",
        "`P / np.diag(P)` divides each column by its diagonal entry, so the diagonal becomes 1.",
    ],
)
def ease_weights(X: Array, lam: float) -> Array:
    identity = np.eye(X.shape[1])
    P = np.linalg.inv(X.T @ X + lam * identity)
    return identity - P / np.diag(P)


@ease_weights.mistake("You divided the rows. Column j is divided by P[j, j].")
def _(X: Array, lam: float) -> Array:
    return ease_weights.answer(X, lam).T


@ease_weights.mistake("The diagonal must be 0, so that no film vouches for itself.")
def _(X: Array, lam: float) -> Array:
    return ease_weights.answer(X, lam) - np.eye(X.shape[1])


@ease_weights.mistake("That is plain ridge regression, in which each film predicts itself.")
def _(X: Array, lam: float) -> Array:
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ X)


@exercise(
    cases=lambda: [
        (
            np.array([[0.9, 0.5, 0.1, 0.3], [0.2, 0.4, 0.6, 0.8], [0.1, 0.2, 0.3, 0.4]]),
            np.array([[1.0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
            np.array([[0.0, 1, 0, 0], [1, 1, 0, 1], [0, 0, 0, 0]]),
            1,
        )
    ],
    draw=inputs.mean_recall,
    hints=[
        "Give the films already seen a score of `-np.inf`. `np.argsort` finds each row's best.",
        "For one viewer, `held_out[viewer, best].sum()` is the number found. A loop is fine.",
        "Divide viewer by viewer, and only for those who have something held out.",
    ],
)
def mean_recall(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    best = np.argsort(np.where(seen, np.inf, -scores), kind="stable")[:, :k]
    found, wanted = held_out[np.arange(len(best))[:, None], best].sum(axis=1), held_out.sum(axis=1)
    return np.mean(found[wanted > 0] / wanted[wanted > 0])


@mean_recall.mistake("Films that a viewer has seen take up their places. Leave those out first.")
def _(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    return mean_recall.answer(scores, 0 * seen, held_out, k)


@mean_recall.mistake("You pooled all the films, so keen viewers count more. Average the shares.")
def _(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    rows = [[row] for row in np.flatnonzero(held_out.any(axis=1))]
    recalls = [mean_recall.answer(scores[row], seen[row], held_out[row], k) for row in rows]
    return np.average(recalls, weights=[held_out[row].sum() for row in rows])


@mean_recall.mistake("A viewer with nothing held out has no recall, not a recall of 0. Skip them.")
def _(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    return mean_recall.answer(scores, seen, held_out, k) * held_out.any(axis=1).mean()


@mean_recall.mistake("A seen film's 0 still beats a negative score. Give it `-np.inf`.")
def _(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    return mean_recall.answer(scores * (1 - seen), 0 * seen, held_out, k)


@mean_recall.mistake("`argsort` puts the lowest scores first, and the best are the highest.")
def _(scores: Array, seen: Array, held_out: Array, k: int) -> float:
    return mean_recall.answer(np.where(seen, np.inf, -scores), 0 * seen, held_out, k)
