"""Boosted trees on what surrounds each node."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from helpers.core.checks import check_count
from helpers.core.estimator import last
from helpers.core.graph import Graph
from helpers.core.progress import progress
from helpers.core.splits import without_labels
from helpers.labels.base import NodeClassifier
from helpers.labels.blend import Blend
from helpers.labels.caution import among_seen, nearness
from helpers.labels.messages import Messenger, inboxes
from helpers.labels.surroundings import Narrowing, surroundings
from helpers.labels.trees import Trees
from helpers.labels.validation import label_folds, simplest_good, weight_scales

MAX_CLASSES = 30  # each has trees of its own
MAX_MESSAGES = 1_000_000  # links times classes, beyond which no rounds are tried
ENOUGH = 600  # held-out nodes


class BoostedClassifier(NodeClassifier):
    """Gradient-boosted trees, for tables of skewed numbers and categories, and for combinations.

    The table that the trees read grows in stages, for as long as held-out labels say that it helps:

    0.  a node's own attributes;
    1.  with its neighbours' attributes and known labels, one and two steps away;
    2+. with a message from each neighbour, learned again in each of at most `max_rounds` rounds.

    `weights` is "none", "log", "raw", or "auto" to try each. Afterwards `stage_` and `weights_` are
    those used. A node that is far from every known label is judged by its own attributes.

    >>> from helpers import generate, label_accuracy, split_labels
    >>> truth = generate()
    >>> graph, hidden = split_labels(truth, 0.5)
    >>> label_accuracy(truth, BoostedClassifier().fit(graph).predict(graph), hidden) > 0.85
    True
    """

    def __init__(self, max_rounds: int = 2, seed: int = 0, weights: str = "auto") -> None:
        self.max_rounds = max_rounds
        self.seed = seed
        self.weights = weights

    def _fit(self, graph: Graph) -> None:
        check_count("max_rounds", self.max_rounds)
        if graph.n_classes > MAX_CLASSES:
            raise ValueError(
                f"Boosting takes at most {MAX_CLASSES} classes, not {graph.n_classes:,}. "
                "Merge rare ones, or use DiffusionClassifier."
            )
        self.narrowing_, self.labels_ = Narrowing(graph, self.seed), graph.labels
        attributes = self.narrowing_(graph)
        self._choose(graph, attributes)
        self.messengers_ = [Messenger(self.seed) for _ in range(self.stage_ - 1)]
        table = self._table(graph, attributes)
        self.own_ = Trees(attributes, graph.labels, graph.n_classes, self.seed)
        self.trees_ = Trees(table, graph.labels, graph.n_classes, self.seed)

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        attributes = self.narrowing_(graph)
        table = self._table(graph, attributes)
        beliefs = self.calibrations_[self.stage_]({"trees": self.trees_(table)})
        near = nearness(graph, self.labels_)
        far = np.flatnonzero(near < 1)
        alone = self.calibrations_[0]({"trees": self.own_(attributes[far])})
        beliefs[far] = near[far] * beliefs[far] + (1 - near[far]) * alone
        yield among_seen(beliefs, self.labels_)

    def _table(self, graph: Graph, attributes: np.ndarray) -> np.ndarray:
        tables = stages(graph, attributes, self.weights_, self.messengers_)
        return last(islice(tables, self.stage_ + 1))

    def _choose(self, graph: Graph, attributes: np.ndarray) -> None:
        """Choose the weights at stage 1, and then add stages until one fails to win."""
        trials = {w: self._trials(graph, attributes, w) for w in weight_scales(graph, self.weights)}
        starts = {w: list(islice(trial, 2)) for w, trial in trials.items()}
        self.weights_ = simplest_good({w: start[-1].losses for w, start in starts.items()})
        self.calibrations_ = tested = starts[self.weights_]
        for blend in progress(trials[self.weights_], "Passing messages"):
            tested.append(blend)
            if simplest_good({"stop": tested[-2].losses, "go on": blend.losses}) == "stop":
                break
        # Trees lose little to useless columns, so stage 1 is the one to beat, even for stage 0.
        order = sorted(range(len(tested)), key=lambda stage: stage != 1)
        self.stage_ = simplest_good({stage: tested[stage].losses for stage in order})

    def _trials(self, graph: Graph, attributes: np.ndarray, weights: str) -> Iterator[Blend]:
        """Test each stage on hidden labels. Yield what calibrates its trees, with its losses."""
        if not (folds := label_folds(graph.labels, self.seed, ENOUGH)):
            yield Blend(["trees"], graph.n_classes)  # nothing to validate on
            return
        shown, labels = [without_labels(graph, f) for f in folds], graph.labels[np.hstack(folds)]
        n_rounds = self.max_rounds * (graph.n_links * graph.n_classes <= MAX_MESSAGES)
        runs = [
            stages(each, attributes, weights, [Messenger(self.seed) for _ in range(n_rounds)])
            for each in shown
        ]
        for tables in zip(*runs, strict=True):
            scores = [
                Trees(table, each.labels, graph.n_classes, self.seed)(table[hidden])
                for table, each, hidden in zip(tables, shown, folds, strict=True)
            ]
            opinions = {"trees": np.vstack(scores)}
            blend = Blend(["trees"], graph.n_classes).fit(opinions, labels)
            # The log loss notices a rare class, which accuracy would not.
            blend.losses = -np.log(blend(opinions)[np.arange(len(labels)), labels] + 1e-4)
            yield blend


def stages(
    graph: Graph, attributes: np.ndarray, weights: str, messengers: list[Messenger]
) -> Iterator[np.ndarray]:
    """Yield the table of each stage, a row for each node."""
    yield attributes
    yield (table := surroundings(graph, attributes, weights))
    messages = np.zeros((graph.adjacency.nnz, graph.n_classes))
    for messenger in messengers:
        messages = messenger(graph, attributes, messages)
        yield np.hstack([table, inboxes(graph, messages)])
