"""Cross-validation for `complete`: which method to use, and what to expect of it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import betabinom

from helpers.core.graph import Graph
from helpers.core.pairs import count_pairs, sample_pairs
from helpers.core.progress import progress
from helpers.core.splits import without_labels

N_FOLDS = 10
MISSING = 1 / 9  # forecasts suppose a missing link for every nine that are known
ENOUGH = 1_000  # known labels or links to test on: a large graph needs only some of its folds


def label_credits(graph: Graph, methods: dict[str, Any], seed: int) -> pd.DataFrame:
    """Hide known labels a fold at a time. A row for each, with 1 for every method that finds it."""
    known = np.random.default_rng(seed).permutation(np.flatnonzero(graph.known))
    known = known[np.argsort(graph.labels[known], kind="stable")]  # deal every class out evenly
    # With many labels, hiding a fifth costs hardly more accuracy than a tenth, in half the time.
    folds, tables = _folds(known, N_FOLDS if len(known) < 200 else N_FOLDS // 2), {}
    for fold, hidden in enumerate(progress(folds, "Testing classifiers")):
        shown = without_labels(graph, hidden)
        guesses = {name: model.fit(shown).predict(shown)[hidden] for name, model in methods.items()}
        guesses["commonest class"] = np.bincount(shown.labels[shown.known]).argmax()
        tables[fold] = pd.DataFrame(guesses).eq(graph.labels[hidden], axis=0)
    return pd.concat(tables).astype(float)


def link_credits(graph: Graph, methods: dict[str, Any], seed: int) -> tuple[pd.DataFrame, ...]:
    """Hide links a fold at a time. A row for each, with the share of random non-links it beats.

    A column's mean is a method's AUC. The second table has the allowances for `forecast`.
    """
    rng = np.random.default_rng(seed)
    folds = _folds(rng.permutation(graph.n_links), N_FOLDS)
    wins, spreads, gains = {}, [], []
    for fold, hidden in enumerate(progress(folds, "Testing link predictors")):
        shown = graph.with_links(np.delete(graph.links, hidden, axis=0))
        thinner = graph.with_links(np.delete(graph.links, [*hidden, *folds[fold - 1]], axis=0))
        pairs = graph.links[hidden], sample_pairs(graph.n_nodes, ENOUGH, graph.links, rng)
        models = {name: model.fit(shown) for name, model in methods.items()}
        wins[fold], beaten = _duels(models, shown, *pairs)
        spreads.append(beaten.var())
        gains.append(wins[fold].mean() - _duels(models, thinner, *pairs)[0].mean())
    credits = pd.concat(wins)
    # Testing understates the AUC in two ways. It sees a fold fewer links, which costs about as
    # much as hiding a second fold does. And some of its non-links are really missing links.
    really_links = MISSING * graph.n_links / (count_pairs(graph.n_nodes) - graph.n_links)
    headroom = pd.DataFrame(gains).mean() + really_links * (credits.mean() - 0.5)
    allowances = {"extra": pd.DataFrame(spreads).mean(), "headroom": headroom.clip(lower=0)}
    return credits, pd.DataFrame(allowances).T


def _duels(
    models: dict[str, Any], graph: Graph, links: np.ndarray, non_links: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The share of non-links that each link outscores, and the reverse. A tie counts half."""
    pairs, size = np.vstack([links, non_links]), len(links)
    scores = pd.DataFrame({name: m.decision_function(graph, pairs) for name, m in models.items()})
    ranks = scores.round(9).rank()
    wins, beaten = ranks[:size] - ranks[:size].rank(), ranks[size:] - ranks[size:].rank()
    return wins / len(non_links), beaten / size


def choose(credits: pd.DataFrame) -> str:
    """The first method, unless the best one leads it by more than a standard error."""
    best, first = str(credits.mean().round(9).idxmax()), credits.columns[0]
    lead = credits[best] - credits[first]
    return best if lead.mean() > lead.sem() else first


def after_choosing(credits: pd.DataFrame) -> pd.Series:
    """Each fold's credits for the method that the other folds choose, so luck flatters nothing."""
    folds = credits.index.unique(0)
    return pd.concat([credits.loc[fold, choose(credits.drop(fold, level=0))] for fold in folds])


def forecast(
    credits: pd.Series, n_hidden: int, extra: float = 0.0, headroom: float = 0.0
) -> dict[str, float]:
    """The mean credit, and a 95% prediction interval for the mean over so many hidden cases.

    Two samples are in doubt, the tested and the hidden one, which a beta-binomial allows for.
    `extra` is variance that the hidden cases have and the credits do not show, and `headroom`
    is how far the credits may understate the score.
    """
    score, n_tested = credits.mean(), len(credits)
    # A credit between 0 and 1 varies less than right-or-wrong, so is worth several such trials.
    floor = 0.5 / n_tested  # a few perfect results do not prove that nothing varies
    binary, actual = score * (1 - score) + floor, credits.var(ddof=0) + floor
    tested, trials = n_tested * binary / actual, max(round(n_hidden * binary / (actual + extra)), 1)
    right, wrong = tested * score + 0.5, tested * (1 - score) + 0.5
    trials = min(trials, 200_000)  # beyond this, only the tested sample's doubt counts
    # betabinom.interval gives the same, but sums the probabilities afresh at each step of a search.
    below = betabinom.pmf(np.arange(trials + 1), trials, right, wrong).cumsum()
    low, high = np.searchsorted(below, [0.025, 0.975])
    return {"score": score, "low": low / trials, "high": min(high / trials + headroom, 1.0)}


def _folds(items: np.ndarray, n_folds: int) -> list[np.ndarray]:
    """Deal the items into folds, and keep enough of them."""
    count = max(n_folds, 2 * len(items) // ENOUGH)
    folds = [items[start::count] for start in range(count)]
    return folds[: max(2, -(-ENOUGH // len(folds[0])))]
