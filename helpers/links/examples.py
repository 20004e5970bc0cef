"""Training examples that mirror the task: links that a graph does not show, and non-links."""

from collections.abc import Iterator

import numpy as np

from helpers.core.candidates import count_candidates, near_pairs, random_pairs
from helpers.core.graph import Graph
from helpers.core.pairs import distinct, is_among
from helpers.core.splits import split_time
from helpers.links.search import tidy

N_EXAMPLES = 3_000  # hidden links to learn from
MAX_ROUNDS = 20
MAX_PERIODS = 6
HARD_SHARE = 0.03  # of the non-links' weight; more on a tiny graph, lest the penalty drown them

Round = tuple[Graph, np.ndarray, np.ndarray]  # a graph, links to find, pairs that are no non-links


def hide_at_random(graph: Graph, rng: np.random.Generator) -> Iterator[Round]:
    """Hide a tenth of the links, then another, until there are enough examples."""
    links = graph.known_pairs
    size = min(max(len(links) // 10, 1), N_EXAMPLES)
    for turn in range(min(-(-N_EXAMPLES // size), MAX_ROUNDS)):
        links = np.roll(links, size, axis=0) if turn % 10 else rng.permutation(links)
        yield graph.without_links(links[:size]), links[:size], graph.known_pairs


def hide_the_latest(graph: Graph, horizon: float, repeats: bool) -> Iterator[Round]:
    """Hide the last period, of `horizon` times the earlier rows. Go back a tenth, and repeat."""
    for _ in range(np.clip(1_000_000 // len(graph.timed_rows), 2, MAX_PERIODS)):
        if not graph.has_history:
            return
        past, future = split_time(graph, horizon / (1 + horizon))
        links = future.known_pairs
        if repeats:
            yield past, links, links
        elif not past.is_known(links).all():
            yield past, links[~past.is_known(links)], graph.known_pairs
        graph = split_time(graph, 0.1)[0]


def examples(
    shown: Graph, links: np.ndarray, taken: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs to learn from, and their weights. The links' add up to 1, and the non-links' to -1.

    Random non-links would make any common neighbour pass for a link, so a few are a short walk
    apart. Likewise some are familiar: linked the other way round, or at an earlier time.
    """
    links = rng.permutation(links)[:N_EXAMPLES]
    size, keys = len(links), distinct(shown.keys(taken))

    def free(pairs: np.ndarray) -> np.ndarray:
        return pairs[~is_among(shown.keys(pairs), keys)]

    familiar = links[:0]
    if shown.rows is not None:
        familiar = free(tidy(shown, np.vstack([shown.links, shown.links[:, ::-1]])))
    familiar_share = len(familiar) / max(count_candidates(shown) - len(keys), 1)
    easy = random_pairs(shown, 3 * size + 50, np.vstack([taken, familiar]), rng)
    hard = free(near_pairs(shown, 2 * size + 40, links[:0], rng))
    hard_share = np.clip(20 / max(shown.n_links, 1), HARD_SHARE, 0.5)
    groups = [
        (easy, (1 - familiar_share) * (1 - hard_share)),
        (hard[~shown.has_links(hard)][: size + 20], (1 - familiar_share) * hard_share),
        (rng.permutation(familiar)[: 2 * size + 20], familiar_share),
    ]
    pairs, weights = [links], [np.full(size, 1 / size)]
    for group, share in groups:
        pairs.append(group)
        weights.append(np.full(len(group), -share / max(len(group), 1)))
    return np.vstack(pairs), np.concatenate(weights)
