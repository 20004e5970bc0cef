"""ICCLP that learns how far to trust its predicted links, and where to cut them."""

from collections.abc import Iterator
from typing import Any, Self

from helpers.core.checks import check_count
from helpers.core.estimator import check_graph
from helpers.core.features import one_hot
from helpers.core.graph import Graph, likeliest
from helpers.core.splits import without_labels
from helpers.joint.icclp import ICCLP
from helpers.joint.rehearsal import Rehearsed
from helpers.labels.contract import as_classifier
from helpers.labels.diffusion import DiffusionClassifier
from helpers.labels.validation import label_folds


class StackedICCLP(ICCLP):
    """ICCLP's loop, with each half trained on the other's guesses instead of on the truth.

    classifier      gives each node's first opinion; by default DiffusionClassifier(smoothing=0),
                    which ignores links
    link_predictor  ranks the pairs; by default the paper's, but not cut at 0.5

    Prediction begins with a rehearsal on the training graph. Afterwards `blend_.names` lists the
    opinions that earned trust there, and `cut_` is the score above which a pair is linked.

    >>> from helpers import generate, link_f1
    >>> truth = generate(seed=1)
    >>> test = truth.with_labels([-1] * 400).with_links([])
    >>> link_f1(truth, StackedICCLP().fit(generate(seed=0)).predict(test)) > 0.7
    True
    """

    def __init__(
        self,
        classifier: Any = None,
        link_predictor: Any = None,
        max_rounds: int = 10,
        seed: int = 0,
    ) -> None:
        super().__init__(classifier, link_predictor, max_rounds)
        self.seed = seed

    def fit(self, graph: Graph) -> Self:
        """Guess each training label without seeing it, and teach the link predictor on those."""
        check_count("max_rounds", self.max_rounds, 1)
        first = DiffusionClassifier(0, self.seed) if self.classifier is None else self.classifier
        self.classifier_ = as_classifier(first).fit(graph)
        unlabelled = without_labels(graph).with_beliefs(None)
        beliefs = self.classifier_.predict_proba(unlabelled)
        for nodes in label_folds(graph.labels, self.seed, enough=graph.n_nodes):
            rest = without_labels(graph, nodes).with_beliefs(None)
            beliefs[nodes] = as_classifier(first).fit(rest).predict_proba(rest)[nodes]
        guessed = unlabelled.with_beliefs(one_hot(likeliest(beliefs), graph.n_classes))
        self.link_predictor_ = self._new_link_predictor().fit(guessed)
        self.train_, self.class_names_ = graph.with_beliefs(beliefs), graph.class_names
        return self

    def steps(self, graph: Graph) -> Iterator[Graph]:
        """ICCLP's steps, from first opinions of its own in place of any beliefs given."""
        check_graph(graph)
        return super().steps(graph.with_beliefs(None))

    def _halves(self, graph: Graph) -> tuple[Any, Any]:
        given = graph.with_beliefs(self.classifier_.predict_proba(graph))
        halves = Rehearsed(self.train_, given, self.link_predictor_, self.seed)
        self.blend_, self.cut_ = halves.blend, halves.cut
        return halves, halves
