"""A made-up firm, in which who you work with and what you do are two different things."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from helpers import Graph

N_TEAMS, SIZE = 6, 10
TEAMS = np.arange(N_TEAMS * SIZE) // SIZE
IS_LEADER = np.arange(N_TEAMS * SIZE) % SIZE == 0


@lru_cache(maxsize=4)
def firm(seed: int = 0) -> Graph:
    """Six teams in a ring. A leader knows the whole team, and the others know a few teammates."""
    rng, links = np.random.default_rng(seed), []
    for team in range(N_TEAMS):
        leader, *staff = np.flatnonzero(team == TEAMS)
        links += [(leader, member) for member in staff]
        links += [pair for pair in combinations(staff, 2) if rng.random() < 0.25]
        next_door = np.flatnonzero(((team + 1) % N_TEAMS == TEAMS) & ~IS_LEADER)
        links += zip(rng.choice(staff, 2, False), rng.choice(next_door, 2, False), strict=True)
    names = [f"team {team + 1}" for team in range(N_TEAMS)]
    return Graph.from_links(links, labels=TEAMS, class_names=names)


def noise(seed: int = 0) -> Graph:
    """Five hundred nodes, linked entirely at random."""
    return Graph.from_links(np.random.default_rng(seed).integers(500, size=(1500, 2)), 500)
