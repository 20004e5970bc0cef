"""The exercises of lessons 5 to 11, solved again with plain loops or another library."""

from itertools import combinations, product
from math import log

import networkx as nx
import numpy as np
from scipy import spatial, special, stats
from sklearn import metrics


def _matrix(adjacency, scores):
    graph = nx.from_numpy_array(adjacency)
    result = np.zeros(adjacency.shape)
    for u, v, score in scores(graph, list(combinations(graph, 2))):
        result[u, v] = result[v, u] = score
    return result


def common_neighbours(adjacency):
    return _matrix(
        adjacency, lambda g, pairs: [(*p, len(nx.common_neighbors(g, *p))) for p in pairs]
    )


def adamic_adar(adjacency):
    return _matrix(adjacency, nx.adamic_adar_index)


def jaccard(adjacency):
    return _matrix(adjacency, nx.jaccard_coefficient)


def pair_features(attributes, labels, pairs):
    return [
        (
            1 - spatial.distance.cosine(attributes[u], attributes[v]),
            2 * (labels[u] == labels[v]) - 1,
        )
        for u, v in pairs
    ]


def precision_recall(is_link, called):
    return metrics.precision_recall_fscore_support(
        is_link, called, average="binary", zero_division=0
    )[:2]


def auc(link_scores, non_link_scores):
    is_link = [1] * len(link_scores) + [0] * len(non_link_scores)
    return metrics.roc_auc_score(is_link, [*link_scores, *non_link_scores])


def sample_non_links(adjacency, size, rng):
    found = {}
    while len(found) < size:
        u, v = rng.integers(len(adjacency), size=2)
        if u != v and not adjacency[u, v]:
            found[frozenset([u, v])] = (u, v)
    return list(found.values())


def expected_precision(recall, alarm_rate, n_links, n_non_links):
    return 1 / (1 + alarm_rate / recall * n_non_links / n_links)


def count_leaks(train_links, test_pairs):
    graph = nx.Graph(train_links.tolist())
    return sum(graph.has_edge(u, v) for u, v in test_pairs)


def link_step(similarity, labels):
    links = np.zeros(similarity.shape)
    for u, v in combinations(range(len(labels)), 2):
        odds = 10 * similarity[u, v] - (8 if labels[u] == labels[v] else 9)
        links[u, v] = links[v, u] = round(special.expit(odds))
    return links


def alternate(classify, predict_links, known_links, rounds):
    seen = known_links
    if rounds > 1:
        seen = alternate(classify, predict_links, known_links, rounds - 1)[1]
    labels = classify(seen)
    return [labels, np.logical_or(predict_links(labels), known_links)]


def soft_same_label(beliefs):
    signs = 2 * np.eye(beliefs.shape[1]) - 1
    return [[(np.outer(p, q) * signs).sum() for q in beliefs] for p in beliefs]


def alignment_loss(A, X, w):
    cells = product(range(len(A)), repeat=2)
    return sum((A[i, j] - sum(w * X[i] * X[j])) ** 2 for i, j in cells)


def solve_weights(A, X, lam):
    """Ordinary least squares over all cells, with the penalty as further rows."""
    rows = [x * y for x in X for y in X] + list(lam**0.5 * np.eye(X.shape[1]))
    return np.linalg.lstsq(rows, [*A.ravel(), *[lam**0.5] * X.shape[1]])[0]


def call_links(scores, link_scores, non_link_scores):
    link, other = (stats.norm(*stats.norm.fit(part)) for part in (link_scores, non_link_scores))
    return link.logpdf(scores) > other.logpdf(scores)


def table_error(ours, published):
    return metrics.mean_absolute_error(published, ours)


def paired_margin(first, second):
    low, high = stats.ttest_rel(first, second).confidence_interval()
    return (high - low) / 2


def is_comparable(low, high, tolerance):
    return max(abs(low), abs(high)) < tolerance


def tuned_score(validation, test):
    return np.mean([max(zip(*run, strict=True))[1] for run in zip(validation, test, strict=True)])


def step_matrix(adjacency):
    laplacian = nx.normalized_laplacian_matrix(nx.from_numpy_array(adjacency))
    return np.eye(len(adjacency)) - laplacian


def smooth(step, values, s):
    total = values
    for _ in range(10):
        total = values + s * step @ total
    return total / np.polyval(np.ones(11), abs(s))


def best_cut(scores, is_link):
    """The lowest of the best cuts, where the solution takes the highest."""
    precision, recall, cuts = metrics.precision_recall_curve(is_link, scores)
    assert len(scores[is_link]) == is_link.sum(), "is_link is a mask"
    return cuts[np.nanargmax((precision * recall / (precision + recall))[:-1])]


def clean_links(rows):
    graph = nx.Graph([(a.strip(), b.strip()) for a, b in rows])
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return sorted(sorted(edge) for edge in graph.edges)


def coverage_and_accuracy(confidence, is_right, level):
    answers = [right for sure, right in zip(confidence, is_right, strict=True) if not sure < level]
    return len(answers) / len(confidence), sum(answers) / len(answers)


def friends_evidence(counts, mixing):
    return [log(np.prod(mixing[1] ** row) / np.prod(mixing[0] ** row)) for row in counts]
