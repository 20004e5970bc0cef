"""Exercises for the lesson on the generator."""

import numpy as np
from numpy.random import Generator, default_rng
from scipy.stats import binom

from linklab.exercises.base import exercise
from linklab.lessons.the_generator import inputs


@exercise(
    cases=lambda: [(0, 2, 4, 0.0), (1, 2, 4, 0.5), (2, 3, 10, 0.25), (0, 3, 5, 1.0)],
    draw=inputs.word_chances,
    hints=[
        "`binom.pmf(np.arange(n_words), n_words - 1, p)` gives the typical chance of every word.",
        "Weigh the typical chances by `1 - noise`, and add an equal share of `noise` to each.",
    ],
)
def word_chances(group: int, n_groups: int, n_words: int, noise: float) -> np.ndarray:
    p = (1 + group) / (1 + n_groups)
    typical = binom.pmf(np.arange(n_words), n_words - 1, p)
    return (1 - noise) * typical + noise / n_words


@word_chances.mistake("The chances add up to more than 1. Noise is shared among all the words.")
def _(group: int, n_groups: int, n_words: int, noise: float) -> np.ndarray:
    return (1 - noise) * word_chances.answer(group, n_groups, n_words, 0) + noise


@word_chances.mistake("Noise replaces typical words, so weigh their chances by `1 - noise`.")
def _(group: int, n_groups: int, n_words: int, noise: float) -> np.ndarray:
    return word_chances.answer(group, n_groups, n_words, 0) + noise / n_words


@word_chances.mistake("Words run from 0 to `n_words - 1`, so toss `n_words - 1` coins.")
def _(group: int, n_groups: int, n_words: int, noise: float) -> np.ndarray:
    typical = binom.pmf(np.arange(n_words), n_words, (1 + group) / (1 + n_groups))
    return (1 - noise) * typical + noise / n_words


@word_chances.mistake("With `group / n_groups`, group 0 has only one word. Add 1 to both.")
def _(group: int, n_groups: int, n_words: int, noise: float) -> np.ndarray:
    return word_chances.answer(group - 1, n_groups - 1, n_words, noise)


@exercise(
    cases=lambda: [
        (np.array([[3, 4, 0], [0, 0, 2], [6, 8, 0]]),),
        (np.array([[1, 0], [1, 1], [0, 2]]),),
        (default_rng(0).integers(1, 5, size=(4, 6)),),
    ],
    draw=inputs.cosine_similarity,
    hints=[
        "Scale each row to length 1 first. One matrix product then gives every pair.",
        "`np.linalg.norm(counts, axis=1, keepdims=True)` is a column of the rows' lengths.",
    ],
)
def cosine_similarity(counts: np.ndarray) -> np.ndarray:
    unit = counts / np.linalg.norm(counts, axis=1, keepdims=True)
    return unit @ unit.T


@cosine_similarity.mistake("Those are dot products. Divide by the lengths of both rows.")
def _(counts: np.ndarray) -> np.ndarray:
    return counts @ counts.T


@cosine_similarity.mistake("You divided each row by its sum. Its length is `sqrt(sum(row**2))`.")
def _(counts: np.ndarray) -> np.ndarray:
    shares = counts / counts.sum(axis=1, keepdims=True)
    return shares @ shares.T


@cosine_similarity.mistake("You took one length for the whole matrix. Give `norm` an `axis`.")
def _(counts: np.ndarray) -> np.ndarray:
    return counts @ counts.T / np.linalg.norm(counts) ** 2


@cosine_similarity.mistake("Without `keepdims=True`, the lengths divide the columns, not the rows.")
def _(counts: np.ndarray) -> np.ndarray:
    unit = counts / np.linalg.norm(counts, axis=1)
    return unit @ unit.T


@cosine_similarity.mistake("You divided by one row's length twice. Use the lengths of both.")
def _(counts: np.ndarray) -> np.ndarray:
    return counts @ counts.T / np.sum(counts**2, axis=1)


def _two_cliques() -> np.ndarray:
    return np.kron(np.eye(2, dtype=int), np.ones((200, 200), int)) - np.eye(400, dtype=int)


def _flips_seen(result: np.ndarray, before: np.ndarray, noise: float, rng: Generator) -> dict:
    after, is_pair = np.asarray(result, dtype=float), np.triu(np.ones(before.shape, bool), k=1)

    def rate(where: np.ndarray) -> str:
        """Honest coins leave this range less than once in a million tries."""
        low, high = binom.interval(1 - 1e-6, where.sum(), noise) if where.any() else (0, 0)
        n_flipped = np.sum((after != before)[where])
        return "too few" if n_flipped < low else "too many" if n_flipped > high else "as expected"

    return {
        "only 0 and 1": bool(np.isin(after, [0, 1]).all()),
        "symmetric": bool((after == after.T).all()),
        "self-loops": bool(after.diagonal().any()),
        "links removed": rate(is_pair & (before == 1)),
        "non-links added": rate(is_pair & (before == 0)),
    }


