"""The exercises of the lesson on walks and embeddings, solved again by loops or NetworkX."""

from math import log

import networkx as nx
import numpy as np


def walk_matrix(adjacency):
    return [
        [cell / sum(row) if any(row) else i == j for j, cell in enumerate(row)]
        for i, row in enumerate(adjacency)
    ]


def pagerank(walk, restart):
    graph = nx.from_numpy_array(walk, create_using=nx.DiGraph)
    return [
        np.linalg.matrix_power(nx.google_matrix(graph, 1 - restart, {start: 1}), 1024)[0]
        for start in graph
    ]


def deepwalk_matrix(adjacency, length):
    graph, rows = nx.from_numpy_array(adjacency), []
    for start in graph:
        here, visits = {start: 1}, dict.fromkeys(graph, 0)
        for _ in range(length):
            here = {j: sum(here.get(i, 0) / graph.degree[i] for i in graph[j]) for j in graph}
            visits = {j: visits[j] + here[j] / length for j in graph}
        rows.append([log(max(1, visits[j] * 2 * graph.size() / graph.degree[j])) for j in graph])
    return rows
