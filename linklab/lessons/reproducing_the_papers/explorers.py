"""Explorers for the lesson on reproducing the papers."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from helpers.core.progress import progress
from helpers.experiments.icclp_paper import PaperRun
from helpers.experiments.runs import generate_pair
from helpers.explorers import Choice, Explorer, Slider
from helpers.plots import COLOURS, GREY, INK, legend_below, make_room
from linklab.lessons.reproducing_the_papers import exercises
from linklab.lessons.reproducing_the_papers.icclp_studies import published_tables
from linklab.pointing import Dots

Compare = Callable[[np.ndarray, np.ndarray], float]
RIVALS = {"flat": "CC w/o Links", "all the links": "CC w/ Links", "one pass": "One pass"}


class CalibrationExplorer(Explorer):
    """Turn the generator's knobs until one run matches the paper's medium column."""

    alt = "Four scores of one run, each beside the published value and its spread."
    height = 2.9
    controls = {
        "homophily": Slider("Homophily", 0, 1, 0.5, step=0.02),
        "class_noise": Slider("Class noise", 0, 1, 0.7, step=0.02),
        "link_noise": Slider("Link noise", 0, 0.1, 0.02, step=0.002),
        "density": Slider("Density", 0.02, 0.2, 0.15, step=0.002),
    }
    plugins = {"error": exercises.table_error.answer}
    main = "class_noise"
    rows = ["CC w/o Links", "ICCLP-CC", "CC w/ Links", "ICCLP-LP"]

    def build(self, figure: Figure) -> None:
        medium = published_tables().query("level == 'medium'").groupby("method").first()
        self.published, spread = medium.loc[self.rows, ["published", "spread"]].to_numpy().T
        axes, y = figure.subplots(), np.arange(4)
        axes.barh(y, 2 * spread, 0.6, self.published - spread, color="#D5DAE0", label="paper's ±")
        axes.plot(self.published, y, "|", color=INK, ms=14, mew=2, label="paper's mean")
        (self.gaps,) = axes.plot([], [], color=COLOURS[0], lw=1)
        (self.ours,) = axes.plot([], [], "o", color=COLOURS[0], ms=8, label="this run")
        axes.set_yticks(y, self.rows)
        axes.set(xlim=(-0.02, 1.02), ylim=(3.5, -0.5), xlabel="accuracy (CC) or F1 (LP)")
        legend_below(axes)

    def draw(self, error: Compare, seed: int, **knobs: float) -> dict:
        run = PaperRun(*generate_pair(seed, **knobs))
        ours = np.array([run.score(row) for row in self.rows])
        self.ours.set_data(ours, range(4))
        self.gaps.set_data(_segments(ours, self.published), np.repeat(range(4), 3))
        return {"error": error(ours, self.published)} | dict(zip(self.rows, ours, strict=True))


class RerunExplorer(Explorer):
    """Forty laboratories each compare ICCLP with a rival, on a few runs of their own."""

    alt = (
        "A scatter of ICCLP's accuracy against its rival's in many runs, and forty laboratories' "
        "intervals for the difference, marked by whether they exclude zero."
    )
    controls = {
        "rival": Choice("ICCLP's rival", list(RIVALS), "flat"),
        "runs": Choice("Runs in each laboratory", [3, 5, 10, 20, 50, 100, 200, 500], 10),
        "graphs": Choice("The rival's graphs", ["the same", "its own"], "the same"),
    }
    plugins = {"margin": exercises.paired_margin.answer}
    n_labs = 40

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 2])
        left.axline((0, 0), slope=1, color=INK, ls="--", lw=1, label="a tie", gid="scenery")
        (self.pool,) = left.plot([], [], "o", color=GREY, ms=4, mec=INK, mew=0.4, label="a run")
        left.set(xlim=(0.4, 1), ylim=(0.4, 1), xlabel="rival's accuracy", ylabel="ICCLP's accuracy")
        left.set_title("The pool of runs")
        legend_below(left)
        right.axhline(0, color=INK, ls="--", lw=1)
        self.truth = right.axhline(0, color=COLOURS[2], lw=1, label="whole pool")
        looks = [("significant", "o", COLOURS[0]), ("not significant", "x", COLOURS[5])]
        self.labs = [
            right.plot([], [], marker=marker, color=colour, ms=4, lw=1, label=name)[0]
            for name, marker, colour in looks
        ]
        right.set(xlim=(0, self.n_labs + 1), ylim=(-15, 15), title="Each laboratory's interval")
        right.set(xlabel="laboratory", ylabel="ICCLP minus rival, in points")
        legend_below(right)
        self.marks = Dots(right)

    def draw(self, rival: str, runs: int, graphs: str, margin: Compare, seed: int) -> dict:
        ours, theirs = _pool()["ICCLP-CC"], _pool()[RIVALS[rival]]
        first, other = np.random.default_rng(seed).integers(len(ours), size=(2, self.n_labs, runs))
        a, b = ours[first], theirs[first if graphs == "the same" else other]
        means = 100 * (a - b).mean(axis=1)
        margins = 100 * np.array([margin(*lab) for lab in zip(a, b, strict=True)])
        is_significant = np.abs(means) > margins
        for line, chosen in zip(self.labs, [is_significant, ~is_significant], strict=True):
            low, high = (means - margins)[chosen], (means + margins)[chosen]
            line.set_data(
                np.repeat(np.flatnonzero(chosen) + 1, 4), _segments(low, means[chosen], high)
            )
            line.set_markevery((1, 4))
        make_room(self.marks.axes, y=[means - margins, means + margins])

        def explain(lab: int) -> str:
            return (
                f"Laboratory {lab + 1}: ICCLP wins {np.sum(a[lab] > b[lab])} of {runs} runs\n"
                f"{100 * a[lab].mean():.1f} − {100 * b[lab].mean():.1f} = {means[lab]:z.1f} "
                f"points, with a margin of {margins[lab]:.1f}"
            )

        self.marks.update(np.arange(self.n_labs) + 1, means, explain)
        self.pool.set_data(theirs, ours)
        make_room(self.pool.axes, x=theirs, y=ours)
        self.truth.set_ydata([100 * (ours - theirs).mean()] * 2)
        return {
            "difference in the pool, in points": 100 * (ours - theirs).mean(),
            "share that find it significant": is_significant.mean(),
        }


@cache
def _pool() -> dict[str, np.ndarray]:
    """Sixty runs at the medium setting. Laboratories draw theirs from these, with replacement."""
    methods = ["ICCLP-CC", *RIVALS.values()]
    runs = (PaperRun(*generate_pair(seed)) for seed in progress(range(60), "Runs"))
    scores = np.array([[run.score(method) for method in methods] for run in runs])
    return dict(zip(methods, scores.T, strict=True))


def _segments(*points: np.ndarray) -> np.ndarray:
    """One coordinate of many short lines, with a break after each."""
    return np.column_stack([*points, np.full(len(points[0]), np.nan)]).ravel()
