"""Graphs on which a careless test would mislead. Most come as the truth, and as shown."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

from helpers import Graph, load_dataset, read_graph, split_labels
from helpers.core.splits import without_labels


def communities(labels, rng, degree=6, within=0.8):
    """Random links, of which so large a share stay within a class."""
    sources, targets = rng.integers(len(labels), size=(2, degree * len(labels) // 2))
    for label in np.unique(labels):
        stays = (labels[sources] == label) & (rng.random(len(sources)) < within)
        targets[stays] = rng.choice(np.flatnonzero(labels == label), stays.sum())
    return np.column_stack([sources, targets])


def copied_label(seed, codes=None, n_nodes=300, known=0.5):
    """A table whose column `copy` spells the label another way, and is blank where that is."""
    rng = np.random.default_rng(seed)
    labels, is_known = rng.integers(2, size=n_nodes), rng.random(n_nodes) < known
    codes = codes or [["no", "yes"], ["0", "1"], ["10", "20"]][seed % 3]
    nodes = pd.DataFrame({"id": np.arange(n_nodes), "age": rng.normal(labels / 2).round(3)})
    nodes["copy"] = np.where(is_known, np.array(codes)[labels], "")
    nodes["club"] = np.where(is_known, np.array(["a", "b"])[labels], "")
    links = pd.DataFrame(communities(labels, rng, within=0.2), columns=["source", "target"])
    shown = read_graph(links, nodes=nodes, label="club")
    return shown.with_labels(labels[shown.node_names.astype(int)]), shown


def snowball(seed, size=400):
    """Cora, with labels gathered outwards from one paper."""
    truth, rng = load_dataset("cora"), np.random.default_rng(seed)
    reached = []
    while len(reached) < size:
        reached = breadth_first_order(truth.adjacency, rng.integers(truth.n_nodes))[0]
    return truth, without_labels(truth, np.setdiff1d(np.arange(truth.n_nodes), reached[:size]))


def known_hubs(seed, n_nodes=900):
    """The more links a node has, the likelier that its label is known."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(3, size=n_nodes)
    truth = Graph.from_links(communities(labels, rng, 4, 0.7), labels=labels)
    chance = 0.4 + 0.015 * (seed % 5 + 1) * (truth.degrees - 4)
    return truth, without_labels(truth, rng.random(n_nodes) > chance)


def island(seed, signal=0.0, n_nodes=400, n_apart=40):
    """The last nodes link only among themselves, have no known label, and noise for attributes."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=n_nodes + n_apart)
    apart = n_nodes + rng.integers(n_apart, size=(3 * n_apart, 2))
    attributes = rng.normal(size=(len(labels), 10))
    attributes[:n_nodes] += signal * (2 * labels[:n_nodes, None] - 1)
    links = np.vstack([communities(labels[:n_nodes], rng, within=0.95), apart])
    truth = Graph.from_links(links, attributes=attributes, labels=labels)
    return truth, without_labels(split_labels(truth, 0.4, seed=seed)[0], slice(n_nodes, None))


def rare_positives(seed, n_nodes=3_000):
    rng = np.random.default_rng(seed)
    labels = (rng.random(n_nodes) < 0.02).astype(int)
    attributes = rng.normal(size=(n_nodes, 4)) + 0.8 * labels[:, None]
    truth = Graph.from_links(communities(labels, rng, within=0.05), None, attributes, labels)
    return truth, split_labels(truth, 0.5, seed=seed)[0]


def skewed_column(seed, n_nodes=800):
    """Links are random, and the label follows the logarithm of one column."""
    rng = np.random.default_rng(seed)
    size = rng.normal(size=n_nodes)
    labels = (size + rng.normal(0, 0.15, n_nodes) > 0).astype(int)
    views = np.exp(3 * size)
    attributes = pd.DataFrame({"views": views / views.max(), "age": rng.random(n_nodes)})
    truth = Graph.from_links(communities(labels, rng, within=0), None, attributes, labels)
    return truth, split_labels(truth, 0.5, seed=seed)[0]


def random_ratings(seed, n_users=100, n_items=150):
    rng = np.random.default_rng(seed)
    links = np.c_[rng.integers(n_users, size=1_200), n_users + rng.integers(n_items, size=1_200)]
    return Graph.from_links(links, sides=np.arange(n_users + n_items) >= n_users)


def growing_log(seed, n_nodes=300, n_rows=6_000):
    """Meetings as in a long story: characters keep arriving, are busy for a while, and fade."""
    rng = np.random.default_rng(seed)
    arrival, fame = rng.uniform(-0.2, 1, n_nodes), 1 + rng.pareto(2, n_nodes)
    circle, rows = rng.integers(6, size=n_nodes), []
    for now in np.linspace(0, 1, n_rows // 4):
        busy = fame * (arrival <= now) * np.exp(-4 * abs(now - arrival))
        busy *= np.where(circle == rng.integers(6), 10, 1)
        rows += [(u, v, now) for u, v in rng.choice(n_nodes, (4, 2), p=busy / busy.sum())]
    table = np.array(rows)
    return Graph.from_links(table[:, :2].astype(int), n_nodes, times=table[:, 2])
