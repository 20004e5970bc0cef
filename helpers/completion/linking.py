"""The link half of `complete`: rehearse the task, choose, suggest, and say how many are real."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.completion import screening, trials, validation
from helpers.completion.trials import Trial
from helpers.completion.validation import ENOUGH, MIN_KNOWN, Row
from helpers.core.candidates import can_link, count_candidates
from helpers.core.graph import Graph
from helpers.core.metrics import Interval
from helpers.core.progress import progress
from helpers.links.heuristic import OF_NEIGHBOURS, LinkHeuristic
from helpers.links.stacked import StackedLinkPredictor

DEFAULT, RIVAL = "StackedLinkPredictor", "adamic_adar"
MISSING = 1 / 9  # without times, forecasts suppose a missing link for every nine that are known
BEYOND = 3_000  # pairs beyond the suggested ones, which hidden links must outrank
AUC_DRIFT, HITS_DRIFT = 0.06, 0.17  # a usual move between periods, for `_next_in_series`


class Linking:
    """A graph's likeliest new links, the predictor behind them, and how it fared in rehearsal."""

    def __init__(
        self,
        graph: Graph,
        k: int,
        candidates: np.ndarray | None,
        repeats: bool,
        horizon: float,
        seed: int,
    ) -> None:
        self.graph, self.k, self.repeats, self.seed = graph, k, repeats, seed
        self.horizon = horizon if graph.has_history else None
        self.length = k if self.horizon else 2 * k + BEYOND
        self.notes: list[str] = []
        self.name: str | None = None
        self.hits = Interval(np.nan, np.nan, np.nan)
        self.links = pd.DataFrame({"source": 0, "target": 0, "score": 0.0}, index=[])
        self.candidates = candidates
        rows = self._run()
        self.report = validation.report("links", "AUC", rows, self.notes)

    def _run(self) -> list[Row]:
        graph = screening.with_evident_sides(self.graph)
        pairs = self.candidates
        if graph is not self.graph and (pairs is None or can_link(graph, pairs).all()):
            self.graph = graph
            self.notes += ["Every link joins two separate groups of nodes, so suggestions do too."]
        graph = self.graph
        if pairs is not None:
            is_open = can_link(graph, pairs) & (self.repeats | ~graph.is_known(pairs))
            if not is_open.all():
                self.notes += [
                    "Candidates left out, because they are linked already or cannot be linked in "
                    f"this graph: {np.sum(~is_open):,} of {len(pairs):,}."
                ]
            pairs = pairs[is_open]
            self.candidates = pairs[np.unique(graph.keys(pairs), return_index=True)[1]]
        if graph.n_links == 0 and graph.link_attributes.shape[1] == 0:
            self.notes += ["The graph has neither links nor attributes, so no link was suggested."]
            return [{"method": "chosen: none"}]
        self.methods = predictors(graph, self.horizon, self.repeats, self.seed)
        self.offers: dict[str, tuple[Any, pd.DataFrame]] = {}
        self._suggest(DEFAULT)
        if RIVAL in self.methods and not self.horizon and self.candidates is None:
            self._offer(RIVAL)
        n_links = len(graph.known_pairs)
        n_open = count_candidates(graph) - n_links * (not self.repeats)
        n_open = n_open if self.candidates is None else len(self.candidates)
        tests = self._test(list(self.methods)) if min(n_links, n_open) >= MIN_KNOWN else []
        if (n_tested := sum(len(test["wins"]) for test in tests)) >= MIN_KNOWN:
            return self._choose(tests)
        self.notes += [
            f"Too few links are known to test the suggested ones: that takes {MIN_KNOWN} links "
            f"like them and as many pairs to rank, and this graph has {n_tested or n_links:,} "
            f"and {n_open:,}. Treat them as guesses."
            if tests or min(n_links, n_open) < MIN_KNOWN
            else "No link like the suggested ones was there to test on. Treat them as guesses."
        ]
        return [{"method": f"chosen: {self.name}"}]

    def _suggest(self, name: str) -> None:
        self.model, best = self.offers.get(name) or self._offer(name)
        self.name, self.links = name, best.head(self.k)

    def _offer(self, name: str) -> tuple[Any, pd.DataFrame]:
        """Fit a method on the whole graph, and keep it with its best pairs. The default's first."""
        model = clone(self.methods[name]).fit(self.graph)
        if name == DEFAULT:
            self.shortlist = self._shortlist(model, self.graph)
        pairs = self.candidates if self.shortlist is None else self.shortlist
        best = model.top_links(self.graph, self.length, pairs, repeats=self.repeats)
        self.offers[name] = copy(model), best  # a copy lets go of the graph's huge features
        return self.offers[name]

    def _shortlist(self, model: StackedLinkPredictor, graph: Graph) -> np.ndarray | None:
        """The pairs that every method ranks, if the user gave none and all would be too many."""
        is_needed = self.candidates is None
        return model.shortlist(graph, self.length, self.repeats) if is_needed else None

    def rehearsals(self, candidates: np.ndarray | None) -> Iterator[Trial]:
        if self.horizon:
            return trials.go_back(self.graph, candidates, self.horizon, self.repeats, self.seed)
        return trials.hide_links(self.graph, candidates, self.seed)

    def _test(self, names: list[str]) -> list[Row]:
        """For each trial: every method's duels, and the hits of those that have made an offer."""
        tests = []
        for trial in progress(self.rehearsals(self.candidates), "Testing link predictors"):
            models = {name: clone(self.methods[name]).fit(trial.shown) for name in names}
            links = np.random.default_rng(self.seed).permutation(trial.links)[: 2 * ENOUGH]
            wins, beaten = _duels(models, trial.shown, links, trial.non_links)
            test = {"wins": wins, "beaten": beaten, "n_links": len(trial.links)}
            test["hits"] = self._count_hits(models, trial)
            if trial.thinner is not None:
                fewer = _duels(models, trial.thinner, links, trial.non_links)[0]
                test["gain"] = wins.mean() - fewer.mean()
            tests.append(test)
            del models  # before the next are fitted
        return tests

    def _count_hits(self, models: dict[str, Any], trial: Trial) -> dict[str, float]:
        """How many of the trial's links would have been among each method's suggestions."""
        graph, links, k = trial.shown, trial.links, len(self.links)
        pairs = trial.candidates
        if self.shortlist is not None:  # a link that the search never meets is no hit
            pairs = self._shortlist(models[DEFAULT], graph)
            links = links if pairs is None else links[np.isin(graph.keys(links), graph.keys(pairs))]
        hits = {name: 0.0 for name in models if name in self.offers}
        for name in hits if k else ():
            if self.horizon:
                best = models[name].top_links(graph, k, pairs, repeats=self.repeats)
                hits[name] = np.isin(graph.keys(graph.as_pairs(best)), graph.keys(links)).sum()
            else:
                both = np.vstack([links, graph.as_pairs(self.offers[name][1])])
                scores = models[name].decision_function(graph, both)
                hits[name] = _reaching(scores[: len(links)], scores[len(links) :], k)
        return hits

    def _choose(self, tests: list[Row]) -> list[Row]:
        wins = pd.concat([test["wins"] for test in tests], ignore_index=True)
        # Only the top of a ranking is suggested, so judge by the logarithm of a link's rank.
        merits = -np.log1p(trials.N_NON_LINKS * (1 - wins))
        if self.horizon:  # periods differ by more than the luck within one, so lead in them all
            periods = np.repeat(range(len(tests)), [len(test["wins"]) for test in tests])
            means = merits.groupby(periods).mean()
            merits = merits.loc[:, means.ge(means[DEFAULT], axis=0).all()]
        # Duels with a few thousand pairs cannot see the best hundred of millions. Hits can.
        hits = pd.DataFrame(test["hits"] for test in tests).sum()
        is_beaten = hits.get(RIVAL, 0) - hits[DEFAULT] > 2 * np.sqrt(hits.sum())
        if is_beaten and validation.choose(merits) == DEFAULT:
            merits = wins[[RIVAL]]
        self._suggest(name := validation.choose(merits))
        needed = [name] if self.shortlist is None else [DEFAULT, name]  # for its shortlist
        self._expect_hits(tests if name in hits else self._test(needed))
        chosen = self._expect(validation.after_choosing(wins, merits), tests, name)
        if chosen["low"] <= 0.5:
            self.notes += [
                "Too little is known to be sure that the predicted links beat a blind guess."
            ]
        rows = [{"method": method} | self._expect(wins[method], tests, method) for method in wins]
        return [{"method": f"chosen: {name}"} | chosen, *rows]

    def _expect(self, wins: pd.Series, tests: list[Row], name: str) -> Row:
        """The AUC to expect of a method that won these shares of its duels."""
        beaten = pd.concat([test["beaten"][name] for test in tests])
        n_links = np.mean([test["n_links"] for test in tests])
        if self.horizon:
            periods = np.split(wins.to_numpy(), np.cumsum([len(t["wins"]) for t in tests])[:-1])
            luck = validation.forecast(pd.Series(periods[0]), round(n_links), beaten.var())
            score, low, high = _next_in_series([period.mean() for period in periods], AUC_DRIFT)
            margin = (luck["high"] - luck["low"]) / 2
            down, up = np.hypot([score - low, high - score], margin)
            return validation.widened(dict.fromkeys(luck, score), down, up)
        n_missing = MISSING * trials.N_FOLDS * n_links
        expected = validation.forecast(wins, round(n_missing), beaten.var())
        # Testing understates the AUC in two ways. It sees a fold fewer links, which costs about as
        # much as hiding a second fold does. And some of its non-links are really missing links.
        gain = np.mean([test["gain"][name] for test in tests])
        n_open = count_candidates(self.graph) - len(self.graph.known_pairs)
        real = min(n_missing / (n_open if self.candidates is None else len(self.candidates)), 0.6)
        if self.candidates is None or trials.are_exhaustive(self.graph, self.candidates):
            return validation.widened(expected, 0, gain + real * (expected["score"] - 0.5))
        # Chosen pairs may hold any share of links, up to what their best scores leave room for.
        real = min(real, np.mean(beaten > 0.7) / 0.3)
        score, high = (
            min(0.5 + max(expected[end] - 0.5, 0) / (1 - real), 1) for end in ("score", "high")
        )
        return validation.widened(expected | {"score": score, "high": high}, 0, gain)

    def _expect_hits(self, tests: list[Row]) -> None:
        k, counts = len(self.links), np.array([test["hits"][self.name] for test in tests], float)
        if k == 0:
            self.hits = Interval(0.0, 0.0, 0.0)
        elif self.candidates is not None and not trials.are_exhaustive(self.graph, self.candidates):
            self.notes += [
                "No number of hits is forecast, because it depends on how the candidates were "
                "picked. For one, give every pair between two groups of nodes, or no candidates."
            ]
        elif self.horizon:
            mean, low, high = _next_in_series(counts / k, HITS_DRIFT, 1 / (4 * k))
            high *= np.sqrt(1 + self.horizon)  # the period to come is longer than those tested
            self.hits = Interval(k * mean, np.floor(k * low), min(np.ceil(k * high), k))
        else:
            scale = MISSING * trials.N_FOLDS / len(tests)
            # The root of a count varies by a half: once in the test, and once in what is missing.
            root, margin = np.sqrt(scale * (counts.sum() + 0.4)), 1.1 * np.sqrt(1 + scale)
            low, high = max(min(root, np.sqrt(k)) - margin, 0) ** 2, (root + margin) ** 2
            if self.name in OF_NEIGHBOURS:  # a rehearsal hides links on its paths of two steps too
                high /= (1 - 1 / trials.N_FOLDS) ** 2
            self.hits = Interval(min(scale * counts.sum(), k), np.floor(low), min(np.ceil(high), k))
        self.hits = Interval(*map(float, self.hits))


