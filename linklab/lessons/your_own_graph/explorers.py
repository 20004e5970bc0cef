"""Explorers for the lesson on your own graph."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from helpers.core.features import one_hot
from helpers.core.graph import Graph, likeliest
from helpers.core.splits import without_labels
from helpers.data.datasets import load_dataset
from helpers.explorers import Choice, Data, Explorer, Nodes, Slider
from helpers.files.reader import read_graph
from helpers.labels.contract import as_classifier
from helpers.labels.diffusion import DiffusionClassifier
from helpers.labels.smoothing import smooth, step_matrix
from helpers.plots import COLOURS, GREY, Curves, legend_below
from helpers.plots.predictions import Sample
from linklab.lessons.your_own_graph import exercises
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
    plugins = {"classifier": DiffusionClassifier()}
    data = Data(most_nodes=None)
    height = 3.9

    def build(self, figure: Figure) -> None:
        links, nodes = example_files()
        self.shown = self.graph or read_graph(links, nodes=nodes, label="smoking")
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        self.sample = Sample(left, self.shown, 3, unknown="no answer", cross="wrong")
        names = ["accuracy", "coverage", "commonest class"]
        limits: dict[str, Any] = {"xlim": (0.28, 0.97), "ylim": (0, 1.03)}
        self.curves = Curves(right, names, "confidence required", "share", names[2:], **limits)
        self.tested = lru_cache(8)(self._cross_validate)

    def _cross_validate(self, classifier: Any, training: float, seed: int) -> np.ndarray:
        """Each labelled node's class probabilities, from a model that never saw its label."""
        graph, beliefs = self.shown, np.zeros((self.shown.n_nodes, self.shown.n_classes))
        nodes = np.random.default_rng(seed).permutation(np.flatnonzero(graph.known))
        for fold in np.array_split(nodes, min(4, len(nodes))):
            others = nodes[~np.isin(nodes, fold)]
            unused = others[max(1, round(training * len(others))) :]
            observed = without_labels(graph, np.r_[fold, unused])
            beliefs[fold] = as_classifier(classifier).fit(observed).predict_proba(observed)[fold]
        return beliefs

    def draw(self, confidence: float, training: float, classifier: Any, seed: int) -> dict:
        known, labels, names = self.shown.known, self.shown.labels, self.shown.class_names
        if known.sum() < 2:
            self.sample.update(labels, explain=lambda _: "Too few labels are known for a test.")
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

        def explain(node: int) -> str:
            if not known[node]:
                return "Its label is blank, so it cannot be tested."
            verdict = "enough" if is_answered[-1, node] else "too little"
            return (
                f"While hidden: {names[guesses[node]]}, with a confidence of "
                f"{beliefs[node].max():.2f}, which is {verdict}.\nTruly {names[labels[node]]}."
            )

        self.sample.update(np.where(is_answered[-1], guesses, -1), cross=is_wrong, explain=explain)
        self.curves.update(levels, [accuracy, answered, commonest], confidence)
        return {
            "answered": int(n_answered[-1]),
            "accuracy": accuracy[-1] if n_answered[-1] else "n/a",
            "commonest class": commonest,
        }


