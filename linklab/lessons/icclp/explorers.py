"""Explorers for the lesson on ICCLP."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.data.generator import generate_stages
from helpers.explorers import Choice, Explorer, Nodes, Slider
from helpers.plots import Curves, Network, sunflower
from linklab.lessons.icclp.alternation import SCHOOL, Alternation, on_school
from linklab.lessons.icclp.figures import draw_frame
from linklab.pointing import explain_label, neighbours_of

ROUNDS = 4  # that the scrubber covers
KNOBS = {
    "homophily": Slider("Homophily", 0, 1, SCHOOL["homophily"]),
    "class_noise": Slider("Class noise", 0, 1, SCHOOL["class_noise"]),
    "link_noise": Slider("Link noise", 0, 0.3, SCHOOL["link_noise"], step=0.01),
    "density": Slider("Density", 0.02, 0.24, SCHOOL["density"], step=0.02),
}
CLASSES = ["non-smoker", "smoker"]


@lru_cache(maxsize=2)
def _positions(seed: int) -> np.ndarray:
    discs = sunflower(generate_stages(seed=seed, **SCHOOL).groups)
    return discs @ [[1, 1], [-1, 1]]  # turned, so that they fill the corners


def _explain(run: Alternation, step: int, node: int) -> str:
    """The sum behind a node's label at this step, and how good its predicted links are."""
    if not step:
        return "Nothing has been predicted yet."
    classifier, given = run.model.classifier_, run.frames[(step - 1) // 2 * 2]
    label = explain_label(classifier, list(classifier.steps(given)), node, CLASSES)
    if step % 2:
        return label
    linked = neighbours_of(run.frames[step], node)
    n_real = np.isin(linked, neighbours_of(run.truth, node)).sum()
    return f"A step ago: {label} Of its new links, {n_real} are real."


class ICCLPExplorer(Explorer):
    """Step through ICCLP on a graph that starts with no labels and no links."""

    alt = (
        "A network in four clusters with its current guessed labels and predicted links, beside "
        "curves of label accuracy and link F1 by round, each with its two baselines."
    )
    height = 3.8
    controls = {"step": Slider("Step", 0, 2 * ROUNDS, 1, step=1), **KNOBS}
    clicks = {"asked": Nodes("learn its true label")}
    plugins = {"classifier": None, "link_predictor": None}
    play = "step"

    def build(self, figure: Figure) -> None:
        axes = figure.subplot_mosaic("NLF", width_ratios=[3, 1, 1])
        key = {"cross": "wrong label", "ring": "just changed", "box": "asked"}
        links = {"links": "right link", "dashed": "wrong link"}
        self.network = Network(axes["N"], CLASSES, "", 4, **key, **links)
        self.fit, self.run = lru_cache(maxsize=4)(self._fit), lru_cache(maxsize=1)(self._run)
        rounds: dict[str, Any] = {
            "xlim": (0.8, ROUNDS + 0.2),
            "xticks": range(1, ROUNDS + 1),
            "columns": 1,
        }
        self.curves = [
            Curves(axes[key], ["ICCLP", *names], "round", score, names, ylim=limits, **rounds)
            for key, score, limits, names in [
                ("L", "label accuracy", (0.4, 1.02), ["no links", "true links"]),
                ("F", "link F1", (-0.03, 1.03), ["no labels", "true labels"]),
            ]
        ]

    def _fit(self, **knobs: Any) -> Alternation:
        return on_school(**self.methods, **knobs)

    def _run(self, asked: tuple, **knobs: Any) -> Alternation:
        return replace(self.fit(**knobs), asked=asked)

    def draw(self, step: int, classifier: Any, link_predictor: Any, **settings: Any) -> dict:
        self.methods = {"classifier": classifier, "link_predictor": link_predictor}
        run, rounds = self.run(**settings), np.arange(1, ROUNDS + 1)
        frames = run.frames[: step + 1]
        explain = partial(_explain, run, len(frames) - 1)
        draw_frame(self.network, _positions(settings["seed"]), run.truth, frames, explain)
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
    plugins, main = ICCLPExplorer.plugins, "confidence"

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
        self.fit = lru_cache(maxsize=4)(lambda **knobs: on_school(**self.methods, **knobs))

    def draw(self, exchange: str, confidence: float, partial: bool, **settings: Any) -> dict:
        self.methods = {name: settings.pop(name) for name in self.plugins}
        paper, rounds = self.fit(**settings), np.arange(1, 11)
        yours = paper.varied(exchange=exchange, confidence=confidence, partial=partial)
        labels = [paper.accuracy, yours.accuracy, *paper.label_baselines.values()]
        self.curves[0].update(rounds, labels)
        self.curves[1].update(rounds, [paper.f1, yours.f1, *paper.link_baselines.values()])
        return {
            "the paper's accuracy": paper.accuracy[-1],
            "yours": yours.accuracy[-1],
            "your predicted links": yours.frames[-1].n_links,
        }
