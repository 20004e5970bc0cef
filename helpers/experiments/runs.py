"""One run of a sweep: a graph, its splits, and each method's scores on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone

from helpers.core import metrics, splits
from helpers.core.checks import check_choice, check_range
from helpers.core.graph import Graph
from helpers.core.ranking import DECIMALS
from helpers.data.generator import generate
from helpers.labels.contract import as_classifier
from helpers.links.contract import as_link_predictor

SEED_LIMIT = 2**32  # runs take the seeds below it, and their training graphs those above
GENERATOR_SETTINGS = set(signature(generate).parameters) - {"seed"}
LABEL_SETTINGS = {"split", "known_labels", "known_links"}
LINK_SETTINGS = {"split", "known_labels", "test_fraction", "non_links", "ratio"}
LINK_SETTINGS |= {"missing", "repeats", "top_k"}


def generate_pair(seed: int = 0, **settings: Any) -> tuple[Graph, Graph]:
    """A training graph, which no other seed's run meets, and `generate(seed=seed)` to test on."""
    return generate(seed=SEED_LIMIT + seed, **settings), generate(seed=seed, **settings)


def is_model(method: Any) -> bool:
    """Whether this is an object with methods, rather than a function."""
    return any(hasattr(method, name) for name in ("fit", "decision_function", "predict_links"))


def predicts_links(method: Any) -> bool:
    """Whether this is a link predictor, or a function of a graph and pairs."""
    if is_model(method):
        return hasattr(method, "decision_function") or hasattr(method, "predict_links")
    return "pairs" in signature(method).parameters


def settings_of(method: Any) -> set[str]:
    """The names of the method's own settings."""
    if is_model(method):
        return set(method.get_params()) if hasattr(method, "get_params") else set()
    return set(list(signature(method).parameters)[1:])


@dataclass
class Run:
    """Each split is made once, so every method meets the same one, and never the truth."""

    given: Graph | None
    seed: int
    settings: dict[str, Any]

    def scores(self, method: Any) -> dict[str, float]:
        """Fit a copy of the method, and score it on what was hidden."""
        own = self._chosen(settings_of(method))
        if self.settings.get("split") == "time" and getattr(method, "horizon", 0) is None:
            share = self.settings.get("test_fraction", 0.2)
            own.setdefault("horizon", share / (1 - share))  # a forecaster is told how far to look
        if is_model(method):
            method = clone(method, safe=False)
            method = method.set_params(**own) if own else method
        elif "seed" in settings_of(method):
            own["seed"] = self.seed
        score = self._score_links if predicts_links(method) else self._score_labels
        return score(method, own)

    def _score_labels(self, method: Any, own: dict[str, Any]) -> dict[str, float]:
        train, test, truth = self._label_split
        if hasattr(method, "fit"):
            method.fit(train)
            result = (method.predict if hasattr(method, "predict") else method.predict_proba)(test)
        else:
            result = method(
                test, **own, **({"train": train} if "train" in settings_of(method) else {})
            )
        if isinstance(result, Real | Mapping):  # a measurement, not a prediction
            return dict(result) if isinstance(result, Mapping) else {"score": float(result)}
        if not isinstance(result, Graph):
            labels = as_classifier(lambda graph: result).fit(test).predict(test)
            return {"accuracy": metrics.label_accuracy(truth, labels, ~test.known)}
        scores = {"accuracy": metrics.label_accuracy(truth, result.guesses, ~test.known)}
        if test.n_links < truth.n_links:
            scores["link_f1"] = metrics.link_f1(truth, result, given=test)
        return scores

    def _score_links(self, method: Any, own: dict[str, Any]) -> dict[str, float]:
        train, pairs, is_link = self._link_split
        model = as_link_predictor(
            method if is_model(method) else lambda graph, pairs: method(graph, pairs=pairs, **own)
        )
        model.fit(train, pairs[~train.is_known(pairs)] if self.settings.get("missing") else None)
        scores = model.decision_function(train, pairs).round(DECIMALS)
        predicted = model.predict(train, pairs) if hasattr(method, "predict") else None
        found = metrics.link_metrics(is_link, scores, predicted)
        if k := self.settings.get("top_k", None if train.sides is None else 20):
            held_out = pairs[is_link]
            asked = metrics.nodes_to_serve(train, held_out)
            offers = model.recommend(train, k, asked, **self._chosen({"repeats"}))
            found |= metrics.ranking_metrics(train, offers, held_out, k, asked)
        return {"link_" * (name == "accuracy") + name: value for name, value in found.items()}

    @cached_property
    def _label_split(self) -> tuple[Graph, Graph, Graph]:
        """The graph to fit on, the graph to predict on, and the truth about the second."""
        split = self.settings.get("split", "within")
        known_links = self.settings.get("known_links", 1)
        check_choice("A classifier's split", split, ["within", "across"])
        check_range("known_links", known_links, 0, 1)
        train, truth = None, self.given
        if split == "within":
            truth = self._graph
        elif truth is None:
            train, truth = generate_pair(self.seed, **self._chosen(GENERATOR_SETTINGS))
        else:
            train, _, truth = splits.split_nodes(truth, seed=self.seed)
        test = self._hide_labels(truth, 0.2 if train is None else 0)
        if known_links < 1:
            test = splits.with_some_links(test, known_links, np.random.default_rng([self.seed, 1]))
        return train or test, test, truth

    @cached_property
    def _link_split(self) -> tuple[Graph, np.ndarray, np.ndarray]:
        """The graph to fit on, the test pairs, and which are links."""
        split = self.settings.get("split", "within")
        check_choice("A link predictor's split", split, ["within", "time"])
        graph, options = self._hide_labels(self._graph, 1), self._chosen({"non_links", "ratio"})
        fraction = self._chosen({"test_fraction"})
        if split == "time":
            train, future = splits.split_time(graph, **fraction)
            options |= self._chosen({"repeats"})
            return train, *splits.future_pairs(train, future, self.seed, **options)
        if self.settings.get("repeats"):
            raise ValueError('Only a forecast can repeat a known link: add split="time".')
        return splits.split_links(graph, seed=self.seed, **fraction, **options)

    @cached_property
    def _graph(self) -> Graph:
        return self.given or generate(seed=self.seed, **self._chosen(GENERATOR_SETTINGS))

    def _hide_labels(self, graph: Graph, default: float) -> Graph:
        share = self.settings.get("known_labels", default)
        check_range("known_labels", share, 0, 1)
        if not graph.known.any():
            return graph.with_beliefs(None)
        if share > 0:
            share = max(share, 1 / graph.known.sum())  # it must not be rounded away
        return splits.split_labels(graph, share, seed=self.seed)[0]

    def _chosen(self, names: set[str]) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name in names}
