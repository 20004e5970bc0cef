"""The interface of a link predictor."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.checks import as_pairs, check_count
from helpers.core.estimator import GraphEstimator
from helpers.core.graph import Graph
from helpers.core.pairs import count_pairs, distinct_pairs
from helpers.core.ranking import DECIMALS, Block, Scorer, all_pairs, best_pairs, listed_pairs

CUT_SAMPLE = 2_000  # nodes whose pairs place the cut on a larger graph


class LinkPredictor(GraphEstimator):
    """A subclass writes `_scorer`, and `_fit` if it learns anything; the rest follows."""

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
        self._check_columns(graph)
        score = self._scorer(graph)
        parts = [score(*block) for block in listed_pairs(as_pairs(pairs, graph.n_nodes))]
        return np.concatenate([np.empty(0), *parts])

    def predict(self, graph: Graph, pairs: ArrayLike) -> np.ndarray:
        """Whether each pair scores high enough to be called a link."""
        scores = self.decision_function(graph, pairs).round(DECIMALS)
        return scores > self._cut(graph, self._scorer(graph))

    def top_links(self, graph: Graph, k: int, candidates: ArrayLike | None = None) -> pd.DataFrame:
        """The k best pairs that are not yet linked, best first, of all pairs or of `candidates`.

        `source` and `target` are node numbers, which index `graph.node_names`.
        """
        self._check_columns(graph)
        check_count("k", k)
        if candidates is None:
            blocks = self._candidates(graph, k)
        else:
            listed = as_pairs(candidates, graph.n_nodes, "candidates")
            blocks = listed_pairs(distinct_pairs(listed, graph.n_nodes))
        pairs, scores = best_pairs(self._scorer(graph), blocks, k, is_excluded=graph.has_links)
        order = np.lexsort((pairs[:, 1], pairs[:, 0], -scores))
        return pd.DataFrame(
            {"source": pairs[order, 0], "target": pairs[order, 1], "score": scores[order]}
        )

    def predict_links(self, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
        """The unlinked pairs that score above the cut, and their probabilities."""
        self._check_columns(graph)
        score = self._scorer(graph)
        candidates, cut = self._candidates(graph, None), self._cut(graph, score)
        pairs, scores = best_pairs(score, candidates, above=cut, is_excluded=graph.has_links)
        return pairs, self._probabilities(scores)

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        """Learn the model's parameters, if it has any."""

    def _scorer(self, graph: Graph) -> Scorer:
        """Do the work that all pairs share, and return the function that scores pairs."""
        raise NotImplementedError

    def _candidates(self, graph: Graph, k: int | None) -> Iterator[Block]:
        """Where to look for the k best pairs, or for those above the cut: everywhere."""
        return all_pairs(graph.n_nodes)

    def _cut(self, graph: Graph, score: Scorer) -> float:
        """The score that a share of all pairs exceeds: the training graph's density."""
        nodes = np.sort(np.random.default_rng(0).permutation(graph.n_nodes)[:CUT_SAMPLE])
        k = round(self.density_ * count_pairs(len(nodes)))
        grids = ((nodes[rows], nodes[columns]) for rows, columns in all_pairs(len(nodes)))
        scores = best_pairs(score, grids, k + 1)[1]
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
        pairs = as_pairs([] if missing is None else missing, graph.n_nodes, "missing")
        linked = pairs[graph.has_links(pairs)]
        if len(linked):
            raise ValueError(
                f"The pair {linked[0].tolist()} is listed as missing, yet the graph links it. "
                "Fit on the graph without its held-out links, as split_links returns it."
            )
        pairs = distinct_pairs(pairs, graph.n_nodes) if len(pairs) else pairs
        self.density_ = graph.n_links / max(count_pairs(graph.n_nodes) - len(pairs), 1)
        return pairs
