"""The exercises of the lesson on links in time, solved again with plain loops or NetworkX."""

import networkx as nx


def past_rows(times, n_rows):
    return [sum(other < time for other in times) < n_rows for time in times]


def repeat_share(past, future):
    before, after = nx.Graph(past.tolist()), nx.Graph(future.tolist())
    return sum(before.has_edge(*link) for link in after.edges) / after.number_of_edges()


def decayed_counts(pairs, ages, half_life, n_nodes):
    log = nx.empty_graph(n_nodes, nx.MultiGraph)
    for (u, v), age in zip(pairs.tolist(), ages, strict=True):
        log.add_edge(u, v, weight=1 / 2 ** (age / half_life))
    return nx.to_numpy_array(log)


def weighted_votes(weights, labels, n_classes, power):
    votes = [[0] * n_classes for _ in labels]
    for node, row in enumerate(weights):
        for weight, label in zip(row, labels, strict=True):
            if weight and label != -1:
                votes[node][label] += weight**power
    return votes
