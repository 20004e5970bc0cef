"""Figures 1 to 4 of Scripps, Tan, Chen and Esfahanian (2008), on the data that is public."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.core.ranking import DECIMALS
from helpers.core.splits import split_links
from helpers.data.datasets import FACEBOOK, WEBKB, load_dataset
from helpers.data.downloads import DatasetUnavailable
from helpers.experiments.sweeps import Row, Seeds, load_graphs, run_all, sweep
from helpers.links.alignment import MatrixAlignment

DATASETS = (*WEBKB, "dblp", *FACEBOOK)
REGULARIZATIONS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0, np.inf)

# Each method's λ (None: cross-validate), whether it adds common neighbours, and whether it loops.
VARIANTS = {
    "Unweighted": (np.inf, False, True),
    "Weighted": (1.0, False, True),
    "Weighted, no loop": (1.0, False, False),
    "Weighted, λ by CV": (None, False, True),
    "Unweighted + CN": (np.inf, True, True),
    "Weighted + CN": (1.0, True, True),
    "Weighted + CN, no loop": (1.0, True, False),
}


def ten_pupils() -> Graph:
    """Ten pupils, each with a club and a bus. Is pupil 0 likelier to befriend pupil 3, or 6?

    Pupil 3 shares the club. Pupil 6 shares the bus, and a friend too. But links follow clubs.

    >>> graph = ten_pupils()
    >>> to_3, to_6 = MatrixAlignment().fit(graph).decision_function(graph, [(0, 3), (0, 6)])
    >>> bool(to_3 > to_6)
    True
    """
    choir = [(0, 1), (0, 2), (1, 2), (1, 4), (2, 4), (3, 4)]
    chess = [(5, 6), (5, 7), (5, 8), (6, 9), (7, 8), (8, 9)]
    attributes = [[i < 5, i >= 5, i % 2 == 0, i % 2 == 1] for i in range(10)]
    names = ["choir", "chess", "north bus", "south bus"]
    return Graph.from_links([*choir, *chess, (1, 6)], attributes=attributes, attribute_names=names)


def available_graphs() -> dict[str, Graph]:
    """Those of DATASETS that can be had. It says which cannot, and why."""
    graphs, errors = {}, {}
    for name in DATASETS:
        try:
            graphs[name] = load_dataset(name)
        except DatasetUnavailable as error:
            errors[name] = error
    if errors:
        print(f"Left out: {', '.join(errors)}. {next(iter(errors.values()))}")
        print("Your pictures and verdicts go without. The text describes a run with every graph.")
    return graphs


def alignment_figures(
    graphs: Any = DATASETS,
    methods: Sequence[str] = tuple(VARIANTS),
    seeds: Seeds = range(10),
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Hold out 10% of links and as many non-links, and score each of VARIANTS on them.

    Beside `accuracy` and `auc` stand the `regularization` used, the `neighbour_weight` that
    common neighbours earned, and whether the loop `converged`.

    >>> alignment_figures("s50", ["Unweighted", "Weighted"], seeds=3).shape
    (6, 8)
    """
    for method in methods:
        check_choice("Each method", method, VARIANTS)
    cases = [partial(_run, name, graph, methods) for name, graph in load_graphs(graphs).items()]
    return run_all(cases, seeds, n_jobs)


def regularization_curve(
    graphs: Any = "dblp", seeds: Seeds = range(10), n_jobs: int | None = None
) -> pd.DataFrame:
    """Test accuracy at each λ. It shows λ's effect; to choose one, use `choose_regularization`."""
    settings: Row = {"regularization": REGULARIZATIONS, "missing": True}
    scores = sweep({"Weighted": MatrixAlignment()}, graphs, seeds=seeds, n_jobs=n_jobs, **settings)
    scores = scores.rename(columns={"link_accuracy": "accuracy"})
    return scores[["graph", "regularization", "method", "seed", "accuracy"]]


def choose_regularization(
    train: Graph, candidates: Sequence[float] = REGULARIZATIONS, repeats: int = 3
) -> float:
    """The λ that best predicts a tenth of the training links from the rest, over several draws.

    The test pairs play no part. Of equally good candidates, the earliest wins.
    """
    scores = sweep(MatrixAlignment(), train, regularization=candidates, seeds=repeats)
    means = scores.groupby("regularization", sort=False)["link_accuracy"].mean()
    return float(means.round(DECIMALS).idxmax())


def attribute_weights(graph: Graph, regularization: float = 1.0) -> pd.DataFrame:
    """Each attribute's `weight`, highest first, and how many nodes are its `holders`."""
    weights = MatrixAlignment(regularization).fit(graph).weights_.round(DECIMALS)
    table = {"weight": weights, "holders": (graph.attributes != 0).sum(axis=0)}
    return pd.DataFrame(table, graph.attribute_names).sort_values(
        "weight", ascending=False, kind="stable"
    )


def _run(name: str, graph: Graph, methods: Sequence[str], seed: int) -> list[Row]:
    train, pairs, is_link = split_links(graph, 0.1, seed)
    rows = []
    for method in methods:
        regularization, has_neighbours, loops = VARIANTS[method]
        model = MatrixAlignment(
            regularization or choose_regularization(train),
            topology=["common_neighbours"] if has_neighbours else [],
        ).fit(train, missing=pairs if loops else None)
        scores = model.decision_function(train, pairs).round(DECIMALS)
        accuracy = np.mean(model.predict(train, pairs) == is_link)
        rows.append(
            {"graph": name, "method": method, "seed": seed}
            | {"accuracy": accuracy, "auc": roc_auc_score(is_link, scores)}
            | {"regularization": model.regularization}
            | {"neighbour_weight": model.weights_[-1] if has_neighbours else np.nan}
            | {"converged": model.stop_reason_ == "converged"}
        )
    return rows
