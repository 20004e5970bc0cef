"""Explorers for the lesson on your own graph."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from helpers.core.features import one_hot
from helpers.core.graph import Graph, likeliest
from helpers.core.splits import without_labels
from helpers.data.datasets import load_dataset
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.files.reader import read_graph
from helpers.labels.diffusion import DiffusionClassifier
from helpers.plots import Curves
from helpers.plots.predictions import Sample
from linklab.lessons.your_own_graph.picker import example_files

Evidence = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _up_to(control: Slider | Choice, value: float) -> np.ndarray:
    """A slider's stops as far as its knob. A curve that ran on would give the answer away."""
    return np.array([*(stop for stop in control.options if stop < value), value])


class ConfidenceExplorer(Explorer):
    """Your graph's known labels, each predicted while it was hidden, and kept only if confident."""

    alt = (
        "The graph with a predicted class for each confident node and a cross on the wrong ones, "
        "beside curves of accuracy and of coverage against the confidence required."
    )
    controls = {
        "confidence": Slider("Confidence required", 0.3, 0.95, 0.3, step=0.05),
        "training": Choice("Share of labels used", [0.1, 0.25, 0.5, 1.0], 1.0),
    }
    plugins = {"graph": None, "classifier": DiffusionClassifier()}
    height = 3.9

    def build(self, figure: Figure) -> None:
        links, nodes = example_files()
        self.given = self.settings["graph"]
        self.graph = self.given or read_graph(links, nodes=nodes, label="smoking")
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.sample = Sample(left, self.graph, 3, unknown="no answer", cross="wrong")
        names = ["accuracy", "coverage", "commonest class"]
        limits: dict[str, Any] = {"xlim": (0.28, 0.97), "ylim": (0, 1.03)}
        self.curves = Curves(right, names, "confidence required", "share", names[2:], **limits)
        self.tested = lru_cache(8)(self._cross_validate)

    def _cross_validate(self, classifier: Any, training: float, seed: int) -> np.ndarray:
        """Each labelled node's class probabilities, from a model that never saw its label."""
        graph, beliefs = self.graph, np.zeros((self.graph.n_nodes, self.graph.n_classes))
        nodes = np.random.default_rng(seed).permutation(np.flatnonzero(graph.known))
        for fold in np.array_split(nodes, min(4, len(nodes))):
            others = nodes[~np.isin(nodes, fold)]
            unused = others[max(1, round(training * len(others))) :]
            observed = without_labels(graph, np.r_[fold, unused])
            beliefs[fold] = clone(classifier).fit(observed).predict_proba(observed)[fold]
        return beliefs

    def draw(
        self, confidence: float, training: float, graph: Any, classifier: Any, seed: int
    ) -> dict:
        if graph is not self.given:
            raise ValueError("For another graph, open a new ConfidenceExplorer(graph=...).")
        known, labels = self.graph.known, self.graph.labels
        if known.sum() < 2:
            self.sample.update(labels)
            return {"known labels": "too few to test on"}
        beliefs = self.tested(classifier, training, seed)
        guesses = likeliest(beliefs)
        levels = _up_to(self.controls["confidence"], confidence)
        is_answered = known & (beliefs.max(axis=1).round(9) >= levels[:, None])
        n_answered = is_answered.sum(axis=1)
        n_right = (is_answered & (guesses == labels)).sum(axis=1)
        accuracy = n_right / np.where(n_answered, n_answered, np.nan)
        answered, commonest = (
            n_answered / known.sum(),
            np.bincount(labels[known]).max() / known.sum(),
        )

        is_wrong = is_answered[-1] & (guesses != labels)
        self.sample.update(np.where(is_answered[-1], guesses, -1), cross=is_wrong)
        self.curves.update(levels, [accuracy, answered, commonest], confidence)
        self.curves.lines[-1].set_data([0, 1], [commonest] * 2)
        return {
            "answered": int(n_answered[-1]),
            "accuracy": accuracy[-1] if n_answered[-1] else "n/a",
            "commonest class": commonest,
        }


def friends_evidence(counts: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    """The log of the factor by which each node's friends multiply its odds of class 1."""
    return counts @ np.log(mixing[1] / mixing[0])


class PrivacyExplorer(Explorer):
    """What the friends who answered give away about the pupils who did not."""

    alt = (
        "The friendship network with a ring round each pupil who kept silent and a cross where a "
        "guess about them is wrong, beside a curve of AUC against the share who answer."
    )
    controls = {
        "answering": Slider("Share who answer", 0.1, 0.9, 0.2, step=0.1),
        "scrambled": Slider("Share of links scrambled", 0, 1, 0.0, step=0.1),
        "trait": Choice("Trait", ["smoking", "drug use", "sport"], "smoking"),
    }
    plugins = {"evidence": friends_evidence}
    height = 3.9
    n_surveys = 200

    def build(self, figure: Figure) -> None:
        self.pupils = load_dataset("s50")
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        named = Graph.from_links(
            self.pupils.links, 50, class_names=["lacks the trait", "has the trait"]
        )
        self.sample = Sample(left, named, 3, unknown="no guess", ring="silent", cross="wrong")
        left.set_title(f"One of {self.n_surveys} surveys")
        limits: dict[str, Any] = {
            "xlim": (0.08, 0.92),
            "ylim": (0.4, 0.9),
            "title": "Guessing the silent pupils",
        }
        names = ["from friends", "chance"]
        self.curves = Curves(right, names, "share who answer", "AUC", names[1:], **limits)

    def draw(
        self, answering: float, scrambled: float, trait: str, evidence: Evidence, seed: int
    ) -> dict:
        _, drugs, sport = self.pupils.attributes.T
        traits = {"smoking": self.pupils.labels > 0, "drug use": drugs > 1, "sport": sport > 1}
        labels, rng = traits[trait].astype(int), np.random.default_rng(seed)
        turns = rng.random((self.n_surveys, 50)).argsort(axis=1)  # who answers first
        is_moved = rng.random((self.n_surveys, self.pupils.n_links, 1)) < scrambled
        links = np.where(
            is_moved, rng.integers(50, size=(*is_moved.shape[:2], 2)), self.pupils.links
        )
        adjacency = np.zeros((self.n_surveys, 50, 50))
        adjacency[np.arange(self.n_surveys)[:, None, None], links, links[..., ::-1]] = 1

        shares, aucs = _up_to(self.controls["answering"], answering), []
        for share in shares:
            is_silent = turns >= round(50 * share)
            answers = one_hot(labels, 2) * ~is_silent[..., None]
            # The snooper assumes only that like befriends like, and sees no silent pupil's label.
            scores = evidence((adjacency @ answers).reshape(-1, 2), np.array([[2, 1], [1, 2]]) / 3)
            scores = np.reshape(scores, is_silent.shape).round(9)
            aucs.append(
                roc_auc_score(np.broadcast_to(labels, turns.shape)[is_silent], scores[is_silent])
            )

        guesses = np.select([scores[0] > 0, scores[0] < 0], [1, 0], -1)
        is_wrong = is_silent[0] & (guesses == 1 - labels)
        self.sample.part = self.pupils.with_links(links[0])
        self.sample.update(
            np.where(is_silent[0], guesses, labels), ring=is_silent[0], cross=is_wrong
        )
        self.curves.update(shares, [aucs, 0.5], answering)
        self.curves.lines[-1].set_data([0, 1], [0.5, 0.5])
        return {"AUC": aucs[-1], "chance": 0.5}
