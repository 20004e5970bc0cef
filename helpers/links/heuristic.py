"""Link scores that need no training (Liben-Nowell and Kleinberg 2003; Zhou et al. 2009)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.stats import rankdata

from helpers.core.checks import check_choice
from helpers.core.features import pair_dots, reciprocal, unit_rows
from helpers.core.graph import Graph
from helpers.core.neighbourhoods import three_step_sums, two_step_sums, unweighted
from helpers.core.ranking import Block, Scorer, entries
from helpers.links.base import LinkPredictor
from helpers.links.search import joined_pairs


def common_neighbours(graph: Graph) -> Scorer:
    """|N(u) ∩ N(v)|"""
    return _over_common_neighbours(graph, np.ones(graph.n_nodes))


def jaccard(graph: Graph) -> Scorer:
    """|N(u) ∩ N(v)| / |N(u) ∪ N(v)|"""
    count, degrees = common_neighbours(graph), graph.degrees

    def score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        shared = count(u, v)
        return shared / np.maximum(degrees[u] + degrees[v] - shared, 1)

    return score


def adamic_adar(graph: Graph) -> Scorer:
    """The sum of 1 / log(degree) over common neighbours."""
    return _over_common_neighbours(graph, 1 / np.log(np.maximum(graph.degrees, 2)))


def resource_allocation(graph: Graph) -> Scorer:
    """The sum of 1 / degree over common neighbours."""
    return _over_common_neighbours(graph, reciprocal(graph.degrees))


def preferential_attachment(graph: Graph) -> Scorer:
    """|N(u)| × |N(v)|"""
    degrees = graph.degrees.astype(float)
    return lambda u, v: degrees[u] * degrees[v]


def attribute_cosine(graph: Graph) -> Scorer:
    """The cosine of the angle between the two nodes' link attributes."""
    unit = unit_rows(graph.link_attributes)
    return partial(pair_dots, unit, unit)


def three_step_paths(graph: Graph) -> Scorer:
    """The sum of 1 / √(degree(a) × degree(b)) over paths u - a - b - v.

    A user and a film share no neighbour: these are the shortest paths between them.
    """
    return three_step_sums(unweighted(graph), reciprocal(np.sqrt(graph.degrees)))


def frequency(graph: Graph) -> Scorer:
    """The total weight of the pair's own rows. It forecasts repeats, and nothing new."""
    return entries(graph.weighted(directed=True))


def recency(graph: Graph) -> Scorer:
    """As `frequency`, but a row counts half once a tenth of all the rows have followed it."""
    return entries(decayed(graph, 0.1, "raw"))


def reciprocity(graph: Graph) -> Scorer:
    """The total weight of the rows from v to u: return every link."""
    return entries(graph.weighted(directed=True).T.tocsr())


def decayed(graph: Graph, half_life: float, scale: str) -> sparse.csr_array:
    """Directed weights that halve whenever this share of the rows has passed.

    The clock counts rows, so that it stands still through nights and holidays.
    """
    rows = graph.timed_rows
    clock = rankdata(-rows.ages) / max(len(rows), 1)
    return replace(graph, rows=replace(rows, times=clock)).weighted(scale, True, half_life)


def _over_common_neighbours(graph: Graph, values: np.ndarray) -> Scorer:
    links = unweighted(graph, bool)
    return partial(two_step_sums, links, links, values)


def _by_name(*heuristics: Callable[[Graph], Scorer]) -> dict[str, Callable[[Graph], Scorer]]:
    return {heuristic.__name__: heuristic for heuristic in heuristics}


OF_NEIGHBOURS = _by_name(common_neighbours, jaccard, adamic_adar, resource_allocation)
HEURISTICS = OF_NEIGHBOURS | _by_name(preferential_attachment, attribute_cosine, three_step_paths)
OF_ROWS = _by_name(frequency, recency, reciprocity)  # baselines for forecasts and for direction


class LinkHeuristic(LinkPredictor):
    """Score pairs by one of HEURISTICS or OF_ROWS. Fitting learns only the graph's density.

    >>> path = Graph.from_links([(0, 1), (1, 2), (2, 3)])
    >>> LinkHeuristic("jaccard").fit(path).decision_function(path, [(0, 2), (0, 3)]).tolist()
    [0.5, 0.0]
    """

    def __init__(self, name: str = "adamic_adar") -> None:
        self.name = name

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        check_choice("name", self.name, HEURISTICS | OF_ROWS)
        if self.name == "attribute_cosine" and graph.link_attributes.shape[1] == 0:
            raise ValueError("The graph has no attributes to compare. Try 'adamic_adar'.")
        if self.name == "recency" and not graph.has_times:
            raise ValueError("The graph has no times. Give read_graph time=, or try 'frequency'.")
        if self.name == "reciprocity" and not graph.directed:
            raise ValueError("Only a directed link can be returned. Read with directed=True.")

    def _scorer(self, graph: Graph) -> Scorer:
        return (HEURISTICS | OF_ROWS)[self.name](graph)

    def _candidates(self, graph: Graph, k: int | None, repeats: bool) -> Iterator[Block]:
        """Most heuristics give 0 unless a walk of so many steps joins the pair."""
        steps = (
            {"three_step_paths": 3} | dict.fromkeys(OF_NEIGHBOURS, 2) | dict.fromkeys(OF_ROWS, 1)
        )
        if self.name in steps and self.density_ < 1:
            return joined_pairs(graph, steps[self.name], k or 0)
        return super()._candidates(graph, k, repeats)

    def _columns(self, graph: Graph) -> dict[str, np.ndarray]:
        return super()._columns(graph) if self.name == "attribute_cosine" else {}
