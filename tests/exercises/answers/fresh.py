"""Right answers in styles that a check might wrongly refuse: lists, masks, epsilons, libraries."""

import numpy as np
from scipy import sparse, stats
from sklearn.metrics import precision_recall_curve


def adjacency_matrix(links, n_nodes):
    matrix = np.zeros((n_nodes, n_nodes), bool)
    matrix[links[:, 0], links[:, 1]] = True
    return matrix | matrix.T


def choose_class(votes, sizes):
    return np.argmax((10 * votes + 1) / (10 * sizes + 1))


def flip_pairs(adjacency, noise, rng):
    upper = np.triu(np.where(rng.random(adjacency.shape) < noise, 1 - adjacency, adjacency), k=1)
    return upper + upper.T


def stop_reason(history):
    is_same = (np.array(history[:-1]) == history[-1]).all(axis=1)
    return "converged" if is_same[-1] else "oscillating" if is_same.any() else "carry on"


def adamic_adar(adjacency):
    return adjacency / (np.log(adjacency.sum(axis=0)) + 1e-12) @ adjacency


def jaccard(adjacency):
    shared, degrees = adjacency @ adjacency, adjacency.sum(axis=0)
    return shared / (degrees[:, None] + degrees - shared + 1e-9)


def sample_non_links(adjacency, size, rng):
    return rng.permutation(np.argwhere(np.tril(adjacency == 0, k=-1)))[:size]


def count_leaks(train_links, test_pairs):
    return (np.sort(test_pairs)[:, None] == np.sort(train_links)).all(axis=2).any(axis=1).sum()


def call_links(scores, link_scores, non_link_scores):
    link, other = (stats.norm(x.mean(), x.std(ddof=1)) for x in (link_scores, non_link_scores))
    return link.logpdf(scores) > other.logpdf(scores)


def table_error(ours, published):
    gaps = [abs(a - b) for a, b in zip(ours, published, strict=True)]
    return sum(gaps) / len(gaps)


def best_cut(scores, is_link):
    precision, recall, cuts = precision_recall_curve(is_link, scores)
    return cuts[np.nanargmax((precision * recall / (precision + recall))[:-1])]


def clean_links(rows):
    names = np.sort(np.char.strip(np.array(rows)), axis=1)
    return np.unique(names[names[:, 0] != names[:, 1]], axis=0).tolist()


def mean_recall(scores, seen, held_out, k):
    best = np.argpartition(np.where(seen, -np.inf, scores), -k)[:, -k:]
    return np.nanmean(np.take_along_axis(held_out, best, 1).sum(axis=1) / held_out.sum(axis=1))


def past_rows(times, n_rows):
    return stats.rankdata(times, "min") <= n_rows


def decayed_counts(pairs, ages, half_life, n_nodes):
    counts = sparse.coo_array((0.5 ** (ages / half_life), pairs.T), shape=(n_nodes, n_nodes))
    return counts + counts.T
