"""Small invented graphs whose links have a known cause, to see whether a method finds it."""

from collections.abc import Mapping

import numpy as np

from helpers.core.features import unit_rows
from helpers.core.graph import Graph

# Each attribute's number of holders, and the chance that it makes two of them friends.
CLUBS = {f"club {i}": (2 + i % 3, 0.7) for i in range(100)}
TRAITS = {f"trait {i}": (20 + 4 * i, 0.0) for i in range(12)}


def school(
    n_nodes: int = 120,
    attributes: Mapping[str, tuple[int, float]] = CLUBS | TRAITS,
    introductions: float = 0.08,
    seed: int = 0,
) -> Graph:
    """Pupils who make friends in small clubs, and share common traits that make no friends.

    Each mutual friend then introduces a pair with the chance `introductions`.

    >>> school(10, {"choir": (4, 1.0), "glasses": (6, 0.0)}).n_links
    6
    """
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.permutation(n_nodes) < size for size, _ in attributes.values()])
    draws = rng.random((len(attributes) + 1, n_nodes, n_nodes))
    chances = np.array([chance for _, chance in attributes.values()])[:, None, None]
    met = np.triu((x.T[:, :, None] & x.T[:, None, :] & (draws[1:] < chances)).any(axis=0), 1)
    friends = (met | met.T).astype(float)
    introduced = np.triu(draws[0] > (1 - introductions) ** (friends @ friends), 1)
    links = np.argwhere(met | introduced)
    return Graph.from_links(links, attributes=x, attribute_names=list(attributes))


def forum(n_nodes: int = 120, quarrels: float = 0.5, seed: int = 0) -> Graph:
    """Members with opinions on three topics, who reply to like minds and to opposite ones.

    `quarrels` is about the share of links that join members who disagree.
    """
    rng = np.random.default_rng(seed)
    opinions = unit_rows(rng.normal(size=(n_nodes, 3)))
    cosine = opinions @ opinions.T
    chance = cosine**6 * np.where(cosine < 0, quarrels, 1 - quarrels)
    links = np.argwhere(np.triu(rng.random(chance.shape) < chance, 1))
    return Graph.from_links(links, attributes=opinions)
