"""Explorers for the lesson on matrix alignment."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import dense, unit_rows
from helpers.core.graph import Graph
from helpers.core.metrics import link_metrics
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_links
from helpers.explorers import Choice, Data, Explorer, Pairs, Slider, rewire
from helpers.links.alignment import MatrixAlignment
from helpers.links.contract import as_link_predictor
from helpers.links.pair_matrices import KERNELS
from helpers.plots import Cells, Curves, ScoreBars
from linklab.lessons.matrix_alignment import exercises
from linklab.lessons.matrix_alignment.figures import (
    Discriminants,
    WeightsBySize,
    log_bells,
    pair_image,
)
from linklab.lessons.matrix_alignment.stories import forum, school
from linklab.pointing import Dots, as_sum

# Each attribute's number of holders, and the chance that it makes two of them friends.
ONE_CLASS = {"choir": (8, 0.9), "football": (10, 0.4), "glasses": (9, 0.0), "bus": (14, 0.05)}
LAMBDAS = [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]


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
    clicks = {"rewired": Pairs("add or cut a friendship")}
    plugins = {"solver": exercises.solve_weights.answer}

    def build(self, figure: Figure) -> None:
        strip, left, middle, right = figure.subplots(1, 4, width_ratios=[0.36, 1, 1, 0.62])
        image = strip.imshow(np.zeros((24, 4)), "Greys", vmin=0, vmax=1.5, aspect="auto")
        self.holds = Cells(image, "pupil", "attribute")
        strip.set_xticks(range(4), ONE_CLASS, rotation=90)
        strip.set(title="X", yticks=[], ylabel="pupil i", box_aspect=1 / 0.36)
        self.links = Cells(pair_image(left, 24, "Links: A"), "pupil", "pupil")
        self.scores = Cells(pair_image(middle, 24, "Your scores: XWXᵀ"), "pupil", "pupil")
        left.set_ylabel("")
        middle.set_ylabel("")
        figure.colorbar(self.scores.image, middle.inset_axes((1.04, 0, 0.05, 1)), ticks=[-1, 0, 1])
        names = ["all ones", "yours", "solver"]
        self.bars = ScoreBars(right, names, "loss", names[::2], "Lower is better", (0, 200), 1)

    def draw(self, whose: str, rewired: tuple, solver: Callable, seed: int, **weights: Any) -> dict:
        graph = school(24, ONE_CLASS, introductions=0, seed=seed)
        graph = graph.subgraph(np.lexsort(-graph.attributes.T[::-1]))  # clubs show as blocks
        a, x = rewire(graph, rewired).adjacency.toarray(), unit_rows(graph.attributes)
        yours, solved = (
            np.array([weights[name] for name in ONE_CLASS]),
            np.asarray(solver(a, x, 0.0)),
        )
        losses = [
            float(exercises.alignment_loss.answer(a, x, w)) for w in (np.ones(4), yours, solved)
        ]
        is_revealed, names = whose == "solver", list(ONE_CLASS)
        w = solved if is_revealed else yours
        scores = x * w @ x.T

        def explain(i: int, j: int) -> str:
            terms = {names[k]: w[k] * x[i, k] * x[j, k] for k in np.flatnonzero(x[i] * x[j])}
            miss = f"A holds {a[i, j]:g}, so the loss gains {(a[i, j] - scores[i, j]) ** 2:.2f}."
            return f"{as_sum(terms) if terms else 'They share nothing, and score 0.'}\n{miss}"

        self.holds.update(graph.attributes, lambda i, k: f"{names[k]}: {x[i, k]:.2f} in X")
        self.links.update(a, explain)
        self.scores.update(scores, explain)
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
    data, play = Data(attributes=True, most_nodes=300), "regularization"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        limits = {"xlim": (1.6, 80), "ylim": (-7, 8), "xticks": [2, 4, 10, 20, 60]}
        kinds = ["attribute"] if self.graph else ["club", "trait"]
        self.weights = WeightsBySize(left, kinds, title="Learned weights", **limits)
        self.marks = Dots(left)
        names = ["equal weights", "learned weights", "with topology"]
        self.bars = ScoreBars(right, names, "AUC", names[:1], "On held-out links", (0.5, 1))

    def draw(self, regularization: float, topology: str, feature: Any, seed: int) -> dict:
        train, pairs, is_link = split_links(self.graph or school(seed=seed), 0.3, seed)
        features = [entry for entry in (topology, feature) if entry not in ("none", None)]
        models = [MatrixAlignment(np.inf), MatrixAlignment(regularization)]
        models += [MatrixAlignment(regularization, features)] if features else []
        aucs = [_auc(model.fit(train), train, pairs, is_link) for model in models]
        n_attributes = train.link_attributes.shape[1]
        is_named = train.link_attributes is train.attributes
        called = (
            train.attribute_names.astype(str) if is_named else np.arange(n_attributes).astype(str)
        )
        weights, further = np.split(models[-1].weights_, [n_attributes])
        is_trait = np.char.startswith(called, "trait") & (self.graph is None)
        self.weights.update(train, weights, is_trait.astype(int))
        held = np.flatnonzero(self.weights.holders)

        def explain(mark: int) -> str:
            k = held[mark]
            holders = train.subgraph(dense(train.link_attributes[:, [k]])[:, 0] != 0)
            n = holders.n_nodes
            return (
                f"Attribute “{called[k]}”: weight {weights[k]:z.2f}\nHolders: {n}\n"
                f"Known links among them: {holders.n_links} of {n * (n - 1) // 2} possible"
            )

        self.marks.update(self.weights.holders[held], weights[held], explain)
        self.bars.update([*aucs, np.nan][:3])
        names = [f"weight of {getattr(entry, '__name__', entry)}" for entry in features]
        return {"held-out AUC": aucs[-1], **dict(zip(names, further, strict=True))}


def _rounds(method: Any, train: Graph, pairs: np.ndarray) -> Iterator[tuple[list, np.ndarray]]:
    """For each round of Algorithm 1: the known non-links' and links' scores, and the calls."""
    everyone = np.column_stack(np.triu_indices(train.n_nodes, 1))
    non_links = everyone[~train.with_links(np.vstack([train.links, pairs])).has_links(everyone)]
    model, calls = as_link_predictor(method), np.zeros(len(pairs), bool)
    own_steps = model.steps(train, pairs) if isinstance(model, MatrixAlignment) else None
    while True:
        if own_steps is None:
            model.fit(train.with_links(np.vstack([train.links, pairs[calls]])))
        elif next(own_steps, None) is None:
            return
        scores = [model.decision_function(train, known) for known in (non_links, train.links)]
        logs = log_bells(model.decision_function(train, pairs), scores)
        before, calls = calls, logs[1] > logs[0]
        yield scores, calls
        if (before == calls).all():
            return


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
    plugins = {"aligner": MatrixAlignment()}  # or any other link predictor
    data, play = Data(attributes=True), "step"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.bells = Discriminants(left)
        names = ["equal weights", "no loop", "this round"]
        self.bars = ScoreBars(right, names, "accuracy", names[:2], "On the missing pairs", (0.5, 1))
        self.run = lru_cache(maxsize=4)(self._run)

    def _run(self, missing: float, seed: int) -> tuple:
        """The rounds, which missing pairs are links, and the accuracy of equal weights."""
        whole = self.graph.with_links(self.graph.links) if self.graph else school(seed=seed)
        train, pairs, is_link = split_links(whole, missing, seed)
        equal = MatrixAlignment(np.inf).fit(train).predict(train, pairs)
        return (
            list(islice(_rounds(self.aligner, train, pairs), 4)),
            is_link,
            np.mean(equal == is_link),
        )

    def draw(self, step: int, missing: float, aligner: Any, seed: int) -> dict:
        self.aligner = aligner
        rounds, is_link, equal = self.run(missing, seed)
        scores, calls = rounds[:step][-1]
        self.bells.update(scores)
        title = f"Round {step}" if step <= len(rounds) else f"Stopped after round {len(rounds)}"
        self.bells.axes.set_title(title)
        accuracy = np.mean(calls == is_link)
        self.bars.update([equal, np.mean(rounds[0][1] == is_link), accuracy])
        numbers = {"links' mean score": scores[1].mean(), "filled in": int(calls.sum())}
        return numbers | {"accuracy": accuracy}


class KernelExplorer(Explorer):
    """A forum whose links need not grow likelier with similarity, and kernels that can follow."""

    alt = (
        "The share of pairs that are linked, and the mean score with and without the kernel, "
        "against cosine similarity, beside bars for the AUC on held-out links."
    )
    height = 3.3
    controls = {
        "quarrels": Slider("Share of quarrels", 0, 1, 0, step=0.1),
        "kernel": Choice("Kernel", list(KERNELS), "quadratic", replaced_by="function"),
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