def predictors(graph: Graph, horizon: float | None, repeats: bool, seed: int) -> dict[str, Any]:
    """The default, and the simple scores that make sense on this kind of graph."""
    names = list(OF_NEIGHBOURS) if graph.sides is None else ["three_step_paths"]
    names = [*names, "preferential_attachment"]
    names += ["attribute_cosine"] * (graph.link_attributes.shape[1] > 0 and graph.sides is None)
    names += ["reciprocity"] * graph.directed + ["frequency", "recency"] * repeats
    stacked = StackedLinkPredictor(seed=seed, horizon=horizon, repeats=repeats)
    return {DEFAULT: stacked} | {name: LinkHeuristic(name) for name in names}


def _duels(
    models: dict[str, Any], graph: Graph, links: np.ndarray, non_links: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The share of non-links that each link outscores, and the reverse. A tie counts half."""
    pairs, size = np.vstack([links, non_links]), len(links)
    scores = pd.DataFrame({name: m.decision_function(graph, pairs) for name, m in models.items()})
    ranks = scores.round(9).rank()
    wins, beaten = ranks[:size] - ranks[:size].rank(), ranks[size:] - ranks[size:].rank()
    return wins / len(non_links), beaten / size


def _reaching(hidden: np.ndarray, offered: np.ndarray, k: int) -> float:
    """How many hidden links score as high as the k-th pair offered. Ties share the places left.

    Links that are really missing are on offer, and rightly so: hidden ones must not compete.
    """
    if k == len(offered):
        return len(hidden)
    hidden, offered = hidden.round(9), offered.round(9)
    bar = np.sort(offered)[-k]
    share_of_ties = (k - np.sum(offered > bar)) / np.sum(offered == bar) * (bar > offered.min())
    return np.sum(hidden > bar) + share_of_ties * np.sum(hidden == bar)


def _next_in_series(shares: Any, drift: float, noise: float = 0.0) -> Interval:
    """The next of these shares, which run from the latest back, if it moves as they did.

    On the scale of the arcsine of its root, a share varies alike whether it is high or low.
    """
    angles = np.arcsin(np.sqrt(shares))
    moves = np.append(np.diff(angles), drift)  # two or three periods may agree by luck
    centre = np.average(angles, weights=0.4 ** np.arange(len(angles)))
    margin = 2.5 * np.sqrt(np.mean(moves**2) + noise)
    return Interval(*np.sin(np.clip(centre + np.array([0, -margin, margin]), 0, np.pi / 2)) ** 2)
