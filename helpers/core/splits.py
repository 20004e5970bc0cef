"""Splits of labels, nodes and links. What is held out is absent from the graph a model gets."""

from typing import Any

import numpy as np

from helpers.core.candidates import draw_non_links
from helpers.core.checks import check_count, check_range
from helpers.core.graph import Graph


def without_labels(graph: Graph, nodes: np.ndarray | slice = slice(None)) -> Graph:
    """The graph with these nodes' labels hidden: by default, all."""
    labels = graph.labels.copy()
    labels[nodes] = -1
    return graph.with_labels(labels)


def with_some_links(graph: Graph, share: float, rng: np.random.Generator) -> Graph:
    """The graph with a random share of its links."""
    is_shown = rng.permutation(graph.n_links) < round(share * graph.n_links)
    return graph.with_links(graph.links[is_shown])


def split_labels(
    graph: Graph,
    known_fraction: float | None = None,
    *,
    per_class: int | None = None,
    seed: int = 0,
) -> tuple[Graph, np.ndarray]:
    """Keep a share of the labels, or so many a class; return that graph and the hidden nodes.

    A class with fewer than `per_class` members keeps them all.

    >>> graph = Graph.from_links([(0, 1)], labels=[0, 0, 0, 1, 1, 1])
    >>> observed, hidden = split_labels(graph, per_class=1)
    >>> int(observed.known.sum()), len(hidden)
    (2, 4)
    """
    if (known_fraction is None) == (per_class is None):
        raise ValueError("Give split_labels either known_fraction or per_class.")
    if not graph.known.any():
        raise ValueError("The graph has no labels to split. Give it some with with_labels.")
    nodes = np.random.default_rng(seed).permutation(np.flatnonzero(graph.known))
    if known_fraction is not None:
        check_range("known_fraction", known_fraction, 0, 1)
        kept = nodes[: round(known_fraction * len(nodes))]
    else:
        check_count("per_class", per_class)
        classes = graph.labels[nodes]
        kept = np.concatenate([nodes[classes == c][:per_class] for c in range(graph.n_classes)])
    labels = np.full(graph.n_nodes, -1)
    labels[kept] = graph.labels[kept]
    return graph.with_labels(labels).with_beliefs(None), np.flatnonzero(labels != graph.labels)


def split_nodes(
    graph: Graph,
    test_fraction: float = 0.5,
    *,
    known_labels: float = 0.0,
    known_links: float = 0.0,
    seed: int = 0,
) -> tuple[Graph, Graph, Graph]:
    """Cut a graph in two; return the training graph, the test graph and the truth about it.

    The test graph keeps the given shares of its labels and links. Links across the cut are lost.
    """
    check_range("known_labels", known_labels, 0, 1)
    check_range("known_links", known_links, 0, 1)
    rng = np.random.default_rng(seed)
    is_test = _choose(graph.n_nodes, test_fraction, "nodes", rng)
    graph = graph.with_beliefs(None)
    truth = graph.subgraph(is_test)
    shown_labels = rng.permutation(truth.n_nodes) < round(known_labels * truth.n_nodes)
    test = with_some_links(without_labels(truth, ~shown_labels), known_links, rng)
    return graph.subgraph(~is_test), test, truth


def split_links(
    graph: Graph,
    test_fraction: float = 0.1,
    seed: int = 0,
    *,
    non_links: str = "random",
    held_out: Any = None,
    exclude: Any = None,
    ratio: float = 1,
) -> tuple[Graph, np.ndarray, np.ndarray]:
    """Hold out links; return the graph without them, shuffled test pairs, and which are links.

    non_links  "random" or "hard" (a short walk apart), `ratio` for each link, or "all" of them
    held_out   your own links to hold out. Every row of them goes: to forecast, use `split_time`
    exclude    pairs never to draw, such as the test pairs of a split round this one

    >>> ring = Graph.from_links([(i, (i + 1) % 20) for i in range(20)])
    >>> train, pairs, is_link = split_links(ring)
    >>> train.n_links, len(pairs), int(is_link.sum())
    (18, 4, 2)
    """
    rng, links = np.random.default_rng(seed), graph.known_pairs
    excluded = graph.as_pairs([] if exclude is None else exclude, "exclude")
    if held_out is None:
        free = links[~np.isin(graph.keys(links), graph.keys(excluded))]
        hidden = free[_choose(len(free), test_fraction, "links", rng)]
    else:
        hidden = _find_links(graph, held_out)
    train = graph.without_links(hidden).with_beliefs(None)
    taken = np.concatenate([links, excluded])
    return train, *_with_non_links(train, hidden, taken, non_links, ratio, rng)


