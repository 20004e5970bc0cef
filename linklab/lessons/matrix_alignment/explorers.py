"""Explorers for the lesson on matrix alignment."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone

from helpers.core.features import unit_rows
from helpers.core.graph import Graph
from helpers.core.metrics import link_metrics
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_links
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.links.alignment import MatrixAlignment
from helpers.links.pair_matrices import KERNELS
from helpers.plots import Curves, ScoreBars
from linklab.lessons.matrix_alignment.figures import Discriminants, WeightsBySize, pair_image
from linklab.lessons.matrix_alignment.stories import forum, school

# Each attribute's number of holders, and the chance that it makes two of them friends.
ONE_CLASS = {"choir": (8, 0.9), "football": (10, 0.4), "glasses": (9, 0.0), "bus": (14, 0.05)}
LAMBDAS = [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]


def solved_weights(a: np.ndarray, x: np.ndarray, regularization: float) -> np.ndarray:
    """The library's solver, in the form of the lesson's exercise."""
    graph = Graph.from_links(np.argwhere(a), attributes=x)
    return MatrixAlignment(regularization).fit(graph).weights_


def _auc(model: MatrixAlignment, graph: Graph, pairs: np.ndarray, is_link: np.ndarray) -> float:
    scores = model.decision_function(graph, pairs).round(DECIMALS)
    return link_metrics(is_link, scores)["auc"]


class WeightsExplorer(Explorer):
    """Drag four weights until XWXᵀ looks like A, and try to beat the solver."""

    alt = (
        "The attributes and the adjacency matrix of 24 pupils, then their weighted similarities, "
        "and bars for the loss under equal weights, your weights and the solver's."
    )
    height = 3.0
    controls = {
        **{name: Slider(name.capitalize(), -0.5, 2, 1) for name in ONE_CLASS},
        "whose": Choice("Whose scores", ["yours", "solver"], "yours"),
    }
    plugins = {"solver": solved_weights}

    def build(self, figure: Figure) -> None:
        strip, left, middle, right = figure.subplots(1, 4, width_ratios=[0.36, 1, 1, 0.62])
        self.holds = strip.imshow(np.zeros((24, 4)), "Greys", vmin=0, vmax=1.5, aspect="auto")
        strip.set_xticks(range(4), ONE_CLASS, rotation=90)
        strip.set(title="X", yticks=[], ylabel="pupil i", box_aspect=1 / 0.36)
        self.links = pair_image(left, 24, "Links: A")
        self.scores = pair_image(middle, 24, "Your scores: XWXᵀ")
        left.set_ylabel("")
        middle.set_ylabel("")
        figure.colorbar(self.scores, middle.inset_axes((1.04, 0, 0.05, 1)), ticks=[-1, 0, 1])
        names = ["all ones", "yours", "solver"]
        self.bars = ScoreBars(right, names, "loss", names[::2], "Lower is better", (0, 200), 1)

    def draw(self, whose: str, solver: Callable, seed: int, **weights: float) -> dict[str, Any]:
        graph = school(24, ONE_CLASS, introductions=0, seed=seed)
        graph = graph.subgraph(np.lexsort(-graph.attributes.T[::-1]))  # clubs show as blocks
        a, x = graph.adjacency.toarray(), unit_rows(graph.attributes)
        yours, solved = np.array([weights[name] for name in ONE_CLASS]), solver(a, x, 0)
        losses = [float(np.sum((a - x * w @ x.T) ** 2)) for w in (1, yours, solved)]
        self.holds.set_data(graph.attributes)
        self.links.set_data(a)
        is_revealed = whose == "solver"
        self.scores.set_data(x * (solved if is_revealed else yours) @ x.T)
        self.scores.axes.set_title(("Solver's" if is_revealed else "Your") + " scores: XWXᵀ")
        self.bars.update(losses)
        numbers = {"your loss": losses[1], "the solver's": losses[2]}
        return numbers | (dict(zip(ONE_CLASS, solved, strict=True)) if is_revealed else {})


class LambdaExplorer(Explorer):
    """Pull the weights towards one, and add a topological feature."""

    alt = (
        "The weights of small clubs and of common traits against their sizes, beside bars for "
        "the AUC on held-out links."
    )
    height = 3.3
    controls = {
        "regularization": Choice("Penalty λ", LAMBDAS, LAMBDAS[0]),
        "topology": Choice("Topology", ["none", "common_neighbours", "path_length"], "none"),
    }
    plugins = {"feature": None}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        limits = {"xlim": (1.6, 80), "ylim": (-4, 8), "xticks": [2, 4, 10, 20, 60]}
        self.weights = WeightsBySize(left, ["club", "trait"], title="Learned weights", **limits)
        names = ["equal weights", "learned weights", "with topology"]
        self.bars = ScoreBars(right, names, "AUC", names[:1], "On held-out links", (0.5, 1))

    def draw(self, regularization: float, topology: str, feature: Any, seed: int) -> dict:
        train, pairs, is_link = split_links(school(seed=seed), 0.3, seed)
        features = [entry for entry in (topology, feature) if entry not in ("none", None)]
        models = [MatrixAlignment(np.inf), MatrixAlignment(regularization)]
        models += [MatrixAlignment(regularization, features)] if features else []
        aucs = [_auc(model.fit(train), train, pairs, is_link) for model in models]
        is_trait = np.char.startswith(train.attribute_names.astype(str), "trait")
        weights = models[-1].weights_
        in_view = weights.clip(-3.8, 7.8)  # a wild weight sits at the edge, and does not vanish
        self.weights.update(train, in_view, is_trait.astype(int))
        self.bars.update([*aucs, np.nan][:3])
        further = weights[len(is_trait) :]
        names = [f"weight of {getattr(entry, '__name__', entry)}" for entry in features]
        return {"held-out AUC": aucs[-1], **dict(zip(names, further, strict=True))}


@lru_cache(maxsize=4)
def _loop(seed: int, missing: float, aligner: MatrixAlignment) -> tuple[list[Any], list[float]]:
    """What each round of the missing-link loop saw, and the accuracies of its two baselines."""
    train, pairs, is_link = split_links(school(seed=seed), missing, seed)
    everyone = np.column_stack(np.triu_indices(train.n_nodes, 1))
    non_links = everyone[~train.with_links(np.vstack([train.links, pairs])).has_links(everyone)]
    plain = [clone(aligner).set_params(regularization=np.inf).fit(train), clone(aligner).fit(train)]
    baselines = [np.mean(model.predict(train, pairs) == is_link) for model in plain]
    model, rounds = plain[1], []
    for filled in model.steps(train, pairs):
        scores = [model.decision_function(train, known) for known in (non_links, train.links)]
        accuracy = np.mean(filled.has_links(pairs) == is_link)
        rounds.append((scores, model.discriminants_, filled.n_links - train.n_links, accuracy))
    return rounds, baselines


class MissingLinksExplorer(Explorer):
    """Step through the loop that fills in missing pairs and solves again."""

    alt = (
        "Histograms of the scores of known links and non-links, each under its fitted bell curve, "
        "beside bars for the accuracy on the missing pairs."
    )
    height = 3.3
    controls = {
        "step": Slider("Round", 1, 4, 1, step=1),
        "missing": Slider("Share of links missing", 0.1, 0.8, 0.5, step=0.1),
    }
    plugins = {"aligner": MatrixAlignment()}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.bells = Discriminants(left)
        names = ["equal weights", "no loop", "this round"]
        self.bars = ScoreBars(right, names, "accuracy", names[:2], "On the missing pairs", (0.5, 1))

    def draw(self, step: int, missing: float, aligner: MatrixAlignment, seed: int) -> dict:
        rounds, baselines = _loop(seed, missing, aligner)
        scores, normals, n_filled, accuracy = rounds[:step][-1]
        self.bells.update(scores, normals)
        title = f"Round {step}" if step <= len(rounds) else f"Stopped after round {len(rounds)}"
        self.bells.axes.set_title(title)
        self.bars.update([*baselines, accuracy])
        return {"links' mean score": normals[1][0], "filled in": n_filled, "accuracy": accuracy}


class KernelExplorer(Explorer):
    """A forum whose links need not grow likelier with similarity, and kernels that can follow."""

    alt = (
        "The share of pairs that are linked, and the mean score with and without the kernel, "
        "against cosine similarity, beside bars for the AUC on held-out links."
    )
    height = 3.3
    controls = {
        "quarrels": Slider("Share of quarrels", 0, 1, 0, step=0.1),
        "kernel": Choice("Kernel", list(KERNELS), "quadratic"),
    }
    plugins = {"function": None}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        names = ["share linked", "with kernel", "without"]
        axis = "cosine similarity of opinions", "chance of a link, or score"
        self.curves = Curves(left, names, *axis, names[:1], 3, xlim=(-1, 1), ylim=(-0.15, 0.65))
        left.set_xticks([-1, -0.5, 0, 0.5, 1])
        names = ["equal weights", "learned weights", "with kernel"]
        self.bars = ScoreBars(right, names, "AUC", names[:2], "On held-out links")

    def draw(self, quarrels: float, kernel: str, function: Any, seed: int) -> dict[str, Any]:
        train, pairs, is_link = split_links(forum(quarrels=quarrels, seed=seed), 0.2, seed)
        models = [MatrixAlignment(np.inf), MatrixAlignment()]
        models += [MatrixAlignment(kernels=[function or kernel])]
        aucs = [_auc(model.fit(train), train, pairs, is_link) for model in models]
        everyone = np.column_stack(np.triu_indices(train.n_nodes, 1))
        cosine, linear, bent = (model.decision_function(train, everyone) for model in models)
        band = np.digitize(cosine, np.linspace(-1, 1, 16)[1:-1])
        x, *means = (
            np.bincount(band, values) / np.bincount(band)
            for values in (cosine, train.has_links(everyone), bent, linear)
        )
        self.curves.update(x, means)
        self.bars.update(aucs)
        return {"AUC without the kernel": aucs[1], "with it": aucs[2]}
