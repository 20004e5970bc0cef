"""The two halves of StackedICCLP's loop, tuned by a rehearsal on the training graph."""

import numpy as np

from helpers.core.candidates import count_candidates
from helpers.core.features import blocks, one_hot, shares, with_known
from helpers.core.graph import Graph
from helpers.core.ranking import DECIMALS
from helpers.core.splits import without_labels
from helpers.labels.blend import Opinions, about, choose_blend
from helpers.labels.smoothing import FAR, smooth, step_matrix
from helpers.links.base import LinkPredictor

N_PARTNERS = 10
POOL = 5_000  # in a larger graph, a node's likeliest partners are sought among this many nodes
KNOWN = ["own", "neighbours", "distant neighbours", "far labels"]
LADDER = [["own"], ["own", "predicted neighbours"], KNOWN, [*KNOWN, "predicted neighbours"]]


class Rehearsed:
    """A classifier and a link predictor for the `given` graph.

    The rehearsal hides labels and links of `train` until it is as bare as the given graph, and
    learns what would have recovered them. Both graphs carry first opinions as their beliefs.
    """

    def __init__(self, train: Graph, given: Graph, predictor: LinkPredictor, seed: int) -> None:
        self.given, self.predictor, self.seed = given, predictor, seed
        self.prior = np.asarray(train.beliefs).mean(axis=0)
        rng, n_nodes = np.random.default_rng(seed), max(given.n_nodes, 1)
        links = rng.permutation(train.links)
        n_shown = round(given.n_links / n_nodes * train.n_nodes)
        is_hidden = rng.random(train.n_nodes) * train.known.mean() >= given.known.sum() / n_nodes
        stage = without_labels(train, is_hidden).with_links(links[:n_shown])

        def opinions_without(nodes: np.ndarray) -> Opinions:
            graph = without_labels(stage, nodes)
            # Partners come from the same fold. Any other fold's model has seen these labels,
            # and would hand them back through nodes with the same attributes.
            return about(nodes, self._opinions(graph, graph.guesses, nodes))

        self.blend = choose_blend(LADDER, opinions_without, train, seed)

        # Cut where F1 on the hidden links is highest. At least a tenth of them are hidden.
        stage = stage.with_links(links[: min(n_shown, int(0.9 * len(links)))])
        n_hidden = train.n_links - stage.n_links
        top = predictor.top_links(_believing(stage, stage.guesses), 2 * train.n_links)
        hits = train.has_links(top[["source", "target"]].to_numpy()).cumsum()
        self.cut, self.max_links = np.inf, 0
        if hits.any():
            n_best = 1 + int(np.argmax(hits / (np.arange(1, len(top) + 1) + n_hidden)))
            self.cut = top["score"].iloc[n_best - 1]
            growth = count_candidates(given) / count_candidates(train)
            self.max_links = round(2 * n_best * growth)  # should the scores run high here

    def predict_proba(self, current: Graph) -> np.ndarray:
        """Blend the opinions. The first round has no labels yet to predict links from."""
        nodes = np.arange(0 if current.beliefs is None else current.n_nodes)
        return with_known(current, self.blend(self._opinions(self.given, current.guesses, nodes)))

    def predict_links(self, current: Graph) -> tuple[np.ndarray, np.ndarray]:
        """The unlinked pairs that reach the learned cut."""
        top = self.predictor.top_links(current, self.max_links)
        links = top.loc[top["score"] >= self.cut, ["source", "target"]].to_numpy()
        return links, np.ones(len(links))

    def _opinions(self, graph: Graph, guesses: np.ndarray, nodes: np.ndarray) -> Opinions:
        """Class scores from the node itself, its known links, and predicted links among `nodes`."""
        votes, step = with_known(graph, graph.beliefs) - self.prior, step_matrix(graph.adjacency)
        near = step @ votes * (graph.degrees > 0)[:, None]
        sources = np.hstack([step @ near, votes * graph.known[:, None]])
        distant, labels = np.hsplit(smooth(step, sources, FAR), 2)
        return {
            "own": np.log(np.asarray(graph.beliefs) + 1e-3),
            "neighbours": near,
            "distant neighbours": distant,
            "far labels": labels,
            "predicted neighbours": self._ask_partners(_believing(graph, guesses), votes, nodes),
        }

    def _ask_partners(self, graph: Graph, votes: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """For each of the nodes, the mean vote of its ten likeliest partners among them."""
        means = np.zeros(votes.shape)
        pool = np.sort(np.random.default_rng(self.seed).permutation(nodes)[:POOL])
        if (k := min(N_PARTNERS, len(pool) - 1)) < 1:
            return means
        score = self.predictor.scorer(graph)
        sides = np.arange(graph.n_nodes) if graph.sides is None else graph.sides
        for block in blocks(np.full(len(nodes), len(pool))):
            sources = nodes[block, None]
            can_link = sides[sources] != sides[pool]
            scores = np.where(can_link, score(sources, pool).round(DECIMALS), -np.inf)
            is_partner = scores >= np.partition(scores, -k, axis=1)[:, [-k]]  # ties all count
            means[nodes[block]] = shares(1.0 * (is_partner & can_link)) @ votes[pool]
        return means


def _believing(graph: Graph, guesses: np.ndarray) -> Graph:
    """The graph with hard guesses as its beliefs, as ICCLP hands it to a link predictor."""
    return graph.with_beliefs(one_hot(guesses, graph.n_classes))
