"""Two made-up logs whose causes we know: an office whose teams change, and a ward."""

from functools import lru_cache

import numpy as np

from helpers import Graph

N_PEOPLE, N_TEAMS, N_WEEKS, CUT = 60, 6, 20, 16  # the future starts in week CUT
FIRST_TEAMS = np.arange(N_PEOPLE) * N_TEAMS // N_PEOPLE


@lru_cache(maxsize=16)
def office(churn: float = 0.05, seed: int = 0, moved: tuple = (), week: int = CUT) -> Graph:
    """Who wrote to whom, week by week. People write mostly to the teammates they like best.

    Each week a share `churn` of them change team, and so do those `moved`, in the given `week`.
    A node's attributes say which team it started in.
    """
    rng, teams, rows = np.random.default_rng(seed), FIRST_TEAMS.copy(), []
    liking = rng.gamma(0.5, size=(N_PEOPLE, N_PEOPLE))
    liking = (liking + liking.T) * (1 - np.eye(N_PEOPLE))
    for now in range(N_WEEKS):
        leaves, steps = rng.random(N_PEOPLE) < churn, rng.integers(1, N_TEAMS, N_PEOPLE)
        leaves[list(moved)] |= now == week
        teams = (teams + leaves * steps) % N_TEAMS
        # Every pair draws one number a week, so a move changes the mover's messages alone.
        chances = liking * np.where(teams[:, None] == teams, 0.12, 0.0004)
        pairs = np.argwhere(rng.random(chances.shape) < chances)
        rows.append(np.column_stack([pairs, np.full(len(pairs), now)]))
    log = np.vstack(rows)
    return Graph.from_links(log[:, :2], attributes=np.eye(N_TEAMS)[FIRST_TEAMS], times=log[:, 2])


def cut(log: Graph) -> tuple[Graph, Graph]:
    """An office's weeks before CUT, and the rest."""
    assert log.rows is not None and log.rows.times is not None
    is_past = log.rows.times < CUT
    return log.with_rows(log.rows.take(is_past)), log.with_rows(log.rows.take(~is_past))


@lru_cache(maxsize=16)
def ward(within: float, seed: int = 0) -> Graph:
    """Nurses and patients, who meet their own kind a little more often than the other.

    A quarter of the links are long contacts. `within` is the share of those that join one kind.
    """
    rng, roles = np.random.default_rng(seed), np.arange(N_PEOPLE) * 2 // N_PEOPLE
    pairs = np.column_stack(np.triu_indices(N_PEOPLE, 1))
    is_within = roles[pairs[:, 0]] == roles[pairs[:, 1]]
    is_link = rng.random(len(pairs)) < np.where(is_within, 0.19, 0.08)
    pairs, is_within = pairs[is_link], is_within[is_link]
    n_long = 0.25 * len(pairs)
    chances = n_long * np.where(
        is_within, within / is_within.sum(), (1 - within) / np.sum(~is_within)
    )
    is_long = rng.random(len(pairs)) < chances
    minutes = np.where(is_long, rng.integers(20, 60, len(pairs)), rng.integers(1, 4, len(pairs)))
    return Graph.from_links(pairs, labels=roles, weights=minutes, class_names=["nurse", "patient"])
