"""The first explorer of the course."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.core.features import one_hot
from helpers.core.metrics import label_accuracy
from helpers.explorers import Data, Explorer, Nodes, Slider
from helpers.labels.contract import as_classifier
from helpers.labels.vote import NeighbourVote
from helpers.plots import Network, ScoreBars, layout
from linklab.staging import class_names, tally


class ClubExplorer(Explorer):
    """Guess which side each member of a karate club took, from a few members whom you ask."""

    alt = (
        "The friendships in a karate club. Members who were asked have a ring, and wrong guesses "
        "a cross. Bars compare the share of right guesses with guessing at random."
    )
    controls = {"asked": Slider("Members asked, each side", 0, 8, 0, step=1)}
    clicks = {"chosen": Nodes("ask that member")}
    plugins = {"classifier": NeighbourVote()}
    data = Data("karate", classes=8)

    def build(self, figure: Figure) -> None:
        self.layout = lru_cache(maxsize=1)(partial(layout, self.graph))
        left, right = figure.subplots(1, 2, width_ratios=[2, 1])
        sides, title = ["instructor's side", "officer's side"], "The club"
        if self.is_own("graph"):
            sides, title = class_names(self.graph), "Your graph"
        key = {"unknown": "no idea", "ring": "asked", "cross": "guessed wrongly"}
        self.network = Network(left, sides, title, 3, **key)
        names = ["at random", "yours" if self.is_own("classifier") else "from friends"]
        self.bars = ScoreBars(right, names, "share right", names[:1], "Those not asked")

    def draw(self, asked: int, chosen: tuple, classifier: Any, seed: int) -> dict:
        club, truth = self.graph, self.graph.labels
        is_asked = np.isin(np.arange(club.n_nodes), chosen)
        queue = np.random.default_rng(seed).permutation(club.n_nodes)
        for side in range(club.n_classes):
            members = queue[truth[queue] == side]
            leader = members[club.degrees[members].argmax()]  # who is asked first
            is_asked[[leader, *members[members != leader]][:asked]] = True
        observed = club.with_labels(np.where(is_asked, truth, -1))
        guesses, accuracy = observed.labels, np.nan
        if is_asked.any() and not is_asked.all():
            guesses = as_classifier(classifier).fit(observed).predict(observed)
            accuracy = label_accuracy(club, guesses, ~is_asked)

        def explain(member: int) -> str:
            sides = [*self.network.class_names, "no idea"]
            friends = club.adjacency @ np.c_[one_hot(guesses, club.n_classes), guesses < 0]
            return f"Friends, as asked or guessed: {tally(friends[member], sides)}"

        is_wrong = (guesses >= 0) & (guesses != truth)
        marks = {"ring": is_asked, "cross": is_wrong}
        self.network.update(self.layout(seed), guesses, club.links, explain=explain, **marks)
        self.bars.update([1 / club.n_classes, accuracy])
        return {
            "asked": int(is_asked.sum()),
            "guessed rightly": int(np.sum((guesses == truth) & ~is_asked)),
            "guessed wrongly": int(is_wrong.sum()),
        }
