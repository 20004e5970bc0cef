"""Explorers for the lesson on ICCLP."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.data.generator import generate_stages
from helpers.explorers.base import Choice, Explorer, Slider
from helpers.plots import Curves, Network
from linklab.lessons.icclp.alternation import SCHOOL, on_school
from linklab.lessons.icclp.figures import draw_frame, in_discs

ROUNDS = 4  # that the scrubber covers
KNOBS = {
    "homophily": Slider("Homophily", 0, 1, SCHOOL["homophily"]),
    "class_noise": Slider("Class noise", 0, 1, SCHOOL["class_noise"]),
    "link_noise": Slider("Link noise", 0, 0.3, SCHOOL["link_noise"], step=0.01),
    "density": Slider("Density", 0.02, 0.24, SCHOOL["density"], step=0.02),
}

_run = lru_cache(maxsize=8)(on_school)


@lru_cache(maxsize=2)
def _positions(seed: int) -> np.ndarray:
    return in_discs(generate_stages(seed=seed, **SCHOOL).groups)


class ICCLPExplorer(Explorer):
    """Step through ICCLP on a graph that starts with no labels and no links."""

    alt = (
        "A network in four clusters with its current guessed labels and predicted links, beside "
        "curves of label accuracy and link F1 by round, each with its two baselines."
    )
    height = 4.3
    controls = {"step": Slider("Step", 0, 2 * ROUNDS, 1, step=1), **KNOBS}
    plugins = {"classifier": None, "link_predictor": None}

    def build(self, figure: Figure) -> None:
        axes = figure.subplot_mosaic("NL\nNF", width_ratios=[4, 3])
        key = {"cross": "wrong label", "ring": "just changed", "dashed": "wrong link"}
        self.network = Network(
            axes["N"], ["non-smoker", "smoker"], "", 3, links="right link", **key
        )
        rounds: dict[str, Any] = {
            "xlim": (0.8, ROUNDS + 0.2),
            "xticks": range(1, ROUNDS + 1),
            "columns": 3,
        }
        self.curves = [
            Curves(axes[key], ["ICCLP", *names], "round", score, names, ylim=limits, **rounds)
            for key, score, limits, names in [
                ("L", "label accuracy", (0.4, 1.02), ["no links", "true links"]),
                ("F", "link F1", (-0.03, 1.03), ["no labels", "true labels"]),
            ]
        ]

    def draw(self, step: int, **settings: Any) -> dict[str, Any]:
        run, rounds = _run(**settings), np.arange(1, ROUNDS + 1)
        frames = run.frames[: step + 1]
        draw_frame(self.network, _positions(settings["seed"]), run.truth, frames)
        if len(frames) <= step:
            self.network.axes.set_title(f"Stopped: {run.model.stop_reason_}")
        # Each curve shows only the rounds that the slider has reached.
        accuracy = np.where(2 * rounds - 1 <= step, run.accuracy[:ROUNDS], np.nan)
        f1 = np.where(2 * rounds <= step, run.f1[:ROUNDS], np.nan)
        self.curves[0].update(rounds, [accuracy, *run.label_baselines.values()])
        self.curves[1].update(rounds, [f1, *run.link_baselines.values()])
        return {
            "accuracy": run.accuracy[(step - 1) // 2] if step else "none yet",
            "link F1": run.f1[step // 2 - 1] if step > 1 else "none yet",
            "predicted links": frames[-1].n_links,
        }


class VariationsExplorer(Explorer):
    """The paper's ICCLP beside the variations that it leaves as future work."""

    alt = (
        "Label accuracy and link F1 by round, for the paper's ICCLP and for the chosen variation, "
        "each with its two baselines."
    )
    controls = {
        "exchange": Choice("Exchange", ["hard", "soft"], "hard"),
        "confidence": Slider("Confidence needed", 0.5, 1, 0.5),
        "partial": Choice("Partial passes", [False, True], False),
        "class_noise": KNOBS["class_noise"],
    }
    plugins = ICCLPExplorer.plugins

    def build(self, figure: Figure) -> None:
        methods = ["the paper's", "your variation"]
        rounds: dict[str, Any] = {"xticks": range(1, 11), "xlim": (0.7, 10.3)}
        self.curves = [
            Curves(axes, methods + names, "round", score, names, ylim=limits, title=title, **rounds)
            for axes, title, score, limits, names in zip(
                figure.subplots(1, 2),
                ["Labels", "Links"],
                ["accuracy", "F1"],
                [(0.4, 1.02), (-0.03, 1.03)],
                [["no links", "true links"], ["no labels", "true labels"]],
                strict=True,
            )
        ]
        for curves in self.curves:  # wide, so that it shows when the variation lies on top
            curves.lines[0].set(linewidth=4.5, markersize=8)

    def draw(self, exchange: str, confidence: float, partial: bool, **settings: Any) -> dict:
        paper, rounds = _run(**settings), np.arange(1, 11)
        yours = paper.varied(exchange=exchange, confidence=confidence, partial=partial)
        labels = [paper.accuracy, yours.accuracy, *paper.label_baselines.values()]
        self.curves[0].update(rounds, labels)
        self.curves[1].update(rounds, [paper.f1, yours.f1, *paper.link_baselines.values()])
        return {
            "the paper's accuracy": paper.accuracy[-1],
            "yours": yours.accuracy[-1],
            "your predicted links": yours.frames[-1].n_links,
        }
