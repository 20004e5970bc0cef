"""Plain diffusion, with its settings chosen and more evidence blended in."""

from collections.abc import Iterator

import numpy as np

from helpers.core.checks import check_range
from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation
from helpers.core.sharing import shared
from helpers.core.splits import without_labels
from helpers.labels.base import NodeClassifier
from helpers.labels.blend import Opinions, about, choose_blend
from helpers.labels.caution import among_seen, nearness
from helpers.labels.opinions import DIRECTED, FLAT, LABELS, SMOOTHED, Evidence, Panel
from helpers.labels.plain import PlainDiffusion
from helpers.labels.smoothing import FAR, smooth_each
from helpers.labels.weights import choose_weights

SMOOTHINGS = [0.0, 0.5, FAR, -0.5, -FAR]
MAX_CLASSES = 200  # every opinion holds a score for each node and class
MAX_ROWS = 20_000  # known nodes for the panel's models, which have few weights


class DiffusionClassifier(NodeClassifier):
    """PlainDiffusion, with validation on the known labels to choose and to blend round it.

    1. Choose the smoothing under which plain diffusion errs least.
    2. Form more opinions about each node: from its own attributes, and from known labels.
    3. Start from the flat opinion, and blend in more only if cross-validation prefers that.

    smoothing  from -1 to 1, to fix it and leave out the neighbours' labels: 0 ignores the links,
               and below 0 neighbours count against. Without attributes, labels are smoothed
    weights    how much of a link's weight counts: "none", "log", "raw", or "auto" to try each

    Afterwards `smoothing_` and `weights_` are those used, and `blend_.names` the opinions.

    >>> from helpers import load_dataset, split_labels
    >>> graph, hidden = split_labels(load_dataset("cora"), per_class=20)
    >>> DiffusionClassifier().fit(graph).smoothing_
    0.9
    """

    def __init__(
        self, smoothing: float | None = None, seed: int = 0, weights: str = "auto"
    ) -> None:
        self.smoothing = smoothing
        self.seed = seed
        self.weights = weights

    def _fit(self, graph: Graph) -> None:
        if graph.n_classes > MAX_CLASSES:
            raise ValueError(
                f"Diffusion takes at most {MAX_CLASSES} classes, not {graph.n_classes:,}. Merge "
                "rare ones, cut a measurement into bands with pandas.qcut, or use NeighbourVote."
            )
        self.preparation_ = shared(Preparation, graph.attributes, self.seed)
        weights = "none" if self.smoothing == 0 else self.weights
        self.weights_ = choose_weights(graph, weights, self.seed)
        evidence = Evidence(graph, self.preparation_, self.weights_)
        smoothings, ladder = self._options(graph)
        nodes = np.random.default_rng(self.seed).permutation(np.flatnonzero(graph.known))[:MAX_ROWS]
        targets = one_hot(graph.labels[nodes], graph.n_classes)
        tables = smooth_each(evidence.step, evidence.topics, smoothings, nodes)
        best = 0
        if len(tables) > 1:
            errors = [round(PlainDiffusion().learn(t, targets).error_, 6) for t in tables]
            best = int(np.argmin(errors))

        def panel(labels: np.ndarray) -> Panel:
            kept = labels[nodes] >= 0
            smoothed = tables[best][kept]
            return Panel(evidence, nodes[kept], labels[nodes[kept]], smoothed, smoothings[best])

        def opinions_without(hidden: np.ndarray) -> Opinions:
            labels = without_labels(graph, hidden).labels
            return about(hidden, panel(labels).opinions(evidence, labels, set(ladder[-1])))

        self.blend_ = choose_blend(ladder, opinions_without, graph, self.seed)
        self.panel_, self.labels_ = panel(graph.labels), graph.labels
        self.smoothing_ = 0.0 if set(self.blend_.names) <= set(FLAT) else smoothings[best]

    def _options(self, graph: Graph) -> tuple[list[float], list[list[str]]]:
        """The smoothings to try, and the ladder of blends from the plainest up."""
        if self.smoothing is not None:
            check_range("smoothing", self.smoothing, -1, 1)
            return [float(self.smoothing)], [["smoothed own"], SMOOTHED]
        smoothings, ladder = [FAR], [["smoothed own"], LABELS]
        if graph.attributes.shape[1]:
            everything = [*SMOOTHED, *FLAT, "neighbours", *LABELS]
            smoothings, ladder = SMOOTHINGS, [["own"], FLAT, SMOOTHED, everything]
        return smoothings, ladder + [ladder[-1] + DIRECTED] * graph.directed

    def _beliefs(self, graph: Graph) -> Iterator[np.ndarray]:
        evidence = Evidence(graph, self.preparation_, self.weights_)
        beliefs = self.blend_(self.panel_.opinions(evidence, graph.labels, set(self.blend_.names)))
        if (earned := self._earned_alone()) < 1:  # far from labels, fade to the classes' shares
            power = earned + (1 - earned) * nearness(graph, self.labels_)
            counts = np.bincount(self.labels_[self.labels_ >= 0], minlength=graph.n_classes)
            beliefs = beliefs**power * counts ** (1 - power)
        yield among_seen(beliefs, self.labels_)

    def _earned_alone(self) -> float:
        """The share of the blend's skill that a node's own attributes have without the links."""
        skills = self.blend_.skills
        if self.smoothing is not None or not skills:
            return 1.0
        flat = max(skills.get(("own",), 0), skills.get(tuple(FLAT), 0), 0)
        return min(flat / max(*skills.values(), 1e-9), 1)
