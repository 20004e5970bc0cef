"""The interface of a link predictor."""

from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.candidates import can_link, count_candidates
from helpers.core.checks import check_count
from helpers.core.estimator import GraphEstimator
from helpers.core.graph import Graph
from helpers.core.pairs import count_pairs
from helpers.core.ranking import (
    DECIMALS,
    Block,
    Scorer,
    best_in_rows,
    best_pairs,
    first_of_each,
    grids,
    listed_pairs,
)
from helpers.links.search import every_pair, is_ordered, partners, tidy

CUT_SAMPLE = 2_000  # nodes whose pairs place the cut on a larger graph
Result = TypeVar("Result")


class LinkPredictor(GraphEstimator):
    """A subclass writes `_scorer`, and `_fit` if it learns anything; the rest follows.

    Nodes go in as numbers or names, and come out as numbers, which index `graph.node_names`.
    Suggestions cross a graph's sides, and are ordered if it is directed.
    """

    repeats = False  # whether known pairs are suggested too, unless a call says otherwise

    def fit(self, graph: Graph, missing: ArrayLike | None = None) -> Self:
        """Learn from the graph. An unlinked pair is a non-link, unless listed as `missing`."""
        self._fit(graph, self._start_fit(graph, missing))
        return self

    def scorer(self, graph: Graph) -> Scorer:
        """A function `score(sources, targets)`, for scoring many lists or grids of one graph."""
        self._check_columns(graph)
        return self._scorer(graph)

    def decision_function(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """A score for each pair: the higher, the likelier a link."""
        score = self.scorer(graph)
        parts = [score(*block) for block in listed_pairs(graph.as_pairs(pairs))]
        return np.concatenate([np.empty(0), *parts])

    def predict(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """Whether each pair scores high enough to be called a link."""
        scores = self.decision_function(graph, pairs).round(DECIMALS)
        is_high = scores > self._cut(graph, self._scorer(graph))
        return is_high & can_link(graph, graph.as_pairs(pairs))

    def top_links(
        self, graph: Graph, k: int, candidates: ArrayLike | None = None, repeats: bool | None = None
    ) -> pd.DataFrame:
        """The k best pairs, of all or of `candidates`: source, target and score, best first.

        Known pairs are left out, unless `repeats`.
        """
        check_count("k", k)
        score, repeats = self.scorer(graph), self.repeats if repeats is None else repeats
        if candidates is None:
            blocks = self._candidates(graph, k, repeats)
        else:
            blocks = listed_pairs(tidy(graph, graph.as_pairs(candidates, "candidates")))
        is_excluded = None if repeats else graph.is_known
        pairs, scores = best_pairs(score, blocks, k, -np.inf, is_excluded, is_ordered(graph))
        order = np.lexsort((pairs[:, 1], pairs[:, 0], -scores))
        return _table(pairs[order, 0], pairs[order, 1], scores[order])

    def recommend(
        self, graph: Graph, k: int = 10, nodes: Any = None, repeats: bool | None = None
    ) -> pd.DataFrame:
        """The k best targets for each of these nodes, or for all: source, target and score.

        Sources come in the order of their numbers. Known pairs are left out, unless `repeats`.
        """
        check_count("k", k)
        score, repeats = self.scorer(graph), self.repeats if repeats is None else repeats
        nodes = np.arange(graph.n_nodes) if nodes is None else np.unique(graph.node_numbers(nodes))
        known = graph.weighted("none", directed=True)
        found = [(nodes[:0], nodes[:0], np.zeros(0))]
        for u, v in self._candidates_of(graph, nodes, k) if k else ():
            scores = score(u, v).astype(float, order="C")
            if u.ndim == 2:
                scores[u == v] = -np.inf
                if not repeats:
                    scores[known[u[:, 0]][:, v].nonzero()] = -np.inf
                u, v, scores = best_in_rows(u, v, scores, k)
            keep = slice(None) if repeats else ~graph.is_known(np.column_stack([u, v]))
            found.append(first_of_each(u[keep], v[keep], scores[keep], k))
        table = _table(*map(np.concatenate, zip(*found, strict=True)))
        return table.sort_values("source", kind="stable", ignore_index=True)

    def predict_links(self, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
        """The unlinked pairs that score above the cut, and their probabilities."""
        score = self.scorer(graph)
        blocks, cut = self._candidates(graph, None, False), self._cut(graph, score)
        pairs, scores = best_pairs(score, blocks, None, cut, graph.is_known, is_ordered(graph))
        return pairs, self._probabilities(scores)

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        """Learn the model's parameters, if it has any."""

    def _scorer(self, graph: Graph) -> Scorer:
        """Do the work that all pairs share, and return the function that scores pairs."""
        raise NotImplementedError

    def _candidates(self, graph: Graph, k: int | None, repeats: bool) -> Iterator[Block]:
        """Where to look for the k best pairs, or for those above the cut: everywhere."""
        return every_pair(graph)

    def _candidates_of(self, graph: Graph, nodes: np.ndarray, k: int) -> Iterator[Block]:
        """Where to look for each node's k best. All of a node's pairs come in one block."""
        for sources, targets in partners(graph, nodes):
            yield from grids(sources, targets)

    def _cut(self, graph: Graph, score: Scorer) -> float:
        """The score that a share of all pairs exceeds: the training graph's density."""
        nodes = np.sort(np.random.default_rng(0).permutation(graph.n_nodes)[:CUT_SAMPLE])
        sampled = count_pairs(len(nodes)) / max(count_pairs(graph.n_nodes), 1)
        k = round(self.density_ * count_candidates(graph) * sampled)
        scores = best_pairs(score, every_pair(graph, nodes), k + 1, ordered=is_ordered(graph))[1]
        return float(scores.min()) if len(scores) > k else -np.inf

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        """The chance that each predicted link is real; 1 if scores are not probabilities."""
        return np.ones(len(scores))

    def _columns(self, graph: Graph) -> dict[str, np.ndarray]:
        if graph.link_attributes is graph.attributes:
            return {"attributes": graph.attribute_names}
        return {"attributes": np.arange(graph.link_attributes.shape[1])}

    def _start_fit(self, graph: Graph, missing: ArrayLike | None) -> np.ndarray:
        """Note the graph's columns and density, and return each missing pair once."""
        self._remember_columns(graph)
        self._memory: dict[str, tuple[Any, Any]] = {}
        pairs = graph.as_pairs([] if missing is None else missing, "missing")
        if len(linked := pairs[graph.is_known(pairs)]):
            raise ValueError(
                f"The pair {linked[0].tolist()} is listed as missing, yet the graph links it. "
                "Fit on the graph without its held-out links, as split_links returns it."
            )
        pairs = tidy(graph, pairs)
        n_known = len(graph.known_pairs) if graph.directed else graph.n_links
        self.density_ = n_known / max(count_candidates(graph) - len(pairs), 1)
        return pairs

    def _remembered(self, work: Callable[[], Result], subject: Any) -> Result:
        """Do costly work, unless it was last done for this very graph or array."""
        name = work.__name__
        if name not in self._memory or self._memory[name][0] is not subject:
            self._memory.pop(name, None)  # make room first
            self._memory[name] = (subject, work())
        return self._memory[name][1]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_memory": {}}


def _table(sources: np.ndarray, targets: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"source": sources, "target": targets, "score": scores})
