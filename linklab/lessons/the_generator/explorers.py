"""Explorers for the lesson on the generator. None of them uses a classifier."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import one_hot
from helpers.core.graph import Graph
from helpers.core.metrics import chance_homophily, homophily
from helpers.data.generator import PSEUDO_VOTE, generate_stages
from helpers.explorers import Choice, Data, Explorer, Nodes, Slider
from helpers.plots import (
    COLOURS,
    GREY,
    INK,
    Curves,
    Network,
    ScoreBars,
    layout,
    legend_below,
    sunflower,
)
from helpers.plots.limits import widened
from linklab.lessons.the_generator import exercises
from linklab.lessons.the_generator.figures import SIGNALS, LinkMatrix, WordCounts, signals
from linklab.staging import tally

N_NODES = 90  # few enough to see each node's row
CLASSES = ["class 0", "class 1"]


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
    plugins = {"similarity": exercises.cosine_similarity.answer}

    def build(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(1, 3)
        self.words = WordCounts(left, "Group words", "group")
        self.between = middle.stairs([0], [0, 1], fill=True, color=GREY, label="between groups")
        self.within = middle.stairs([0], [0, 1], color=COLOURS[0], lw=2, label="within a group")
        self.cut = middle.axvline(0, color=INK, linestyle="--", label="threshold")
        middle.set_yscale("symlog", linthresh=10)
        middle.set(ylim=(0, 5000), xlabel="similarity", ylabel="pairs", title="All pairs")
        middle.set_yticks([0, 10, 100, 1000], ["0", "10", "100", "1,000"])
        legend_below(middle, columns=2)
        self.matrix = LinkMatrix(right, "Links", key=False)

    def draw(self, group_noise: float, threshold: float, similarity: Callable, seed: int) -> dict:
        stages = generate_stages(N_NODES, group_noise=group_noise, seed=seed)
        pairs = np.column_stack(np.triu_indices(N_NODES, 1))
        matrix = np.asarray(similarity(stages.group_attributes), float).round(9)
        scores = matrix[tuple(pairs.T)]
        is_within, is_link = np.equal(*stages.groups[pairs.T]), scores >= threshold

        self.words.update(stages.group_attributes, stages.groups)
        edges = np.linspace(*widened((0, 1), scores), 41)
        self.within.set_data(np.histogram(scores[is_within], edges)[0], edges)
        self.between.set_data(np.histogram(scores[~is_within], edges)[0], edges)
        self.cut.set_xdata([threshold, threshold])
        self.cut.axes.set_xlim(edges[0], edges[-1])
        links: dict[str, Any] = {"similar_links": pairs[is_link], "flipped_pairs": pairs[:0]}
        self.matrix.update(replace(stages, threshold=threshold, **links), matrix)
        return {"links": is_link.sum(), "of them between groups": (is_link & ~is_within).sum()}


class ClassVoteExplorer(Explorer):
    """Nodes take a class one at a time, each following its neighbours who already have one."""

    alt = (
        "A network whose nodes take their classes in turn, beside curves of each class's size "
        "so far and the line that equal classes would follow."
    )
    controls = {
        "placed": Slider("Nodes with a class", 0, N_NODES, 6, step=3),
        "rule": Choice("Rule", ["plain majority", "divide by size"], "plain majority", "vote"),
    }
    clicks = {"rebels": Nodes("make it defy the vote")}
    plugins = {"vote": exercises.choose_class.answer}
    data = Data(most_nodes=N_NODES)
    play = "placed"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[4, 3])
        self.given = self.graph and (self.graph, layout(self.graph))
        self.network = Network(left, CLASSES, columns=4, unknown="waiting", box="rebel")
        axes = "nodes with a class", "size of class"
        self.curves = Curves(right, [*CLASSES, "equal"], *axes, ["equal"], 3)
        limits = 0, self.graph.n_nodes if self.graph else N_NODES
        right.set(xlim=limits, ylim=limits)

    def draw(self, placed: int, rule: str, rebels: tuple, vote: Callable, seed: int) -> dict:
        graph, positions = self.given or _plain_graph(seed)
        is_plain = rule == "plain majority" and not self.is_own("vote")
        members, adjacency = np.zeros((graph.n_nodes, 2), dtype=int), graph.adjacency.toarray()
        coins, placed = (
            np.random.default_rng(seed).integers(2, size=N_NODES),
            min(placed, len(members)),
        )
        for node in range(placed):
            votes = adjacency[node].astype(int) @ members
            majority = coins[node] if votes[0] == votes[1] else votes.argmax()
            choice = majority if is_plain else vote(votes, members.sum(axis=0))
            members[node, 1 - choice if node in rebels else choice] = 1
        sizes, steps = np.vstack([[0, 0], members[:placed].cumsum(axis=0)]), np.arange(placed + 1)

        def explain(node: int) -> str:
            votes = adjacency[node, :node] @ members[:node]
            lines = [
                f"Votes {'so far' if node >= placed else 'at its turn'}: {tally(votes, CLASSES)}"
            ]
            if node < placed and is_plain and votes[0] == votes[1]:
                lines += ["A tie, so it tossed a coin."]
            for name, v, size in zip(CLASSES, votes, sizes[min(node, placed)], strict=True):
                score, extra = (v + PSEUDO_VOTE) / (size + PSEUDO_VOTE), PSEUDO_VOTE
                if self.is_own("vote"):
                    lines += [f"Size of {name}: {size}"]
                elif not is_plain:
                    lines += [f"{name}: ({v:g} + {extra}) / ({size} + {extra}) = {score:.2f}"]
            return "\n".join(lines)

        classes = np.where(members.any(axis=1), members.argmax(axis=1), -1)
        self.network.update(positions, classes, graph.links, box=rebels, explain=explain)
        self.curves.update(steps, [*sizes.T, steps / 2])
        return {"class 0": sizes[-1, 0], "class 1": sizes[-1, 1]}


class GeneratorExplorer(Explorer):
    """Every stage of the generator at once, and how much signal is left in each."""

    alt = (
        "The generator's four stages: group words, the adjacency matrix, the network with its "
        "classes, and class words. Bars show how much signal each stage carries."
    )
    height = 4.2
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
        self.network = Network(third, CLASSES, "3. Classes")
        self.class_words = WordCounts(fourth, "4. Class words", "class")
        scale = "signal: 0 is chance, 1 is perfect"
        self.bars = ScoreBars(summary, SIGNALS, scale, limits=(-0.5, 1))

    def draw(self, generator: Callable, seed: int, **knobs: Any) -> dict:
        stages = generator(n_nodes=N_NODES, seed=seed, **knobs)
        graph, strengths = stages.graph, signals(stages)

        def explain(node: int) -> str:
            votes = graph.adjacency.toarray()[node, :node] @ one_hot(graph.labels[:node], 2)
            return f"Group {stages.groups[node]}. Votes at its turn: {tally(votes, CLASSES)}"

        self.group_words.update(stages.group_attributes, stages.groups)
        self.matrix.update(stages, exercises.cosine_similarity.answer(stages.group_attributes))
        self.network.update(sunflower(stages.groups), graph.labels, graph.links, explain=explain)
        self.class_words.update(graph.attributes, graph.labels)
        self.bars.update(strengths.values())
        return {
            "links": graph.n_links,
            "homophily": homophily(graph),
            "by chance": chance_homophily(graph),
        }
