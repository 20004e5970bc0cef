"""Explorers for the lesson on scoring links."""

from functools import lru_cache, partial
from inspect import isfunction, signature
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.spatial.distance import squareform
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.core.graph import Graph
from helpers.core.ranking import DECIMALS
from helpers.core.splits import deal_folds, split_links
from helpers.data.generator import Stages, generate_stages
from helpers.explorers import Choice, Data, Explorer, Pairs, Slider, rewire
from helpers.links.contract import as_link_predictor
from helpers.links.heuristic import HEURISTICS, LinkHeuristic
from helpers.links.logistic import LogisticLinkPredictor
from helpers.plots import COLOURS, Cells, Curves, Network, layout, legend_below, spread
from linklab.pointing import as_sum, neighbours_of
from linklab.staging import SMALL, unfinished

THRESHOLDS = [0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9]


class SuggestionExplorer(Explorer):
    """Hide a fifth of the pupils' friendships, and try to suggest them again."""

    alt = (
        "The pupils' friendships with right suggestions drawn bold and wrong ones dashed, beside "
        "the number of hidden friendships found as suggestions are added, and what luck finds."
    )
    controls = {
        "suggestions": Slider("Suggestions", 0, 60, 0, step=2),
        "heuristic": Choice("Score", list(HEURISTICS), "common_neighbours", replaced_by="score"),
    }
    clicks = {"guessed": Pairs("suggest a link yourself"), "rewired": Pairs("add or cut a link")}
    plugins = {"score": None}  # a link predictor, or a function from one dense matrix to another
    data, play = Data("s50", most_nodes=100), "suggestions"

    def build(self, figure: Figure) -> None:
        self.positions = spread(layout(self.graph), gap=0.78 / np.sqrt(max(self.graph.n_nodes, 50)))
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        key = {"links": "known", "strong": "found", "dashed": "false alarm"}
        self.network = Network(left, ["node" if self.is_own("graph") else "pupil"], "", 4, **key)
        names, found = ["score", "luck", "all hidden"], "hidden links found"
        self.curves = Curves(right, names, "suggestions", found, names[1:], 3)
        right.set(xlim=(-1, 61), ylim=(-0.3, 16))
        right.yaxis.get_major_locator().set_params(nbins=4, integer=True)

    def draw(
        self,
        suggestions: int,
        heuristic: str,
        guessed: tuple,
        rewired: tuple,
        score: Any,
        seed: int,
    ) -> dict:
        whole = self.graph.with_links(self.graph.links)  # who knows whom, in no direction
        train, pairs, is_link = split_links(whole, 0.2, seed, non_links="all")
        hidden, train = whole.with_links(pairs[is_link]), rewire(train, rewired)
        pairs, is_link = pairs[~train.has_links(pairs)], is_link[~train.has_links(pairs)]
        scores = _scores(LinkHeuristic(heuristic) if score is None else score, train, pairs)
        order = np.argsort(-scores.round(DECIMALS), kind="stable")
        ranked, found = pairs[order], np.append(0, np.cumsum(is_link[order[:suggestions]]))

        def explain(node: int) -> str:
            lines = []
            is_worthy = (ranked == node).any(axis=1) & (scores[order] > scores.min())
            for rank in np.flatnonzero(is_worthy)[:2]:
                other = ranked[rank].sum() - node
                shared = np.intersect1d(neighbours_of(train, node), neighbours_of(train, other))
                via = ", ".join(map(str, shared[:6])) + ", …" * (len(shared) > 6) or "nobody"
                lines += [f"Paired with {other}: score {scores[order[rank]]:.3g}. Both know {via}."]
            return "\n".join(lines) or "None of its pairs scores."

        yours = np.array(guessed, int).reshape(-1, 2)
        yours = yours[~train.has_links(yours)]
        shown = np.vstack([ranked[:suggestions], yours])
        marks = {
            "strong": shown[hidden.has_links(shown)],
            "dashed": shown[~hidden.has_links(shown)],
        }
        self.network.update(
            self.positions, [0] * train.n_nodes, train.links, explain=explain, **marks
        )
        self.network.parts["strong"].set_linewidth(3.5)
        luck = np.minimum(np.arange(61), len(pairs)) * is_link.mean()
        self.curves.update(range(61), [unfinished(found, 61), luck, is_link.sum()])
        numbers = {"found": int(found[-1]), "hidden": int(is_link.sum())}
        own = {"you found": f"{hidden.has_links(yours).sum()} in {len(yours)}"} if guessed else {}
        return numbers | {"luck would find": luck[suggestions]} | own


def _scores(method: Any, graph: Graph, pairs: np.ndarray) -> np.ndarray:
    """The pairs' scores under a link predictor, or a function like the lesson's exercises."""
    parameters = signature(method).parameters.values() if isfunction(method) else ()
    if sum(parameter.default is parameter.empty for parameter in parameters) != 1:
        return as_link_predictor(method).fit(graph).decision_function(graph, pairs)
    scores, shape = method(graph.adjacency.toarray()), graph.adjacency.shape
    if np.shape(scores) != shape:
        raise ValueError(f"score must return a matrix of shape {shape}, not {np.shape(scores)}.")
    return np.asarray(scores, float)[*pairs.T]


def sparse_stages(linked: float, seed: int) -> Stages:
    """A graph with about this share of its pairs linked, a fifth of those by noise."""
    settings: dict[str, Any] = dict(
        SMALL, n_nodes=100, n_groups=4, density=0.8 * linked, link_noise=0.2 * linked
    )
    return generate_stages(homophily=0.95, class_noise=0.5, seed=seed, **settings)


