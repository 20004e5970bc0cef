"""Explorers for the lesson on walks and embeddings."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure
from scipy.linalg import orthogonal_procrustes

from helpers import Graph
from helpers.explorers import Choice, Data, Explorer, Nodes, Pairs, Slider, rewire
from helpers.plots import COLOURS, Curves, Network, layout, sunflower
from linklab.lessons.walks_and_embeddings import exercises
from linklab.lessons.walks_and_embeddings.stories import IS_LEADER, N_TEAMS, TEAMS, firm
from linklab.lessons.walks_and_embeddings.vectors import factorise, nearest
from linklab.pointing import neighbours_of
from linklab.staging import unfinished

STEPS = [0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200]
LENGTHS = [1, 2, 3, 5, 8, 12, 20, 30, 50]


class WalkExplorer(Explorer):
    """Where a random walker may be, step by step."""

    alt = (
        "A network in which each node's halo shows the chance that the walker is there, beside "
        "how much the walker's place still says about its start, at each number of steps."
    )
    controls = {
        "steps": Choice("Steps", STEPS, 1),
        "restart": Slider("Chance of going home", 0, 0.5, 0, step=0.05),
    }
    clicks = {"start": Nodes("start there", most=1), "rewired": Pairs("add or cut their link")}
    plugins = {"walk": exercises.walk_matrix.answer}
    data, play = Data(most_nodes=120), "steps"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        self.network = Network(left, ["node"], "Halo: the chance of being there", box="start")
        self.halos = left.scatter(
            [], [], color=COLOURS[1], alpha=0.6, lw=0, zorder=0, clip_on=False
        )
        self.halos.set_in_layout(False)
        self.curves = Curves(right, ["memory of the start"], "steps", "memory", ylim=(-0.02, 1.02))
        right.set_xticks(range(0, len(STEPS), 2), map(str, STEPS[::2]))
        right.set_xlim(-0.3, len(STEPS) - 0.7)
        self.positions = layout(self.graph) if self.graph else sunflower(TEAMS)

    def draw(
        self, steps: int, restart: float, start: tuple, rewired: tuple, walk: Callable, seed: int
    ) -> dict:
        graph = rewire(self.graph or firm(seed), rewired)
        step, home = np.asarray(walk(graph.adjacency.toarray())), start[0] if start else 1
        chances = [np.eye(graph.n_nodes)[home]]
        for _ in range(steps):
            chances.append(restart * chances[0] + (1 - restart) * chances[-1] @ step)
        by_degree, now = graph.degrees / max(graph.degrees.sum(), 1), chances[-1]
        memory = [np.abs(chances[t] - by_degree).sum() / 2 for t in STEPS if t <= steps]

        def explain(node: int) -> str:
            share = f"Its share of all degrees is {by_degree[node]:.3f}."
            if not steps:
                return f"Chance {now[node]:.0f}. {share}"
            arrivals = (1 - restart) * (chances[-2] * step[:, node])[neighbours_of(graph, node)]
            terms = [restart] * bool(restart and node == home) + sorted(arrivals, reverse=True)
            shown = " + ".join(f"{term:.3f}" for term in terms[:4]) + " + …" * (len(terms) > 4)
            return f"Arriving: {shown or 0} = {now[node]:.3f}\n{share}"

        self.network.update(
            self.positions, [0] * graph.n_nodes, graph.links, box=[home], explain=explain
        )
        self.halos.set(
            offsets=self.network.positions, sizes=(now > 1e-9) * 80 + 7000 * now.clip(0, 0.2)
        )
        self.curves.update(range(len(STEPS)), [unfinished(memory, len(STEPS))])
        return {"memory": memory[-1], "likeliest node": int(now.round(9).argmax())}


class EmbeddingExplorer(Explorer):
    """The firm as it is wired, and where DeepWalk puts each person."""

    alt = (
        "Six teams in a ring with their leaders ringed, beside the same people placed by their "
        "embeddings, where the teams draw together as walks get longer."
    )
    controls = {"length": Choice("Walk length", LENGTHS, 1)}
    clicks = {
        "rewired": Pairs("add or cut their link"),
        "chosen": Nodes("find its nearest", most=1),
    }
    plugins = {"matrix": exercises.deepwalk_matrix.answer}
    play = "length"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        names = firm().class_names
        self.network = Network(left, names, "The firm", 0)
        self.embedded = Network(right, names, "Its embedding, flattened", 0, ring="leader")
        self.network.key = self.embedded.key
        handles = [*self.embedded.classes, self.embedded.parts["ring"]]
        figure.legend(handles=handles, loc="outside lower center", ncols=7, columnspacing=0.8)
        self.vectors = lru_cache(maxsize=16)(_vectors)

    def draw(self, length: int, rewired: tuple, chosen: tuple, matrix: Callable, seed: int) -> dict:
        graph, places = rewire(firm(seed), rewired), sunflower(TEAMS)
        vectors = self.vectors(matrix, length, rewired, seed)
        centred, closest = vectors - vectors.mean(axis=0), nearest(vectors)
        # An embedding may be turned or mirrored at will, so show the side most like the firm.
        flat = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
        flat = flat @ orthogonal_procrustes(flat, places - places.mean(axis=0))[0]

        def explain(node: int) -> str:
            other = closest[node]
            role = "the leader" if IS_LEADER[other] else "a member"
            gap = np.linalg.norm(vectors[node] - vectors[other])
            return f"Nearest: node {other}, {role} of team {TEAMS[other] + 1}, {gap:.2f} away"

        marks = {"ring": IS_LEADER, "box": [*chosen, *closest[list(chosen)]], "explain": explain}
        self.network.update(places, TEAMS, graph.links, **marks)  # type: ignore[arg-type]
        self.embedded.update(flat, TEAMS, graph.links, **marks)  # type: ignore[arg-type]
        return {
            "nearest is a teammate": np.mean(TEAMS[closest] == TEAMS),
            "leaders nearest to a leader": f"{IS_LEADER[closest][IS_LEADER].sum()} of {N_TEAMS}",
        }


def _vectors(matrix: Callable, length: int, rewired: tuple, seed: int) -> np.ndarray:
    graph: Graph = rewire(firm(seed), rewired)
    ways = graph.adjacency.toarray() + np.diag(graph.degrees == 0)  # a lone walker stays put
    return factorise(np.asarray(matrix(ways, length), float), dimensions=8)
