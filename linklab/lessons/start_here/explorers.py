"""The first explorer of the course."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import clone

from helpers.core.metrics import label_accuracy
from helpers.data.datasets import load_dataset
from helpers.explorers.base import Explorer, Slider
from helpers.labels.vote import NeighbourVote
from helpers.plots import Network, ScoreBars, layout


class ClubExplorer(Explorer):
    """Guess which side each member of a karate club took, from a few members whom you ask."""

    alt = (
        "The friendships in a karate club. Members who were asked have a ring, and wrong guesses "
        "a cross. Bars compare the share of right guesses with tossing a coin."
    )
    controls = {"asked": Slider("Members asked, each side", 0, 8, 0, step=1)}
    plugins = {"classifier": NeighbourVote()}

    def build(self, figure: Figure) -> None:
        self.club = load_dataset("karate")
        self.layout = lru_cache(maxsize=1)(partial(layout, self.club))
        left, right = figure.subplots(1, 2, width_ratios=[2, 1])
        key = {"unknown": "no idea", "ring": "asked", "cross": "guessed wrongly"}
        self.network = Network(left, ["instructor's side", "officer's side"], "The club", 3, **key)
        names = ["coin toss", "from friends"]
        self.bars = ScoreBars(right, names, "share right", ["coin toss"], "Those not asked")

    def draw(self, asked: int, classifier: Any, seed: int) -> dict:
        truth = self.club.labels
        leaders = [0, 33]  # the instructor and the officer are asked first
        queue = np.r_[leaders, np.random.default_rng(seed).permutation(np.arange(1, 33))]
        guesses = np.full(len(truth), -1)
        for side in (0, 1):
            guesses[queue[truth[queue] == side][:asked]] = side
        observed, accuracy = self.club.with_labels(guesses), np.nan
        if asked:
            guesses = clone(classifier).fit(observed).predict(observed)
            accuracy = label_accuracy(self.club, guesses, ~observed.known)

        wrong = (guesses >= 0) & (guesses != truth)
        self.network.update(
            self.layout(seed), guesses, self.club.links, ring=observed.known, cross=wrong
        )
        self.bars.update([0.5, accuracy])
        return {
            "asked": 2 * asked,
            "guessed rightly": int(np.sum(guesses == truth)) - 2 * asked,
            "guessed wrongly": int(wrong.sum()),
        }
