"""A link score that reads both attributes and links, with one dial between them."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.core.features import pair_dots, unit_rows
from helpers.core.graph import Graph
from helpers.core.ranking import Scorer
from helpers.links.base import LinkPredictor


class BlendedCosine(LinkPredictor):
    """The cosine of two nodes' words, after each adds `blend` times its neighbours' words.

    Rare words count for more (tf-idf).

    >>> path = Graph.from_links([(0, 1), (1, 2)], attributes=[[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    >>> BlendedCosine(blend=1).fit(path).decision_function(path, [(0, 2)]).round(2).tolist()
    [0.5]
    """

    def __init__(self, blend: float = 0.7) -> None:
        self.blend = blend

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        if graph.link_attributes.shape[1] == 0:
            raise ValueError("The graph has no attributes to compare. Try LinkHeuristic().")

    def _scorer(self, graph: Graph) -> Scorer:
        words = sparse.csr_array(TfidfTransformer().fit_transform(graph.link_attributes))
        unit = unit_rows(words + self.blend * (graph.adjacency @ words))
        return partial(pair_dots, unit, unit)
