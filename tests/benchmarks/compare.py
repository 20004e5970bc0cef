"""Each method beside its peers, on the same input in the same run: `make bench`.

Name some contests to run only those, as in `python -m tests.benchmarks.compare vote generator`.
"""

import argparse
from functools import partial

import numpy as np

import helpers
from helpers.core.pairs import count_pairs, distinct_pairs
from tests.benchmarks import peers
from tests.benchmarks.measure import measure
from tests.benchmarks.sampler import named_graph


def classify(classifier, peer, name, seed=0):
    """Accuracy on the hidden nodes, from 20 labels a class on Cora, else from a tenth."""
    truth = named_graph(name)
    known = {"per_class": 20} if name == "cora" else {"known_fraction": 0.1}
    graph, hidden = helpers.split_labels(truth, seed=seed, **known)
    job = peer(graph) if peer else lambda: getattr(helpers, classifier)().fit(graph).predict(graph)
    return job, lambda labels: np.mean(np.asarray(labels)[hidden] == truth.labels[hidden])


def predict_links(peer, name, seed=0):
    """AUC on a tenth of the links, and as many non-links."""
    train, pairs, is_link = helpers.split_links(named_graph(name), seed=seed)

    def ours():
        return helpers.StackedLinkPredictor().fit(train).decision_function(train, pairs)

    job = peer(train, pairs) if peer else ours
    return job, lambda scores: helpers.link_metrics(is_link, scores)["auc"]


def recommend(peer, name, seed=0):
    """Each user's recall@20, with a fifth of the links hidden at random."""
    train, pairs, is_link = helpers.split_links(named_graph(name), 0.2, seed)
    users = np.flatnonzero(train.sides == 0)

    def ours():
        return helpers.EASE().fit(train).recommend(train, 20, users)

    job = peer(train, users, 20) if peer else ours
    return job, lambda table: helpers.ranking_metrics(train, table, pairs[is_link])["recall@20"]


def score_pairs(peer, name):
    """The mean Adamic–Adar score of up to 100,000 links and as many random pairs."""
    graph, rng = named_graph(name), np.random.default_rng(0)
    links = rng.permutation(graph.links)[:100_000]
    pairs = np.vstack([links, rng.integers(graph.n_nodes, size=links.shape)])
    pairs = distinct_pairs(pairs, graph.n_nodes)

    def ours():
        return helpers.LinkHeuristic("adamic_adar").fit(graph).decision_function(graph, pairs)

    return peer(graph, pairs) if peer else ours, np.mean


def generate(peer, name):
    """The number of links: the default graph, or about five links a node."""
    settings = {}
    if name != "default":
        n_nodes = int(float(name))
        share = n_nodes / count_pairs(n_nodes)
        settings = {"n_nodes": n_nodes, "density": 4 * share, "link_noise": share}
    if not peer:
        return lambda: helpers.generate(**settings).n_links, float
    graph = helpers.generate(**settings)
    return peer(graph.n_nodes, graph.n_links), float


def align(peer, name):
    """The mean weight."""
    graph = named_graph(name)
    return peer(graph) if peer else lambda: helpers.MatrixAlignment().fit(graph).weights_, np.mean


SMALL = ["cora", "1e4", "1e4 heavy"]
LARGE = [*SMALL, "1e5", "1e5 heavy"]
HUGE = [*LARGE, "1e6", "1e6 heavy"]
# Each contest: its task, the meaning of quality, and the graphs that each peer can finish.
CONTESTS = {
    "iterative": (partial(classify, "IterativeClassifier"), "accuracy", {peers.node_loop: SMALL}),
    "vote": (
        partial(classify, "NeighbourVote"),
        "accuracy",
        {peers.sknetwork_diffusion: HUGE, peers.networkx_harmonic: LARGE},
    ),
    "labels": (partial(classify, "DiffusionClassifier"), "accuracy", {peers.gcn: SMALL}),
    "links": (predict_links, "AUC", {peers.vgae: SMALL}),
    "recommend": (recommend, "recall@20", {peers.als: ["movielens"]}),
    "neighbourhoods": (
        score_pairs,
        "mean score",
        {peers.networkit_adamic_adar: HUGE, peers.networkx_adamic_adar: LARGE},
    ),
    "generator": (generate, "links", {peers.block_model: ["default", "1e4"]}),
    "alignment": (align, "mean weight", {peers.dense_alignment: ["cora"]}),
}
LEARNED = ["iterative", "vote", "labels", "links", "recommend"]  # on real data, means over splits


def run(contest, peer, name, n_splits):
    task = CONTESTS[contest][0]
    if not name[0].isdigit() and contest in LEARNED:
        return np.mean([measure(task, peer, name, seed) for seed in range(n_splits)], axis=0)
    return measure(task, peer, name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contests", nargs="*", default=list(CONTESTS))
    parser.add_argument("--splits", type=int, default=10, help="of a data set (default: 10)")
    parser.add_argument("--graphs", nargs="+", help="only these, such as cora '1e5 heavy'")
    options = parser.parse_args()
    print("| Contest | Graph | Peer | Faster by | Seconds | Peak MB | Quality |")
    print("|---|---|---|--:|--:|--:|---|")
    for contest in options.contests:
        _, quality, graphs_by_peer = CONTESTS[contest]
        for name in next(iter(graphs_by_peer.values())):
            if options.graphs and name not in options.graphs:
                continue
            ours = run(contest, None, name, options.splits)
            for peer in (peer for peer, names in graphs_by_peer.items() if name in names):
                theirs = run(contest, peer, name, options.splits)
                print(
                    f"| {contest} | {name} | {peer.__name__} | {theirs[0] / ours[0]:.1f}× "
                    f"| {ours[0]:.3g} / {theirs[0]:.3g} | {ours[1]:.0f} / {theirs[1]:.0f} "
                    f"| {quality} {ours[2]:.4g} / {theirs[2]:.4g} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
