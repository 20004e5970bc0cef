"""A verdict on each claim of the two papers, computed from the results that you pass in.

A claim about a difference is judged by its paired 95% interval. If that allows both answers, the
claim is undecided, and more seeds may settle it.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from helpers.core.metrics import Interval, paired_interval
from helpers.data.datasets import FACEBOOK, WEBKB
from helpers.links.alignment import MatrixAlignment
from linklab.lessons.reproducing_the_papers.alignment_paper import DATASETS, ten_pupils

TOLERANCE = 0.03  # about the widest gap that the ICCLP paper itself calls comparable
NEGLIGIBLE = 0.01  # a gain that is surely less than this is no gain
HOLDS, FAILS, UNDECIDED, UNTESTED = "holds", "does not hold", "undecided", "cannot be tested"
FLAT, JOINT, LINKED = "CC w/o Links", "ICCLP-CC", "CC w/ Links"
Gains = dict[str, Interval]
Rule = Callable[[Interval], str]
Verdict = tuple[str, str, str]  # the claim, the verdict and the evidence


def is_positive(gain: Interval) -> str:
    """Whether there is a gain."""
    return HOLDS if gain.low > 0 else FAILS if gain.high < NEGLIGIBLE else UNDECIDED


def is_small(gap: Interval) -> str:
    """Whether a difference is within the tolerance, either way."""
    if gap.low > TOLERANCE or gap.high < -TOLERANCE:
        return FAILS
    return HOLDS if gap.low > -TOLERANCE and gap.high < TOLERANCE else UNDECIDED


def icclp_claims(tables: pd.DataFrame, beyond: pd.DataFrame, wrong: pd.DataFrame) -> pd.DataFrame:
    """Judge by `icclp_tables(controls=True)`, `beyond_the_tables()` and `wrong_knowledge()`."""
    if "One pass" not in set(tables["method"]):
        raise ValueError("The claims need the controls: run icclp_tables(controls=True).")
    runs = tables.pivot(index=["factor", "level", "seed"], columns="method", values="score")
    runs["gain"], runs["ceiling"] = runs[JOINT] - runs[FLAT], runs[LINKED] - runs[FLAT]
    columns = dict(list(runs.groupby(["factor", "level"])))
    medium, sparse = columns["density", "medium"], columns["density", "low"]
    settings = [medium, *(column for key, column in columns.items() if key[1] != "medium")]

    def gap(first: str, second: str, column: pd.DataFrame = medium) -> Gains:
        return {f"{first} minus {second}": paired_interval(column[first], column[second])}

    def change(name: str, score: str, factor: str, to: str = "high", start: str = "low") -> Gains:
        levels = columns[factor, to][score], columns[factor, start][score]
        return {f"{name}, {to} minus {start}": paired_interval(*levels)}

    def wins(gains: Iterable[Interval], share: float, where: str) -> tuple[str, str]:
        verdicts = np.array([is_positive(gain) for gain in gains])
        won, lost = verdicts == HOLDS, verdicts == FAILS
        verdict = HOLDS if won.mean() >= share else FAILS if (~lost).mean() < share else UNDECIDED
        return (
            verdict,
            f"of {len(won)} {where}, {won.sum()} show a gain and {lost.sum()} rule one out",
        )

    fitted = [paired_interval(column[JOINT], column[FLAT]) for column in settings]
    others = _gains(beyond, "ICCLP", "Flat", "graph").values()
    spoilt = [
        _judge(
            f"Implied: a gain with {share:.0%} of given facts wrong",
            is_positive,
            _gains(part, "ICCLP", "Flat", "known"),
        )
        for share, part in wrong[wrong["wrong"] > 0].groupby("wrong")
    ]
    return _table(
        ("ICCLP beats flat in most settings", *wins(fitted, 0.5, "settings")),
        _judge("It is comparable to having all the links", is_small, gap(LINKED, JOINT)),
        _judge(
            "Links help more as homophily rises",
            is_positive,
            change("true links' gain", "ceiling", "homophily"),
        ),
        _judge(
            "The gain grows with class noise", is_positive, change("gain", "gain", "class_noise")
        ),
        _judge(
            "Link noise harms both tasks",
            is_positive,
            change("F1", "ICCLP-LP", "link_noise", "low", "high")
            | change("accuracy", JOINT, "link_noise", "low", "high"),
        ),
        _judge("The gain vanishes at low density", is_small, gap(JOINT, FLAT, sparse)),
        _judge(
            "F1 is low there for want of examples",
            is_small,  # if so, moving the cut-off could not mend it
            gap("LP, density cut", "LP w/o Labels", sparse),
        ),
        _judge("Labels barely help link prediction", is_small, gap("ICCLP-LP", "LP w/o Labels")),
        _judge("Homophily does not affect it", is_small, change("F1", "LP w/ Labels", "homophily")),
        ("ICCLP is almost always preferable", *wins([*fitted, *others], 0.9, "kinds of graph")),
        _judge("Implied: the loop improves the labels", is_positive, gap(JOINT, "One pass")),
        _judge("Implied: attributes alone would not do", is_positive, gap(JOINT, "Flat + groups")),
        *spoilt,
    )


def alignment_claims(figures: pd.DataFrame, curve: pd.DataFrame) -> pd.DataFrame:
    """Judge by `alignment_figures()` and `regularization_curve()`.

    A claim about graphs that are not all among the results can fail, but cannot hold.
    """
    weights = _gains(figures, "Weighted", "Unweighted", "graph")
    both = _gains(figures, "Weighted + CN", "Unweighted + CN", "graph")
    neighbours = _gains(figures, "Weighted + CN", "Weighted", "graph")
    tuned = _gains(figures, "Weighted, λ by CV", "Weighted", "graph")
    by_lambda = curve.assign(method=curve["regularization"])
    stronger = _gains(by_lambda, 100, 1, "graph")
    loops = figures.loc[~figures["method"].str.contains("no loop"), "converged"]

    def on(claim: str, rule: Rule, gains: Gains, graphs: Sequence[str] = ("dblp",)) -> Verdict:
        run = {graph: gains[graph] for graph in graphs if graph in gains}
        _, verdict, evidence = _judge(claim, rule, run)
        if absent := [graph for graph in graphs if graph not in gains]:
            verdict = FAILS if verdict == FAILS else UNTESTED  # one graph can refute, but not prove
            evidence = f"{evidence}; " * bool(run) + f"not run: {', '.join(absent)}"
        return claim, verdict, evidence

    def stand_in(claim: str, gains: Gains) -> Verdict:
        return claim, UNTESTED, "in its place: " + on(claim, is_positive, gains, FACEBOOK)[2]

    pupils = ten_pupils()
    club, bus = MatrixAlignment().fit(pupils).decision_function(pupils, [(0, 3), (0, 6)])
    return _table(
        ("Weights settle the ten-node tie", _yes(club > bus), f"club {club:.2f}, bus {bus:.2f}"),
        on("Weights have the higher mean on WebKB", lambda g: _yes(g.mean > 0), weights, WEBKB),
        stand_in("Weights win on TakingItGlobal", weights),
        ("There, events outweigh gender", UNTESTED, "our data record no events"),
        on("Weights do not help on DBLP", lambda gain: _not(is_positive(gain)), weights),
        on("A larger λ (100) helps on DBLP", is_positive, stronger),
        on("Cross-validation finds a better λ", is_positive, tuned),
        on("Common neighbours help on DBLP", is_positive, neighbours),
        on("They add little on WebKB", lambda g: _yes(abs(g.mean) < TOLERANCE), neighbours, WEBKB),
        stand_in("They add little on TakingItGlobal", neighbours),
        on("With them, weights win everywhere", is_positive, both, DATASETS),
        ("They weigh more where they help", *_weight_follows_use(figures, neighbours)),
        ("The loop converges", _yes(loops.all()), f"in {loops.sum()} of {len(loops)} fits"),
    )


def _weight_follows_use(figures: pd.DataFrame, gains: Gains) -> tuple[str, str]:
    earned = figures[figures["method"] == "Weighted + CN"].groupby("graph")["neighbour_weight"]
    helps = [graph for graph, gain in gains.items() if gain.mean >= TOLERANCE]
    there, elsewhere = earned.mean()[helps], earned.mean().drop(helps)
    if absent := [graph for graph in DATASETS if graph not in gains]:
        return UNTESTED, f"not run: {', '.join(absent)}"
    if there.empty or elsewhere.empty:
        return UNTESTED, "needs graphs of both kinds"
    spans = [f"{w.mean():.3f} ({w.min():.3f} to {w.max():.3f})" for w in (there, elsewhere)]
    return _yes(there.mean() > elsewhere.mean()), "mean weight {} there, {} elsewhere".format(
        *spans
    )


def _gains(results: pd.DataFrame, method: object, baseline: object, by: str) -> Gains:
    """The method's paired gain in accuracy for each value in a column, where both were run."""
    runs = results.pivot(index=[by, "seed"], columns="method", values="accuracy")
    paired = runs.reindex(columns=[method, baseline]).dropna().groupby(by)
    gains = {key: paired_interval(group[method], group[baseline]) for key, group in paired}
    return {key: gains[key] for key in results[by].unique() if key in gains}


def _judge(claim: str, rule: Rule, gains: Gains) -> Verdict:
    """The claim is about all of these differences, so the worst verdict stands."""
    verdict = min(map(rule, gains.values()), key=[FAILS, UNDECIDED, HOLDS].index, default=UNTESTED)
    evidence = [
        f"{name}: {100 * gain.mean:+z.1f} ± {100 * (gain.high - gain.mean):.1f}"
        for name, gain in gains.items()
    ]
    return claim, verdict, "; ".join(evidence) or "no results"


def _yes(is_true: bool) -> str:
    return HOLDS if is_true else FAILS


def _not(verdict: str) -> str:
    return {HOLDS: FAILS, FAILS: HOLDS}.get(verdict, verdict)


def _table(*verdicts: Verdict) -> pd.DataFrame:
    return pd.DataFrame(verdicts, columns=["claim", "verdict", "evidence"]).set_index("claim")
