"""Generated graphs that are small enough to draw node by node."""

from functools import lru_cache
from typing import Any

from helpers.core.graph import Graph
from helpers.data.generator import generate

# Every setting is named, so that the lessons' pictures do not depend on the generator's defaults.
SMALL: dict[str, Any] = {
    "n_nodes": 120,
    "n_groups": 6,
    "density": 0.06,
    "link_noise": 0.002,
    "group_noise": 0.06,
    "n_group_attributes": 85,
    "n_group_words": 36,
    "n_class_attributes": 10,
    "n_class_words": 4,
}
CLASSES = ["class 0", "class 1"]


@lru_cache(maxsize=64)
def small_graph(homophily: float, class_noise: float, seed: int) -> Graph:
    """Six clusters of about twenty nodes. The links depend on the seed alone."""
    return generate(homophily=homophily, class_noise=class_noise, seed=seed, **SMALL)


def training_graph(homophily: float, class_noise: float, seed: int) -> Graph:
    """A second graph of the same kind, whose seed lies beyond any explorer's."""
    return small_graph(homophily, class_noise, seed + 2**32)
