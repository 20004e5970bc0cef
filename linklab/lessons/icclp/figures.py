"""Pictures for the lesson on ICCLP."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.core.graph import Graph
from helpers.core.metrics import Interval
from helpers.plots.charts import Curves
from helpers.plots.network import Network
from helpers.plots.style import COLOURS, INK, new_figure


def draw_frame(
    network: Network,
    positions: Any,
    truth: Graph,
    frames: Sequence[Graph],
    explain: Callable[[int], str],
) -> None:
    """Draw the last of ICCLP's frames so far, of which the first is the graph as it was given."""
    step, guesses, links = len(frames) - 1, frames[-1].guesses, frames[-1].links
    before, is_true = frames[max(step - 1, 0)].guesses, truth.has_links(links)
    is_wrong, is_changed = (guesses >= 0) & (guesses != truth.labels), guesses != before
    network.update(
        positions,
        guesses,
        links[is_true],
        dashed=links[~is_true],
        cross=is_wrong,
        ring=is_changed & (before >= 0),
        box=frames[0].known,
        explain=explain,
    )
    title = f"Round {(step + 1) // 2}: predict {'labels' if step % 2 else 'links'}"
    network.axes.set_title(title if step else "Given: attributes only")


def pupils(stages: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """The six pupils at each stage, from its labels and its matrix of links."""
    figure = new_figure(2.5)
    positions = [(0, 0.5), (0.2, 1), (0.3, 0), (0.55, 0.55), (0.92, 0.85), (1, 0.1)]
    panels = figure.subplots(1, len(stages), squeeze=False)[0]
    for axes, (title, (labels, links)) in zip(panels, stages.items(), strict=True):
        network = Network(axes, ["non-smoker", "smoker"], title, columns=0)
        network.update(positions, labels, strong=np.argwhere(np.triu(links)), names="ABCDEF")
        axes.set(xlim=(-0.15, 1.15), ylim=(-0.15, 1.15))
    figure.legend(handles=network.classes, loc="outside lower center", ncols=2, markerscale=0.5)
    return figure


def by_round(runs: Sequence[Any], n_rounds: int = 6) -> Figure:
    """The mean accuracy and F1 of some Alternations, by round, over each run's own faint curve."""
    figure, rounds = new_figure(3.3), np.arange(1, n_rounds + 1)
    panels = [("Labels", "accuracy", "label_baselines"), ("Links", "f1", "link_baselines")]
    for axes, (title, score, kind) in zip(figure.subplots(1, 2), panels, strict=True):
        scores = np.array([getattr(run, score)[:n_rounds] for run in runs])
        levels = pd.DataFrame([getattr(run, kind) for run in runs]).mean()
        axes.plot(rounds, scores.T, color=COLOURS[0], alpha=0.13, linewidth=0.8)
        names, ylabel = list(levels.index), score.replace("f1", "F1")
        curves = Curves(axes, ["ICCLP", *names], "round", ylabel, names, 3, title=title)
        curves.update(rounds, [scores.mean(axis=0), *levels])
        axes.set_ylim(min(0.65, scores.min() - 0.01), 1.01)
    return figure


def gain_maps(
    gain: Callable[..., Interval], homophily: Sequence[float], **knobs: Sequence[float]
) -> Figure:
    """For each knob, a map of `gain` in points. A gain that may be zero is in brackets."""
    figure = new_figure(2.9)
    for axes, (knob, levels) in zip(figure.subplots(1, len(knobs)), knobs.items(), strict=True):
        cells = [[gain(homophily=h, **{knob: level}) for h in homophily] for level in levels]
        points, low, high = 100 * np.array(cells).transpose(2, 0, 1)
        image = axes.imshow(points, "PuOr", vmin=-25, vmax=25, origin="lower", aspect="auto")
        for (row, column), value in np.ndenumerate(points):
            is_clear = low[row, column] > 0 or high[row, column] < 0
            text = axes.text(column, row, f"{value:+z.0f}" if is_clear else f"({value:+z.0f})")
            text.set(color="white" if abs(value) > 13 else INK, ha="center", va="center")
            text.set_fontweight("bold" if is_clear else "normal")
        axes.set_xticks(range(len(homophily)), map(str, homophily))
        axes.set_yticks(range(len(levels)), map(str, levels))
        axes.set(xlabel="homophily", ylabel=knob.replace("_", " "))
    figure.colorbar(image, ax=figure.axes, label="gain over flat (points)", pad=0.02)
    return figure
