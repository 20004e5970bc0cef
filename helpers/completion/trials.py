"""Rehearsals of a link task: what a predictor is shown, and what it should then find."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from helpers.completion.validation import ENOUGH
from helpers.core.candidates import can_link, random_pairs
from helpers.core.graph import Graph
from helpers.core.splits import deal_folds, split_time

N_FOLDS = 10
N_NON_LINKS = 3_000
LARGE = 200_000  # links, beyond which the rehearsals are fewer


@dataclass(frozen=True)
class Trial:
    shown: Graph
    links: np.ndarray  # to be found
    non_links: np.ndarray
    candidates: np.ndarray | None = None  # in a forecast, the pairs to rank, if not all
    thinner: Graph | None = None  # `shown` less as many links again


def hide_links(graph: Graph, candidates: np.ndarray | None, seed: int) -> Iterator[Trial]:
    """Hide a tenth of the links at a time, until enough have been hidden."""
    rng, links = np.random.default_rng(seed), graph.known_pairs
    folds, n_hidden = deal_folds(links, N_FOLDS, seed=seed), 0
    for turn, fold in enumerate(folds):
        shown, wanted = graph.without_links(fold), fold[are_like(graph, fold, candidates)]
        if len(wanted):
            if candidates is None:
                rivals = random_pairs(graph, N_NON_LINKS, links, rng)
            else:
                rivals = rng.permutation(candidates)[:N_NON_LINKS]
            yield Trial(shown, wanted, rivals, thinner=shown.without_links(folds[turn - 1]))
        n_hidden += len(wanted)
        if n_hidden >= 0.9 * ENOUGH:
            return


def go_back(
    graph: Graph, candidates: np.ndarray | None, horizon: float, repeats: bool, seed: int
) -> Iterator[Trial]:
    """Forecast the latest period from the time before it; then the one before that, and so on."""
    rng, past = np.random.default_rng(seed), graph
    for _ in range(2 if graph.n_links > LARGE else 3):
        if not past.has_history:
            return
        past, future = split_time(past, horizon / (1 + horizon))
        # A table of links names no node that is yet to come, so a rehearsal must not know of one.
        is_present = (past.degrees > 0) | (graph.degrees == 0).any()
        shown, later = past.subgraph(is_present), future.subgraph(is_present)
        links = later.known_pairs[can_link(shown, later.known_pairs)]
        taken = links if repeats else np.vstack([links, shown.known_pairs])
        links = links if repeats else links[~shown.is_known(links)]
        if candidates is None:
            pairs, rivals = None, random_pairs(shown, N_NON_LINKS, taken, rng)
        else:
            pairs = (np.cumsum(is_present) - 1)[candidates[is_present[candidates].all(axis=1)]]
            links = links[are_like(shown, links, pairs)]
            rivals = rng.permutation(pairs[~later.is_known(pairs)])[:N_NON_LINKS]
            pairs = np.vstack([pairs, links])  # today's candidates lack what was then to come
        if len(links) and len(rivals):
            yield Trial(shown, links, rivals, pairs)


def are_like(graph: Graph, links: np.ndarray, candidates: np.ndarray | None) -> np.ndarray:
    """Which links run between the same two groups of nodes as the candidates, if those have any."""
    if candidates is None or not _has_groups(candidates):
        return np.ones(len(links), dtype=bool)
    is_source, is_target = (np.isin(links, ends) for ends in candidates.T)
    backwards = is_source[:, 1] & is_target[:, 0] & (not graph.directed)
    return is_source[:, 0] & is_target[:, 1] | backwards


def are_exhaustive(graph: Graph, candidates: np.ndarray) -> bool:
    """Whether the candidates hold nearly every open pair between their sources and targets."""
    sources, targets = (np.unique(ends) for ends in candidates.T)
    shared = len(np.intersect1d(sources, targets))
    n_pairs = len(sources) * len(targets) - shared
    n_pairs -= 0 if graph.directed else shared * (shared - 1) // 2
    n_known = are_like(graph, graph.known_pairs, candidates).sum()
    n_open = np.count_nonzero(~graph.is_known(candidates))
    return _has_groups(candidates) and n_open >= 0.9 * (n_pairs - n_known)


def _has_groups(candidates: np.ndarray) -> bool:
    """Whether the pairs keep returning to the same nodes, unlike a scattered sample."""
    return len(candidates) >= 5 * max(min(len(np.unique(ends)) for ends in candidates.T), 1)
