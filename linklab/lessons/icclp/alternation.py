"""ICCLP's scores round by round, beside the paper's four baselines."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from helpers.core.graph import Graph
from helpers.core.metrics import Interval, link_f1, paired_interval
from helpers.experiments.icclp_paper import PaperRun
from helpers.experiments.runs import generate_pair
from helpers.joint.icclp import ICCLP

# The generator's settings for graphs that are small enough to draw, and quick under a slider.
SCHOOL: dict[str, Any] = {
    "n_nodes": 120,
    "n_groups": 4,
    "homophily": 0.95,
    "class_noise": 0.5,
    "group_noise": 0.3,
    "link_noise": 0.02,
    "density": 0.12,
    "n_group_attributes": 85,
    "n_group_words": 36,
    "n_class_attributes": 10,
    "n_class_words": 4,
}


@dataclass
class Alternation:
    """One run of a model that was fitted on `train`, given only the attributes of `truth`.

    The labels of the nodes that are `asked` are given too, and are left out of every accuracy.
    """

    model: ICCLP
    train: Graph
    truth: Graph
    asked: tuple[int, ...] = ()

    @cached_property
    def paper(self) -> PaperRun:
        """The same run, scored as the rows of the paper's tables are."""
        return PaperRun(self.train, self.truth, self.model, self.asked)

    @cached_property
    def frames(self) -> list[Graph]:
        """The test graph as it was given, then after each half-round."""
        return [self.paper.blank, *self.model.steps(self.paper.blank)]

    @cached_property
    def accuracy(self) -> list[float]:
        """The labels' accuracy in each round. A loop that stopped early keeps its last score."""
        return self._padded([self.paper.accuracy(frame.guesses) for frame in self.frames[1::2]])

    @cached_property
    def f1(self) -> list[float]:
        """The links' F1 in each round, likewise."""
        return self._padded([link_f1(self.truth, frame) for frame in self.frames[2::2]])

    @cached_property
    def label_baselines(self) -> dict[str, float]:
        """The classifier's accuracy without links, and with the true ones."""
        rows = {"no links": "CC w/o Links", "true links": "CC w/ Links"}
        return {name: self.paper.score(row) for name, row in rows.items()}

    @cached_property
    def link_baselines(self) -> dict[str, float]:
        """The F1 of the paper's predictor without labels, and of the model's with the true ones."""
        rows = {"no labels": "LP w/o Labels", "true labels": "LP w/ Labels"}
        return {name: self.paper.score(row) for name, row in rows.items()}

    def varied(self, **options: Any) -> Self:
        """The same run with other options of the loop. They need no fitting again."""
        return replace(self, model=copy(self.model).set_params(**options))

    def _padded(self, scores: list[float]) -> list[float]:
        return scores + scores[-1:] * (self.model.max_rounds - len(scores))


def on_school(
    seed: int, classifier: Any = None, link_predictor: Any = None, **knobs: float
) -> Alternation:
    """Fit ICCLP on one generated school and run it on another. `knobs` override SCHOOL."""
    train, truth = generate_pair(seed, **SCHOOL | knobs)
    return Alternation(ICCLP(classifier, link_predictor).fit(train), train, truth)


def gain(**knobs: float) -> Interval:
    """ICCLP's accuracy minus the flat classifier's, over ten schools."""
    return _gain(**SCHOOL | knobs)  # spelled out in full, equal settings share a result


@cache
def _gain(**settings: Any) -> Interval:
    scores = np.array([on_school(seed, **settings).accuracy for seed in range(10)])
    return paired_interval(scores[:, -1], scores[:, 0])
