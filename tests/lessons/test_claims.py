"""Verdicts follow the results: invented results give the verdicts that they should."""

import numpy as np
import pandas as pd
import pytest

from helpers.core.metrics import Interval
from linklab.lessons.reproducing_the_papers.claims import (
    alignment_claims,
    icclp_claims,
    is_positive,
    is_small,
)
from linklab.lessons.reproducing_the_papers.icclp_studies import published_tables


def runs(means, noise=0.001):
    """Ten noisy runs around the last column of each row."""
    frame = means.merge(pd.DataFrame({"seed": range(10)}), how="cross")
    frame[means.columns[-1]] += np.random.default_rng(0).normal(0, noise, len(frame))
    return frame


def judge_icclp(one_pass, elsewhere, noise=0.001):
    cells = published_tables().drop(columns="spread").rename(columns={"published": "score"})
    copies = {
        "One pass": one_pass,
        "Flat + groups": "CC w/o Links",
        "LP, density cut": "LP w/o Labels",
    }
    controls = [cells[cells.method == row].assign(method=name) for name, row in copies.items()]
    other = pd.DataFrame({"graph": list("aabb"), "method": ["Flat", "ICCLP"] * 2})
    other = runs(other.assign(accuracy=[0.7, 0.7 + elsewhere] * 2))
    wrong = other.rename(columns={"graph": "known"}).assign(wrong=0.5)
    return icclp_claims(runs(pd.concat([cells, *controls]), noise), other, wrong)["verdict"]


@pytest.mark.parametrize(
    ("low", "high", "positive", "small"),
    [
        (0.001, 0.02, "holds", "holds"),
        (0.04, 0.09, "holds", "does not hold"),
        (-0.05, 0.08, "undecided", "undecided"),
        (-0.004, 0.004, "does not hold", "holds"),
        (-0.09, -0.04, "does not hold", "does not hold"),
    ],
)
def test_a_wide_interval_decides_nothing(low, high, positive, small):
    interval = Interval((low + high) / 2, low, high)
    assert (is_positive(interval), is_small(interval)) == (positive, small)


def test_the_published_tables_bear_out_the_papers_claims():
    assert set(judge_icclp("CC w/o Links", 0.1)) == {"holds"}


def test_controls_and_other_graphs_can_overturn_them():
    verdicts = judge_icclp("ICCLP-CC", 0)
    assert verdicts.index[verdicts != "holds"].tolist() == [
        "ICCLP is almost always preferable",
        "Implied: the loop improves the labels",
        "Implied: a gain with 50% of given facts wrong",
    ]
    assert (
        judge_icclp("ICCLP-CC", 0, noise=0.2)["Labels barely help link prediction"] == "undecided"
    )


@pytest.mark.parametrize(("gain", "verdict"), [(0.05, "holds"), (-0.05, "does not hold")])
def test_alignment_verdicts_follow_the_results_and_absent_graphs_are_untested(gain, verdict):
    methods = ["Unweighted", "Weighted", "Weighted, λ by CV", "Unweighted + CN", "Weighted + CN"]
    means = pd.DataFrame({"graph": "dblp", "method": methods, "neighbour_weight": 0.1})
    figures = runs(means.assign(converged=gain > 0, accuracy=0.7 + gain * np.arange(5)))
    curve = {"graph": "dblp", "regularization": [1.0, 100.0], "accuracy": [0.7, 0.7 + gain]}
    verdicts = alignment_claims(figures, runs(pd.DataFrame(curve)))["verdict"]
    following = verdicts.filter(regex="larger λ|better λ|neighbours help|converges")
    assert following.tolist() == [verdict] * 4
    everywhere = verdicts["With them, weights win everywhere"]
    assert everywhere == ("cannot be tested" if gain > 0 else "does not hold")
    assert verdicts["Weights do not help on DBLP"] != verdict
    assert set(verdicts.filter(regex="WebKB|TakingItGlobal|weigh more")) == {"cannot be tested"}
