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
from helpers.labels.validation import label_folds, simplest_good
from helpers.labels.weights import choose_weights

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
        self.weights_ = choose_weights(graph, self.weights, self.seed)
        self._choose_stage(graph)
        self.messengers_ = [Messenger(self.seed) for _ in range(self.stage_ - 1)]
        attributes = self.narrowing_(graph)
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

    def _choose_stage(self, graph: Graph) -> None:
        """Test stages until one fails to win, and keep the simplest good one."""
        self.calibrations_, tested = [], {}
        for stage, (blend, losses) in enumerate(self._trials(graph)):
            self.calibrations_.append(blend)
            tested[stage] = losses
            # Trees lose little to useless columns, so stage 1 is the one to beat, even for stage 0.
            order = sorted(tested, key=lambda stage: stage != 1)
            self.stage_ = simplest_good({stage: tested[stage] for stage in order})
            if stage > 0 and simplest_good(tested) != stage:
                break

    def _trials(self, graph: Graph) -> Iterator[tuple[Blend, np.ndarray]]:
        """Test each stage on hidden labels. Yield what calibrates its trees, with its losses."""
        if not (folds := label_folds(graph.labels, self.seed, ENOUGH)):
            yield Blend(["trees"], graph.n_classes), np.zeros(0)  # nothing to validate on
            return
        shown, labels = [without_labels(graph, f) for f in folds], graph.labels[np.hstack(folds)]
        n_rounds = self.max_rounds * (graph.n_links * graph.n_classes <= MAX_MESSAGES)
        runs = []
        for each in shown:
            messengers = [Messenger(self.seed) for _ in range(n_rounds)]
            runs.append(stages(each, Narrowing(each, self.seed)(each), self.weights_, messengers))
        for tables in progress(zip(*runs, strict=True), "Testing stages", 2 + n_rounds):
            scores = [
                Trees(table, each.labels, graph.n_classes, self.seed)(table[hidden])
                for table, each, hidden in zip(tables, shown, folds, strict=True)
            ]
            opinions = {"trees": np.vstack(scores)}
            blend = Blend(["trees"], graph.n_classes).fit(opinions, labels)
            # The log loss notices a rare class, which accuracy would not.
            yield blend, -np.log(blend(opinions)[np.arange(len(labels)), labels] + 1e-4)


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
