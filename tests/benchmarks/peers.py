"""The peers. Each converts its input, untimed, and returns the job to time."""

import time

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from helpers.core.features import dense, unit_rows


def node_loop(graph):
    """Algorithm 2 as written: ten sweeps, with one scikit-learn call for each node."""
    x, known = dense(graph.attributes), graph.known
    neighbours = np.split(graph.adjacency.indices, graph.adjacency.indptr[1:-1])

    def features(node, labels):
        return np.append(x[node], np.bincount(labels[neighbours[node]], minlength=graph.n_classes))

    def job():
        local = LogisticRegression(max_iter=1000).fit(x[known], graph.labels[known])
        labels = np.where(known, graph.labels, local.predict(x))
        rows = [features(node, labels) for node in np.flatnonzero(known)]
        relational = LogisticRegression(max_iter=1000).fit(rows, labels[known])
        for _ in range(10):
            for node in np.flatnonzero(~known):
                labels[node] = relational.predict(features(node, labels)[None])[0]
        return labels

    return job


def sknetwork_diffusion(graph):
    from sknetwork.classification import DiffusionClassifier

    adjacency, labels = sparse.csr_matrix(graph.adjacency, copy=True), graph.labels.copy()
    return lambda: DiffusionClassifier().fit_predict(adjacency, labels)


def networkx_harmonic(graph):
    peer = _networkx(graph)
    nx.set_node_attributes(peer, {n: graph.labels[n] for n in np.flatnonzero(graph.known)}, "label")
    return lambda: nx.node_classification.harmonic_function(peer)


def gcn(graph, seed=0):
    """Kipf and Welling's two layers and settings, as in PyTorch Geometric's own example."""
    import torch
    from torch_geometric.nn import GCNConv

    x, links = _tensors(graph)
    if x.min() >= 0:  # word counts are scaled to add up to one
        x = x / x.sum(dim=1, keepdim=True).clamp(min=1)
    known, labels = torch.tensor(graph.known), torch.tensor(graph.labels)

    def job():
        torch.manual_seed(seed)
        first = GCNConv(x.shape[1], 16, cached=True)
        second = GCNConv(16, graph.n_classes, cached=True)
        groups = [{"params": first.parameters(), "weight_decay": 5e-4}]
        optimiser = torch.optim.Adam([*groups, {"params": second.parameters()}], lr=0.01)

        def forward(training):
            hidden = first(torch.dropout(x, 0.5, training), links).relu()
            return second(torch.dropout(hidden, 0.5, training), links)

        for _ in range(200):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(forward(True)[known], labels[known]).backward()
            optimiser.step()
        return forward(False).argmax(dim=1).numpy()

    return job


def vgae(graph, pairs):
    """The variational graph auto-encoder, at its paper's settings: 32 and 16 units, 200 epochs."""
    import torch
    from torch_geometric.nn import VGAE, GCNConv

    x, links = _tensors(graph)

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.shared = GCNConv(x.shape[1], 32, cached=True)
            self.heads = torch.nn.ModuleList(GCNConv(32, 16, cached=True) for _ in range(2))

        def forward(self, x, links):
            hidden = self.shared(x, links).relu()
            return [head(hidden, links) for head in self.heads]

    def job():
        torch.manual_seed(0)
        model = VGAE(Encoder())
        optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
        for _ in range(200):
            optimiser.zero_grad()
            loss = model.recon_loss(model.encode(x, links), links)
            (loss + model.kl_loss() / graph.n_nodes).backward()
            optimiser.step()
        return model.decode(model.eval().encode(x, links), torch.tensor(pairs.T)).detach().numpy()

    return job


def als(graph, users, k):
    """Alternating least squares, at the best of six settings on another split of movielens."""
    from implicit.cpu.als import AlternatingLeastSquares

    items = np.flatnonzero(graph.sides == 1)
    likes = sparse.csr_matrix(graph.adjacency[users][:, items], dtype=np.float32)

    def job():
        model = AlternatingLeastSquares(64, 20.0, alpha=3.0, num_threads=1, random_state=0)
        model.fit(likes, show_progress=False)
        best, scores = model.recommend(np.arange(len(users)), likes, N=k)
        columns = {"target": items[best.ravel()], "score": scores.ravel()}
        return pd.DataFrame({"source": np.repeat(users, k)} | columns)

    return job


def networkx_adamic_adar(graph, pairs):
    peer, listed = _networkx(graph), pairs.tolist()
    return lambda: [score for _, _, score in nx.adamic_adar_index(peer, listed)]


def networkit_adamic_adar(graph, pairs):
    """One call for each pair, or one for all: NetworKit's faster way on this input counts."""
    import networkit

    networkit.setNumberOfThreads(1)
    peer = networkit.Graph(graph.n_nodes)
    peer.addEdges(tuple(np.ascontiguousarray(graph.links.T, dtype=np.uint64)))
    index, listed = networkit.linkprediction.AdamicAdarIndex(peer), list(map(tuple, pairs.tolist()))

    def each():
        return [index.run(u, v) for u, v in listed]

    def together():  # runOn sorts its pairs, and the benchmark's come sorted
        return [score for _, score in index.runOn(listed)]

    each.graph = together.graph = peer  # the index does not keep its graph alive
    return min([each, together], key=_seconds)


def block_model(n_nodes, n_links):
    """Three blocks, with about this many links, four in five of them within a block."""
    size = n_nodes // 3
    inside, across = 0.8 * n_links / (1.5 * size * (size - 1)), 0.2 * n_links / (3 * size**2)
    chances = np.where(np.eye(3), inside, across).tolist()
    return lambda: nx.stochastic_block_model([size] * 3, chances, seed=0).number_of_edges()


def dense_alignment(graph):
    """The paper's sums, with one dense n × n matrix for each attribute m.

    Matrix products then give the whole of Z's row m, which is far faster than a sum per entry.
    """
    x, a = dense(unit_rows(graph.link_attributes)), graph.adjacency.toarray()

    def job():
        z, b = np.eye(x.shape[1]), np.ones(x.shape[1])
        for m, column in enumerate(x.T):
            similarity = np.outer(column, column)
            b[m] += np.vdot(a, similarity)
            # Rows where the attribute is zero add nothing.
            rows = np.flatnonzero(column)
            z[m] += np.einsum("ik,ik->k", x[rows], similarity[rows] @ x)
        return np.linalg.solve(z, b)

    return job


def _networkx(graph):
    peer = nx.empty_graph(graph.n_nodes)
    peer.add_edges_from(graph.links.tolist())
    return peer


def _tensors(graph):
    """Attributes, and the links in both directions."""
    import torch

    torch.set_num_threads(1)
    x = dense(graph.attributes)
    links = np.vstack([graph.links, graph.links[:, ::-1]]).T
    return torch.tensor(x, dtype=torch.float32), torch.tensor(links)


def _seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
