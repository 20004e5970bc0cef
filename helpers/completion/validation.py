"""From credits on hidden cases to a choice of method, and to what to expect of it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import betabinom

MIN_KNOWN = 20  # labels or links below which a test says nothing useful
ENOUGH = 1_000  # labels or links to test on: a large graph needs only some of its folds
N_GROUPS = 10
COLUMNS = ["task", "method", "chosen", "measure", "score", "low", "high", "note"]
Row = dict[str, Any]


def choose(credits: pd.DataFrame) -> str:
    """The first method, unless the best one leads it by more than a standard error."""
    best, first = str(credits.mean().round(9).idxmax()), credits.columns[0]
    lead = credits[best] - credits[first]
    return best if lead.mean() > lead.sem() + 1e-9 else first


def contenders(credits: pd.DataFrame) -> list[str]:
    """The methods that trail the best by no more than two and a half standard errors."""
    gaps = credits.rsub(credits[credits.mean().round(9).idxmax()], axis=0)
    return list(gaps.columns[gaps.mean() <= 2.5 * gaps.sem() + 1e-9])


def after_choosing(credits: pd.DataFrame, merits: pd.DataFrame) -> pd.Series:
    """Each case's credit for the method that other cases' merits choose: luck flatters nothing."""
    groups = np.arange(len(credits)) % N_GROUPS
    parts = [credits.loc[groups == g, choose(merits[groups != g])] for g in np.unique(groups)]
    return pd.concat(parts).sort_index()


def forecast(credits: pd.Series, n_hidden: int, extra: float = 0.0) -> Row:
    """The mean credit, and a 95% prediction interval for the mean over so many hidden cases.

    Two samples are in doubt, the tested and the hidden one, which a beta-binomial allows for.
    `extra` is variance that the hidden cases have and the credits do not show.
    """
    score, n_tested = credits.mean(), credits.count()
    # A credit between 0 and 1 varies less than right-or-wrong, so is worth several such trials.
    floor = 0.5 / n_tested  # a few perfect results do not prove that nothing varies
    binary, actual = score * (1 - score) + floor, credits.var(ddof=0) + floor
    tested, trials = n_tested * binary / actual, max(round(n_hidden * binary / (actual + extra)), 1)
    right, wrong = tested * score + 0.5, tested * (1 - score) + 0.5
    trials = min(trials, 20_000)  # beyond this, only the tested sample's doubt counts
    # betabinom.interval gives the same, but sums the probabilities afresh at each step of a search.
    below = betabinom.pmf(np.arange(trials + 1), trials, right, wrong).cumsum()
    low, high = np.searchsorted(below, [0.025, 0.975])
    return {"score": score, "low": low / trials, "high": high / trials}


def widened(expected: Row, down: float, up: float) -> Row:
    """A forecast with room for what the test could not mirror."""
    low, high = expected["low"] - max(down, 0), expected["high"] + max(up, 0)
    return expected | {"low": max(low, 0.0), "high": min(high, 1.0)}


def report(task: str, measure: str, rows: list[Row], notes: list[str]) -> pd.DataFrame:
    """One task's part of the report. Its first row is the chosen one, and carries the notes."""
    shared = {"task": task, "measure": measure, "chosen": False, "note": ""}
    rows = [rows[0] | {"chosen": True, "note": " ".join(notes)}, *rows[1:]]
    return pd.DataFrame([shared | row for row in rows], columns=COLUMNS)
