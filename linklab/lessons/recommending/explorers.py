"""Explorers for the lesson on recommending."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.explorers import Choice, Explorer, Nodes, Pairs, Slider
from helpers.plots import Cells, Curves, Network, sunflower
from linklab.lessons.recommending import exercises
from linklab.lessons.recommending.methods import (
    METHODS,
    Weigh,
    best_unseen,
    feedback,
    popularity,
    weights_of,
)
from linklab.lessons.recommending.stories import SHELVES, TITLES, cinema, genres
from linklab.pointing import as_sum
from linklab.staging import unfinished

GENRES = genres(len(TITLES))
LAMBDAS = [0.1, 1, 3, 10, 30, 100, 300, 1000]
N_WEEKS = 11


class PickExplorer(Explorer):
    """Pick the films that you like, and get three more, each with its reason."""

    alt = (
        "Twenty-four films on four shelves, with your picks boxed and three suggestions ringed, "
        "each joined to the pick that counted most. A list gives the suggestions and reasons."
    )
    controls = {"method": Choice("Method", list(METHODS), "popularity", replaced_by="weigh")}
    clicks = {"liked": Nodes("like the film")}
    plugins = {"weigh": None}  # from viewers by films to films by films

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 1])
        key = {"box": "you like", "ring": "suggested", "strong": "because of"}
        self.network = Network(left, SHELVES, "", 4, **key)
        self.network.who = TITLES
        self.positions = np.column_stack([GENRES, -(np.arange(len(TITLES)) % 6)])
        for title, (x, y) in zip(TITLES, self.positions, strict=True):
            right.annotate(
                title,
                (x / 3, 1 + y / 5),
                (13, 0),
                left.transData,
                "offset points",
                va="center",
                size=8.5,
                annotation_clip=False,
                in_layout=False,
            )
        left.set_xlim(-0.06, 1.3)
        right.set_axis_off()
        self.list: Any = right.text(0, 0.95, "", va="top", linespacing=1.5, in_layout=False)

    def draw(self, method: str, liked: tuple, weigh: Weigh | None, seed: int) -> dict:
        seen = cinema(0.15, seed)[0]
        B, mine = weights_of(weigh or METHODS[method], seen), np.isin(range(len(TITLES)), liked)
        is_personal = bool(liked) and bool(weigh or method != "popularity")
        scores = mine @ B if is_personal else seen.mean(axis=0)
        best = best_unseen(scores, mine, min(3, len(TITLES) - len(liked)))
        because = [(liked[B[liked, film].argmax()], film) for film in best if is_personal]
        reasons = [f"as you like {TITLES[pick]}" for pick, _ in because] or ["as many saw it"] * 3

        def explain(film: int) -> str:
            audience = f"Seen by {seen[:, film].sum():.0f} of {len(seen)} viewers"
            terms = {TITLES[pick]: B[pick, film] for pick in liked if pick != film}
            return f"{audience}\n{as_sum(terms)}" if is_personal and terms else audience

        self.network.update(
            self.positions, GENRES, strong=because, ring=best, box=liked, explain=explain
        )
        self.list.axes.set_title("For you" if weigh else f"By {method}")
        lines = (f"{i + 1}. {TITLES[film]}\n    {reasons[i]}" for i, film in enumerate(best))
        self.list.set_text("\n\n".join(lines))
        if not liked:
            self.note = "With no picks there is only popularity to go on. Click a film."
        return {"suggested": ", ".join(TITLES[film] for film in best) or "nothing is left"}


class ShelfExplorer(Explorer):
    """EASE's weights, and how well they foresee each viewer's next film."""

    alt = (
        "A matrix of how much each film speaks for each other, in blocks by genre, beside the "
        "recall of EASE at each penalty, and that of three-step paths and of popularity."
    )
    height = 3.9
    controls = {
        "fame": Slider("How much fame matters", 0, 1, 0.2, step=0.1),
        "lam": Choice("Penalty λ", LAMBDAS, 100),
    }
    clicks = {"muted": Pairs("set the two films' weights to 0")}
    plugins = {"solver": exercises.ease_weights.answer}

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        self.cells = Cells(left.imshow([[0]], "RdBu", vmin=-1, vmax=1), "film", "film")
        self.cells.who = TITLES
        middles = np.arange(4) * 6 + 2.5
        left.set_xticks(middles, list(SHELVES))
        left.set_yticks(middles, list(SHELVES))
        left.set(
            xlabel="speaks for this film", ylabel="a film seen", title="B: blue for, red against"
        )
        names = ["EASE", "three-step paths", "popularity"]
        self.curves = Curves(right, names, "penalty λ", "recall@3", names[1:], 2, ylim=(0, 1))
        right.set(xscale="log", xlim=(0.07, 1400))
        right.set_xticks([0.1, 1, 10, 100, 1000], ["0.1", "1", "10", "100", "1000"])
        right.minorticks_off()

    def draw(self, fame: float, lam: float, muted: tuple, solver: Callable, seed: int) -> dict:
        seen, following, _ = cinema(fame, seed)
        is_heard = np.ones((len(TITLES), len(TITLES)))
        for pair in muted:
            is_heard[pair, pair[::-1]] = 0
        matrices = [is_heard * np.asarray(solver(seen, each)) for each in LAMBDAS]
        rivals = [weights_of(METHODS["three-step paths"], seen), popularity(seen)]
        *ease, paths, popular = (
            exercises.mean_recall.answer((seen @ B).round(9), seen, following, 3)
            for B in [*matrices, *rivals]
        )
        B, both = matrices[LAMBDAS.index(lam)], seen.T @ seen

        def explain(first: int, second: int) -> str:
            counts = f"{both[first, second]:.0f} of the first's {both[first, first]:.0f} viewers"
            return f"{counts} saw the second.\nWeight {B[first, second]:z.3f}"

        self.cells.update(B / np.abs(B).max(initial=1e-9), explain)
        self.curves.update(LAMBDAS, [ease, paths, popular], cursor=lam)
        return {"EASE": ease[LAMBDAS.index(lam)], "paths": paths, "popularity": popular}


class FeedbackExplorer(Explorer):
    """Viewers watch what they are offered, and the recommender learns from that."""

    alt = (
        "A hundred and twenty films in four genres, with this week's offers ringed, beside the "
        "hit rate in the log, the hit rate on free choices, and the share of the ten biggest films."
    )
    controls = {
        "week": Slider("Week", 0, N_WEEKS - 1, 0, step=1),
        "trust": Slider("Share who take the offer", 0, 1, 0.6, step=0.2),
        "method": Choice("Method", list(METHODS), "three-step paths", replaced_by="weigh"),
    }
    clicks = {"promoted": Nodes("give it a free screening")}
    plugins = {"weigh": None}
    play = "week"

    def build(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        self.network = Network(left, SHELVES, "", 3, ring="offered to five or more", box="promoted")
        names = ["hits in the log", "hits on free choices", "top 20 films' audience"]
        limits = {"xlim": (-0.3, N_WEEKS - 0.7), "ylim": (0, 1)}
        self.curves = Curves(right, names, "week", "share", (), 2, **limits)
        self.run = lru_cache(maxsize=2)(feedback)

    def draw(
        self, week: int, trust: float, method: str, promoted: tuple, weigh: Weigh | None, seed: int
    ) -> dict:
        weeks = self.run(weigh or METHODS[method], trust, promoted, seed, N_WEEKS)[: week + 1]
        first, now = weeks[0].seen.sum(axis=0), weeks[-1].seen.sum(axis=0)
        offers = np.bincount(weeks[-1].offered, minlength=len(now))
        shares = {
            "hits in the log": [np.mean(w.offered == w.watched) for w in weeks],
            "hits on free choices": [np.mean(w.offered == w.wanted) for w in weeks],
            "top 20": [np.sort(w.seen.sum(axis=0))[-20:].sum() / w.seen.sum() for w in weeks],
        }

        def explain(film: int) -> str:
            led = sum(np.sum((w.watched == film) & (w.wanted != film)) for w in weeks[:-1])
            parts = f"{first[film]:.0f} at first + {now[film] - first[film] - led:.0f} by choice"
            return f"{parts} + {led} by our offer = {now[film]:.0f} viewers"

        labels = genres(len(now))
        self.network.update(
            sunflower(labels), labels, ring=offers >= 5, box=promoted, explain=explain
        )
        self.curves.update(range(N_WEEKS), [unfinished(s, N_WEEKS) for s in shares.values()])
        own = {"viewers of the promoted": int(now[list(promoted)].sum())} if promoted else {}
        return {name: values[-1] for name, values in shares.items()} | own
