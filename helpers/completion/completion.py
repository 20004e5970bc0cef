"""One call for a partly known graph."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.completion import validation
from helpers.completion.result import Completion
from helpers.core.checks import as_pairs, check_count
from helpers.core.estimator import check_graph
from helpers.core.features import with_known
from helpers.core.graph import Graph, likeliest
from helpers.core.pairs import count_pairs
from helpers.labels.diffusion import DiffusionClassifier
from helpers.labels.flat import FlatClassifier
from helpers.labels.iterative import IterativeClassifier
from helpers.labels.vote import NeighbourVote
from helpers.links.heuristic import HEURISTICS, LinkHeuristic
from helpers.links.stacked import StackedLinkPredictor

MIN_KNOWN = 20  # labels or links below which cross-validation says nothing useful
MEASURES = {"labels": "accuracy", "links": "AUC"}
Rows = list[dict[str, Any]]


def complete(
    graph: Graph, *, n_links: int | None = None, candidates: Any = None, seed: int = 0
) -> Completion:
    """Predict the missing labels and the likeliest missing links, and report how far to trust them.

    n_links     how many links to suggest: by default 100, or all the candidates
    candidates  the only pairs to consider: node names, in a list or a table's first two columns;
                or node numbers, in a NumPy array of integers

    >>> from helpers import load_dataset, split_labels
    >>> observed, hidden = split_labels(load_dataset("s50"), known_fraction=0.6)
    >>> result = complete(observed, n_links=3)
    >>> bool(result.graph.known.all()), len(result.links)
    (True, 3)
    """
    check_graph(graph)
    check_count("seed", seed, 0, 2**32 - 1)
    pairs = None if candidates is None else _numbered(graph, candidates)
    if n_links is None:
        n_links = 100 if pairs is None else len(pairs)
    check_count("n_links", n_links)
    shown = graph.with_beliefs(None)  # they may come from the labels that testing will hide
    probabilities, classifier, label_rows = _predict_labels(shown, seed)
    links, predictor, link_rows = _predict_links(shown, n_links, pairs, seed)

    labelled = graph.with_labels(likeliest(probabilities)) if graph.known.any() else graph
    names = np.append(graph.class_names.astype(object), [None])  # the label -1 has no name
    labels = pd.DataFrame(probabilities, columns=[f"p({name})" for name in graph.class_names])
    first = {"node": graph.node_names, "label": names[labelled.labels], "known": graph.known}
    confidence = probabilities.max(axis=1, initial=0)
    labels = pd.DataFrame(first | {"confidence": confidence}).infer_objects().join(labels)
    for end in ("source", "target"):
        links[end] = graph.node_names[links[end]]
    columns = ["task", "method", "chosen", "measure", "score", "low", "high", "note"]
    report = pd.DataFrame(label_rows + link_rows, columns=columns).fillna({"note": ""})
    record = {
        "classifier": classifier,
        "link_predictor": predictor,
        "seed": int(seed),
        "n_links": int(n_links),
        "n_candidates": None if pairs is None else len(pairs),
        "notes": [note for note in report["note"] if note],
    }
    return Completion(graph, labelled, labels, links, report, record)


def _predict_labels(graph: Graph, seed: int) -> tuple[np.ndarray, str | None, Rows]:
    """Class probabilities, the classifier behind them, and the rows of the report."""
    n_known = int(graph.known.sum())
    if n_known == 0:
        note = "No label is known, so none was predicted."
        return with_known(graph, None), None, _untested("labels", None, note)
    methods: dict[str, Any] = {"DiffusionClassifier": DiffusionClassifier(seed=seed)}
    if graph.n_links:
        methods["IterativeClassifier"] = IterativeClassifier(seed=seed)
        methods["NeighbourVote"] = NeighbourVote()
    if graph.attributes.shape[1]:
        methods["FlatClassifier"] = FlatClassifier(seed=seed)
    name, n_classes = "DiffusionClassifier", len(np.unique(graph.labels[graph.known]))
    if n_known < MIN_KNOWN or n_classes < 2:
        note = (
            f"Too few labels are known to test the predicted ones: that takes {MIN_KNOWN}, in two "
            f"classes or more, and this graph has {n_known}, in {n_classes}. Treat them as guesses."
        )
        rows = _untested("labels", name, note)
    else:
        credits = validation.label_credits(graph, methods, seed)
        n_hidden = graph.n_nodes - n_known or n_known
        name, rows = _tested("labels", credits, list(methods), n_hidden, {})
    return methods[name].fit(graph).predict_proba(graph), name, rows


def _predict_links(
    graph: Graph, k: int, pairs: np.ndarray | None, seed: int
) -> tuple[pd.DataFrame, str | None, Rows]:
    """The k best new links, the predictor behind them, and the rows of the report."""
    has_attributes = graph.link_attributes.shape[1] > 0
    methods: dict[str, Any] = {"StackedLinkPredictor": StackedLinkPredictor(seed)}
    methods |= {n: LinkHeuristic(n) for n in HEURISTICS if has_attributes or "attribute" not in n}
    name, n_non_links = "StackedLinkPredictor", count_pairs(graph.n_nodes) - graph.n_links
    if graph.n_links == 0 and not has_attributes:
        k, note = 0, "The graph has neither links nor attributes, so no link was suggested."
        rows = _untested("links", None, note)
    elif min(graph.n_links, n_non_links) < MIN_KNOWN:
        note = (
            f"Too few links are known to test the suggested ones: that takes {MIN_KNOWN} links and "
            f"as many non-links, and this graph has {graph.n_links:,} and {n_non_links:,}. "
            "Treat them as guesses."
        )
        rows = _untested("links", name, note)
    else:
        wins, allowances = validation.link_credits(graph, methods, seed)
        # A heuristic ranks all pairs, which only a shortlist can spare a large graph.
        eligible = list(methods) if graph.n_nodes <= 10_000 or pairs is not None else [name]
        n_hidden = round(validation.MISSING * graph.n_links)
        name, rows = _tested("links", wins, eligible, n_hidden, allowances.to_dict())
    return methods[name].fit(graph).top_links(graph, k, pairs), name, rows


def _tested(
    task: str, credits: pd.DataFrame, eligible: list[str], n_hidden: int, allowances: dict
) -> tuple[str, Rows]:
    """The method to use; a row on what to expect of choosing it, and a row for each method."""
    name, row = validation.choose(credits[eligible]), {"task": task, "measure": MEASURES[task]}
    chosen = validation.forecast(
        validation.after_choosing(credits[eligible]), n_hidden, **allowances.get(name, {})
    )
    chance = 0.5 if task == "links" else credits["commonest class"].mean()
    note = f"Too little is known to be sure that the predicted {task} beat a blind guess."
    rows = [row | chosen | {"method": f"chosen: {name}", "chosen": True}]
    rows[0]["note"] = note if chosen["low"] <= chance else ""
    for method in credits:
        expected = validation.forecast(credits[method], n_hidden, **allowances.get(method, {}))
        rows.append(row | expected | {"method": method, "chosen": False})
    return name, rows


def _untested(task: str, name: str | None, note: str) -> Rows:
    row = {"task": task, "method": f"chosen: {name or 'none'}", "chosen": True, "note": note}
    return [row | {"measure": MEASURES[task]}]


def _numbered(graph: Graph, candidates: Any) -> np.ndarray:
    """The candidates as node numbers. Names match as text, so that 7 finds the node "7"."""
    if isinstance(candidates, np.ndarray) and candidates.dtype.kind in "iu":
        return as_pairs(candidates, graph.n_nodes, "candidates")
    if isinstance(candidates, pd.DataFrame):
        candidates = candidates.iloc[:, :2].itertuples(index=False)
    numbers = {str(name): number for number, name in enumerate(graph.node_names)}
    try:
        pairs = [(numbers[str(u)], numbers[str(v)]) for u, v in candidates]
    except KeyError as error:
        raise ValueError(
            f"candidates name the node {error}, which is not in the graph. Use names from "
            "graph.node_names, or give node numbers as a NumPy array of integers."
        ) from None
    except (TypeError, ValueError):
        raise ValueError("candidates must be pairs of nodes, as a list or a table.") from None
    return as_pairs(pairs, graph.n_nodes, "candidates")
