"""Explorers for the lesson on links in time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers import LinkHeuristic
from helpers.core.splits import split_labels
from helpers.explorers import Choice, Explorer, Nodes, Slider
from helpers.plots import Curves, Network, ScoreBars, sunflower
from linklab.lessons.links_in_time import exercises
from linklab.lessons.links_in_time.experiments import TESTS, credit, forecast, three_tests, vote
from linklab.lessons.links_in_time.stories import CUT, FIRST_TEAMS, N_PEOPLE, cut, office, ward
from linklab.pointing import neighbours_of

HALF_LIVES = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64]
POWERS = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5]
N_FORECAST = 100
EVERYBODY = np.zeros(N_PEOPLE, int)


class PeekingExplorer(Explorer):
    """One predictor and one office, tested in three ways."""

    alt = (
        "An office in six teams, with old links faint and the last four weeks' new links bold, "
        "beside the AUC under a random split, a split by time with peeking, and a split by time."
    )
    controls = {"churn": Slider("Share who move each week", 0, 0.08, 0, step=0.01)}
    clicks = {"moved": Nodes("move them to another team as the future starts")}
    plugins = {"predictor": LinkHeuristic("resource_allocation")}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        key = {"links": "past", "strong": "new link", "box": "moved by you"}
        self.network = Network(left, ["person"], "Each disc is a team of week 0", 4, **key)
        self.bars = ScoreBars(right, [*TESTS, "guessing"], "AUC", ["guessing"])

    def draw(self, churn: float, moved: tuple, predictor: Any, seed: int) -> dict:
        log = office(churn, seed, moved)
        past, future = cut(log)
        new = log.without_links(past.links)
        scores = three_tests(predictor, log, past, future, seed)

        def explain(node: int) -> str:
            lines = []
            for other in neighbours_of(new, node)[:3]:
                then, later = (
                    (g.adjacency[[node]] * g.adjacency[[other]]).nnz for g in (past, log)
                )
                lines += [f"New link to {other}: {then} common neighbours so far, {later} later."]
            return "\n".join(lines) or "No new link in the last four weeks."

        marks: dict[str, Any] = {"strong": new.links, "box": moved}
        self.network.update(sunflower(FIRST_TEAMS), EVERYBODY, past.links, explain=explain, **marks)
        self.bars.update([*scores.values(), 0.5])
        return scores | {"new links": new.n_links}


class ForgettingExplorer(Explorer):
    """Forecast who will write to whom, with old messages counting for less."""

    alt = (
        "An office with the pairs forecast to write, bold where they did and dashed where they did "
        "not, beside the share that were right at each half-life, and with no forgetting."
    )
    controls = {
        "half_life": Choice("Half-life in weeks", HALF_LIVES, 64),
        "churn": Slider("Share who move each week", 0, 0.06, 0.02, step=0.01),
    }
    clicks = {"moved": Nodes("move them to another team, four weeks ago")}
    plugins = {"count": exercises.decayed_counts.answer}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        key = {"strong": "wrote", "dashed": "did not", "box": "moved by you"}
        self.network = Network(left, ["person"], f"The {N_FORECAST} pairs forecast", 4, **key)
        names = ["forgetting", "never forgetting"]
        self.curves = Curves(right, names, "half-life in weeks", "share right", names[1:])
        right.set(xscale="log", xlim=(0.2, 80), ylim=(0.35, 0.9))
        right.minorticks_off()
        right.set_xticks([0.25, 1, 4, 16, 64], ["¼", "1", "4", "16", "64"])

    def draw(
        self, half_life: float, churn: float, moved: tuple, count: Callable, seed: int
    ) -> dict:
        past, future = cut(office(churn, seed, moved, CUT - 4))
        right = {
            life: future.has_links(forecast(past, life, N_FORECAST, count)[0]).mean()
            for life in [*HALF_LIVES, 1e9]
        }
        pairs, counts = forecast(past, half_life, N_FORECAST, count)
        wrote, rows = future.has_links(pairs), past.rows
        assert rows is not None

        def explain(node: int) -> str:
            lines = []
            for other in np.argsort(-counts[node], kind="stable")[:2]:
                ages = np.sort(rows.ages[np.isin(rows.pairs, [node, other]).all(axis=1)])
                terms = " + ".join(f"{0.5 ** (age / half_life):.2f}" for age in ages[:4])
                total = f"{' + …' * (len(ages) > 4)} = {counts[node, other]:.2f}"
                lines += [f"With {other}, {len(ages)} messages: {terms}{total}"] * bool(len(ages))
            return "\n".join(lines) or "No message so far."

        marks = {"strong": pairs[wrote], "dashed": pairs[~wrote], "box": moved}
        self.network.update(sunflower(FIRST_TEAMS), EVERYBODY, explain=explain, **marks)
        self.curves.update(HALF_LIVES, [[*right.values()][:-1], right[1e9]], cursor=half_life)
        return {"share right": right[half_life], "never forgetting": right[1e9]}


class StrengthExplorer(Explorer):
    """Known neighbours vote on each role, and a long contact may speak louder."""

    alt = (
        "Nurses and patients in two discs, with long contacts bold, known roles ringed and wrong "
        "guesses crossed, beside the vote's accuracy at each power of the weights."
    )
    controls = {
        "within": Slider("Long contacts within roles", 0, 1, 1, step=0.1),
        "power": Choice("Power of the weights", POWERS, 1),
    }
    clicks = {"asked": Nodes("learn or forget their role")}
    plugins = {"tally": exercises.weighted_votes.answer}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        key = {"strong": "long contact", "ring": "known", "cross": "wrong or tied"}
        self.network = Network(left, ["nurse", "patient"], "", 3, **key)
        names = ["weighted", "unweighted"]
        limits = {"xlim": (-0.05, 1.55), "ylim": (0, 1.02)}
        self.curves = Curves(right, names, "power", "accuracy", names[1:], 2, **limits)

    def draw(self, within: float, power: float, asked: tuple, tally: Callable, seed: int) -> dict:
        truth = ward(within, seed)
        is_known = split_labels(truth, 0.4, seed=seed)[0].known ^ np.isin(range(N_PEOPLE), asked)
        observed, weights = (
            truth.with_labels(np.where(is_known, truth.labels, -1)),
            truth.weighted(),
        )
        votes = {each: vote(observed, each, tally) for each in POWERS}
        credits = {each: credit(votes[each], truth.labels) for each in POWERS}
        accuracy = [
            np.sum(credits[each] * ~is_known) / max(np.sum(~is_known), 1) for each in POWERS
        ]

        def explain(node: int) -> str:
            lines, others = [], neighbours_of(truth, node)
            for role, name in enumerate(truth.class_names):
                voters = others[observed.labels[others] == role]
                terms = " + ".join(f"{weights[node, voter] ** power:.3g}" for voter in voters)
                lines += [f"For {name}: {terms or 'nobody'} = {votes[power][node, role]:.3g}"]
            return "\n".join(lines)

        is_long = weights[*truth.links.T] > 10
        self.network.update(
            sunflower(truth.labels),
            truth.labels,
            truth.links[~is_long],
            strong=truth.links[is_long],
            ring=is_known,
            cross=~is_known & (credits[power] < 1),
            explain=explain,
        )
        self.curves.update(POWERS, [accuracy, accuracy[0]], cursor=power)
        return {"weighted": accuracy[POWERS.index(power)], "unweighted": accuracy[0]}