@exercise(
    cases=lambda: [(_two_cliques(), noise, default_rng(0)) for noise in (0.3, 0.1, 0.0, 1.0)],
    observe=_flips_seen,
    draw=inputs.flip_pairs,
    hints=[
        "Toss one coin for each pair: `np.triu(coins, k=1)` keeps those above the diagonal.",
        "Mirror the flips with `flips | flips.T`. A pair ends up linked if `adjacency != flips`.",
    ],
)
def flip_pairs(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    flips = np.triu(rng.random(adjacency.shape) < noise, k=1)
    return (adjacency != (flips | flips.T)).astype(int)


@flip_pairs.mistake("You tossed separate coins for (i, j) and (j, i). Toss one, and mirror it.")
def _(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    return adjacency != (rng.random(adjacency.shape) < noise)


@flip_pairs.mistake("Some nodes are now linked to themselves. Leave the diagonal out: `k=1`.")
def _(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    flips = np.triu(rng.random(adjacency.shape) < noise)
    return adjacency != (flips | flips.T)


@flip_pairs.mistake("You only remove links. A flip also links a pair that was not linked.")
def _(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    return adjacency * flip_pairs.answer(adjacency, noise, rng)


@flip_pairs.mistake("You only add links. A flip also removes a link that was there.")
def _(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    return adjacency | flip_pairs.answer(adjacency, noise, rng)


@flip_pairs.mistake("Each pair had two chances to flip. Keep one triangle before you mirror it.")
def _(adjacency: np.ndarray, noise: float, rng: Generator) -> np.ndarray:
    flips = (rng.random(adjacency.shape) < noise) & ~np.eye(len(adjacency), dtype=bool)
    return adjacency != (flips | flips.T)


def _is_a_best_class(result: int, votes: np.ndarray, sizes: np.ndarray) -> bool:
    """Rounding may break a tie between unlike fractions, but not between the very same."""
    scores = (votes + 0.1) / (sizes + 0.1)
    _, firsts = np.unique(np.column_stack([votes, sizes]), axis=0, return_index=True)
    return result in firsts[np.isclose(scores[firsts], scores.max())]


@exercise(
    cases=lambda: [
        (np.array(votes), np.array(sizes))
        for votes, sizes in [
            ([3, 2], [30, 5]),
            ([4, 1], [10, 8]),
            ([0, 0], [6, 2]),
            ([1, 1], [3, 3]),
            ([2, 0], [5, 0]),
            ([0, 1, 2], [2, 9, 12]),
            ([1, 3, 0], [8, 9, 0]),
            ([0, 1], [1, 10]),  # near ties, which only the 0.1 decides
            ([0, 1], [1, 13]),
            ([4, 0], [44, 1]),
            ([3, 6], [4, 8]),
        ]
    ],
    also_right=_is_a_best_class,
    draw=inputs.choose_class,
    hints=[
        "Work out one score for each class, as arrays, and return the `argmax`.",
        "Add 0.1 to the votes and to the sizes before you divide.",
    ],
)
def choose_class(votes: np.ndarray, sizes: np.ndarray) -> int:
    return np.argmax((votes + 0.1) / (sizes + 0.1)).item()


@choose_class.mistake("That is the plain majority. Divide each class's votes by its size.")
def _(votes: np.ndarray, sizes: np.ndarray) -> int:
    return np.argmax(votes).item()


@choose_class.mistake("Without the 0.1, a node with no votes always joins class 0.")
def _(votes: np.ndarray, sizes: np.ndarray) -> int:
    return np.argmax(votes / sizes).item()


@choose_class.mistake("That is the best score. Return the class that has it, with `argmax`.")
def _(votes: np.ndarray, sizes: np.ndarray) -> int:
    return np.max((votes + 0.1) / (sizes + 0.1))


@choose_class.mistake("A tie goes to the class with the lower number, as it does in `argmax`.")
def _(votes: np.ndarray, sizes: np.ndarray) -> int:
    return len(votes) - 1 - choose_class.answer(votes[::-1], sizes[::-1])


@choose_class.mistake("The votes need their 0.1 too, or no votes always means class 0.")
def _(votes: np.ndarray, sizes: np.ndarray) -> int:
    return np.argmax(votes / (sizes + 0.1)).item()