def all_pairs_of(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of nodes once, and whether it is linked."""
    pairs = np.column_stack(np.triu_indices(graph.n_nodes, 1))
    return pairs, graph.has_links(pairs)


def _scores_by_folds(model: Any, graph: Graph) -> np.ndarray:
    """A column of scores for all pairs, a fifth at a time, each given the other fifths' links."""
    pairs, is_link = all_pairs_of(graph)
    scores = np.empty((len(pairs), 1))
    for fold in deal_folds(np.arange(len(pairs))):
        seen = graph.with_links(np.delete(pairs, fold, axis=0)[np.delete(is_link, fold)])
        scores[fold, 0] = model.decision_function(seen, pairs[fold])
    return scores


class ThresholdExplorer(Explorer):
    """Call every pair of a new graph a link or not, by a threshold on its probability."""

    alt = (
        "A triangle with a place for every pair of nodes, marking links found, links missed and "
        "false alarms, beside accuracy, precision and recall at every threshold."
    )
    controls = {
        "threshold": Choice("Threshold", THRESHOLDS, 0.5),
        "linked": Choice("Share of pairs linked", [0.01, 0.02, 0.05, 0.1, 0.2], 0.2),
    }
    plugins = {"predictor": LogisticLinkPredictor()}
    main = "linked"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        looks = {
            "false alarm": {"marker": ".", "color": "#57606A", "markersize": 2.5},
            "missed": {"marker": "x", "color": COLOURS[5], "markersize": 3.5},
            "found": {"marker": "s", "color": COLOURS[0], "markersize": 2.5},
        }
        self.cells = Cells(left.imshow([[0]], aspect="auto", visible=False))
        left.fill([-1, 100, 100], [-1, -1, 100], facecolor="#F2F4F7", edgecolor="none")
        self.marks = [left.plot([], [], ls="", label=k, **look)[0] for k, look in looks.items()]
        left.set(xlim=(-1, 100), ylim=(100, -1), xlabel="one node", ylabel="the other node")
        left.set_title("Every pair once, nodes in order of group")
        legend_below(left, self.marks[::-1])
        names = ["precision", "recall", "accuracy", "accuracy of “never”"]
        self.curves = Curves(right, names, "threshold", "score", names[3:])
        right.set(xscale="log", xlim=(0.0009, 1), ylim=(-0.03, 1.03))
        right.set_xticks([0.001, 0.01, 0.1, 0.5], ["0.001", "0.01", "0.1", "0.5"])
        self.run = lru_cache(maxsize=1)(self._run)

    def _run(self, linked: float, seed: int) -> tuple:
        train, stages = sparse_stages(linked, seed + 2**32).graph, sparse_stages(linked, seed)
        model = as_link_predictor(self.predictor).fit(train)
        truth = stages.graph.subgraph(np.argsort(stages.groups, kind="stable"))
        pairs, is_link = all_pairs_of(truth)
        if isinstance(model, LogisticLinkPredictor):
            probabilities = model.predict_proba(truth.with_links([]), pairs)
        else:
            curve = make_pipeline(StandardScaler(), LogisticRegression())
            curve.fit(_scores_by_folds(model, train), all_pairs_of(train)[1])
            probabilities = curve.predict_proba(_scores_by_folds(model, truth))[:, 1]
        return model, truth, pairs, is_link, probabilities

    def _explain(self, model: Any, truth: Graph, threshold: float, u: int, v: int) -> str:
        if u == v:
            return "A node is never paired with itself."
        chance, lines = self.cells.values[u, v], []
        if isinstance(model, LogisticLinkPredictor):
            features = model.features(truth, [(u, v)])[0]
            is_same = truth.labels[u] == truth.labels[v]
            names = [
                f"cosine {features[0]:.2f}",
                "labels " + ("agree" if is_same else "differ"),
            ]
            terms = dict(zip(names, model.weights_ * features, strict=False))
            lines = [as_sum({"intercept": model.intercept_} | terms)]
        outcomes = [["rightly passed over", "a false alarm"], ["a link, missed", "a link, found"]]
        outcome = outcomes[int(truth.has_links([(u, v)])[0])][int(chance > threshold)]
        return "\n".join([*lines, f"Probability {chance:.3f}: {outcome}"])

    def draw(self, threshold: float, linked: float, predictor: Any, seed: int) -> dict:
        self.predictor = predictor
        model, truth, pairs, is_link, probabilities = self.run(linked, seed)
        if not isinstance(model, LogisticLinkPredictor):
            self.note = (
                "This predictor may need links, so each fifth of the pairs is scored from links "
                "among the rest. A curve fitted on the training graph makes scores probabilities."
            )
        self.cells.update(
            squareform(probabilities), partial(self._explain, model, truth, threshold)
        )
        thresholds = np.append(np.geomspace(0.001, 1, 90), threshold)
        called = probabilities > thresholds[:, None]
        found, n_called = (called & is_link).sum(axis=1), called.sum(axis=1)
        scores = {
            "precision": found / np.where(n_called > 0, n_called, np.nan),
            "recall": found / is_link.sum(),
            "accuracy": (called == is_link).mean(axis=1),
        }
        outcomes = [called[-1] > is_link, called[-1] < is_link, called[-1] & is_link]
        for mark, outcome in zip(self.marks, outcomes, strict=True):
            mark.set_data(*pairs[outcome].T[::-1])
        curves = [*(values[:-1] for values in scores.values()), 1 - is_link.mean()]
        self.curves.update(thresholds[:-1], curves, cursor=threshold)
        now = {name: values[-1] for name, values in scores.items()}
        precision = now["precision"] if n_called[-1] else "n/a"
        return now | {"precision": precision, "found": int(found[-1]), "links": int(is_link.sum())}
