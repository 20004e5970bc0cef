"""Tables 1 to 4 of Bilgic, Namata and Getoor (2007), and the controls that they lack."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.graph import Graph
from helpers.core.metrics import label_accuracy, link_f1
from helpers.core.splits import without_labels
from helpers.experiments.runs import generate_pair
from helpers.experiments.sweeps import Row, Seeds, run_all
from helpers.joint.icclp import ICCLP
from helpers.labels.flat import FlatClassifier
from helpers.links.heuristic import LinkHeuristic
from helpers.links.logistic import LogisticLinkPredictor

METHODS = ["CC w/o Links", "ICCLP-CC", "CC w/ Links", "LP w/o Labels", "ICCLP-LP", "LP w/ Labels"]
CONTROLS = ["One pass", "Flat + groups", "LP, density cut"]
LEVELS = ["low", "medium", "high"]

# The paper states no settings. These low and high values, and `generate`'s defaults for medium,
# were fitted to its tables by scripts/calibrate.py.
LOW_AND_HIGH = {
    "homophily": (0.7, 0.99),
    "class_noise": (0.24, 0.7),
    "link_noise": (0.035, 0.055),
    "density": (0.1, 0.132),
}


def icclp_tables(
    seeds: Seeds = range(10), *, controls: bool = False, n_jobs: int | None = None
) -> pd.DataFrame:
    """Run the four tables: a row for each factor, level, method and seed, with its score.

    The CC rows are accuracies and the LP rows are F1 over all pairs. `controls` adds three:

    One pass         predicts links once, without labels, and then classifies
    Flat + groups    a flat classifier that also sees the group attributes
    LP, density cut  ranks pairs as "LP w/o Labels" does, but links the training graph's share

    >>> icclp_tables(seeds=[0]).shape
    (72, 5)
    """
    methods = METHODS + CONTROLS if controls else METHODS
    return run_all([partial(_tables, methods)], seeds, n_jobs)


@dataclass
class PaperRun:
    """The paper's protocol: learn from one whole graph, and predict on another.

    `model` is an ICCLP that was fitted on `train`, if the paper's own is not wanted. The test
    graph shows the labels of the nodes that are `asked`.

    >>> run = PaperRun(*generate_pair(seed=0))
    >>> run.score("CC w/ Links") > run.score("CC w/o Links")
    True
    """

    train: Graph
    truth: Graph
    model: ICCLP | None = None
    asked: tuple[int, ...] = ()

    def score(self, method: str) -> float:
        """The score in one row of the tables. Only the models that it needs are fitted."""
        truth, blank = self.truth, self.blank
        match method:
            case "CC w/o Links":
                return self.accuracy(self._icclp.classifier_.predict(blank))
            case "ICCLP-CC":
                return self.accuracy(self._joint.labels)
            case "CC w/ Links":
                return self.accuracy(self._icclp.classifier_.predict(blank.with_links(truth.links)))
            case "LP w/o Labels":
                return link_f1(truth, self._linked_once)
            case "ICCLP-LP":
                return link_f1(truth, self._joint)
            case "LP w/ Labels":
                links, _ = self._icclp.link_predictor_.predict_links(truth.with_links([]))
                return link_f1(truth, blank.with_links(links))
            case "One pass":
                return self.accuracy(self._icclp.classifier_.predict(self._linked_once))
            case "Flat + groups":
                flat = FlatClassifier().fit(_with_groups(self.train))
                return self.accuracy(flat.predict(_with_groups(blank)))
            case "LP, density cut":
                links, _ = LinkHeuristic("attribute_cosine").fit(self.train).predict_links(blank)
                return link_f1(truth, blank.with_links(links))
        raise ValueError(f"method must be one of {METHODS + CONTROLS}, not {method!r}.")

    def accuracy(self, guesses: np.ndarray) -> float:
        """The share of the hidden labels that these guesses get right."""
        return label_accuracy(self.truth, guesses, ~self.blank.known)

    @cached_property
    def blank(self) -> Graph:
        """The test graph as the methods meet it."""
        hidden = np.delete(np.arange(self.truth.n_nodes), list(self.asked))
        return without_labels(self.truth, hidden).with_links([])

    @cached_property
    def _icclp(self) -> ICCLP:
        return self.model or ICCLP().fit(self.train)

    @cached_property
    def _joint(self) -> Graph:
        return self._icclp.predict(self.blank)

    @cached_property
    def _linked_once(self) -> Graph:
        predictor = LogisticLinkPredictor(use_labels=False).fit(self.train)
        return self.blank.with_links(predictor.predict_links(self.blank)[0])


def _tables(methods: list[str], seed: int) -> list[Row]:
    def column(**settings: Any) -> dict[str, float]:
        run = PaperRun(*generate_pair(seed, **settings))
        return {method: run.score(method) for method in methods}

    medium = column()  # one column, which all four tables share
    return [
        {"factor": factor, "level": level, "method": method, "seed": seed, "score": score}
        for factor, (low, high) in LOW_AND_HIGH.items()
        for level, scores in zip(
            LEVELS, [column(**{factor: low}), medium, column(**{factor: high})], strict=True
        )
        for method, score in scores.items()
    ]


def _with_groups(graph: Graph) -> Graph:
    both = np.hstack([graph.attributes, graph.link_attributes])
    return replace(graph, attributes=both, attribute_names=np.arange(both.shape[1]))
