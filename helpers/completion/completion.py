"""One call for a partly known graph."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from helpers.completion.labelling import Labelling
from helpers.completion.linking import Linking
from helpers.completion.result import Completion
from helpers.core.checks import check_choice, check_count, check_range
from helpers.core.estimator import check_graph
from helpers.core.graph import Graph
from helpers.core.sharing import sharing

MAX_SHARED = 20_000  # nodes


def complete(
    graph: Graph,
    *,
    n_links: int | None = None,
    candidates: Any = None,
    repeats: bool = False,
    horizon: float = 0.25,
    seed: int = 0,
) -> Completion:
    """Predict the missing labels and the likeliest missing links, and report how far to trust them.

    n_links     how many links to suggest: by default 100, or all the candidates
    candidates  the only pairs to consider: node names, in a list or a table's first two columns;
                or node numbers, in a NumPy array of integers
    horizon     with times, the links are a forecast of the next `horizon` times as many rows
    repeats     with times, whether pairs that are already linked may be forecast to link again

    >>> from helpers import load_dataset, split_labels
    >>> observed, hidden = split_labels(load_dataset("s50"), known_fraction=0.6)
    >>> result = complete(observed, n_links=3)
    >>> bool(result.graph.known.all()), len(result.links)
    (True, 3)
    """
    check_graph(graph)
    check_count("seed", seed, 0, 2**32 - 1)
    check_choice("repeats", repeats, [False, True])
    check_range("horizon", horizon, 0.001, 10)
    if (repeats or horizon != 0.25) and not graph.has_history:
        raise ValueError(
            f"{'repeats' if repeats else 'horizon'} is for a forecast, which needs links from two "
            "times or more. Give read_graph time=, or Graph.from_links times=."
        )
    pairs = None if candidates is None else _numbered(graph, candidates)
    if n_links is None:
        n_links = 100 if pairs is None else len(pairs)
    check_count("n_links", n_links)
    shown = graph.with_beliefs(None)  # they may come from the labels that testing will hide
    # Sharing keeps prepared attributes in memory. Our own settings need no checking at every fit.
    is_small = graph.n_nodes <= MAX_SHARED
    with sharing() if is_small else nullcontext(), config_context(skip_parameter_validation=True):
        labelling = Labelling(shown, int(seed))
        linking = Linking(shown, int(n_links), pairs, bool(repeats), float(horizon), int(seed))
    return Completion(graph, labelling, linking)


def _numbered(graph: Graph, candidates: Any) -> np.ndarray:
    """The candidates as node numbers. Names match as text, so that 7 finds the node "7"."""
    if isinstance(candidates, np.ndarray) and candidates.dtype.kind in "iu":
        return graph.as_pairs(candidates, "candidates")
    if isinstance(candidates, pd.DataFrame):
        candidates = candidates.iloc[:, :2].itertuples(index=False)
    try:
        # Text such as "12" would unpack as a pair.
        rows: list[Any] = [() if isinstance(row, str) else row for row in candidates]
        names = [(str(u), str(v)) for u, v in rows]
    except (TypeError, ValueError):
        raise ValueError("candidates must be pairs of nodes, as a list or a table.") from None
    try:
        return graph.as_pairs(names, "candidates")
    except ValueError as error:
        raise ValueError(f"{error} Numbers must come in a NumPy array.") from None
