"""What Bilgic, Namata and Getoor (2007) published, and two experiments that they did not run."""

from functools import partial

import numpy as np
import pandas as pd

from helpers.core.metrics import label_accuracy
from helpers.core.pairs import sample_pairs
from helpers.core.splits import without_labels
from helpers.experiments.icclp_paper import LEVELS, LOW_AND_HIGH, METHODS
from helpers.experiments.runs import generate_pair
from helpers.experiments.sweeps import Row, Seeds, run_all, sweep
from helpers.joint.icclp import ICCLP
from helpers.labels.flat import FlatClassifier

# The published columns in hundredths: the scores of METHODS, then the figures after each ±.
_MEDIUM = [81, 89, 91, 44, 46, 46], [2, 5, 6, 1, 2, 2]
_PUBLISHED = {
    ("homophily", "low"): ([79, 83, 85, 44, 46, 46], [3, 4, 5, 1, 2, 2]),
    ("homophily", "high"): ([81, 90, 92, 44, 46, 46], [2, 5, 5, 1, 2, 2]),
    ("class_noise", "low"): ([90, 95, 97, 44, 46, 46], [3, 1, 1, 1, 2, 2]),
    ("class_noise", "high"): ([64, 80, 77, 44, 45, 46], [2, 8, 6, 1, 2, 2]),
    ("link_noise", "low"): ([80, 88, 87, 52, 53, 53], [3, 4, 8, 6, 5, 5]),
    ("link_noise", "high"): ([78, 84, 89, 38, 39, 39], [3, 4, 3, 2, 2, 2]),
    ("density", "low"): ([78, 79, 82, 11, 10, 10], [4, 3, 4, 2, 1, 2]),
    ("density", "high"): ([79, 88, 87, 69, 69, 69], [4, 5, 7, 1, 1, 1]),
}


def published_tables() -> pd.DataFrame:
    """The paper's 72 cells: `published` is its mean of ten runs, and `spread` its ±."""
    rows = [
        (factor, level, method, score / 100, spread / 100)
        for factor in LOW_AND_HIGH
        for level in LEVELS
        for method, score, spread in zip(
            METHODS, *_PUBLISHED.get((factor, level), _MEDIUM), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["factor", "level", "method", "published", "spread"])


def beside_published(tables: pd.DataFrame) -> pd.DataFrame:
    """The paper's cells with our mean, our standard deviation over seeds, and the `error`."""
    keys = ["factor", "level", "method"]
    ours = tables.groupby(keys)["score"].agg(ours="mean", our_spread="std").reset_index()
    cells = published_tables().merge(ours, on=keys)
    return cells.assign(error=cells["ours"] - cells["published"])


def wrong_knowledge(
    seeds: Seeds = range(10), wrong: tuple[float, ...] = (0, 0.25, 0.5), n_jobs: int | None = None
) -> pd.DataFrame:
    """Give the test graph half its labels, or half its links, with a share of them wrong.

    A wrong label names the other class, and a wrong link joins two nodes that are not linked.
    Accuracy is always on the same hidden half of the nodes.
    """
    return run_all([partial(_wrong_knowledge, wrong)], seeds, n_jobs)


def beyond_the_tables(seeds: Seeds = range(10), n_jobs: int | None = None) -> pd.DataFrame:
    """Flat and ICCLP, given no test labels or links, without homophily and on two real graphs."""
    methods = {"Flat": FlatClassifier(), "ICCLP": ICCLP()}
    run = partial(sweep, methods, seeds=seeds, n_jobs=n_jobs, split="across", known_links=0)
    results = pd.concat([run(homophily=0).assign(graph="no homophily"), run(["cora", "s50"])])
    return results[["graph", "method", "seed", "accuracy"]].reset_index(drop=True)


def _wrong_knowledge(shares: tuple[float, ...], seed: int) -> list[Row]:
    train, truth = generate_pair(seed)
    model, blank = ICCLP().fit(train), without_labels(truth).with_links([])
    rng = np.random.default_rng(seed)
    shown, hidden = np.array_split(rng.permutation(truth.n_nodes), 2)
    links = rng.permutation(truth.links)[: truth.n_links // 2]
    false_links = rng.permutation(sample_pairs(truth.n_nodes, len(links), truth.links, rng))
    flat, rows = model.classifier_.predict(blank), []
    for share in shares:
        labels, flipped = blank.labels.copy(), shown[: round(share * len(shown))]
        labels[shown] = truth.labels[shown]
        labels[flipped] = 1 - labels[flipped]
        n_false = round(share * len(links))
        given = {
            "labels": blank.with_labels(labels),
            "links": blank.with_links(np.vstack([false_links[:n_false], links[n_false:]])),
        }
        for known, test in given.items():
            for method, guesses in [("Flat", flat), ("ICCLP", model.predict(test).labels)]:
                key = {"known": known, "wrong": share, "method": method, "seed": seed}
                rows.append(key | {"accuracy": label_accuracy(truth, guesses, hidden)})
    return rows
