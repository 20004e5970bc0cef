"""Explorers for the lesson on the generator. None of them uses a classifier."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import unit_rows
from helpers.core.graph import Graph
from helpers.core.metrics import chance_homophily, homophily
from helpers.data.generator import PSEUDO_VOTE, generate_stages
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.plots import COLOURS, GREY, INK, Curves, Network, ScoreBars, layout, legend_below
from linklab.lessons.the_generator.figures import SIGNALS, LinkMatrix, WordCounts, islands, signals

N_NODES = 90  # few enough to see each node's row


def cosine_similarity(counts: np.ndarray) -> np.ndarray:
    return unit_rows(counts) @ unit_rows(counts).T


def choose_class(votes: np.ndarray, sizes: np.ndarray) -> int:
    return int(np.argmax((votes + PSEUDO_VOTE) / (sizes + PSEUDO_VOTE)))


@lru_cache(maxsize=4)
def _plain_graph(seed: int) -> tuple[Graph, np.ndarray]:
    graph = generate_stages(N_NODES, seed=seed).graph
    return graph, layout(graph)


class SimilarityExplorer(Explorer):
    """From words to links: pairs whose words are similar enough are linked."""

    alt = (
        "Each node's word counts, histograms of the similarity of pairs within and between "
        "groups with the threshold marked, and the adjacency matrix that results."
    )
    height = 3.5
    controls = {
        "group_noise": Slider("Group noise", 0, 1, 0.0),
        "threshold": Slider("Threshold", 0, 1, 0.7),
    }
    plugins = {"similarity": cosine_similarity}

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3)
        self.words = WordCounts(left, "Group words", "group")
        self.edges, empty = np.linspace(0, 1, 41), np.zeros(40)
        self.between = middle.stairs(
            empty, self.edges, fill=True, color=GREY, label="between groups"
        )
        self.within = middle.stairs(
            empty, self.edges, color=COLOURS[0], lw=2, label="within a group"
        )
        self.cut = middle.axvline(0, color=INK, linestyle="--", label="threshold")
        middle.set(
            xlim=(0, 1),
            ylim=(0, 400),
            xlabel="similarity",
            ylabel="pairs, up to 400",
            title="All pairs",
        )
        legend_below(middle, columns=2)
        self.matrix = LinkMatrix(right, "Links", key=False)

    def draw(self, group_noise: float, threshold: float, similarity: Callable, seed: int) -> dict:
        stages = generate_stages(N_NODES, group_noise=group_noise, seed=seed)
        pairs = np.column_stack(np.triu_indices(N_NODES, 1))
        scores = np.asarray(similarity(stages.group_attributes))[tuple(pairs.T)].round(9)
        is_within, is_link = np.equal(*stages.groups[pairs.T]), scores >= threshold

        self.words.update(stages.group_attributes, stages.groups)
        self.within.set_data(np.histogram(scores[is_within], self.edges)[0])
        self.between.set_data(np.histogram(scores[~is_within], self.edges)[0])
        self.cut.set_xdata([threshold, threshold])
        self.matrix.update(pairs[is_link], pairs[:0], stages.groups)
        return {"links": is_link.sum(), "of them between groups": (is_link & ~is_within).sum()}


class ClassVoteExplorer(Explorer):
    """Nodes take a class one at a time, each following its neighbours who already have one."""

    alt = (
        "A network whose nodes take their classes in turn, beside curves of each class's size "
        "so far and the line that equal classes would follow."
    )
    controls = {
        "placed": Slider("Nodes with a class", 0, N_NODES, 6, step=3),
        "rule": Choice("Rule", ["plain majority", "divide by size"], "plain majority"),
    }
    plugins = {"vote": choose_class}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[4, 3])
        names, limits = ["class 0", "class 1", "equal"], (0, N_NODES)
        self.network = Network(left, names[:2], unknown="still waiting")
        self.curves = Curves(
            right,
            names,
            "nodes with a class",
            "size of class",
            ["equal"],
            3,
            xlim=limits,
            ylim=limits,
        )

    def draw(self, placed: int, rule: str, vote: Callable, seed: int) -> dict:
        graph, positions = _plain_graph(seed)
        members, adjacency = np.zeros((N_NODES, 2), dtype=int), graph.adjacency.toarray()
        coins = np.random.default_rng(seed).integers(2, size=N_NODES)
        for node in range(placed):
            votes = adjacency[node] @ members
            if rule == "divide by size":
                members[node, vote(votes, members.sum(axis=0))] = 1
            else:
                members[node, coins[node] if votes[0] == votes[1] else votes.argmax()] = 1

        classes = np.where(members.any(axis=1), members.argmax(axis=1), -1)
        sizes, steps = np.vstack([[0, 0], members[:placed].cumsum(axis=0)]), np.arange(placed + 1)
        self.network.update(positions, classes, graph.links)
        self.curves.update(steps, [*sizes.T, steps / 2])
        return {"class 0": sizes[-1, 0], "class 1": sizes[-1, 1]}


class GeneratorExplorer(Explorer):
    """Every stage of the generator at once, and how much signal is left in each."""

    alt = (
        "The generator's four stages: group words, the adjacency matrix, the network with its "
        "classes, and class words. Bars show how much signal each stage carries."
    )
    height = 4.5
    controls = {
        "group_noise": Slider("Group noise", 0, 1, 0.0),
        "class_noise": Slider("Class noise", 0, 1, 0.0),
        "link_noise": Slider("Link noise", 0, 0.2, 0.0, step=0.01),
        "homophily": Slider("Homophily", -1, 1, 1.0, step=0.1),
        "density": Slider("Density", 0, 0.2, 0.08, step=0.01),
    }
    plugins = {"generator": generate_stages}

    def build(self, figure: Figure) -> None:
        top, bottom = figure.subfigures(2, height_ratios=[2, 1.1], squeeze=False)[:, 0]
        first, second, third, fourth = top.subplots(1, 4, width_ratios=[1, 1.4, 1.7, 0.8])
        summary = bottom.subplots()
        self.group_words = WordCounts(first, "1. Group words", "group")
        self.matrix = LinkMatrix(second, "2. Links")
        self.network = Network(third, ["class 0", "class 1"], "3. Classes")
        self.class_words = WordCounts(fourth, "4. Class words", "class")
        scale = "signal: 0 is chance, 1 is perfect"
        self.bars = ScoreBars(summary, SIGNALS, scale, limits=(-0.5, 1))

    def draw(self, generator: Callable, seed: int, **knobs: Any) -> dict:
        stages = generator(n_nodes=N_NODES, seed=seed, **knobs)
        graph, strengths = stages.graph, signals(stages)
        self.group_words.update(stages.group_attributes, stages.groups)
        self.matrix.update(stages.similar_links, stages.flipped_pairs, stages.groups)
        self.network.update(islands(stages.groups), graph.labels, graph.links)
        self.class_words.update(graph.attributes, graph.labels)
        self.bars.update(strengths.values())
        return {
            "links": graph.n_links,
            "homophily": homophily(graph),
            "by chance": chance_homophily(graph),
        }
