"""Explorers for the lesson on graphs and homophily."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from helpers.core.graph import Graph
from helpers.core.metrics import chance_homophily
from helpers.data.datasets import load_dataset
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.plots import GREY, INK, Network, ScoreBars, layout, legend_below
from linklab.staging import draw_mixing

Measure = Callable[[np.ndarray, np.ndarray], float]


def same_class_share(links: np.ndarray, labels: np.ndarray) -> float:
    return float(np.count_nonzero(labels[links[:, 0]] == labels[links[:, 1]]) / len(links))


class MixingExplorer(Explorer):
    """Two classes of any sizes, whose members seek or avoid their own kind."""

    alt = (
        "A network of a large class and a small one, beside bars for the share of links within "
        "a class, the share that chance would give, and the adjusted homophily."
    )
    controls = {
        "minority": Slider("Size of the small class", 0.1, 0.5, 0.5, step=0.05),
        "preference": Slider("Preference for own class", -1, 1, 0.6, step=0.1),
    }
    plugins = {"measure": same_class_share}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, ["large class", "small class"], dashed="link between them")
        self.bars = ScoreBars(
            right, ["observed", "chance", "adjusted"], "homophily", ["chance"], limits=(-1, 1)
        )
        turns = np.arange(60)  # a sunflower spiral spreads the nodes evenly
        spiral = np.sqrt(turns + 0.5) * np.exp(2.39996j * turns)
        self.positions = np.column_stack([spiral.real, spiral.imag])[np.argsort(-spiral.real)]

    def draw(self, minority: float, preference: float, measure: Measure, seed: int) -> dict:
        labels = (np.arange(60) < round(60 * minority)).astype(int)
        pairs = np.column_stack(np.triu_indices(60, 1))
        is_same = labels[pairs[:, 0]] == labels[pairs[:, 1]]
        appeal = np.where(is_same, 1 + preference, 1 - preference)
        # Each pair keeps its luck as the sliders move, so only a few links change at a time.
        luck = np.random.default_rng(seed).exponential(size=len(pairs))
        graph = Graph.from_links(pairs[np.argsort(-appeal / luck)[:120]], labels=labels)

        observed, chance = float(measure(graph.links, labels)), chance_homophily(graph)
        adjusted = (observed - chance) / (1 - chance) if chance < 1 else np.nan
        draw_mixing(self.network, self.positions, graph.links, labels)
        self.bars.update([observed, chance, adjusted])
        return {"observed": observed, "chance": chance, "adjusted": adjusted}


class ShuffleExplorer(Explorer):
    """The pupils' real friendships, beside the same friendships with the labels shuffled."""

    alt = (
        "The friendship network twice, with the real labels and with shuffled ones, and a "
        "histogram of the homophily of many shuffles, on which a line marks the real value."
    )
    controls = {
        "shuffled": Slider("Share of labels shuffled", 0, 1, 0.1, step=0.1),
        "trait": Choice("Trait", ["smoking", "drug use", "sport", "heavy drinking"], "smoking"),
    }
    plugins = {"measure": same_class_share}
    n_shuffles = 500

    def build(self, figure: Figure) -> None:
        self.pupils = load_dataset("s50")
        self.positions = layout(self.pupils)
        left, middle, right = figure.subplots(1, 3)
        classes = ["without the trait", "with the trait"]
        self.real = Network(left, classes, "Real labels", columns=1, dashed="friends who differ")
        self.mixed = Network(middle, classes, "One shuffle", columns=0)
        self.edges = (np.arange(0, 79, 2) - 0.5) / self.pupils.n_links  # two links to a bar
        self.histogram = right.stairs(
            np.zeros(39), self.edges, fill=True, color=GREY, label="shuffled"
        )
        self.marker = right.axvline(0, color=INK, linestyle="--", label="real")
        right.set(xlim=(0.2, 1), ylim=(0, 1.1), yticks=[], title=f"{self.n_shuffles} shuffles")
        right.set(xlabel="homophily", ylabel="number of shuffles")
        legend_below(right)

    def draw(self, shuffled: float, trait: str, measure: Measure, seed: int) -> dict:
        links, (alcohol, drugs, sport) = self.pupils.links, self.pupils.attributes.T
        traits = [self.pupils.labels, drugs > 1, sport > 1, alcohol == 5]
        labels = traits[self.controls["trait"].options.index(trait)].astype(int)
        rng, n_moved = np.random.default_rng(seed), round(shuffled * len(labels))
        shuffles = np.tile(labels, (self.n_shuffles, 1))
        movers = rng.random(shuffles.shape).argsort(axis=1)[:, :n_moved]
        np.put_along_axis(shuffles, movers, labels[rng.permuted(movers, axis=1)], axis=1)

        real, scores = measure(links, labels), np.array([measure(links, row) for row in shuffles])
        draw_mixing(self.real, self.positions, links, labels)
        draw_mixing(self.mixed, self.positions, links, shuffles[0])
        counts = np.histogram(scores, self.edges)[0]
        self.histogram.set_data(counts / max(counts.max(), 1))
        self.marker.set_xdata([real, real])
        return {
            "real": real,
            "shuffled, on average": scores.mean(),
            "shuffles that reach the real value": np.mean(scores >= real),
        }
