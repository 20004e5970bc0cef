"""The lesson's recommenders, each as a matrix B of how much one film speaks for another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from helpers import Graph
from linklab.lessons.recommending import exercises
from linklab.lessons.recommending.stories import N_VIEWERS, choose, cinema

Weigh = Callable[[np.ndarray], np.ndarray]


def popularity(X: np.ndarray) -> np.ndarray:
    """Whatever you saw, each other film gets its share of the viewers."""
    return np.tile(X.mean(axis=0), (X.shape[1], 1))


METHODS: dict[str, Weigh] = {
    "popularity": popularity,
    "three-step paths": exercises.path_weights.answer,
    "EASE": partial(exercises.ease_weights.answer, lam=100),
}


def weights_of(weigh: Weigh, X: np.ndarray) -> np.ndarray:
    """The method's matrix, rounded so that machines agree on ties."""
    B, shape = np.asarray(weigh(X), float), (X.shape[1], X.shape[1])
    if B.shape != shape:
        raise ValueError(f"weigh must give a matrix of films by films, {shape}, not {B.shape}.")
    return B.round(9)


def best_unseen(scores: np.ndarray, seen: np.ndarray, k: int) -> np.ndarray:
    """The k best films in each row, among those not seen."""
    return np.argsort(np.where(seen, np.inf, -scores.round(9)), kind="stable")[..., :k]


def suggest(ratings: Graph, liked: Iterable[str], k: int = 8, n_films: int = 1500) -> pd.DataFrame:
    """EASE's suggestions among the most rated films, each with the liked film that counts most.

    A liked film is named by any part of its title, and the most rated match is taken.
    """
    assert ratings.sides is not None and ratings.display_names is not None
    films = np.argsort(-ratings.degrees * ratings.sides, kind="stable")[:n_films]
    titles, mine = pd.Series(ratings.display_names[films]), np.zeros(len(films))
    for words in [liked] if isinstance(liked, str) else liked:
        matches = titles.str.contains(words, case=False, regex=False)
        if not matches.any():
            raise ValueError(
                f"None of the {n_films:,} most rated films has {words!r} in its title. Try fewer "
                'words: the data end in 2016, and write "The Matrix" as "Matrix, The".'
            )
        mine[matches.idxmax()] = 1
    if not mine.any():
        raise ValueError("Name at least one film that you like.")
    X = ratings.adjacency[ratings.sides == 0][:, films].toarray()
    terms = mine[:, None] * exercises.ease_weights.answer(X, 200)
    best = best_unseen(terms.sum(axis=0), mine, k)
    reasons = titles[terms[:, best].argmax(axis=0)].to_numpy()
    return pd.DataFrame({"because you like": reasons}, pd.Index(titles[best], name="suggestion"))


@dataclass(frozen=True)
class Week:
    """One turn of the feedback loop."""

    seen: np.ndarray  # viewers by films, as the week begins
    offered: np.ndarray  # a film for each viewer
    wanted: np.ndarray  # what each would have chosen unaided
    watched: np.ndarray


def feedback(weigh: Weigh, trust: float, promoted: tuple, seed: int, n_weeks: int) -> list[Week]:
    """Each week a share `trust` of viewers watch what they are offered, and the log grows."""
    seen, _, taste = cinema(0.2, seed, n_films=120)
    seen, rng, weeks = seen.copy(), np.random.default_rng([seed, 1]), []
    seen[: N_VIEWERS // 8, list(promoted)] = 1  # a free screening
    for _ in range(n_weeks):
        offered = best_unseen(seen @ weights_of(weigh, seen), seen, 1)[:, 0]
        wanted = choose(taste, seen > 0, rng)
        watched = np.where(rng.random(N_VIEWERS) < trust, offered, wanted)
        weeks.append(Week(seen.copy(), offered, wanted, watched))
        seen[np.arange(N_VIEWERS), watched] = 1
    return weeks
