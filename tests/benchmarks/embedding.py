"""`embed` beside DeepWalk: python -m tests.benchmarks.embedding [DATA SET ...]

The peer is gensim's Word2Vec, which DeepWalk's and node2vec's Python packages all train with. Its
walks are made with NumPy and are not timed. Times are CPU seconds.
"""

import sys
import time

import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from sklearn.linear_model import LogisticRegression

from helpers import embed, link_metrics, load_dataset, split_labels, split_links
from helpers.core.features import unit_rows

SEEDS = (10, 11, 12)


def ours(graph, seed):
    start = time.process_time()
    return embed(graph, 64, seed), time.process_time() - start


def deepwalk(graph, seed, length, window):
    rng, links = np.random.default_rng(seed), graph.adjacency
    steps = [rng.permutation(np.repeat(np.flatnonzero(graph.degrees), 10))]
    for _ in range(length - 1):
        steps.append(
            links.indices[links.indptr[steps[-1]] + rng.integers(graph.degrees[steps[-1]])]
        )
    walks, start = np.transpose(steps).tolist(), time.process_time()
    model = Word2Vec(
        walks, vector_size=64, window=window, sg=1, min_count=0, epochs=1, workers=1, seed=seed
    )
    vectors = np.zeros((graph.n_nodes, 64))
    vectors[model.wv.index_to_key] = model.wv.vectors
    return unit_rows(vectors), time.process_time() - start


METHODS = {
    "embed": ours,
    "DeepWalk, walks of 80, window 10": lambda graph, seed: deepwalk(graph, seed, 80, 10),
    "DeepWalk, walks of 40, window 5": lambda graph, seed: deepwalk(graph, seed, 40, 5),
}


def scores(method, graph, seed):
    """Labels from a tenth of them, by logistic regression; a tenth of the links, by cosine."""
    vectors, seconds = method(graph, seed)
    observed, hidden = split_labels(graph, 0.1, seed=seed)
    model = LogisticRegression(C=10).fit(vectors[observed.known], graph.labels[observed.known])
    accuracy = model.score(vectors[hidden], graph.labels[hidden])
    train, pairs, is_link = split_links(graph, 0.1, seed)
    cosines = method(train, seed)[0][pairs].prod(axis=1).sum(axis=1)
    return {"seconds": seconds, "accuracy": accuracy, "auc": link_metrics(is_link, cosines)["auc"]}


if __name__ == "__main__":
    for name in sys.argv[1:] or ["cora"]:
        graph = load_dataset(name)
        runs = {(m, seed): scores(f, graph, seed) for m, f in METHODS.items() for seed in SEEDS}
        table = pd.DataFrame(runs).T.groupby(level=0, sort=False).mean()
        print(name, table.assign(ratio=table.seconds / table.seconds["embed"]).round(3), sep="\n")