def least_confident(confidence: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """How much we want each node's label. The highest are asked first."""
    return -confidence


class AskingExplorer(Explorer):
    """Which labels to pay for next, when each one costs somebody's time."""

    alt = (
        "Every node placed by its number of links and the model's confidence, with those asked "
        "marked, beside curves of accuracy against the labels bought by each rule."
    )
    controls = {
        "bought": Slider("Labels bought", 0, 120, 20, step=20),
        "rule": Choice("Mark the picks of", ["the rule", "chance"], "the rule"),
    }
    plugins = {"priority": least_confident}
    data = Data(classes=8, most_nodes=3000)
    play = "bought"
    height = 3.9
    n_starts = 8

    def build(self, figure: Figure) -> None:
        self.shown = self.graph or load_dataset("cora")
        self.step = step_matrix(self.shown.adjacency)
        self.campaigns = lru_cache(4)(self._campaigns)
        left, right = figure.subplots(1, 2)
        self.everyone = left.plot([], [], ".", color=GREY, ms=3, alpha=0.5, label="not asked")[0]
        self.asked = left.plot([], [], "o", color=COLOURS[5], ms=4, label="asked")[0]
        left.set(xscale="log", xlim=(0.7, 1.4 * self.shown.degrees.max()), ylim=(0, 1.03))
        left.set(xlabel="links", ylabel="confidence at the start", title="Who is asked")
        left.xaxis.set_major_formatter("{x:g}")
        legend_below(left)
        rule = "your rule" if self.is_own("priority") else "least confident"
        limits: dict[str, Any] = {"xlim": (-3, 123), "ylim": (0.5, 0.8)}
        limits["title"] = f"Mean of {self.n_starts} starts"
        self.curves = Curves(
            right, [rule, "chance"], "labels bought", "accuracy", ["chance"], **limits
        )

    def _beliefs(self, known: np.ndarray) -> np.ndarray:
        """Spread the known labels along the links. A node out of their reach has no leaning."""
        votes = np.zeros((self.shown.n_nodes, self.shown.n_classes))
        votes[known, self.shown.labels[known]] = 1
        votes = smooth(self.step, votes, 0.9) + 1e-7
        return votes / votes.sum(axis=1, keepdims=True)

    def _campaign(self, order: np.ndarray, priority: Any) -> tuple[list[float], np.ndarray]:
        """The accuracy after each round of twenty, on nodes that are never asked; and the picks."""
        test, known, pool = np.split(order, np.cumsum([len(order) // 3, self._n_free]))
        accuracies = []
        for _ in self.controls["bought"].options:
            beliefs = self._beliefs(known)
            accuracies.append(np.mean(likeliest(beliefs[test]) == self.shown.labels[test]))
            if priority:  # the pool is in a random order, which is all that chance needs
                wanted = priority(beliefs.max(axis=1).round(5), self.shown.degrees)
                if np.shape(wanted) != order.shape:
                    raise ValueError("priority must return one number for each node.")
                pool = pool[np.argsort(-np.asarray(wanted, float)[pool], kind="stable")]
            known, pool = np.append(known, pool[:20]), pool[20:]
        return accuracies, known

    @property
    def _n_free(self) -> int:
        """How many labels are known at the start."""
        return min(30, 1 + self.shown.n_nodes // 10)

    def _campaigns(self, priority: Any, seed: int) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each rule's mean accuracies, and its picks from the first start."""
        rng = np.random.default_rng(seed)
        orders = [rng.permutation(self.shown.n_nodes) for _ in range(self.n_starts)]
        runs = [[self._campaign(order, rule) for order in orders] for rule in (priority, None)]
        means = np.mean([[accuracies for accuracies, _ in rule] for rule in runs], axis=1)
        return means, [rule[0][1] for rule in runs]

    def draw(self, bought: int, rule: str, priority: Any, seed: int) -> dict:
        means, picks = self.campaigns(priority, seed)
        known, degrees = picks[rule == "chance"], self.shown.degrees
        start, asked = known[: self._n_free], known[self._n_free :][:bought]
        confidence = self._beliefs(start).max(axis=1)
        # A little sideways scatter keeps nodes with the same number of links apart.
        places = degrees.clip(min=1) * np.random.default_rng(0).uniform(0.85, 1.18, len(degrees))
        self.everyone.set_data(places, confidence)
        self.asked.set_data(places[asked], confidence[asked])
        rounds = _up_to(self.controls["bought"], bought)
        self.curves.update(rounds, means[:, : len(rounds)], bought)
        by_rule, by_chance = means[:, len(rounds) - 1]
        links = degrees[asked].mean() if len(asked) else "n/a"
        return {"by the rule": by_rule, "by chance": by_chance, "links of those asked": links}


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
    clicks = {"switched": Nodes("make them answer, or keep silent")}
    plugins = {"evidence": exercises.friends_evidence.answer}
    height = 3.9
    n_surveys = 200

    def build(self, figure: Figure) -> None:
        self.pupils = load_dataset("s50")
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        named = Graph.from_links(
            self.pupils.links, 50, class_names=["lacks the trait", "has the trait"]
        )
        key = {"unknown": "no guess", "ring": "silent", "cross": "wrong", "box": "switched by you"}
        self.sample = Sample(left, named, 3, **key)
        left.set_title(f"One of {self.n_surveys} surveys")
        limits: dict[str, Any] = {
            "xlim": (0.08, 0.92),
            "ylim": (0.4, 0.9),
            "title": "Guessing the silent pupils",
        }
        names = ["from friends", "chance"]
        self.curves = Curves(right, names, "share who answer", "AUC", names[1:], **limits)

    def draw(
        self,
        answering: float,
        scrambled: float,
        trait: str,
        switched: tuple,
        evidence: Evidence,
        seed: int,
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

        adjacency[:, range(50), range(50)] = 0
        is_switched = np.isin(np.arange(50), self.sample.nodes[list(switched)])

        shares, aucs = _up_to(self.controls["answering"], answering), []
        for share in shares:
            is_silent = turns >= round(50 * share)
            is_silent[0] ^= is_switched
            counts = adjacency @ (one_hot(labels, 2) * ~is_silent[..., None])
            # The snooper assumes only that like befriends like, and sees no silent pupil's label.
            scores = evidence(counts.reshape(-1, 2), np.array([[2, 1], [1, 2]]) / 3)
            scores = np.reshape(scores, is_silent.shape).round(9)
            aucs.append(
                roc_auc_score(np.broadcast_to(labels, turns.shape)[is_silent], scores[is_silent])
            )

        guesses = np.select([scores[0] > 0, scores[0] < 0], [1, 0], -1)
        is_wrong = is_silent[0] & (guesses == 1 - labels)

        def explain(pupil: int) -> str:
            if not is_silent[0, pupil]:
                return "Answered, and so is evidence about each friend."
            without, with_trait = counts[0, pupil]
            return (
                f"Friends who answered: {with_trait:.0f} with the trait, {without:.0f} without.\n"
                f"Evidence: {scores[0, pupil]:z.2f}."
            )

        self.sample.part = self.pupils.with_links(links[0]).subgraph(self.sample.nodes)
        marks = {"ring": is_silent[0], "cross": is_wrong, "box": is_switched}
        self.sample.update(np.where(is_silent[0], guesses, labels), explain=explain, **marks)
        self.curves.update(shares, [aucs, 0.5], answering)
        n_guessed = int(np.sum(is_silent[0] & (guesses >= 0)))
        return {"AUC": aucs[-1], "chance": 0.5, "guessed in this survey": n_guessed}
