"""A supervised link predictor that learns how to weigh many simple scores."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from helpers.core.candidates import count_candidates
from helpers.core.checks import check_range
from helpers.core.graph import Graph
from helpers.core.preparation import Preparation
from helpers.core.progress import progress
from helpers.core.ranking import Block, Scorer, best_pairs, entries, listed_pairs
from helpers.core.sharing import shared
from helpers.links import pair_features
from helpers.links.base import LinkPredictor
from helpers.links.examples import N_EXAMPLES, Round, examples, hide_at_random, hide_the_latest
from helpers.links.pair_features import Features
from helpers.links.search import is_ordered, partners
from helpers.links.shortlist import shortlist, shortlists_of

MAX_EXACT_PAIRS = 6_000_000  # about 3,500 nodes; a larger graph's pairs are shortlisted
SAVING = 100  # a shortlist repays itself only with so many pairs for each one wanted
LARGE = 20_000  # nodes; beyond it, features are narrower and in single precision
# How much a hidden link counts against the penalty, and how much the non-links do for each link.
# Many non-links draw the fit to the top of the ranking. Periods differ, so they earn less trust.
AT_RANDOM, FORECAST = (0.2, 2.0), (0.03, 3.0)
# Slopes added in a forecast of repeats, times the share of hidden links that were repeats. A few
# periods can teach that old ties are over, just before they resume.
HABIT = pd.Series({"steady link": 4.0, "recent link": 1.5})
# With nothing to learn from, assume that like links to like, and that strong links come again.
GUESS = pd.DataFrame(
    {"mean": 0.0, "below": 1.0, "above": 1.0, "familiar": 0.0}, ["scaled cosine", "weighted link"]
)


class StackedLinkPredictor(LinkPredictor):
    """Logistic regression on attributes, degrees and paths, and on any weights, times or direction.

    A link inflates its own features, and a missing link cannot. So training hides some links,
    describes them from the rest of the graph, and repeats. Scores rank pairs, and are not
    probabilities. `weights_` has each feature's mean, its slope below and above that, and the
    further slope for a familiar pair: one linked the other way round, or at an earlier time.

    The next period may be unlike the last few. So a forecast of new links has a second set,
    `lasting_weights_`, learned on links hidden at random, and a pair gets the higher score.

    horizon  None to find links that went missing at random. A number, such as 0.25, to forecast
             the next so many times as many rows; training then hides the latest rows
    repeats  whether a forecast includes pairs that are already linked

    >>> from helpers import link_metrics, load_dataset, split_links
    >>> train, pairs, is_link = split_links(load_dataset("cora"))
    >>> scores = StackedLinkPredictor().fit(train).decision_function(train, pairs)
    >>> link_metrics(is_link, scores)["auc"] > 0.95
    True
    """

    def __init__(self, seed: int = 0, horizon: float | None = None, repeats: bool = False) -> None:
        self.seed = seed
        self.horizon = horizon
        self.repeats = repeats

    def contributions(self, graph: Graph, pairs: ArrayLike) -> pd.DataFrame:
        """What each feature adds to each pair's score: 0 at its mean over the training pairs.

        A forecast of new links also has an "offset", which puts its two sets of weights level.
        """
        self._check_columns(graph)
        u, v = graph.as_pairs(pairs).T
        sets = self._in_use(graph)
        tables = [pd.DataFrame(index=range(len(u))) for _ in sets]
        for place, name, term in self._terms(graph, sets, u, v):
            tables[place][name] = term
        if len(sets) == 1:
            return tables[0]
        first, second = tables[0].assign(offset=0.0), tables[1].assign(offset=self.offset_)
        is_first = first.sum(axis=1) >= second.sum(axis=1)
        return pd.concat([first[is_first], second[~is_first]]).fillna(0).sort_index()

    def shortlist(self, graph: Graph, k: int, repeats: bool = False) -> np.ndarray | None:
        """The pairs among which `top_links` seeks the best k, or None if it scores them all."""
        if count_candidates(graph) <= max(MAX_EXACT_PAIRS, SAVING * k):
            return None
        return shortlist(graph, self._features(graph)[1], k, repeats, self.seed)

    def _fit(self, graph: Graph, missing: np.ndarray) -> None:
        self.width_ = 64 if graph.n_nodes <= LARGE else 32
        self.preparation_ = shared(Preparation, graph.link_attributes, self.seed, self.width_)
        self.weights_ = self.attribute_weights_ = GUESS
        self.lasting_weights_, self.offset_ = None, 0.0
        rng = np.random.default_rng(self.seed)
        trust = AT_RANDOM if self.horizon is None else FORECAST
        table = self._examples(graph, self._rounds(graph, rng), missing, trust, rng)
        lasting = None
        if self.horizon is not None and not self.repeats and graph.n_links:
            rounds = islice(hide_at_random(graph, rng), 3)
            lasting = self._examples(graph, rounds, missing, AT_RANDOM, rng)
        if table is None:  # such as when the last periods brought no new link
            table, lasting = lasting, None
        if table is None:
            return
        self.weights_ = _learn(table)
        alone = table[[*self._attributes(graph)[0], "weight"]]
        self.attribute_weights_ = _learn(alone.assign(known=False))
        if lasting is not None:
            self.lasting_weights_ = _learn(lasting)
            self.offset_ = self._level(graph)
        if self.repeats:
            links = table[table.weight > 0]
            habit = HABIT.reindex(self.weights_.index, fill_value=0)
            for slope in ("below", "above"):
                self.weights_[slope] += habit * np.average(links.known, weights=links.weight)

    def _rounds(self, graph: Graph, rng: np.random.Generator) -> Iterable[Round]:
        if self.horizon is None:
            if self.repeats:
                raise ValueError("Only a forecast has repeats. Give a horizon too, such as 0.25.")
            return hide_at_random(graph, rng) if graph.n_links else ()
        check_range("horizon", self.horizon, 1e-6, 1e6)
        return hide_the_latest(graph, self.horizon, self.repeats) if graph.n_links else ()

    def _examples(
        self,
        graph: Graph,
        rounds: Iterable[Round],
        missing: np.ndarray,
        trust: tuple[float, float],
        rng: np.random.Generator,
    ) -> pd.DataFrame | None:
        """Each training pair's features, `weight` and whether it is `known`; if there are any."""
        tables = []
        for shown, links, taken in progress(rounds, "Hiding links"):
            pairs, weights = examples(shown, links, np.vstack([taken, missing]), rng)
            table = {name: score(*pairs.T) for name, score in self._features(shown)[0].items()}
            tables.append(pd.DataFrame(table).assign(weight=weights, known=shown.has_links(pairs)))
        if not any((table.weight < 0).any() for table in tables):
            return None
        stack = pd.concat(tables, ignore_index=True).fillna(0)
        # A link that is hidden twice tells no more.
        evidence = min((stack.weight > 0).sum(), len(graph.known_pairs), N_EXAMPLES)
        weights = stack.weight * np.where(stack.weight > 0, *trust)
        return stack.assign(weight=weights * evidence / len(tables))

    def _level(self, graph: Graph) -> float:
        """What to add to the second set's scores, for both to fill the top of the list alike."""
        k = max(graph.n_links // 20, 1)
        blocks, bars = list(self._candidates(graph, k, False)), []
        for weights in self._in_use(graph):
            score = partial(self._score, graph, [weights])
            best = best_pairs(score, blocks, k, -np.inf, graph.is_known, is_ordered(graph))[1]
            bars.append(best.min() if len(best) else 0.0)
        return float(bars[0] - bars[1])

    def _in_use(self, graph: Graph) -> list[pd.DataFrame]:
        """The sets of weights that score this graph. One without links has only its attributes."""
        sets = (
            [self.weights_, self.lasting_weights_] if graph.n_links else [self.attribute_weights_]
        )
        return [weights for weights in sets if weights is not None]

    def _scorer(self, graph: Graph) -> Scorer:
        return partial(self._score, graph, self._in_use(graph))

    def _score(
        self, graph: Graph, sets: list[pd.DataFrame], u: np.ndarray, v: np.ndarray
    ) -> np.ndarray:
        totals = np.zeros((len(sets), *np.broadcast_shapes(u.shape, v.shape)))
        totals[1:] = self.offset_
        for place, _, term in self._terms(graph, sets, u, v):
            totals[place] += term
        return totals.max(axis=0)

    def _terms(
        self, graph: Graph, sets: list[pd.DataFrame], u: np.ndarray, v: np.ndarray
    ) -> Iterator[tuple[int, str, np.ndarray]]:
        """Each feature's part of the score, under each set of weights."""
        features = (self._features if graph.n_links else self._attributes)(graph)[0]
        is_needed = any(weights["familiar"].any() for weights in sets)
        is_familiar = entries(graph.adjacency)(u, v) if is_needed else None
        rows = [dict(zip(w.index, w.to_numpy().tolist(), strict=True)) for w in sets]
        for name, feature in features.items():
            slopes = {place: row[name] for place, row in enumerate(rows) if name in row}
            values = feature(u, v) if slopes else 0
            for place, (mean, below, above, familiar) in slopes.items():
                excess = values - mean
                term = below * excess + (above - below) * np.maximum(excess, 0)
                yield place, name, term + familiar * is_familiar * excess if familiar else term

    def _attributes(self, graph: Graph) -> tuple[Features, np.ndarray]:
        """The features that need no link, and the nodes' topics."""

        def prepare() -> tuple[Features, np.ndarray]:
            attributes = graph.link_attributes
            topics = self.preparation_.topics(attributes)
            topics = topics.astype(float if graph.n_nodes <= LARGE else np.float32, copy=False)
            weighted = self.preparation_.weighted(attributes)
            return pair_features.attribute_features(attributes, weighted, topics), topics

        return self._remembered(prepare, graph.link_attributes)

    def _features(self, graph: Graph) -> tuple[Features, list[np.ndarray]]:
        """All the features, and the spaces in which alike nodes lie close together."""

        def describe() -> tuple[Features, list[np.ndarray]]:
            alike, topics = self._attributes(graph)
            diffused, spaces = pair_features.diffusion_features(
                graph, topics, self.width_, self.seed
            )
            linked = pair_features.link_features(graph) | pair_features.row_features(graph)
            return alike | linked | diffused, [topics, *spaces] if spaces else []

        return self._remembered(describe, graph)

    def _candidates(self, graph: Graph, k: int | None, repeats: bool) -> Iterator[Block]:
        size = round(self.density_ * count_candidates(graph)) if k is None else k
        pairs = self.shortlist(graph, size, repeats)
        return super()._candidates(graph, k, repeats) if pairs is None else listed_pairs(pairs)

    def _candidates_of(self, graph: Graph, nodes: np.ndarray, k: int) -> Iterator[Block]:
        n_pairs = sum(len(sources) * len(targets) for sources, targets in partners(graph, nodes))
        if n_pairs <= max(20 * MAX_EXACT_PAIRS, SAVING * k * len(nodes)):
            return super()._candidates_of(graph, nodes, k)
        return shortlists_of(graph, nodes, self._features(graph)[1], k, self.seed)


def _learn(table: pd.DataFrame) -> pd.DataFrame:
    """Give each feature that varies a slope, more above its mean, and more for familiar pairs."""
    weights, is_familiar = table.weight.to_numpy(), table.known.to_numpy()
    table = table.drop(columns=["weight", "known"])
    table = table.loc[:, table.std() > 1e-6]
    slopes = np.zeros((3, table.shape[1]))
    if table.shape[1]:
        z = ((table - table.mean()) / table.std()).to_numpy(float)
        parts = [z, np.maximum(z, 0), z * is_familiar[:, None]][: 2 + is_familiar.any()]
        model = LogisticRegression(solver="newton-cholesky")
        model.fit(np.hstack(parts), weights > 0, sample_weight=abs(weights))
        slopes[: len(parts)] = model.coef_.reshape(len(parts), -1) / table.std().to_numpy()
    below, extra, familiar = slopes
    columns = {"mean": table.mean(), "below": below, "above": below + extra, "familiar": familiar}
    return pd.DataFrame(columns, dtype=float)
