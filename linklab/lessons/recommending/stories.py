"""A made-up cinema, whose viewers' true tastes we know."""

from functools import lru_cache

import numpy as np

SHELVES = {
    "western": "Dust Road, Two Saddles, Dry Gulch, The Late Coach, Tin Badge, Mule Creek",
    "space": "Orbit Nine, Cold Comet, Far Signal, Moon Freight, The Slow Star, Airlock",
    "romance": "June Letters, Last Waltz Home, Rain on Rye, Two Teacups, Dear Tuesday, Pier End",
    "mystery": "The Wet Key, Room Twelve, No Footprints, A Quiet Alibi, Fog Witness, Blue Ink",
}
TITLES = [title for shelf in SHELVES.values() for title in shelf.split(", ")]
N_VIEWERS = 200


def genres(n_films: int) -> np.ndarray:
    """Each film's genre. Within a genre, the films run from the most famous to the least."""
    return np.arange(n_films) * len(SHELVES) // n_films


def tastes(n_films: int, fame: float, rng: np.random.Generator) -> np.ndarray:
    """How much each viewer is drawn to each film: by its genre and, as `fame` rises, its fame."""
    favourite = rng.integers(len(SHELVES), size=(N_VIEWERS, 1))
    rank = np.arange(n_films) % (n_films // len(SHELVES))
    by_genre, by_fame = np.where(genres(n_films) == favourite, 30, 1), (1.0 + rank) ** -3
    return by_genre ** (1 - fame) * by_fame**fame


def choose(taste: np.ndarray, seen: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One film for each viewer, drawn by taste from those that they have not seen."""
    return np.where(seen, -np.inf, np.log(taste) + rng.gumbel(size=taste.shape)).argmax(axis=1)


@lru_cache(maxsize=8)
def cinema(fame: float = 0.4, seed: int = 0, n_films: int = len(TITLES)) -> tuple:
    """Viewers by films: the three that each has seen, the one that they see next, and taste."""
    rng = np.random.default_rng(seed)
    taste, seen = tastes(n_films, fame, rng), np.zeros((N_VIEWERS, n_films))
    for _ in range(3):
        seen[np.arange(N_VIEWERS), choose(taste, seen > 0, rng)] = 1
    return seen, np.eye(n_films)[choose(taste, seen > 0, rng)], taste
