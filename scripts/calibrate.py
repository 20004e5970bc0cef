"""Fit the generator's settings to the ICCLP paper's tables: python scripts/calibrate.py

The medium values become the defaults of `generate_stages`, and the others `LOW_AND_HIGH`.
Judge the result on other seeds: python scripts/reproduce.py icclp --seeds 100
"""

from functools import cache

import numpy as np

from helpers.experiments.icclp_paper import METHODS, PaperRun
from helpers.experiments.runs import generate_pair
from linklab.lessons.reproducing_the_papers.icclp_studies import published_tables

SEEDS = range(1000, 1080)  # no lesson, test or reported figure uses these
LABEL_ROWS, LINK_ROWS = METHODS[:3], METHODS[3:]
PUBLISHED = published_tables().set_index(["factor", "level", "method"])["published"].to_dict()

# Where the search starts. The generator's other settings keep their defaults.
START = {"class_noise": 0.43, "density": 0.117, "homophily": 0.95, "link_noise": 0.046}
# Each knob is fitted to the rows that it moves: factor, level, start, first step, rows.
SEARCHES = [
    ("class_noise", "medium", 0.43, 0.02, LABEL_ROWS[:1]),
    ("density", "medium", 0.117, 0.002, LINK_ROWS),
    ("homophily", "medium", 0.95, 0.02, LABEL_ROWS),
    ("homophily", "low", 0.7, 0.04, LABEL_ROWS),
    ("homophily", "high", 0.98, 0.02, LABEL_ROWS),
    ("class_noise", "low", 0.22, 0.04, LABEL_ROWS),
    ("class_noise", "high", 0.72, 0.04, LABEL_ROWS),
    ("link_noise", "low", 0.036, 0.002, METHODS),
    ("link_noise", "high", 0.056, 0.002, METHODS),
    ("density", "low", 0.088, 0.004, METHODS),
    ("density", "high", 0.136, 0.004, METHODS),  # F1 rises, then falls: start on the rise
]


def search(
    medium: dict[str, float], factor: str, level: str, value: float, step: float, rows: list[str]
) -> tuple[float, float]:
    """Walk downhill in whole steps, then in half steps; return the best value and its error."""

    @cache
    def error(value: float) -> float:
        runs = (PaperRun(*generate_pair(seed, **medium | {factor: value})) for seed in SEEDS)
        ours = np.mean([[run.score(row) for row in rows] for run in runs], axis=0)
        return float(np.abs(ours - [PUBLISHED[factor, level, row] for row in rows]).mean())

    for move in [step, -step, step / 2, -step / 2]:
        while 0 <= (moved := round(value + move, 3)) <= 1 and error(moved) < error(value):
            value = moved
    return value, error(value)


if __name__ == "__main__":
    medium = dict(START)
    for factor, level, start, step, rows in SEARCHES:
        value, error = search(medium, factor, level, start, step, rows)
        print(f"{factor:12} {level:7} {value:<6} error {error:.3f}", flush=True)
        if level == "medium":
            medium[factor] = value