def split_time(graph: Graph, test_fraction: float = 0.2) -> tuple[Graph, Graph]:
    """The past and the future, on the same nodes. The future has about this share of the rows.

    Rows of one instant stay together, and a link that recurs is in both graphs.

    >>> log = Graph.from_links([(0, 1), (1, 2), (0, 2), (0, 1)], times=[1, 2, 2, 3])
    >>> past, future = split_time(log, 0.3)
    >>> past.n_links, future.links.tolist()
    (3, [[0, 1]])
    """
    _check_fraction(test_fraction, "rows")
    rows = graph.timed_rows
    instants, counts = np.unique(np.asarray(rows.times), return_counts=True)
    if len(instants) < 2:
        raise ValueError(f"split_time needs 2 different times; this graph has {len(instants)}.")
    n_later = len(rows) - np.cumsum(counts[:-1])
    is_past = rows.times <= instants[np.abs(n_later - test_fraction * len(rows)).argmin()]
    graph = graph.with_beliefs(None)
    return graph.with_rows(rows.take(is_past)), graph.with_rows(rows.take(~is_past))


def future_pairs(
    past: Graph,
    future: Graph,
    seed: int = 0,
    *,
    repeats: bool = False,
    non_links: str = "random",
    ratio: float = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled test pairs for a forecast, and which of them the future links.

    Pairs that the past has linked are left out or, with `repeats`, may fall on either side.
    """
    links = taken = future.known_pairs
    if not repeats:
        links, taken = links[~past.is_known(links)], np.concatenate([links, past.known_pairs])
    if not len(links):
        raise ValueError("The future has no new link. Hold out more of it, or use repeats=True.")
    return _with_non_links(past, links, taken, non_links, ratio, np.random.default_rng(seed))


def deal_folds(
    items: np.ndarray,
    n_folds: int = 5,
    *,
    classes: np.ndarray | None = None,
    enough: float = np.inf,
    seed: int = 0,
) -> list[np.ndarray]:
    """Shuffle the items and deal them like cards, with each of their classes spread evenly.

    No fold is empty. Only the first folds are returned, once they hold `enough` items.
    """
    order = np.random.default_rng(seed).permutation(len(items))
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    starts = range(min(n_folds, len(items)))
    return [items[order[i::n_folds]] for i in starts if i * len(items) < n_folds * enough]


def _choose(count: int, fraction: float, things: str, rng: np.random.Generator) -> np.ndarray:
    """A random mask that takes this fraction, and leaves at least one thing on each side."""
    _check_fraction(fraction, things)
    if count < 2:
        raise ValueError(f"A split needs 2 {things} or more; this graph has {count}.")
    return rng.permutation(count) < np.clip(round(fraction * count), 1, count - 1)


def _check_fraction(fraction: float, things: str) -> None:
    check_range("test_fraction", fraction, 0, 1)
    if fraction in (0, 1):
        raise ValueError(f"test_fraction must lie between 0 and 1, to leave {things} on each side.")


def _find_links(graph: Graph, held_out: Any) -> np.ndarray:
    pairs = graph.as_pairs(held_out, "held_out")
    absent = pairs[~graph.is_known(pairs)]
    if len(absent) or not len(pairs):
        cause = f"{absent[0].tolist()} is not one" if len(absent) else "it is empty"
        raise ValueError(f"held_out must list links of the graph, but {cause}.")
    return graph.known_pairs[np.isin(graph.keys(graph.known_pairs), graph.keys(pairs))]


def _with_non_links(
    train: Graph,
    links: np.ndarray,
    taken: np.ndarray,
    kind: str,
    ratio: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The links shuffled among non-links that are not taken, and which pairs are the links."""
    check_range("ratio", ratio, 0.001, 1e9)
    size = max(1, round(ratio * len(links)))
    pairs = np.concatenate([links, draw_non_links(train, kind, size, taken, rng)])
    order = rng.permutation(len(pairs))
    return pairs[order], order < len(links)
