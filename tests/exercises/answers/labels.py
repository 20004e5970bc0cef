"""The exercises of lessons 0 to 4, solved again with plain loops or another library."""

from collections import Counter
from itertools import product
from math import comb, sqrt

import networkx as nx
import numpy as np
from scipy import stats
from sklearn import metrics


def degree(links, node):
    graph = nx.Graph(links)
    return graph.degree[node] if node in graph else 0


def adjacency_matrix(links, n_nodes):
    graph = nx.empty_graph(n_nodes)
    graph.add_edges_from(links.tolist())
    return nx.to_scipy_sparse_array(graph)


def same_class_share(links, labels):
    return len([1 for u, v in links if labels[u] == labels[v]]) / len(links)


def chance_share(links, labels):
    ends = [labels[node] for link in links for node in link]
    return sum(a == b for a, b in product(ends, ends)) / len(ends) ** 2


def p_value(real, shuffled):
    return 1 - stats.percentileofscore([real, *shuffled], real, "strict") / 100


def word_chances(group, n_groups, n_words, noise):
    p, coins = (group + 1) / (n_groups + 1), n_words - 1
    typical = [comb(coins, w) * p**w * (1 - p) ** (coins - w) for w in range(n_words)]
    return [chance + noise * (1 / n_words - chance) for chance in typical]


def cosine_similarity(counts):
    return [[x @ y / sqrt((x @ x) * (y @ y)) for y in counts] for x in counts]


def flip_pairs(adjacency, noise, rng):
    result = adjacency.copy()
    for i in range(len(result)):
        for j in np.flatnonzero(rng.binomial(1, noise, i)):
            result[i, j] = result[j, i] = 1 - result[i, j]
    return result


def choose_class(votes, sizes):
    return -max(((10 * v + 1) / (10 * sizes[c] + 1), -c) for c, v in enumerate(votes))[1]


def hidden_accuracy(truth, guesses, known):
    return metrics.accuracy_score(truth, guesses, sample_weight=1 - known)


def vote_sweep(adjacency, votes, known):
    heard = [[votes[j] for j, linked in enumerate(row) if linked] for row in adjacency]
    return [np.mean(h) if h and not known[i] else votes[i] for i, h in enumerate(heard)]


def majority_right(h, k):
    return stats.binom.sf(k / 2, k, h)


def cross_validate(predict, labels, folds):
    total = 0
    for fold in folds:
        guesses = predict(np.array([-1 if i in fold else y for i, y in enumerate(labels)]))
        total += sum(guesses[i] == labels[i] for i in fold) / len(fold)
    return total / len(folds)


def _relabel(adjacency, evidence, seen, node, trust):
    friends = sum(seen[j] for j, linked in enumerate(adjacency[node]) if linked)
    return -1 if trust * friends <= -evidence[node] else 1


def sweep_in_turn(adjacency, evidence, labels, known, trust):
    new = list(labels)
    for node in range(len(new)):
        if not known[node]:
            new[node] = _relabel(adjacency, evidence, new, node, trust)
    return new


def sweep_together(adjacency, evidence, labels, known, trust):
    return [
        label if known[node] else _relabel(adjacency, evidence, labels, node, trust)
        for node, label in enumerate(labels)
    ]


def relational_features(attributes, adjacency, labels, n_classes):
    tallies = [Counter(labels[row > 0]) for row in adjacency]
    return [[*x, *(tallies[i][c] for c in range(n_classes))] for i, x in enumerate(attributes)]


def stop_reason(history):
    for age, state in enumerate(reversed(history)):
        if age and state == history[-1]:
            return "converged" if age == 1 else "oscillating"
    return "carry on"
